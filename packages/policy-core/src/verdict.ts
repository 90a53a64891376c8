import type { Access } from "./access.ts";

export type Action = "allow" | "ask" | "deny";

/** Later scopes win. */
export type Scope = "global" | "project" | "agent" | "project-agent";

export type Origin = Scope | "builtin" | "baseline" | "session" | "fail-closed";

export interface Rule {
  /** As written in its file, so it may be a wildcard or lack a direction. */
  readonly surface: string;
  readonly pattern: string;
  readonly action: Action;
  readonly reason?: string | undefined;
  /** Set on a grant that was saved to a file. It clears asks wherever it stands, and never a deny. */
  readonly unlessDenied?: boolean | undefined;
  readonly origin: Origin;
  readonly file?: string | undefined;
  readonly line?: number | undefined;
}

/** An allow rule that a human made in answer to an ask. It never outranks a deny. */
export interface Grant {
  readonly surface: string;
  readonly pattern: string;
}

/** What one surface says of one access. */
export interface Finding {
  readonly action: Action;
  /** Such as `bash`, `path_read`, `external_directory_write` or `unresolved`. */
  readonly surface: string;
  /** What was judged: a command, a real path, a target, or the source of something unresolved. */
  readonly value: string;
  readonly access: Access;
  /** The deciding rule. Defaults and cautions have one too, of origin `builtin`. */
  readonly rule: Rule;
  /** Why, where the rule alone does not say: "may be outside the project", "PATH=./bin cancels …". */
  readonly note?: string | undefined;
  /** Who may turn an ask into an allow. Each step excludes the ones before it. */
  readonly clearedBy: Clearance;
}

export type Clearance =
  /** A link of the authority chain, yolo mode or a human. */
  | "link"
  /** Yolo mode or a human: paths, outside paths and what is unresolved. */
  | "yolo"
  /** A human, who may grant it for longer: an allow that a faulty file turned into an ask. */
  | "human"
  /** A human, for this call only: a change to the gate's own files. */
  | "human-once";

export interface Verdict {
  /** The strictest action among the findings. */
  readonly action: Action;
  /** Every finding, allows too, in the order of the accesses. */
  readonly findings: readonly Finding[];
}
