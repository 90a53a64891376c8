import type { Paths } from "@pi-permissions/path-canon";

/** Where a command line starts, and what it inherits. */
export interface AnalyseOptions {
  /** The disk, the home directory and the project. */
  readonly paths: Paths;
  /** The directory that the shell starts in. Defaults to the project. */
  readonly cwd?: string | undefined;
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  /** The user's own claims about programs that have no row. */
  readonly commandEffects?: Readonly<Record<string, CommandEffect>> | undefined;
}

export type Effects = "read" | "write" | readonly ("read" | "write")[];

export interface CommandEffect {
  /** What the program does to its path arguments. An empty list means that they are not paths. */
  readonly effects?: Effects;
  /** Any of these options cancels the claim. */
  readonly unlessOption?: readonly string[];
  readonly subcommands?: Readonly<Record<string, CommandEffect | Effects>>;
}

/** Everything that a command line may do. Plain data: it survives JSON. */
export interface Analysis {
  /** One entry for each possible expansion of each command that may run. */
  readonly commands: readonly Command[];
  readonly paths: readonly PathUse[];
  readonly unresolved: readonly Unresolved[];
  /** Set if some path has `namesFiles`: whether other commands may print along with the last such search. */
  readonly sharesOutput?: boolean | undefined;
}

/** Offsets into the analysed text. Inside `bash -c '…'` it is the span of the command that carries it. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** An argument after expansion. */
export type Word = string | PartialWord;

/** A word with a gap that is only filled at run time. Wholly unknown if both ends are empty. */
export interface PartialWord {
  /** The text of what could not be computed, such as `$(go env GOPATH)` or `$DIR`. */
  readonly sources: readonly string[];
  readonly prefix: string;
  readonly suffix: string;
  readonly gap: Gap;
  /** Whether it may become no word or several. */
  readonly splits: boolean;
  /** Set on a `name` gap that holds only digits and separators: a process id, a count, a date. */
  readonly numeric?: boolean | undefined;
}

export type Gap =
  /** Any text. */
  | "any"
  /** Text that cannot lead out of its directory: a number, a date, a base name. */
  | "name"
  /** The relative path of something that is on disk beneath the prefix, as `find` prints it. */
  | "listing";

export interface Command {
  readonly span: Span;
  /** As typed, without leading assignments and redirects. */
  readonly typed: string;
  readonly words: readonly Word[];
  /** The same command spelt plainly: without the program's directory, or git's global options. */
  readonly aliases: readonly (readonly Word[])[];
  /** The real directory that it runs in, if that is known. */
  readonly cwd: string | undefined;
  /** Proven to change nothing, its redirects included. */
  readonly readOnly: boolean;
  /** The assignments that change which code runs, as typed: `PATH=./bin`. */
  readonly hijack: string | undefined;
  readonly role: Role;
  /** The index in `commands` of the wrapper that runs this one. */
  readonly wrapper: number | undefined;
  /** The innermost construct that hides it from a glance, if any. */
  readonly context: "command_substitution" | "process_substitution" | "subshell" | undefined;
  readonly hazards: readonly Hazard[];
}

export type Role =
  | "plain"
  /** Runs its inner command unchanged: `timeout`, `bash -c` with known text. */
  | "transparent"
  /** Decides what its inner command gets: `env`, `xargs`, `find -exec`. */
  | "wrapper"
  /** Runs as another user: `sudo`, `doas`, `su`. */
  | "elevating";

export interface PathUse {
  readonly span: Span;
  readonly use: Use;
  readonly target: Target;
  /** Whether everything beneath a directory is used in the same way. */
  readonly recursive: boolean;
  /** Set on a recursive read whose output reaches the caller as whole lines that start with their file. */
  readonly namesFiles: boolean;
  /** Which entries of the tree a recursive use reaches, if not simply all. */
  readonly filter?: TreeFilter | undefined;
  /** @deprecated Use `filter`. */
  readonly sweep?: TreeFilter | undefined;
  /** The index in `commands` of its user. `[[ ]]`, `$(<file)` and the redirects of a group have none. */
  readonly command: number | undefined;
}

/** The patterns are globs on base names. */
export interface TreeFilter {
  /** Only files that match one of these are reached. */
  readonly include?: readonly string[] | undefined;
  readonly exclude?: readonly string[] | undefined;
  readonly excludeDirectories?: readonly string[] | undefined;
  readonly skipsHidden?: boolean | undefined;
  readonly followsLinks?: boolean | undefined;
}

export type Use =
  /** Sees names or metadata only: `ls`, `stat`, `cd`. */
  | "inspect"
  | "read"
  /** Creates, appends or changes metadata. No content is lost. */
  | "write"
  /** Replaces whatever content is there: `>`, the target of `cp`. */
  | "overwrite"
  /** Reads, then replaces: `sed -i`. */
  | "edit"
  /** Takes it away from here, content intact: the source of `mv`. */
  | "move"
  | "delete"
  /** Passed to a program that has no row, so taken as read and written. */
  | "unknown"
  /** An existing file that inline code names in quotes. */
  | "mention";

export type Target =
  | {
      readonly kind: "known";
      /** After expansion, otherwise as written. */
      readonly written: string;
      /** The logical directory that a relative spelling starts from. */
      readonly from: string;
      /** What the kernel reaches. For a link that is itself deleted or moved, the link. */
      readonly real: string;
      readonly entry: "file" | "directory" | "missing";
      /** Set if the word is partly unknown, and this is only a link on disk that it may name. */
      readonly possible?: boolean | undefined;
    }
  | {
      readonly kind: "partial";
      readonly sources: readonly string[];
      /** A real directory that it is certain to be beneath. Without one it may be anywhere. */
      readonly root: string | undefined;
      /** With no root: how it is spelt up to the unknown part, made absolute. That part may lead anywhere else. */
      readonly apparentPath?: string | undefined;
      /** @deprecated Use `apparentPath`. */
      readonly seeming?: string | undefined;
      /** How the rest after `root` starts. */
      readonly prefix: string;
      readonly suffix: string;
      /** Whether it can only be something that is on disk beneath `root`. */
      readonly listed: boolean;
    };

/** What is neither a command nor a path that can be described. */
export interface Unresolved {
  /** `code` may run anything, `syntax` was rejected or misread, and at a `limit` the analysis gave up. */
  readonly kind: "code" | "syntax" | "limit";
  readonly span: Span;
  readonly source: string;
  readonly why: string;
}

/** A loss that no path use describes. `directory` is where git runs, if that is known. */
export type Hazard =
  /** Uncommitted changes to tracked files are thrown away. No pathspec means the whole work tree. */
  | {
      readonly kind: "discards-changes";
      readonly directory: string | undefined;
      readonly pathspecs: readonly Word[];
    }
  | {
      readonly kind: "removes-untracked";
      readonly directory: string | undefined;
      readonly pathspecs: readonly Word[];
      readonly ignored: "kept" | "too" | "only";
    }
  | { readonly kind: "drops-stash"; readonly directory: string | undefined }
  | {
      readonly kind: "deletes-branch";
      readonly directory: string | undefined;
      readonly branches: readonly Word[];
    }
  /** A forced, mirroring or deleting push. */
  | { readonly kind: "rewrites-published" }
  /** Destructive SQL, an expired reflog, a removed volume, bucket or repository. */
  | { readonly kind: "drops-data"; readonly what: string };
