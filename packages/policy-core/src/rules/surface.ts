/** The table of surfaces. A surface is a key of `permission`: one kind of thing that rules can be about. */
import type { Direction } from "../access.ts";
import type { Action, Clearance, Origin, Rule } from "../verdict.ts";

export interface Surface {
  readonly kind:
    | "tool"
    | "file-tool"
    | "bash"
    | "mcp"
    | "skill"
    | "unresolved"
    | "irreversible"
    | "network"
    | "unsandboxed"
    | PathKind;
  /** What is done to the file. Only file tools and the two path kinds have one. */
  readonly direction?: Direction;
  /** What a grant on the surface lets the agent do, worded so that a pattern can follow: "run". */
  readonly verb: string;
}

/** Each of these names a surface that stands for both its `_read` and its `_write` surface. */
export type PathKind = "path" | "external_directory";

/** Whether patterns are compared with the names of a file, with a host and its port, or with plain text. */
export type MatchMode = "text" | "path" | "host";

interface Row extends Surface {
  readonly mode: MatchMode;
  /** Who may clear an ask. */
  readonly clearedBy: Clearance;
  /** Which keys with a wildcard apply to the surface. `partial` means keys like `path_*`, but not `*`. */
  readonly wildcardKeys: "all" | "partial" | "none";
  /** The rule that decides when no other matches. Without one, the surface then has no finding. */
  readonly fallback: Rule | undefined;
  /** Set if a tool may have the surface's name. The key then governs that tool too, as any tool's key does. */
  readonly mayNameTool?: true;
}

export function builtin(surface: string, pattern: string, action: Action, origin: Origin = "builtin"): Rule {
  return { surface, pattern, action, origin };
}

/** Stands in for the top-level `*` in a policy that has none. */
export const DEFAULT_RULE: Rule = builtin("*", "*", "ask");

export const TOOL = { mode: "text", clearedBy: "link", wildcardKeys: "all", fallback: DEFAULT_RULE } as const;
const OUTSIDE = { ...TOOL, kind: "external_directory", mode: "path", clearedBy: "yolo" } as const;
const PATH = { ...OUTSIDE, kind: "path", wildcardKeys: "partial", fallback: undefined } as const;
const UNRESOLVED = { kind: "unresolved", mode: "text", clearedBy: "yolo", wildcardKeys: "none" } as const;

/** Only rules under the surface's own key apply, so a config that does not name it is not affected. */
const OPT_IN = { mode: "text", wildcardKeys: "none", fallback: undefined, mayNameTool: true } as const;

const READ = { direction: "read", verb: "read" } as const;
const WRITE = { direction: "write", verb: "write" } as const;
const BOTH = { direction: "both", verb: "read and write" } as const;

function tool(name: string): Row {
  return { ...TOOL, kind: "tool", verb: `use the ${name} tool on` };
}

function fileTool(name: string, direction: Direction): [string, Row] {
  return [name, { ...tool(name), kind: "file-tool", mode: "path", direction }];
}

const ROWS: ReadonlyMap<string, Row> = new Map([
  fileTool("read", "read"),
  fileTool("write", "write"),
  fileTool("edit", "both"),
  fileTool("grep", "read"),
  fileTool("find", "read"),
  fileTool("ls", "read"),
  ["bash", { ...TOOL, kind: "bash", verb: "run" }],
  ["mcp", { ...TOOL, kind: "mcp", verb: "call the MCP tool" }],
  ["skill", { ...TOOL, kind: "skill", verb: "load the skill" }],
  [
    "unresolved",
    { ...UNRESOLVED, verb: "accept the unresolved", fallback: builtin("unresolved", "*", "ask") },
  ],
  ["irreversible", { ...OPT_IN, kind: "irreversible", verb: "accept the loss from", clearedBy: "human" }],
  ["network", { ...OPT_IN, kind: "network", verb: "connect to", mode: "host", clearedBy: "yolo" }],
  ["unsandboxed", { ...OPT_IN, kind: "unsandboxed", verb: "leave the sandbox to run", clearedBy: "human" }],
  ["path", { ...PATH, ...BOTH }],
  ["path_read", { ...PATH, ...READ }],
  ["path_write", { ...PATH, ...WRITE }],
  ["path_load", { ...PATH, ...READ, verb: "let programs load", mayNameTool: true }],
  ["external_directory", { ...OUTSIDE, ...BOTH }],
  ["external_directory_read", { ...OUTSIDE, ...READ }],
  ["external_directory_write", { ...OUTSIDE, ...WRITE }],
]);

/** Every surface that exists without any extension. */
export const SURFACES: readonly string[] = [...ROWS.keys()];

export function rowOf(name: string): Row {
  return ROWS.get(name) ?? tool(name);
}

/** Describes a surface. Any name that is not in `SURFACES` is the surface of the tool with that name. */
export const surfaceOf: (name: string) => Surface = rowOf;

export const PATH_KINDS: readonly PathKind[] = ["path", "external_directory"];

export function pathKindOf(surface: string): PathKind | undefined {
  const kind = ROWS.get(surface)?.kind;
  return kind === "path" || kind === "external_directory" ? kind : undefined;
}

/** The surfaces that decide an access in this direction, such as `path_read` and `path_write` for "both". */
export function directed(kind: PathKind, direction: Direction): string[] {
  return direction === "both" ? [`${kind}_read`, `${kind}_write`] : [`${kind}_${direction}`];
}

/** The path kind of a key that is spelt like one of its directions, even a misspelt one: `path_raed`. */
export function pathPrefixOf(key: string): PathKind | undefined {
  return PATH_KINDS.find((kind) => key.startsWith(`${kind}_`));
}
