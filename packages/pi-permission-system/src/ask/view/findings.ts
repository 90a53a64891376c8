import { basename } from "node:path";
import type { Access, Direction, Finding, PathName, Rule } from "@pi-permissions/policy-core";
import { cut, type Passage, remark, type Span, tilde } from "./passage.ts";

export interface Wording {
  readonly home: string;
  /** The longest that one value may be. */
  readonly fieldWidth: number;
}

/** One thing that the call does, with every finding against it. */
interface Part {
  readonly verb: string;
  readonly value: string;
  readonly path: PathName | undefined;
  readonly findings: Finding[];
}

const DIRECTIONS: Readonly<Record<Direction, string>> = { read: "read", write: "write", both: "change" };

const FILE_TOOLS = new Map([
  ["read", "read"],
  ["grep", "read"],
  ["find", "read"],
  ["ls", "read"],
  ["write", "write"],
  ["edit", "write"],
]);

/** Each part that needs approval: what it does, to which real path, and under which rules. */
export function describeFindings(findings: readonly Finding[], { home, fieldWidth }: Wording): Passage[] {
  let lastFile: string | undefined;
  const source = ({ file, line, origin }: Rule): string => {
    if (file === undefined) return origin === "builtin" ? "built in" : origin;
    const name = file === lastFile ? basename(file) : tilde(file, home);
    lastFile = file;
    return line === undefined ? name : `${name}:${line}`;
  };
  const detail = (label: string, text: string): Passage => remark(`  ${label}`, text, "quiet");

  return partsOf(findings).flatMap(({ verb, value, path, findings }) => {
    const name = cut(path === undefined ? value : tilde(value, home), fieldWidth);
    const rules = new Map(findings.map(({ rule }) => [JSON.stringify(rule), rule]));
    const notes = new Set(findings.flatMap(({ note, rule }) => [note ?? [], rule.reason ?? []].flat()));
    return [
      remark(verb, name + asides(findings, path), "strong", "marked"),
      ...(path === undefined || path.absolute === path.real
        ? []
        : [detail("link", cut(tilde(path.absolute, home), fieldWidth))]),
      ...[...notes].map((note) => detail("why", cut(note, fieldWidth))),
      ...[...rules.values()].map((rule) =>
        detail("rule", `${rule.surface} "${cut(rule.pattern, fieldWidth)}" · ${source(rule)}`),
      ),
    ];
  });
}

/** Where the findings stand in a command of this length, in order and apart. */
export function marksOf(findings: readonly Finding[], length: number): Span[] {
  const spans = findings
    .flatMap(({ access }) => access.span ?? [])
    .map(({ start, end }) => ({ start: Math.max(0, start), end: Math.min(end, length) }))
    .filter(({ start, end }) => start < end)
    .sort((one, other) => one.start - other.start);
  const marks: typeof spans = [];
  for (const span of spans) {
    const last = marks.at(-1);
    if (last !== undefined && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else marks.push(span);
  }
  return marks;
}

function partsOf(findings: readonly Finding[]): Part[] {
  const parts = new Map<string, Part>();
  for (const finding of findings) {
    const path = "path" in finding.access ? finding.access.path : undefined;
    const verb = verbOf(finding);
    const value = path?.real ?? finding.value;
    const key = `${verb} ${value}`;
    const part = parts.get(key) ?? { verb, value, path, findings: [] };
    part.findings.push(finding);
    parts.set(key, part);
  }
  return [...parts.values()];
}

function verbOf({ access }: Finding): string {
  switch (access.kind) {
    case "command":
      return "run";
    case "path":
    case "partial-path":
      return DIRECTIONS[access.direction];
    case "tool":
      return FILE_TOOLS.get(access.tool) ?? "use";
    case "mcp":
      return "call";
    case "skill":
      return "load";
    case "unresolved":
      return "unknown";
    case "caution":
      return "caution";
  }
}

function asides(findings: readonly Finding[], path: PathName | undefined): string {
  const some = (test: (access: Access) => boolean): boolean => findings.some(({ access }) => test(access));
  const said = [
    some((access) => "direction" in access && access.direction === "both") && "may read and write",
    some((access) => access.kind === "partial-path") && "not fully known",
    path?.outside && "outside the project",
  ].filter(Boolean);
  return said.length === 0 ? "" : `  (${said.join(", ")})`;
}
