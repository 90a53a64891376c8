import type {
  AnalyseOptions,
  CommandEffect,
  Hazard,
  NetworkHost,
  RepositoryUse,
  Role,
  TreeFilter,
  Use,
  Word,
} from "../analysis.ts";
import type { Expander } from "../expand/expander.ts";
import type { Directory } from "../state/directories.ts";

/** One run of a program, after the shell has expanded it. */
export interface Invocation {
  readonly words: readonly Word[];
  /** The real directory that the program runs in, if that is known. */
  readonly cwd: string | undefined;
  /** The home directory, for programs that expand `~` themselves. */
  readonly home?: string | undefined;
  readonly env?: AnalyseOptions["env"];
  /** What arrives on standard input. Absent if nothing is piped or redirected to it. */
  readonly stdin: Stream | undefined;
  /** What is on disk at a path, which may be relative to `cwd`. */
  readonly entryAt: (spelling: string) => "file" | "directory" | "missing";
  readonly commandEffects: Readonly<Record<string, CommandEffect>> | undefined;
}

export type Stream =
  /** With `mayFail`, there may be no output at all instead. */
  | { readonly kind: "text"; readonly text: Word; readonly mayFail?: boolean }
  /** Any number of lines, each of which is one of these words. */
  | { readonly kind: "lines"; readonly lines: readonly Word[] }
  | { readonly kind: "unknown"; readonly source: string };

/** A call together with the shell's state, for programs whose output depends on that state. */
export interface ShellCall {
  readonly args: readonly Word[];
  readonly typed: string;
  readonly expander: Expander;
  readonly directory: Directory;
  readonly mayBePosix: boolean;
}

/** The fields of a row that hold for every call of the program, and that the walk acts on. */
export interface Traits {
  /** Computes the output from the shell's state. If it returns undefined, `Behaviour.stdout` applies. */
  readonly prints?: ((call: ShellCall) => Stream | undefined) | undefined;
  /** Piped after a search, the program prints no lines but the search's own. */
  readonly selectsLines?: boolean;
  /** If the program passes lines on, they are the first lines of its input, with none left out. */
  readonly keepsStart?: boolean;
  /** The program works on the git repository that holds the directory it runs in. */
  readonly usesRepository?: boolean;
  /** The program may stop reading standard input in the middle of a line. */
  readonly readsBytes?: boolean;
  /** The program also writes its standard output to each of its files. */
  readonly copiesOutput?: boolean;
  /** The program builds or formats the files that it overwrites or edits, so that is not destructive. */
  readonly regenerates?: boolean;
  /** The program rewrites what the command that it runs prints. */
  readonly reshapesOutput?: boolean;
  /** Unless a call is read-only, it writes to the directory that it runs in. */
  readonly writesCwd?: boolean;
  /**
   * Variables that keep the program's proof, beyond those that are harmless to all programs. `NAME` allows
   * any value, and `NAME=value` only that one. They are read from the program's row, not a subcommand's.
   */
  readonly variables?: string;
  /** Further variables that keep the proofs other than `readOnly`, in the same notation. */
  readonly writeVariables?: string;
  /** Variables whose value is a host that the program contacts. They too are read from the program's row. */
  readonly hostVariables?: string;
  /** Which shell the program is. If unset, text that it runs is also parsed as plain POSIX shell. */
  readonly dialect?: "bash" | "zsh" | "ksh" | "fish" | undefined;
}

/** The symbolic links that a program creates, or that it moves if its sources are links. */
export interface Links {
  readonly action: "create" | "move";
  readonly sources: readonly Word[];
  readonly destination: Word;
  /** A destination that is itself a link is not followed. */
  readonly noFollow: boolean;
  /** Each source is relative to the working directory, not to the new link. */
  readonly fromCwd: boolean;
}

/** The field of `Command` that a call is proven to have, though it is not read-only. */
export type Proof = "changesOnlyFiles" | "gitLocal";

/** What one invocation does. Its paths are still words, which the walk resolves against the disk. */
export interface Behaviour {
  readonly role: Role;
  /** Whether the program itself is proven to change nothing. Inner commands and redirects are separate. */
  readonly readOnly: boolean;
  readonly proof?: Proof | undefined;
  /** Whether the program is there to look things up, even if a word or a variable keeps this call from a proof. */
  readonly isQuery?: boolean | undefined;
  readonly hosts?: readonly NetworkHost[] | undefined;
  readonly needsMachine?: string | undefined;
  readonly codeOption?: string | undefined;
  readonly uses: readonly WordUse[];
  readonly runs: readonly Inner[];
  /** Plainer spellings of the same invocation, such as git without its global options. */
  readonly aliases: readonly (readonly Word[])[];
  readonly hazards: readonly Hazard[];
  /** No loss is known, but something that is only known at run time could cause one. */
  readonly mayDestroy?: boolean | undefined;
  /** What the program may start elsewhere, or from the project's tools. It can only tighten the verdict. */
  readonly mayRun?: readonly Indirect[] | undefined;
  readonly stdout?: Stream | undefined;
  /** If a shell runs a script file: that file, followed by the script's arguments. */
  readonly script?: readonly Word[] | undefined;
  /** The program prints some of its input lines, whole and unchanged: `head`, `tail`, `grep`. */
  readonly passesLines?: boolean | undefined;
  /** The command that the program runs may lack any of the shell's variables. */
  readonly clearsEnvironment?: boolean;
  /** The program is an agent, whose policy depends on `variables`. `unguardedBy` says why it may have none. */
  readonly agent?: { readonly variables: readonly string[]; readonly unguardedBy: string | undefined };
  readonly links?: Links;
  /** The directories that the program creates. */
  readonly directories?: readonly Word[];
  /** The directories that the program enters before it does anything else, in order. */
  readonly entered?: readonly Word[];
  readonly repository?: RepositoryFacts | undefined;
  readonly traits?: Traits;
}

export interface RepositoryFacts extends Omit<RepositoryUse, "directory" | "writes"> {
  /** An option names the repository, so it is not found from the working directory. */
  readonly isElsewhere?: boolean;
  /** The call is no query, but what it writes is outside the repository, as for `git clone`. */
  readonly writesElsewhere?: boolean;
  /** The program is not git, but runs git's queries, which follow the repository's config. */
  readonly onlyQueries?: boolean;
  /** An option switches signing off, whatever the config says. */
  readonly isUnsigned?: boolean;
}

/** Shell text, or the words of one command, with its standard input. Its paths are not reported. */
export type Indirect = {
  readonly stdin: Stream | undefined;
  /** Set if the name is most likely a script of the project, whose hosts and needs are not the program's. */
  readonly isScript?: boolean;
} & ({ readonly text: Word } | { readonly words: readonly Word[] });

export interface WordUse {
  readonly word: Word;
  readonly use: Use;
  readonly recursive?: boolean;
  /** An `inspect` use that looks at the entry itself, and lists no directory. */
  readonly nameOnly?: boolean;
  readonly onlyEmpty?: true | undefined;
  readonly loads?: boolean | undefined;
  /** Every line that the program prints from this tree starts with the name of its file. */
  readonly namesFiles?: boolean;
  readonly filter?: TreeFilter | undefined;
  /** If the path is a link, the program acts on the link and not on its target: `rm`, `mv`, `ln`. */
  readonly noFollow?: boolean;
  /** Directories entered first, in order: `git -C a -C b`, `tar -C`. */
  readonly within?: readonly Word[];
}

export type Inner = {
  readonly within?: readonly Word[];
  /** The inner command does not get the wrapper's standard input, which the wrapper has read itself. */
  readonly detached?: boolean;
  /** Variables set for the inner command, as by `env A=b`. */
  readonly env?: readonly (readonly [name: string, value: Word])[];
} & (
  | { readonly kind: "command"; readonly words: readonly Word[] }
  /** Shell text that a new shell runs, with `args` from `$0` on. With `isFile`, its gaps are not reported. */
  | {
      readonly kind: "script";
      readonly text: Word;
      readonly args: readonly Word[];
      readonly isFile?: boolean;
      readonly dialect?: Traits["dialect"];
    }
);
