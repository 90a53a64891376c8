/** One thing that a tool call does. It is plain data, so it can be sent to another process as JSON. */
export type Access =
  | ToolAccess
  | CommandAccess
  | PathAccess
  | PartialPathAccess
  | McpAccess
  | SkillAccess
  | UnresolvedAccess
  | IrreversibleAccess
  | NetworkAccess
  | UnsandboxedAccess
  | CautionAccess;

interface Located {
  /** Its position in the command line. The policy does not read it. */
  readonly span?: { readonly start: number; readonly end: number } | undefined;
}

export type Direction = "read" | "write" | "both";

/** The names of one file. */
export interface PathName {
  readonly written: string;
  /** Made absolute without following links. */
  readonly absolute: string;
  readonly real: string;
  /** `absolute` and then `real`, relative to the project. One that is outside the project is left out. */
  readonly relative: readonly string[];
  /** Whether the real path is outside the project. */
  readonly outside: boolean;
  readonly directory: boolean;
  /** Whether it is a directory outside the project that holds the project. */
  readonly aboveProject?: boolean | undefined;
  /** For a file in another worktree of the project, the path that it would have in the main one. */
  readonly counterpart?: string | undefined;
}

/** The use of a tool. Rules under the tool's name are matched against `path`, else `text`, else `*`. */
export interface ToolAccess extends Located {
  readonly kind: "tool";
  readonly tool: string;
  readonly path?: PathName | undefined;
  readonly text?: string | undefined;
}

export type Word = string | PartialWord;

/** A word whose middle is only known at run time. */
export interface PartialWord {
  readonly sources: readonly string[];
  readonly prefix: string;
  readonly suffix: string;
  /** What the unknown part may be. A `name` has no space, slash or leading dash. The others are any text. */
  readonly gap?: "any" | "name" | "listing" | undefined;
  /** Whether the shell may expand it to no word or to several. */
  readonly splits?: boolean | undefined;
}

export interface CommandText {
  readonly typed: string;
  /** After expansion and quote removal. */
  readonly words: readonly Word[];
}

export interface CommandOption {
  /** Every spelling of the option, such as `-f` and `--force`. */
  readonly names: readonly string[];
  readonly values: readonly Word[];
  /** It takes a value only in the same word. */
  readonly optional?: boolean | undefined;
  /** It has this meaning after at least `from` and at most `to` of the words that are not options. */
  readonly from?: number | undefined;
  readonly to?: number | undefined;
}

export interface ParsedCommand {
  /** The options that the caller knows, without those that a later option cancels. */
  readonly options: readonly CommandOption[];
  /** All other words in order: the program, its subcommands, its operands, `--` and unknown options. */
  readonly rest: readonly Word[];
  /** How many words name the program and its subcommands. */
  readonly depth?: number | undefined;
  /** After this many words that are not options, the rest belongs to a script or to another command. */
  readonly handsOver?: number | undefined;
  /** One dash starts a whole name and never a cluster. */
  readonly singleDash?: boolean | undefined;
}

export interface CommandPath {
  /** As the program receives it. A directory in the spelling of another path ends in a slash. */
  readonly written: string;
  readonly real: string;
  readonly change?: "write" | "remove" | undefined;
}

/** One possible expansion of a shell command. The rules on `bash` decide it. */
export interface CommandAccess extends Located, CommandText {
  readonly kind: "command";
  /** Other spellings of the command, such as `rm x` for `/bin/rm x`. They can only tighten the verdict. */
  readonly aliases?: readonly (readonly Word[])[] | undefined;
  /** The form of the command that a suggested grant is based on. It defaults to the shortest alias. */
  readonly simplest?: readonly Word[] | undefined;
  /** The words with paths made absolute. Only an ask or deny that names a directory is tried on them. */
  readonly absolute?: readonly Word[] | undefined;
  /**
   * How the program reads `words`, each alias and `absolute`, in that order. Without it, a word that starts
   * with a dash is an option, and no option has a second name.
   */
  readonly parsed?: readonly ParsedCommand[] | undefined;
  /** The words without the harmless options before the subcommand. An allow or a grant may match these. */
  readonly shortened?: readonly Word[] | undefined;
  /** Other spellings of the same job, such as `npm run test` for `npm test`. Only a grant may match these. */
  readonly synonyms?: readonly (readonly Word[])[] | undefined;
  /** Set if it pushes, opens a pull request or publishes. A wildcard grant then has to hold `word` to cover it. */
  readonly publishing?: { readonly word?: string | undefined; readonly isDryRun: boolean } | undefined;
  /** Set on a language's runner. An allow that starts with `name` lifts a rule on the whole of one of `tools`. */
  readonly runner?: { readonly name: string; readonly tools: readonly string[] } | undefined;
  /** The paths that it uses, and the directories in their spellings. Without it, paths are compared as text. */
  readonly paths?: readonly CommandPath[] | undefined;
  readonly readOnly?: boolean | undefined;
  /** Whether its only effects are changes to files that the call's path accesses name. `@file-changes` matches it. */
  readonly changesOnlyFiles?: boolean | undefined;
  /** Whether it is git's local work, which discards nothing and runs no other program. `@git-local` matches it. */
  readonly gitLocal?: boolean | undefined;
  /** Whether it is about to run in a working sandbox. `@contained` matches it. */
  readonly contained?: boolean | undefined;
  /** Whether the command may lose data, or do what cannot be undone. Only a grant with no wildcard covers it. */
  readonly destructive?: boolean | undefined;
  /** Assignments that change which code runs (`PATH=./bin`). An allow then has to name them to apply. */
  readonly hijack?: string | undefined;
  /** A `transparent` wrapper needs no rule. An `elevating` one asks unless a rule names it. */
  readonly role?: "plain" | "transparent" | "wrapper" | "elevating" | undefined;
  /** The wrappers around it, innermost first. A rule that names both, like `xargs grep *`, covers both. */
  readonly wrappers?: readonly CommandText[] | undefined;
  /** The shell construct that contains it, such as a subshell. The policy does not read it. */
  readonly context?: string | undefined;
}

/** The rules on `path` decide it, and also those on `external_directory` if it is outside the project. */
export interface PathAccess extends Located {
  readonly kind: "path";
  /** Set on a read that shows only the file's name and metadata. The rules on `path` do not apply to it. */
  readonly nameOnly?: boolean | undefined;
  /** Set on a read in which a program takes the file in without showing it. `path_load` then replaces `path_read`. */
  readonly loads?: boolean | undefined;
  readonly direction: Direction;
  readonly path: PathName;
  /** Set for the agent's own files. Only a targeted deny on `external_directory` applies to reading them. */
  readonly infrastructure?: boolean | undefined;
  /** Set if the path is in such a place. The pattern of that name on `external_directory` then matches it. */
  readonly place?: Place | undefined;
}

/** The skills that the host has loaded, and the other worktrees of the project's repository. */
export type Place = "@skills" | "@worktrees";

/** A path that is not fully known. It has a finding only if some possible value would ask or be denied. */
export interface PartialPathAccess extends Located {
  readonly kind: "partial-path";
  /** As on `PathAccess`. */
  readonly nameOnly?: boolean | undefined;
  /** Whether a sandbox will check the path when it is opened. `@contained` on `unresolved` then matches it. */
  readonly contained?: boolean | undefined;
  readonly direction: Direction;
  readonly sources: readonly string[];
  /** A directory that is certain to contain the path. Without one, the path may be anywhere. */
  readonly root?: PathName | undefined;
  /** The known start of the part after `root`. */
  readonly prefix: string;
  readonly suffix: string;
}

export interface McpAccess extends Located {
  readonly kind: "mcp";
  /** The tool that was invoked: `mcp`, or a name such as `mcp__server__tool`. */
  readonly tool: string;
  /** The names that rules on `mcp` are matched against, most specific first. */
  readonly targets: readonly string[];
}

export interface SkillAccess extends Located {
  readonly kind: "skill";
  readonly name: string;
}

/** Code that cannot be seen, so it may run any command and open any path. */
export interface UnresolvedAccess extends Located {
  readonly kind: "unresolved";
  readonly source: string;
  readonly why: string;
}

/** A loss that nothing can take back. The rules on `irreversible` are matched against `command`, else `path`. */
export interface IrreversibleAccess extends Located {
  readonly kind: "irreversible";
  /** Says what is lost, such as "it deletes 3 untracked files in drafts/". */
  readonly why: string;
  /**
   * What says so: the words of the `command` alone, or `evidence` such as the files on disk. Only the first can be
   * granted. An `unchecked` loss could not be looked into, so it asks where a rule would deny.
   */
  readonly basis: "command" | "evidence" | "unchecked";
  readonly command?: CommandAccess | undefined;
  readonly path?: PathName | undefined;
}

/** A connection to a host. The rules on `network` decide it. */
export interface NetworkAccess extends Located {
  readonly kind: "network";
  /** A name or an address, in any spelling. */
  readonly host: Word;
  readonly port?: number | undefined;
  /** Whether it is made from a sandbox, where a host with no rule asks, and loopback is the sandbox's own. */
  readonly contained?: boolean | undefined;
  /** Set if the connection leaves the sandbox whatever the host is, so that loopback means the machine's own. */
  readonly forwarded?: boolean | undefined;
}

/** A command that would run outside a working sandbox. The rules on `unsandboxed` are matched against it. */
export interface UnsandboxedAccess extends Located {
  readonly kind: "unsandboxed";
  readonly command: CommandAccess;
  /** Says why it would run outside, such as "it needs the user's credentials". */
  readonly why: string;
  /** Set if only a human may allow it, one call at a time. A rule can then only deny it. */
  readonly needsHuman?: boolean | undefined;
}

/** A problem that the caller found. It asks or denies even where a `*` rule allows. */
export interface CautionAccess extends Located {
  readonly kind: "caution";
  readonly caution: Caution;
  readonly value: string;
  readonly why: string;
}

export type Caution =
  /** Some of the command could not be parsed or analysed. Only a human may allow it, one call at a time. */
  | "syntax"
  /** The call reaches a denied file through its directory or in inline code. It asks on `unresolved`. */
  | "reaches-denied"
  /** A contained program whose effects are not known would be able to write in `.git`. It asks on `unresolved`. */
  | "git-writable"
  /** An argument that the rules need is missing or has the wrong type. It asks a human on `unresolved`. */
  | "malformed"
  /** The call changes the gate's own files. Only a human may allow it, one call at a time. */
  | "protected"
  /** The call exceeds a limit or cannot be evaluated at all. It is denied. */
  | "refused";
