/** Questions about a policy that are not about one whole call. */
import type { Access, Direction, PathName } from "./access.ts";
import { decide } from "./decide.ts";
import type { Policy } from "./policy.ts";
import type { Book } from "./rules/book.ts";
import { templatesOf } from "./rules/pattern.ts";
import { builtin, DEFAULT_RULE, directed, pathKindOf, rowOf } from "./rules/surface.ts";
import { createTable, type Entry, isRelative, overlapsAny, READ_ONLY } from "./rules/table.ts";
import { createCourt, stricter } from "./surfaces/court.ts";
import { pathContenders } from "./surfaces/partial-path.ts";
import { pathKindsOf } from "./surfaces/path.ts";
import { judgeSources } from "./surfaces/unresolved.ts";
import type { Finding, Grant, Rule } from "./verdict.ts";

/** What one surface says of one value. A string is taken as it is: it is neither parsed nor looked up on disk. */
export function lookup(
  policy: Policy,
  surface: string,
  value: string | PathName = "*",
  grants: readonly Grant[] = [],
): Finding {
  const text = typeof value === "string" ? value : value.real;
  const access = accessOn(surface, text, typeof value === "string" ? bareName(value) : value);
  const kind = pathKindOf(surface);
  const findings =
    access.kind === "unresolved"
      ? policy.books.flatMap((book) => judgeSources(createCourt(book, grants), access, [text], access.why))
      : decide(policy, [access], grants).findings.filter((finding) => pathKindOf(finding.surface) === kind);
  if (findings.length > 0) return findings.reduce(stricter);
  return {
    action: "allow",
    surface,
    value: text,
    access,
    rule: builtin(surface, "*", "allow"),
    clearedBy: "yolo",
  };
}

function bareName(path: string): PathName {
  return { written: path, absolute: path, real: path, relative: [], outside: true, directory: false };
}

function accessOn(surface: string, text: string, path: PathName): Access {
  const { kind, direction = "both" } = rowOf(surface);
  switch (kind) {
    case "path":
      return { kind: "path", direction, path };
    case "external_directory":
      return { kind: "path", direction, path: { ...path, outside: true } };
    case "bash":
      return { kind: "command", typed: text, words: text.split(" ") };
    case "mcp":
      return { kind, tool: "mcp", targets: [text] };
    case "skill":
      return { kind, name: text };
    case "unresolved":
      return { kind, source: text, why: "it is unresolved" };
    case "file-tool":
    case "tool":
      return { kind: "tool", tool: surface, ...(kind === "file-tool" && text !== "*" ? { path } : { text }) };
  }
}

/** The rule that decides a use of the tool that no targeted rule matches. */
export function catchAll(policy: Policy, tool: string): Rule {
  const rules = policy.books.map((book): Rule => {
    const rule = entriesOf(book, tool).find((entry) => entry.catchAll)?.rule ?? DEFAULT_RULE;
    return book.faulty && rule.action === "allow" ? { ...rule, action: "ask", origin: "fail-closed" } : rule;
  });
  return rules.reduce(stricter);
}

/** Whether every use of the tool is denied, so that nothing is lost by hiding it. */
export function isFullyDenied(policy: Policy, tool: string): boolean {
  return policy.books.some((book) => {
    const first = entriesOf(book, tool).find((entry) => entry.catchAll || entry.rule.action !== "deny");
    return first?.rule.action === "deny";
  });
}

/** A tool of an MCP server falls under `mcp` unless a key names it. */
function entriesOf(book: Book, tool: string): readonly Entry[] {
  const { entries } = book.table(tool, "text");
  const isNamed = entries.some((entry) => entry.catchAll && entry.rule.surface !== "*");
  return tool.startsWith("mcp__") && !isNamed ? book.table("mcp").entries : entries;
}

/** Whether some file beneath `root` could be denied. If not, a search of it needs no look at its files. */
export function mayDenyBeneath(policy: Policy, root: PathName, direction: Direction): boolean {
  const surfaces = pathKindsOf(root).flatMap((kind) => directed(kind, direction));
  const beneath = { root, prefix: "", suffix: "" };
  const rules = policy.books.flatMap((book) =>
    surfaces.flatMap((surface) => pathContenders(book, surface, beneath)),
  );
  return rules.some((rule) => rule.action === "deny");
}

/** The rules that may meet an access that the grant covers, and that a plain allow in its place could override. */
export function overlappingRules(policy: Policy, { surface, pattern }: Grant): Rule[] {
  const kind = pathKindOf(surface);
  const { mode, direction = "both" } = rowOf(surface);
  const surfaces = kind ? directed(kind, direction) : [surface];
  // An access has several names, so a rule can meet it by another one than the grant does.
  const meetsOtherwise = ({ rule }: Entry): boolean =>
    surface === "mcp" || rule.pattern === READ_ONLY || (mode === "path" && isRelative(rule.pattern));
  const entries = policy.books.flatMap((book) => {
    const granted = createTable([builtin(surface, pattern, "allow")], mode, book.locale).entries;
    const values = granted.flatMap((entry) => entry.patterns.flatMap(templatesOf));
    return surfaces
      .flatMap((name) => book.table(name).entries.toReversed())
      .filter((entry) => meetsOtherwise(entry) || overlapsAny(entry, values));
  });
  return [...new Set(entries.map((entry) => entry.rule))];
}
