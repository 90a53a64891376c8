import type { AnalyseOptions, CommandEffect, Hazard, Role, TreeFilter, Use, Word } from "../analysis.ts";
import type { Expander } from "../expand/expander.ts";
import type { Directory } from "../state/directories.ts";

/** One run of a program, after the shell has expanded it. */
export interface Invocation {
  readonly words: readonly Word[];
  /** The real directory that it runs in, if that is known. */
  readonly cwd: string | undefined;
  /** The home directory, for programs that expand `~` themselves. */
  readonly home?: string | undefined;
  /** What the shell inherited. */
  readonly env?: AnalyseOptions["env"];
  /** What arrives on standard input. Absent if nothing is piped or redirected to it. */
  readonly stdin: Stream | undefined;
  /** What is on disk at a spelling, seen from `cwd`. */
  readonly entryAt: (spelling: string) => "file" | "directory" | "missing";
  readonly commandEffects: Readonly<Record<string, CommandEffect>> | undefined;
}

export type Stream =
  /** With `mayFail`, there may be no output at all instead. */
  | { readonly kind: "text"; readonly text: Word; readonly mayFail?: boolean }
  /** Any number of lines, each of which is one of these words. */
  | { readonly kind: "lines"; readonly lines: readonly Word[] }
  | { readonly kind: "unknown"; readonly source: string };

/** A call with the state of the shell that makes it, which some programs' output depends on. */
export interface ShellCall {
  readonly args: readonly Word[];
  readonly typed: string;
  readonly expander: Expander;
  readonly directory: Directory;
  readonly mayBePosix: boolean;
}

/** The fields of a row that hold for every call of the program, and that the walk acts on. */
export interface Traits {
  /** Computes its output from the state of the shell. If that gives nothing, `stdout` applies. */
  readonly prints?: ((call: ShellCall) => Stream | undefined) | undefined;
  /** After a search in a pipeline, it only selects among the search's lines. */
  readonly selectsLines?: boolean;
  /** It may stop reading standard input in the middle of a line. */
  readonly readsBytes?: boolean;
  /** It writes what it prints to each of its files too. */
  readonly copiesOutput?: boolean;
  /** Unless it is read-only, it writes to the directory that it runs in. */
  readonly writesCwd?: boolean;
  /** The shell that it is. Without this, shell text that it runs may be for a plain POSIX shell. */
  readonly dialect?: "bash" | "zsh" | undefined;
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

/** What one invocation does. It is in terms of words: the walk resolves them against the disk. */
export interface Behaviour {
  readonly role: Role;
  /** Proven to change nothing itself. Inner commands and redirects are judged apart. */
  readonly readOnly: boolean;
  readonly uses: readonly WordUse[];
  readonly runs: readonly Inner[];
  /** Plainer spellings of the same invocation, such as git without its global options. */
  readonly aliases: readonly (readonly Word[])[];
  readonly hazards: readonly Hazard[];
  /** What it prints, where that is known. */
  readonly stdout?: Stream | undefined;
  /** The file that a shell takes its commands from, and then the arguments that they get. */
  readonly script?: readonly Word[] | undefined;
  /** It prints some of the lines on standard input, whole and unchanged: `head`, `tail`, `grep`. */
  readonly passesLines?: boolean | undefined;
  /** What it runs may lack any of the shell's variables. */
  readonly clearsEnvironment?: boolean;
  readonly links?: Links;
  /** The directories that it creates. */
  readonly directories?: readonly Word[];
  readonly traits?: Traits;
}

export interface WordUse {
  readonly word: Word;
  readonly use: Use;
  readonly recursive?: boolean;
  /** Every line that it prints from this tree starts with the name of its file. */
  readonly namesFiles?: boolean;
  /** Which entries of the tree it reaches, if not simply all. */
  readonly filter?: TreeFilter | undefined;
  /** It acts on a link in the last component, not on its target: `rm`, `mv`, `ln`. */
  readonly noFollow?: boolean;
  /** Directories entered first, in order: `git -C a -C b`, `tar -C`. */
  readonly within?: readonly Word[];
}

export type Inner = {
  readonly within?: readonly Word[];
  /** It does not get the wrapper's standard input, which the wrapper has read itself. */
  readonly detached?: boolean;
  /** Variables set for it, as by `env A=b`. */
  readonly env?: readonly (readonly [name: string, value: Word])[];
} & (
  | { readonly kind: "command"; readonly words: readonly Word[] }
  /** Shell text run by a new shell, with `$0`, `$1` and so on. What is unknown of a file is out of sight. */
  | {
      readonly kind: "script";
      readonly text: Word;
      readonly args: readonly Word[];
      readonly isFile?: boolean;
      readonly dialect?: Traits["dialect"];
    }
);
