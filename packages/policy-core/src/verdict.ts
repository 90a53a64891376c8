import type { Access } from "./access.ts";

export type Action = "allow" | "ask" | "deny";

/** Which kind of file a rule comes from. A scope later in this list overrides an earlier one. */
export type Scope = "global" | "project" | "agent" | "project-agent";

export type Origin = Scope | "builtin" | "baseline" | "session" | "fail-closed";

export interface Rule {
  /** The key as written in the file, so it may hold a wildcard or lack a direction. */
  readonly surface: string;
  readonly pattern: string;
  readonly action: Action;
  readonly reason?: string | undefined;
  /** Set on a grant that was saved to a file. It clears an ask in any position, but never a deny. */
  readonly unlessDenied?: boolean | undefined;
  /** Set on a rule whose position does not count. Among the rules that match, deny beats ask, and ask beats allow. */
  readonly unordered?: boolean | undefined;
  readonly origin: Origin;
  /** Where the pattern starts, if it is relative or starts with `{cwd}`, and its layer has a `directory`. */
  readonly directory?: string | undefined;
  readonly file?: string | undefined;
  readonly line?: number | undefined;
}

/** An allow rule that a human made in answer to an ask. It never overrides a deny. */
export interface Grant {
  readonly surface: string;
  readonly pattern: string;
}

/** The result for one access on one surface. */
export interface Finding {
  readonly action: Action;
  /** Such as `bash`, `path_read`, `external_directory_write` or `unresolved`. */
  readonly surface: string;
  /** What the rules were matched against: a command, a real path, an MCP target or an unresolved source. */
  readonly value: string;
  readonly access: Access;
  /** The deciding rule. Defaults and cautions have one too, of origin `builtin`. */
  readonly rule: Rule;
  /** An explanation, where the rule alone is not enough: "it may be outside the project". */
  readonly note?: string | undefined;
  /** Who may turn an ask into an allow. */
  readonly clearedBy: Clearance;
}

export type Clearance =
  /** An authorizer, yolo mode or a human. The value means a link in `authorizerChain`, not a symbolic link. */
  | "link"
  /** Yolo mode or a human. This applies to asks about paths and about what is unresolved. */
  | "yolo"
  /** Only a human, who may also give a grant. This applies to a loss, to leaving the sandbox, and while a policy file is faulty. */
  | "human"
  /** Only a human, and for this call only. This applies to the gate's own files, and to text that was not analysed. */
  | "human-once";

export interface Verdict {
  /** The strictest action among the findings. */
  readonly action: Action;
  /** Every finding, allows too, in the order of the accesses. */
  readonly findings: readonly Finding[];
}
