import type { Paths } from "@pi-permissions/path-canon";

/** Where a command line starts, and what it inherits. */
export interface AnalyseOptions {
  /** The disk, the home directory and the project. */
  readonly paths: Paths;
  /** The directory that the shell starts in. Defaults to the project. */
  readonly cwd?: string | undefined;
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  /**
   * The path or name of the shell that runs the line. Defaults to bash. For any other shell the line is still
   * read as Bash, and is also unresolved unless every common shell reads it alike.
   */
  readonly shell?: string | undefined;
  /** The user's own code, which the shell runs first. The state that it leaves counts, and it is not reported. */
  readonly commandPrefix?: string | undefined;
  /** What the user's config says that programs do to their path arguments. */
  readonly commandEffects?: Readonly<Record<string, CommandEffect>> | undefined;
  /** What `withLargeGlobs` supplies. Without it, every glob is expanded in one step. */
  readonly largeGlobs?: LargeGlobs | undefined;
}

/** Takes over the remaining steps of a search. It returns the result if it has one for that key. */
export type LargeGlobs = <Result>(key: string, steps: Generator<number, Result, void>) => Result | undefined;

export type Effects = "read" | "write" | readonly ("read" | "write")[];

export interface CommandEffect {
  /** What the program does to its path arguments. An empty list means that they are not paths. */
  readonly effects?: Effects;
  /** If any of these options is given, this entry does not apply. */
  readonly unlessOption?: readonly string[];
  readonly subcommands?: Readonly<Record<string, CommandEffect | Effects>>;
}

/** Everything that a command line may do, as plain data that can be written as JSON. */
export interface Analysis {
  /** One entry for each possible expansion of each command that may run. */
  readonly commands: readonly Command[];
  readonly paths: readonly PathUse[];
  readonly unresolved: readonly Unresolved[];
  /** Set if some path has `namesFiles`: whether other commands may print along with the last such search. */
  readonly sharesOutput?: boolean | undefined;
  /**
   * The first arithmetic on text that is only known at run time. Bash runs any substitution that such text holds in
   * a subscript. It is too common to count as unresolved, but matters where the text may come from an attacker.
   */
  readonly unknownArithmetic?: Span | undefined;
}

/** Offsets into the analysed text. A command inside `bash -c '…'` gets the span of the whole `bash` call. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** An argument after expansion. */
export type Word = string | PartialWord;

/** A known prefix and suffix around a gap, which is text that is only known at run time. */
export interface PartialWord {
  /** The text of what could not be computed, such as `$(go env GOPATH)` or `$DIR`. */
  readonly sources: readonly string[];
  readonly prefix: string;
  readonly suffix: string;
  readonly gap: Gap;
  /** Whether the word may expand to no word or to several. */
  readonly splits: boolean;
  /** Set on a `name` gap that holds only digits and separators: a process id, a count, a date. */
  readonly numeric?: boolean | undefined;
  /** Set on a `listing` gap if the program lists only some of the entries beneath the absolute path `root`. */
  readonly selection?: { readonly root: string; readonly filter: TreeFilter } | undefined;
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
  /**
   * Simpler forms of the command, such as without the program's directory or git's global options, and the
   * commands that it may stand for, such as those that `ssh` sends to another machine.
   */
  readonly aliases: readonly (readonly Word[])[];
  /** The shortest form of the command itself. It is set only if some aliases are commands that it may stand for. */
  readonly simplest?: readonly Word[] | undefined;
  /** The real directory that the command runs in, if that is known. */
  readonly cwd: string | undefined;
  /** Whether the command is proven to change nothing, even through its redirects. */
  readonly readOnly: boolean;
  /** The assignments that change which code runs, as typed: `PATH=./bin`. */
  readonly hijack: string | undefined;
  readonly role: Role;
  /** The index in `commands` of the wrapper that runs this one. */
  readonly wrapper: number | undefined;
  /** The innermost substitution or subshell that contains the command, if any. */
  readonly context: "command_substitution" | "process_substitution" | "subshell" | undefined;
  readonly hazards: readonly Hazard[];
  /**
   * Set if the program has a hazard, or deletes, moves, edits in place or overwrites a file, or if a word that
   * is only known at run time could make it do so. Redirects do not count.
   */
  readonly destructive?: true | undefined;
  /** Set for git. `readOnly` assumes that the repository's own config and hooks run nothing. */
  readonly repository?: RepositoryUse | undefined;
  /**
   * Set if the command is not read-only, but is proven to do nothing except change files that are in `paths`:
   * `mkdir`, `sed -i`, or a read-only command with a redirect. For git, it assumes what `readOnly` assumes.
   */
  readonly changesOnlyFiles?: true | undefined;
  /**
   * Set if the command is proven to be git's local work that deletes and discards nothing, and no option of it
   * runs a program. It assumes that none of `repository.hooks` is installed, and that git's config runs nothing.
   */
  readonly gitLocal?: true | undefined;
  /** The hosts that the command's words and variables tell it to contact. A program may contact others too. */
  readonly hosts?: readonly NetworkHost[] | undefined;
  /**
   * Set if the command cannot work in a sandbox. It names what the command needs from the user's machine, and
   * completes "it needs …": `the Docker daemon`.
   */
  readonly needsMachine?: string | undefined;
  /** With `needsMachine`, other code that the line may make the command run. It completes "it may run …". */
  readonly alsoRuns?: string | undefined;
}

export type NetworkHost =
  | {
      readonly kind: "known";
      /** In lower case and without a final dot. An address is in its usual form, and IPv6 has no brackets. */
      readonly host: string;
      /** The port that is named, or else the protocol's default. Undefined if it is not known. */
      readonly port: number | undefined;
    }
  /** The host is only known at run time. `source` is the text that it comes from, such as `$URL`. */
  | { readonly kind: "unknown"; readonly source: string };

/** What a command does with a git repository, beyond the paths that it names. */
export interface RepositoryUse {
  /** The real directory in which git starts to look for the repository, if that is known. */
  readonly directory: string | undefined;
  /** Set unless the command is known to leave the repository as it is. An unknown subcommand or alias writes. */
  readonly writes?: true | undefined;
  /**
   * The names of the hooks that the command may run. `*` stands for every hook, as for an unknown subcommand.
   * A command that only reads has none, though it may run `post-index-change`.
   */
  readonly hooks?: readonly string[] | undefined;
  /** Set if those hooks run in a new clone, and not in the repository around `directory`. */
  readonly clones?: true | undefined;
  /** Set if the command may put other content in the work tree, where the hooks may be. */
  readonly changesWorkTree?: true | undefined;
  /** Set if it takes that content only from commits and the index: it applies no patch and starts no program. */
  readonly onlyChecksOut?: true | undefined;
  /** Ranges of commits, such as `HEAD..topic`, whose differences it writes there. It may write other files too. */
  readonly updates?: readonly string[] | undefined;
  /**
   * What the command may change in git's config. With `nothing` and `branches`, it is proven to write no other text
   * there, unless a hook or a setting runs a program. If this is unset, nothing is known.
   */
  readonly configures?: "nothing" | "branches" | "settings" | undefined;
  /** Set if an option or a variable gives git settings that are not known to be harmless, such as other hooks. */
  readonly reconfigured?: true | undefined;
  /** What the command creates, and signs if git's config says so. Unset if an option decides about signing. */
  readonly maySign?: "commit" | "tag" | undefined;
  /** The remotes that the command contacts by name. An empty list stands for any of the repository's remotes. */
  readonly remotes?: readonly string[] | undefined;
  /** For a push, the words that may name the other repository. An empty list stands for any remote. */
  readonly pushesTo?: readonly Word[] | undefined;
  /** Whether the command may start to track files. */
  readonly adds?: boolean | undefined;
  /** Object ids, whole or abbreviated, whose content the command prints if they are files. */
  readonly objects?: readonly string[] | undefined;
  readonly shows?: TrackedContent | undefined;
  /** A revision whose files the command puts in the work tree. They replace ignored files without a warning. */
  readonly checksOut?: Word | undefined;
  /** As `checksOut`, but only for the files that the revision has added since it forked from `HEAD`. */
  readonly merges?: Word | undefined;
  /** The directories that a sparse checkout keeps. It removes the others, with the ignored files in them. */
  readonly narrowsTo?: readonly Word[] | undefined;
  /** Whether the command runs its inner command in each submodule. */
  readonly runsInSubmodules?: boolean | undefined;
}

/** The content of tracked files that a command prints or copies. */
export interface TrackedContent {
  /** Git's pathspecs for the files. Without any, it may be any file of the repository. */
  readonly pathspecs: readonly string[];
  /**
   * A `patch` reaches the caller in whole lines and from its start, so each hunk follows the name of its file.
   * So does a `word-patch`, whose lines have no leading `+` or `-`. Anything else is `other`.
   */
  readonly format: "patch" | "word-patch" | "other";
  /** What the command puts before the names in a patch, in place of `a/` and `b/`. */
  readonly prefixes?: readonly string[] | undefined;
  /** The directories that the command takes off the start of those names. */
  readonly relativeTo?: readonly string[] | undefined;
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
  /** Set on an `inspect` use that looks at the entry itself and lists no directory: `test -f`, `stat`. */
  readonly nameOnly?: true | undefined;
  /** Set on a `delete` use that removes only empty files and directories. */
  readonly onlyEmpty?: true | undefined;
  /** Set on a `read` use by which a program takes the file in without showing it: `node --env-file`. */
  readonly loads?: true | undefined;
  /** Set on a recursive read whose output reaches the caller as whole lines, each starting with a file name. */
  readonly namesFiles: boolean;
  /** Which entries of the tree a recursive use reaches. Without a filter it reaches all. */
  readonly filter?: TreeFilter | undefined;
  /** @deprecated Use `filter`. */
  readonly sweep?: TreeFilter | undefined;
  /** The index in `commands` of the command that uses the path. Absent for `[[ ]]` and a group's redirects. */
  readonly command: number | undefined;
}

/** Selects entries of a directory tree. The patterns are globs that match base names. */
export interface TreeFilter {
  /** Only files that match one of these are reached. */
  readonly include?: readonly string[] | undefined;
  readonly exclude?: readonly string[] | undefined;
  readonly excludeDirectories?: readonly string[] | undefined;
  /** Hidden entries are skipped, except those that an ignore file on disk whitelists with `!`. */
  readonly skipsHidden?: boolean | undefined;
  readonly followsLinks?: boolean | undefined;
  /** The entries directly in the root have the depth 1. */
  readonly maxDepth?: number | undefined;
  /** Only entries that may pass this test are reached. A directory that fails it is still entered. */
  readonly selects?: EntryTest | undefined;
  /** A directory that is certain to pass this test is not entered. */
  readonly prunes?: EntryTest | undefined;
  /** What the program puts before an entry's path from the root when it applies a `path` test. */
  readonly pathPrefix?: string | undefined;
  /** The ignore files that the program obeys, the strongest first. An `include` pattern overrides them. */
  readonly ignoreFiles?: readonly string[] | undefined;
  /** The program reads no ignore file above the root, and only rules about a name are sure to work in it. */
  readonly ignoresOnlyNames?: boolean | undefined;
  /** Only the files in git's index are reached, and `also` those. Git runs in `directory`. */
  readonly git?:
    | { readonly directory: string; readonly also?: "untracked" | "committed" | undefined }
    | undefined;
  /** The program takes more options from `file`. If none of them widens the search, `filter` holds. */
  readonly optionsFile?: { readonly file: string; readonly filter: TreeFilter | undefined } | undefined;
}

/** A condition on an entry of a tree, as in the expression of `find`. */
export type EntryTest =
  | { readonly kind: "name" | "path"; readonly glob: string; readonly ignoresCase?: boolean | undefined }
  | { readonly kind: "type"; readonly type: "file" | "directory" | "link" }
  | { readonly kind: "not"; readonly test: EntryTest }
  | { readonly kind: "all" | "any"; readonly tests: readonly EntryTest[] }
  | { readonly kind: "unknown" };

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
  /** Removes the path but keeps its content elsewhere: the source of `mv`. */
  | "move"
  | "delete"
  /** Passed to a program that the analysis does not know, so it counts as read and written. */
  | "unknown"
  /** An existing file that inline code names in quotes. */
  | "mention";

export type Target =
  | {
      readonly kind: "known";
      /** The path as the program receives it: expanded, but not resolved. */
      readonly written: string;
      /** The directory that a relative path starts from, as `$PWD` gives it. */
      readonly from: string;
      /** The path with links resolved. If a link is itself deleted or moved, this is the link's own path. */
      readonly real: string;
      readonly entry: "file" | "directory" | "missing";
      /** Set if the word is partly unknown, and this target is one link on disk that the word could name. */
      readonly possible?: boolean | undefined;
    }
  | {
      readonly kind: "partial";
      readonly sources: readonly string[];
      /** A real directory that is certain to contain the path. Without a root, the path may be anywhere. */
      readonly root: string | undefined;
      /** If there is no root: the known start of the path, made absolute. The rest may lead out of it. */
      readonly apparentPath?: string | undefined;
      /** @deprecated Use `apparentPath`. */
      readonly seeming?: string | undefined;
      /** The known start of the path below `root`. */
      readonly prefix: string;
      readonly suffix: string;
      /** Whether the path is certain to be an existing entry below `root`. */
      readonly listed: boolean;
      /** Which entries below `root` a listed path can be. Without a filter it can be any. */
      readonly filter?: TreeFilter | undefined;
    };

/** A piece of the command line that the analysis cannot describe as a command or a path. */
export interface Unresolved {
  /** `code` is unknown code, `syntax` is text that could not be parsed, and `limit` is an exceeded limit. */
  readonly kind: "code" | "syntax" | "limit";
  readonly span: Span;
  readonly source: string;
  readonly why: string;
  /** Set on `code` whose text is known, but which was not analysed because a budget was spent. */
  readonly skipped?: boolean | undefined;
  /** Set on `code` that is an agent to which the caller's policy may not apply, such as `pi --no-extensions`. */
  readonly unguarded?: boolean | undefined;
}

/** A loss of data that no `PathUse` describes. `directory` is where git runs, if that is known. */
export type Hazard =
  /** Uncommitted changes to tracked files are thrown away. No pathspec means the whole work tree. */
  | {
      readonly kind: "discards-changes";
      readonly directory: string | undefined;
      readonly pathspecs: readonly Word[];
      /** The revision that the files come from, if one is named. */
      readonly source?: Word | undefined;
      /** Set if the files come from the index, so that staged changes are kept. */
      readonly keepsStaged?: boolean | undefined;
      /** Set if the command gives up a merge, a rebase or the like. */
      readonly aborts?: boolean | undefined;
      /** Whether it reaches into submodules. If unset, git's setting `submodule.recurse` decides. */
      readonly submodules?: "kept" | "too" | "only" | undefined;
    }
  | {
      readonly kind: "removes-untracked";
      readonly directory: string | undefined;
      readonly pathspecs: readonly Word[];
      readonly ignored: "kept" | "too" | "only";
      /** Patterns of the files that are kept. */
      readonly excludes?: readonly string[] | undefined;
      readonly keepsDirectories?: boolean | undefined;
      readonly keepsRepositories?: boolean | undefined;
      /** Whether it reaches into submodules. If unset, it does not. */
      readonly submodules?: "too" | "only" | undefined;
    }
  | { readonly kind: "drops-stash"; readonly directory: string | undefined }
  | {
      readonly kind: "deletes-branch";
      readonly directory: string | undefined;
      readonly branches: readonly Word[];
      /** The revision that the branch is set to, if it is replaced and not deleted. */
      readonly replacedBy?: Word | undefined;
    }
  /** A forced, mirroring or deleting push. */
  | { readonly kind: "rewrites-published" }
  /** Destructive SQL, an expired reflog, a removed volume, bucket or repository. */
  | {
      readonly kind: "drops-data";
      readonly what: string;
      /** Set if the command may well lose nothing, as with SQL that cannot be seen. */
      readonly uncertain?: boolean | undefined;
      /** Set if standard input says what is dropped, so that the command's words do not. */
      readonly fromInput?: boolean | undefined;
    }
  /** A package, an image or a release is published. */
  | { readonly kind: "publishes"; readonly what: string }
  | { readonly kind: "merges-pull-request" };
