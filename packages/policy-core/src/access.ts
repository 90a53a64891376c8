/** One thing that a tool call does. Plain data: it survives JSON, so another process can judge it. */
export type Access =
  | ToolAccess
  | CommandAccess
  | PathAccess
  | PartialPathAccess
  | McpAccess
  | SkillAccess
  | UnresolvedAccess
  | CautionAccess;

interface Located {
  /** Where in the command line it stands. The policy only hands it back. */
  readonly span?: { readonly start: number; readonly end: number } | undefined;
}

export type Direction = "read" | "write" | "both";

/** The names of one file. */
export interface PathName {
  readonly written: string;
  /** Made absolute without following links. */
  readonly absolute: string;
  readonly real: string;
  /** The absolute and then the real path from the project, where they are inside it. */
  readonly relative: readonly string[];
  /** Whether the real path is outside the project. */
  readonly outside: boolean;
  readonly directory: boolean;
  /** Whether it is a directory outside the project that holds the project. */
  readonly aboveProject?: boolean | undefined;
}

/** The use of a tool, judged on the surface of its name: by its path, else its text, else as `*`. */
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
  /** `name` holds no space, slash or leading dash. The others may be any text. */
  readonly gap?: "any" | "name" | "listing" | undefined;
  /** Whether it may become no word or several. */
  readonly splits?: boolean | undefined;
}

export interface CommandText {
  readonly typed: string;
  /** After expansion and quote removal. */
  readonly words: readonly Word[];
}

/** One possible expansion of a shell command, judged on `bash`. */
export interface CommandAccess extends Located, CommandText {
  readonly kind: "command";
  /** Other spellings, which can only tighten the verdict. */
  readonly aliases?: readonly (readonly Word[])[] | undefined;
  /** The words with relative paths made absolute. They can only tighten, by a rule that names a directory. */
  readonly absolute?: readonly Word[] | undefined;
  readonly readOnly?: boolean | undefined;
  /** Whether it may lose data, so that no grant wider than itself is suggested. */
  readonly destructive?: boolean | undefined;
  /** Assignments that change which code runs. They cancel the allows that do not spell them out. */
  readonly hijack?: string | undefined;
  /** A `transparent` wrapper needs no rule. An `elevating` one asks unless a rule names it. */
  readonly role?: "plain" | "transparent" | "wrapper" | "elevating" | undefined;
  /** The wrappers around it, innermost first. A rule that spells out both covers both. */
  readonly wrappers?: readonly CommandText[] | undefined;
  /** The construct that it stands in, such as a subshell. The policy only hands it back. */
  readonly context?: string | undefined;
}

/** Judged on `path`, and on `external_directory` if it is outside. */
export interface PathAccess extends Located {
  readonly kind: "path";
  readonly direction: Direction;
  readonly path: PathName;
  /** The host's own files: only a targeted deny on `external_directory` stops their reading. */
  readonly infrastructure?: boolean | undefined;
}

/** A path that is not fully known. It yields a finding only if some possible value would be stopped. */
export interface PartialPathAccess extends Located {
  readonly kind: "partial-path";
  readonly direction: Direction;
  readonly sources: readonly string[];
  /** The directory that it is certain to be beneath. Without one it may be anywhere. */
  readonly root?: PathName | undefined;
  /** How the rest after `root` starts. */
  readonly prefix: string;
  readonly suffix: string;
}

export interface McpAccess extends Located {
  readonly kind: "mcp";
  /** The tool that was invoked: `mcp`, or a name such as `mcp__server__tool`. */
  readonly tool: string;
  /** Most specific first. */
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

/** Something that the caller found and that stops the call whatever the catch-all says. */
export interface CautionAccess extends Located {
  readonly kind: "caution";
  readonly caution: Caution;
  readonly value: string;
  readonly why: string;
}

export type Caution =
  /** The parser rejected or misread it. Asks, on `unresolved`. */
  | "syntax"
  /** A denied file is reached through a tree or named in inline code. Asks, on `unresolved`. */
  | "reaches-denied"
  /** It changes the gate's own files. Only a human may allow it, one call at a time. */
  | "protected"
  /** It is past a limit, or cannot be judged at all. Denied. */
  | "refused";
