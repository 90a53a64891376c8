import type { Direction } from "../access.ts";

export type Family = "path" | "external_directory";

const FILE_TOOLS: readonly string[] = ["read", "write", "edit", "grep", "find", "ls"];

const DIRECTED = {
  path: { read: "path_read", write: "path_write" },
  external_directory: { read: "external_directory_read", write: "external_directory_write" },
} as const;

/** Every surface that exists without any extension. */
export const SURFACES: readonly string[] = [
  ...FILE_TOOLS,
  "bash",
  "mcp",
  "skill",
  "unresolved",
  "path",
  "path_read",
  "path_write",
  "external_directory",
  "external_directory_read",
  "external_directory_write",
];

export function directed(family: Family, direction: Direction): string[] {
  const { read, write } = DIRECTED[family];
  return direction === "both" ? [read, write] : [DIRECTED[family][direction]];
}

/** The family of `path`, `path_read` and the like. */
export function familyOf(surface: string): Family | undefined {
  return /^(path|external_directory)(?:_read|_write)?$/.exec(surface)?.[1] as Family | undefined;
}

export function takesPaths(surface: string): boolean {
  return FILE_TOOLS.includes(surface) || familyOf(surface) !== undefined;
}

export function directionOf(surface: string): Direction {
  if (surface.endsWith("_read")) return "read";
  return surface.endsWith("_write") ? "write" : "both";
}
