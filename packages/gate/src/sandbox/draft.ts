/** A plan in the making, with what has to be checked after its command. */
import { readlinkSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import type { Paths } from "@pi-permissions/path-canon";
import type { Guard, Level } from "@pi-permissions/sandbox";
import { attempt, canonical, lstatOf, withAncestors } from "../disk.ts";
import { createLevels, type Levels } from "./levels.ts";

export interface Draft extends Levels {
  /** Keeps a path as it is, with everything beneath it and the links that lead to it. It need not exist. */
  protect(path: string, level?: Exclude<Level, "write">): void;
  /** For a directory. If it does not exist, the sandbox mounts an empty one, which is safer than a guard. */
  protectDirectory(path: string, level?: Exclude<Level, "write">): void;
  /** Keeps the links that lead to a path, and returns its real path. */
  follow(path: string): string;
  /** Whether `protect` covers this real path, so that no approval can open it. */
  isProtected(path: string): boolean;
  guard(guard: Guard): void;
  /** The guards of the entries that the command could change. */
  guards(): Guard[];
}

const MAX_LINKS = 40;

function targetOf(path: string): string | undefined {
  return lstatOf(path)?.isSymbolicLink() ? attempt(() => readlinkSync(path)) : undefined;
}

/** Guards for the links that a path leads through. */
function linkGuards(path: string, depth = 0): Guard[] {
  return withAncestors(path).flatMap((part): Guard[] => {
    const target = depth < MAX_LINKS ? targetOf(part) : undefined;
    if (target === undefined) return [];
    const directory = canonical(dirname(part));
    const link = resolve(directory, basename(part));
    return [{ kind: "link", path: link, target }, ...linkGuards(resolve(directory, target), depth + 1)];
  });
}

export function createDraft(paths: Paths): Draft {
  const levels = createLevels();
  const guards = new Map<string, Guard>();
  const kept = new Set<string>();
  const guard = (one: Guard): void => void guards.set(one.path, one);
  const follow = (path: string): string => {
    const real = paths.resolve(path).path;
    if (real !== path) linkGuards(path).forEach(guard);
    return real;
  };
  return {
    ...levels,
    follow,
    guard,
    protect(path, level = "read") {
      const found = paths.resolve(follow(path));
      if (found.kind === "unresolved") return;
      kept.add(found.path);
      if (found.entry === "missing") guard({ kind: "missing", path: found.path });
      else levels.limit(found.path, level);
    },
    protectDirectory(path, level = "read") {
      const real = follow(path);
      kept.add(real);
      levels.limit(real, level);
    },
    isProtected: (path) => withAncestors(path).some((holder) => kept.has(holder)),
    guards: () => [...guards.values()].filter(({ path }) => levels.at(path) === "write"),
  };
}
