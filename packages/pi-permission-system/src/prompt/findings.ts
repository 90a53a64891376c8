import type { Span } from "@pi-permissions/bash-access-intent";
import {
  type Access,
  type Direction,
  type Finding,
  type PathName,
  surfaceOf,
} from "@pi-permissions/policy-core";
import { abridge, reasonsOf, ruleSources, ruleText, tilde } from "../common/wording.ts";
import { labelled, type TextBlock } from "./text-block.ts";

export interface DisplayOptions {
  readonly home: string;
  /** The longest that one value may be. */
  readonly fieldWidth: number;
  /** Whether the whole command is shown with its parts highlighted. If so, a long part is named by its start only. */
  readonly isMarked?: boolean;
}

/** One thing that the call does, with all the findings about it. */
interface FindingGroup {
  readonly verb: string;
  readonly value: string;
  readonly path: PathName | undefined;
  readonly findings: Finding[];
}

const MARKED_PART_WIDTH = 70;
/** A path is not searched for in a span longer than this, because one long command may use thousands of paths. */
const LONGEST_SEARCHED = 1000;

const DIRECTIONS: Readonly<Record<Direction, string>> = { read: "read", write: "write", both: "change" };

/** Each part that needs approval: what it does, to which real path, and under which rules. */
export function findingBlocks(findings: readonly Finding[], display: DisplayOptions): TextBlock[] {
  const { home, fieldWidth } = display;
  const source = ruleSources(home);
  const detail = (label: string, text: string): TextBlock => labelled(`  ${label}`, text, "quiet");

  return groupFindings(findings).flatMap((group) => {
    const { verb, path, findings } = group;
    const rules = new Map(findings.map(({ rule }) => [JSON.stringify(rule), rule]));
    const notes = new Set(findings.flatMap(reasonsOf));
    return [
      labelled(verb, nameOf(group, display) + asides(findings, path), "strong", "marked"),
      ...(path === undefined || path.absolute === path.real
        ? []
        : [detail("link", abridge(tilde(path.absolute, home), fieldWidth))]),
      ...[...notes].map((note) => detail("why", abridge(note, fieldWidth))),
      ...[...rules.values()].map((rule) => detail("rule", `${ruleText(rule, fieldWidth)} · ${source(rule)}`)),
    ];
  });
}

/** The spans of the findings in the command, sorted and merged. */
export function marksOf(findings: readonly Finding[], command: string): Span[] {
  const spans = findings
    .flatMap(({ access }) => spanOf(access, command) ?? [])
    .map(({ start, end }) => ({ start: Math.max(0, start), end: Math.min(end, command.length) }))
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

/** A path's span is the whole command that uses it. If the path is one plain word in it, only that word is marked. */
function spanOf(access: Access, command: string): Span | undefined {
  const { span } = access;
  if (access.kind !== "path" || span === undefined || span.end - span.start > LONGEST_SEARCHED) return span;
  const { written } = access.path;
  const text = ` ${command.slice(span.start, span.end)} `;
  const at = text.indexOf(` ${written} `);
  const isOnlyWord = written !== "" && at >= 0 && !text.includes(` ${written} `, at + 1);
  return isOnlyWord ? { start: span.start + at, end: span.start + at + written.length } : span;
}

function groupFindings(findings: readonly Finding[]): FindingGroup[] {
  const groups = new Map<string, FindingGroup>();
  for (const finding of findings) {
    const path = "path" in finding.access ? finding.access.path : undefined;
    const verb = verbOf(finding);
    const value = path?.real ?? finding.value;
    const key = `${verb} ${value}`;
    const group = groups.get(key) ?? { verb, value, path, findings: [] };
    group.findings.push(finding);
    groups.set(key, group);
  }
  return [...groups.values()];
}

function verbOf({ access }: Finding): string {
  switch (access.kind) {
    case "path":
      return access.loads ? "load" : DIRECTIONS[access.direction];
    case "partial-path":
      return DIRECTIONS[access.direction];
    case "tool": {
      const { kind, direction } = surfaceOf(access.tool);
      return kind !== "file-tool" ? "use" : direction === "read" ? "read" : "write";
    }
    case "command":
    case "unsandboxed":
      return "run";
    case "network":
      return "connect";
    case "mcp":
      return "call";
    case "skill":
      return "load";
    case "unresolved":
      return "unknown";
    case "irreversible":
      return access.command ? "run" : "write";
    case "caution":
      return "caution";
  }
}

function nameOf({ value, findings }: FindingGroup, { home, fieldWidth, isMarked }: DisplayOptions): string {
  const access = findings[0]?.access;
  if (access?.kind === "tool" && value === "*") return `the ${abridge(access.tool, fieldWidth)} tool`;
  if (access?.kind !== "command") return abridge(tilde(value, home), fieldWidth);
  return abridge(value, isMarked && access.span ? Math.min(fieldWidth, MARKED_PART_WIDTH) : fieldWidth);
}

function asides(findings: readonly Finding[], path: PathName | undefined): string {
  const some = (test: (access: Access) => boolean): boolean => findings.some(({ access }) => test(access));
  const notes = [
    some((access) => "direction" in access && access.direction === "both") && "may read and write",
    some((access) => access.kind === "partial-path") && "not fully known",
    findings.some(({ surface }) => surface === "irreversible") && "cannot be undone",
    some((access) => access.kind === "unsandboxed") && "outside the sandbox",
    path?.outside && "outside the project",
  ].filter(Boolean);
  return notes.length === 0 ? "" : `  (${notes.join(", ")})`;
}
