/** Patterns that start from a directory: relative paths, and those that start with `{cwd}`. */
import type { Flavour } from "@pi-permissions/path-canon";
import type { Rule } from "../verdict.ts";
import { rowOf } from "./surface.ts";

const CWD = /^\{cwd\}(?=$|[/\\])/;

/** A pattern in two parts. Nothing in `start` is a wildcard, whatever characters it holds. */
export interface SplitPattern {
  readonly start: string;
  readonly rest: string;
}

export function startsWithCwd(pattern: string): boolean {
  return CWD.test(pattern);
}

/** Whether a path pattern is relative. */
export function isRelative(pattern: string): boolean {
  return !/^(?:[/\\~$*]|\w:)/.test(pattern) && !startsWithCwd(pattern);
}

/** Whether the pattern names something else when it is written in the file of another directory. */
export function dependsOnDirectory(surface: string, pattern: string): boolean {
  const { mode, kind } = rowOf(surface);
  return (mode === "path" || kind === "tool") && (startsWithCwd(pattern) || isRelative(pattern));
}

/** Two rules on one surface with the same key match the same things. */
export function patternKey({ pattern, directory }: Rule): string {
  return directory === undefined ? pattern : `${directory}\0${pattern}`;
}

/** Makes a pattern start from `directory`, in place of its `{cwd}` and its leading `.` and `..` parts. */
export function startingFrom(directory: string, pattern: string, { path }: Flavour): SplitPattern {
  const relative = pattern.replace(CWD, ".");
  const [dots = ""] = /^(?:\.\.?(?:[/\\]+|$))*/.exec(relative) ?? [];
  const [start, rest] = [path.resolve(directory, dots), relative.slice(dots.length)];
  return { start, rest: rest === "" || start.endsWith(path.sep) ? rest : `/${rest}` };
}
