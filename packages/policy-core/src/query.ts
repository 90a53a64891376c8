/** Questions about a policy that are not about one whole call. */

import { expandHome } from "@pi-permissions/path-canon";
import type { Access, Direction, PathName } from "./access.ts";
import { checkDirection, checkPathName } from "./arguments.ts";
import { decide } from "./decide.ts";
import { splitHost } from "./host-name.ts";
import { ensureFollowed, type Policy } from "./policy.ts";
import { isRelative } from "./rules/base-directory.ts";
import { isCommandClass } from "./rules/classes.ts";
import { templatesOf } from "./rules/pattern.ts";
import type { RuleSet } from "./rules/rule-set.ts";
import { builtin, DEFAULT_RULE, directed, pathKindOf, pathPrefixOf, rowOf } from "./rules/surface.ts";
import { createTable, overlapsAny, type TableEntry } from "./rules/table.ts";
import { createEvaluator, failedClosed, stricter } from "./surfaces/evaluator.ts";
import { possiblePathRules } from "./surfaces/partial-path.ts";
import { surfacesFor } from "./surfaces/path.ts";
import { evaluateSource } from "./surfaces/unresolved.ts";
import type { Finding, Grant, Rule } from "./verdict.ts";

/**
 * The finding for one value on one surface. A string is not parsed. As a path, only its `~` is resolved.
 * A host is evaluated as for a connection that leaves a sandbox.
 */
export function lookup(
  policy: Policy,
  surface: string,
  value: string | PathName = "*",
  grants: readonly Grant[] = [],
): Finding {
  if (typeof value !== "string") checkPathName(value);
  const meant = pathKindOf(surface) ? undefined : pathPrefixOf(surface);
  // `path_delete` may be a tool's name, or a slip for a direction, so both are tried.
  if (meant && value !== "*")
    return stricter(findingOn(policy, surface, value, grants), findingOn(policy, meant, value, grants));
  return findingOn(policy, surface, value, grants);
}

function findingOn(
  policy: Policy,
  surface: string,
  value: string | PathName,
  grants: readonly Grant[],
): Finding {
  const kind = pathKindOf(surface);
  const text = typeof value === "string" ? value : value.real;
  const path = typeof value === "string" ? bareName(expandHome(value, policy.books[0].context.home)) : value;
  const access = accessOn(surface, text, path);
  const findings =
    access.kind === "unresolved"
      ? policy.books.map((ruleSet) =>
          evaluateSource(createEvaluator(ruleSet, grants), access, text, access.why),
        )
      : decide(policy, [access], grants).findings.filter((finding) => pathKindOf(finding.surface) === kind);
  if (findings.length > 0) return findings.reduce(stricter);
  const rule = builtin(surface, "*", "allow");
  return { action: "allow", surface, value: text, access, rule, clearedBy: "yolo" };
}

function bareName(path: string): PathName {
  return { written: path, absolute: path, real: path, relative: [], outside: true, directory: false };
}

function accessOn(surface: string, text: string, path: PathName): Access {
  const { kind, direction = "both" } = rowOf(surface);
  const command = { kind: "command", typed: text, words: text.split(" ") } as const;
  switch (kind) {
    case "path":
      return { kind: "path", direction, path, ...(surface === "path_load" && { loads: true }) };
    case "external_directory":
      return { kind: "path", direction, path: { ...path, outside: true } };
    case "bash":
      return command;
    case "mcp":
      return { kind, tool: "mcp", targets: [text] };
    case "skill":
      return { kind, name: text };
    case "unresolved":
      return { kind, source: text, why: "it is unresolved" };
    case "irreversible":
      return { kind, basis: "command", why: "it cannot be taken back", command };
    case "network":
      return { kind, ...destinationOf(text), contained: true, forwarded: true };
    case "unsandboxed":
      return { kind, why: "it runs outside the sandbox", command };
    case "file-tool":
    case "tool":
      return { kind: "tool", tool: surface, ...(kind === "file-tool" && text !== "*" ? { path } : { text }) };
  }
}

function destinationOf(text: string): { host: string; port: number | undefined } {
  const { host, port } = splitHost(text);
  return { host, port: /^\d+$/.test(port ?? "") ? Number(port) : undefined };
}

/** The rule that decides a use of the tool when no more specific pattern matches. */
export function catchAll(policy: Policy, tool: string): Rule {
  const rules = policy.books.map((ruleSet): Rule => {
    const rule = entriesOf(ruleSet, tool).find((entry) => entry.catchAll)?.rule ?? DEFAULT_RULE;
    return ruleSet.faulty ? failedClosed(rule) : rule;
  });
  return rules.reduce(stricter);
}

/** Whether every use of the tool is denied, so that nothing is lost by hiding it. */
export function isFullyDenied(policy: Policy, tool: string): boolean {
  return policy.books.some((ruleSet) => {
    const first = entriesOf(ruleSet, tool).find((entry) => entry.catchAll || entry.rule.action !== "deny");
    return first?.rule.action === "deny";
  });
}

/** The rules on `mcp` apply to a tool of an MCP server, unless a key names that tool. */
function entriesOf(ruleSet: RuleSet, tool: string): readonly TableEntry[] {
  const { entries } = ruleSet.toolTable(tool, "text");
  const isNamed = entries.some((entry) => entry.catchAll && entry.rule.surface !== "*");
  return tool.startsWith("mcp__") && !isNamed ? ruleSet.table("mcp").entries : entries;
}

/** Whether any file beneath `root` could be denied. If not, a search there need not check each file. */
export function mayDenyBeneath(policy: Policy, root: PathName, direction: Direction): boolean {
  checkPathName(root);
  checkDirection(direction);
  const surfaces = surfacesFor(root, direction);
  const beneath = { root, prefix: "", suffix: "" };
  const rules = ensureFollowed(policy).books.flatMap((ruleSet) =>
    surfaces.flatMap((surface) => possiblePathRules(ruleSet, surface, beneath)),
  );
  return rules.some((rule) => rule.action === "deny");
}

/** The rules that may match something that the grant covers. Saved as a plain allow, it could override them. */
export function overlappingRules(policy: Policy, { surface, pattern }: Grant): Rule[] {
  const kind = pathKindOf(surface);
  const { mode } = rowOf(surface);
  const surfaces = kind === surface ? directed(kind, "both") : [surface];
  // An access has several names, so a rule and the grant may match it under different ones.
  const mayMatchByOtherName = ({ rule }: TableEntry): boolean =>
    surface === "mcp" || isCommandClass(rule.pattern) || (mode === "path" && isRelative(rule.pattern));
  const { books } = mode === "path" ? ensureFollowed(policy) : policy;
  const entries = books.flatMap((ruleSet) => {
    const granted = createTable([builtin(surface, pattern, "allow")], mode, ruleSet.context).entries;
    const values = granted.flatMap((entry) => entry.patterns.flatMap(templatesOf));
    return surfaces
      .flatMap((name) => ruleSet.table(name).entries.toReversed())
      .filter((entry) => mayMatchByOtherName(entry) || overlapsAny(entry, values));
  });
  return [...new Set(entries.map((entry) => entry.rule))];
}
