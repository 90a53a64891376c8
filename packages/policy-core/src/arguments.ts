/**
 * Checks what a caller passes in. Plain JavaScript has no types to catch a slip, and a value that matches no rule
 * would be allowed.
 */
import { inspect } from "node:util";
import type { Access, NetworkAccess, PathName } from "./access.ts";
import type { Layer } from "./rules/merge.ts";
import type { Grant } from "./verdict.ts";

function wrong(what: string, expected: string, value: unknown): never {
  const shown = inspect(value, { depth: 1, maxStringLength: 80, breakLength: Number.POSITIVE_INFINITY });
  throw new TypeError(`${what} must be ${expected}, and is ${shown}.`);
}

export function checkOneOf(what: string, value: unknown, choices: readonly string[]): void {
  if (!choices.includes(value as string))
    wrong(what, `one of ${choices.map((choice) => `"${choice}"`).join(", ")}`, value);
}

function checkText(what: string, value: unknown): void {
  if (typeof value !== "string") wrong(what, "a string", value);
}

function checkList(what: string, value: unknown): void {
  if (!Array.isArray(value)) wrong(what, "a list", value);
}

const DIRECTIONS = ["read", "write", "both"];

export function checkDirection(direction: unknown): void {
  checkOneOf("A direction", direction, DIRECTIONS);
}

export function checkPathName(path: PathName | undefined): void {
  if (typeof path?.real !== "string" || typeof path.outside !== "boolean")
    wrong("A path", "what pathName returns", path);
}

function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  return Object.prototype.toString.call(value) === "[object Object]";
}

export function checkLayers(layers: readonly Layer[]): void {
  checkList("The layers", layers);
  for (const layer of layers) {
    checkOneOf('A layer\'s "scope"', layer?.scope, ["global", "project", "agent", "project-agent"]);
    for (const trust of [layer.trust, layer.standing])
      checkOneOf('A layer\'s "trust"', trust === undefined ? "trusted" : trust, [
        "trusted",
        "tighten-only",
        "faulty",
      ]);
    if (!isRecord(layer.permission)) wrong('A layer\'s "permission"', "a plain object", layer.permission);
    for (const [surface, rules] of Object.entries(layer.permission)) checkRules(surface, rules);
  }
}

const ACTIONS = ["allow", "ask", "deny"];

function checkRules(surface: string, rules: unknown): void {
  if (isRecord(rules)) {
    for (const [pattern, rule] of Object.entries(rules))
      checkOneOf(`The action of ${surface} "${pattern}"`, isRecord(rule) ? rule.action : rule, ACTIONS);
  } else checkOneOf(`The action of ${surface}`, rules, ACTIONS);
}

export function checkCall(accesses: readonly Access[], grants: readonly Grant[]): void {
  checkList("The accesses", accesses);
  checkList("The grants", grants);
  for (const access of accesses) checkAccess(access);
  for (const grant of grants) {
    checkText('A grant\'s "surface"', grant?.surface);
    checkText('A grant\'s "pattern"', grant.pattern);
  }
}

const CAUTIONS = ["syntax", "reaches-denied", "git-writable", "malformed", "protected", "refused"];

function checkAccess(access: Access): void {
  switch (access?.kind) {
    case "tool":
      checkText('An access\'s "tool"', access.tool);
      if (access.text !== undefined) checkText('An access\'s "text"', access.text);
      checkOptionalPath(access.path);
      break;
    case "command":
      checkText('An access\'s "typed"', access.typed);
      checkList('An access\'s "words"', access.words);
      if (access.readOnly && access.readOnly !== true)
        wrong('An access\'s "readOnly"', "a boolean", access.readOnly);
      break;
    case "path":
      checkDirection(access.direction);
      checkPathName(access.path);
      break;
    case "partial-path":
      checkDirection(access.direction);
      checkText('An access\'s "prefix"', access.prefix);
      checkText('An access\'s "suffix"', access.suffix);
      checkOptionalPath(access.root);
      break;
    case "mcp":
      checkText('An access\'s "tool"', access.tool);
      checkList('An access\'s "targets"', access.targets);
      break;
    case "skill":
      checkText('An access\'s "name"', access.name);
      break;
    case "unresolved":
      checkText('An access\'s "source"', access.source);
      break;
    case "irreversible":
      checkOneOf('An access\'s "basis"', access.basis, ["command", "evidence", "unchecked"]);
      if (access.command !== undefined) checkAccess(access.command);
      checkOptionalPath(access.path);
      break;
    case "network":
      checkDestination(access);
      break;
    case "unsandboxed":
      checkAccess(access.command);
      break;
    case "caution":
      checkOneOf('An access\'s "caution"', access.caution, CAUTIONS);
      break;
    default:
      throw new TypeError(`Unknown kind of access: ${JSON.stringify(access satisfies never)}`);
  }
}

function checkOptionalPath(path: PathName | undefined): void {
  if (path !== undefined) checkPathName(path);
}

function checkDestination({ host, port }: NetworkAccess): void {
  if (typeof host !== "string" && !Array.isArray(host?.sources))
    wrong('An access\'s "host"', "a string", host);
  if (port !== undefined && !Number.isInteger(port)) wrong('An access\'s "port"', "a whole number", port);
}
