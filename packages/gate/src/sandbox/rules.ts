/** Asks the policy what a program in the sandbox may do with a path. */
import { join } from "node:path";
import { contains } from "@pi-permissions/path-canon";
import {
  decide,
  type Finding,
  type Grant,
  type PathAccess,
  type PathName,
  pathName,
  type Rule,
  surfaceOf,
} from "@pi-permissions/policy-core";
import type { Level } from "@pi-permissions/sandbox";
import type { CallContext } from "../access/context.ts";

/** What counts beside the policy's own rules. */
export interface Allowances {
  readonly grants: readonly Grant[];
  /** The temp directories, which only a rule that names them can close. */
  readonly temporary: readonly string[];
  /** The real paths that the call was allowed to write. */
  readonly written: readonly string[];
}

export interface PathRules {
  /** The level of a file. `written` is its name if that leads through a link. */
  ofFile(real: string, written?: string): Level;
  /** The level of a file in this directory whose name no rule singles out. */
  inDirectory(real: string, written?: string): Level;
  /** If this is false, a file of that name has the level that `inDirectory` gives. */
  maySingleOut(name: string): boolean;
}

/** No rule names this. */
const ANY_NAME = "\u0001";
const MAX_KNOWN = 10_000;

export function isAboutPaths({ surface }: Grant): boolean {
  return /[*?]/.test(surface) || ["path", "external_directory"].includes(surfaceOf(surface).kind);
}

export function createPathRules(context: CallContext, allowances: Allowances): PathRules {
  const { policy, paths } = context;
  const { grants, temporary, written } = allowances;
  const findingsOn = (path: PathName, use: Pick<PathAccess, "direction" | "loads">): readonly Finding[] =>
    decide(policy, [{ kind: "path", path, ...use }], grants).findings;

  const isHidden = (path: PathName): boolean => {
    const loading = findingsOn(path, { direction: "read", loads: true });
    if (loading.some(hides)) return true;
    // An ask that is too wide to hide anything must still not lift a deny on reading.
    return loading.some(isAskOnPath) && findingsOn(path, { direction: "read" }).some(hides);
  };
  const letsWrite = (finding: Finding, { real }: PathName): boolean => {
    const { action, rule } = finding;
    const isTemporary = temporary.some((directory) => contains(directory, real));
    if (isTemporary && (!isTargeted(rule) || isDueToFault(finding))) return true;
    if (!isOnBoundary(finding)) return action === "allow" || isDueToFault(finding);
    // A rule that allows everything does not open the whole disk, but only the paths that the call names.
    return action === "allow" && (isTargeted(rule) || written.some((place) => contains(place, real)));
  };
  const evaluate = (real: string, name: string): Level => {
    const path = pathName(paths, name, { real });
    if (isHidden(path)) return "none";
    return findingsOn(path, { direction: "write" }).every((one) => letsWrite(one, path)) ? "write" : "read";
  };
  const known = new Map<string, Level>();
  const ofFile = (real: string, name = real): Level => {
    if (known.size > MAX_KNOWN) known.clear();
    const key = `${real}\0${name}`;
    const level = known.get(key) ?? evaluate(real, name);
    known.set(key, level);
    return level;
  };
  const parts = [...new Set([...policy.rules, ...grants].filter(isAboutPaths).flatMap(namePartOf))];
  const anyPart = new RegExp(["(?!)", ...parts.map((part) => part.replace(/\W/g, "\\$&"))].join("|"));
  return {
    ofFile,
    inDirectory: (real, name = real) => ofFile(join(real, ANY_NAME), join(name, ANY_NAME)),
    maySingleOut: (name) => anyPart.test(name),
  };
}

function hides(finding: Finding): boolean {
  const { action, rule } = finding;
  // Toolchains live outside the project, so the boundary hides only what a deny names.
  if (isOnBoundary(finding)) return action === "deny" && isTargeted(rule);
  return action === "deny" || (action === "ask" && isTargeted(rule) && !isDueToFault(finding));
}

function isAskOnPath(finding: Finding): boolean {
  return finding.action === "ask" && !isOnBoundary(finding);
}

function isOnBoundary({ surface }: Finding): boolean {
  return surfaceOf(surface).kind === "external_directory";
}

/** While a config has a fault, every allow asks. A human has then approved the call itself. */
function isDueToFault({ rule }: Finding): boolean {
  return rule.origin === "fail-closed";
}

export function isTargeted({ pattern }: Pick<Rule, "pattern">): boolean {
  return /[^*]/.test(pattern);
}

/** Text that a file's own name has to hold, for the pattern to tell it from the other files in its directory. */
function namePartOf({ pattern }: Grant): string[] {
  const name = pattern.slice(pattern.lastIndexOf("/") + 1).replace(/ \*+$/, "");
  if (!/[^*]/.test(name)) return [];
  return [name.replace(/\*+$/, "").split(/[*?]/).at(-1) ?? ""];
}
