/** The places that rules and grants name. Outside the directories that are searched, only these are evaluated. */
import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { expandHome, type Paths } from "@pi-permissions/path-canon";
import type { Grant, Rule } from "@pi-permissions/policy-core";
import { childrenOf } from "../disk.ts";
import { isKernelPath, type Mark } from "./levels.ts";
import { isAboutPaths, isTargeted, type PathRules } from "./rules.ts";

export interface Place {
  /** As the rule spells it, made absolute. It may lead through links. */
  readonly path: string;
  /** Whether the pattern tells the files in this directory apart by their names. */
  readonly isListed: boolean;
}

export function placesNamedBy(rules: readonly (Grant & Pick<Rule, "directory">)[], paths: Paths): Place[] {
  const places = rules
    .filter((rule) => isAboutPaths(rule) && isTargeted(rule))
    .flatMap(({ pattern, directory = paths.cwd }): Place[] => {
      if (!pattern.startsWith("*"))
        return [placeOf(expandHome(pattern.replace(/^\{cwd\}/, "."), paths.home), directory)];
      // The pattern may match anywhere. Keys and credentials are kept in the home directory.
      const rest = pattern.replace(/^\*+\//, "");
      return [placeOf(rest, paths.home), { ...placeOf(rest, paths.cwd), isListed: false }];
    });
  const distinct = new Map(places.map((place) => [`${place.isListed} ${place.path}`, place]));
  return [...distinct.values()].filter(({ path }) => !isKernelPath(path));
}

function placeOf(pattern: string, from: string): Place {
  const wildcard = pattern.search(/[*?]/);
  const fixed = wildcard < 0 ? pattern : pattern.slice(0, pattern.lastIndexOf("/", wildcard) + 1);
  const path = isAbsolute(fixed) ? resolve(fixed) : resolve(from, fixed);
  return { path, isListed: /[^*]/.test(pattern.slice(fixed.length)) };
}

/** The levels of a place as it is now, by real path. A place that does not exist has none. */
export function marksAt({ path, isListed }: Place, rules: PathRules, paths: Paths): Mark[] {
  if (!existsSync(path)) return [];
  const entries = isListed ? childrenOf(path).filter(({ name }) => rules.maySingleOut(name)) : [];
  return [path, ...entries.map(({ name }) => join(path, name))].flatMap((name) => markOf(name, rules, paths));
}

export function markOf(name: string, rules: PathRules, paths: Paths): Mark[] {
  const found = paths.resolve(name);
  if (found.kind === "unresolved" || found.entry === "missing" || isKernelPath(found.path)) return [];
  const levelOf = found.entry === "directory" ? rules.inDirectory : rules.ofFile;
  return [[found.path, levelOf(found.path, name)]];
}
