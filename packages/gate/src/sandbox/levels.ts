/** A plan while it is being compiled: what a command may do at each of some real paths. */
import { dirname } from "node:path";
import type { Level } from "@pi-permissions/sandbox";
import { withAncestors } from "../disk.ts";

export type Mark = readonly [path: string, level: Level];

export interface Levels {
  /** Sets the level of a path and of what is beneath it, except where a longer path has its own. */
  set(path: string, level: Level): void;
  /** Nothing at or beneath the path gets more than this level, whatever is set before or after. */
  limit(path: string, level: Level): void;
  /** Takes away the path's own level and limit, so that it has the level of its directory. */
  lift(path: string): void;
  at(path: string): Level;
  /** Each path costs a mount, so one is listed only if its level differs from that of its directory. */
  lists(): Record<"writable" | "readOnly" | "hidden", string[]>;
}

const ORDER: readonly Level[] = ["none", "read", "write"];

function lower(a: Level, b: Level): Level {
  return ORDER.indexOf(a) < ORDER.indexOf(b) ? a : b;
}

export function createLevels(): Levels {
  const marks = new Map<string, Level>();
  const limits = new Map<string, Level>();
  const at = (path: string): Level => {
    const holders = withAncestors(path);
    const marked = marks.get(holders.find((holder) => marks.has(holder)) ?? "") ?? "read";
    return holders.reduce<Level>((level, holder) => lower(level, limits.get(holder) ?? level), marked);
  };
  return {
    set: (path, level) => void marks.set(path, level),
    limit: (path, level) => void limits.set(path, lower(level, limits.get(path) ?? level)),
    lift(path) {
      marks.delete(path);
      limits.delete(path);
    },
    at,
    lists() {
      const paths = [...new Set([...marks.keys(), ...limits.keys()])].sort();
      const differing = paths.filter((path) => at(path) !== (path === "/" ? "read" : at(dirname(path))));
      const { write = [], read = [], none = [] } = Object.groupBy(differing, at);
      return { writable: write, readOnly: read, hidden: none };
    },
  };
}

/** The sandbox gives a command its own copy of these, so a plan says nothing about them. */
export function isKernelPath(path: string): boolean {
  return /^\/(?:proc|sys|dev(?!\/shm\/))(?:\/|$)/.test(path);
}
