import type { Access } from "./access.ts";
import type { Policy } from "./policy.ts";
import { pathKindOf } from "./rules/surface.ts";
import { judgeCommand } from "./surfaces/command.ts";
import { type Court, createCourt, SEVERITY, stricter } from "./surfaces/court.ts";
import { judgeMcp } from "./surfaces/mcp.ts";
import { judgePartialPath } from "./surfaces/partial-path.ts";
import { judgePath } from "./surfaces/path.ts";
import { judgeText, judgeTool } from "./surfaces/tool.ts";
import { judgeCaution, judgeUnseen } from "./surfaces/unresolved.ts";
import type { Clearance, Finding, Grant, Verdict } from "./verdict.ts";

/** Judges everything that one call does. It is pure: the disk was read when the accesses were made. */
export function decide(policy: Policy, accesses: readonly Access[], grants: readonly Grant[] = []): Verdict {
  const courts = policy.books.map((book) => createCourt(book, grants));
  const onlyWrappers = accesses.every((access) => access.kind !== "command" || access.role === "transparent");
  const findings = accesses.flatMap((access) =>
    joinDirections(courts.map((court) => judge(court, access, onlyWrappers)).reduce(strictestOfEach)),
  );
  return { action: findings.reduce<Pick<Finding, "action">>(stricter, { action: "allow" }).action, findings };
}

function judge(court: Court, access: Access, onlyWrappers: boolean): Finding[] {
  switch (access.kind) {
    case "tool":
      return [judgeTool(court, access)];
    case "command":
      return judgeCommand(court, access, onlyWrappers);
    case "path":
      return judgePath(court, access);
    case "partial-path":
      return judgePartialPath(court, access);
    case "mcp":
      return judgeMcp(court, access);
    case "skill":
      return [judgeText(court, access, "skill", access.name)];
    case "unresolved":
      return judgeUnseen(court, access);
    case "caution":
      return judgeCaution(court, access);
    default:
      throw new Error(`Unknown kind of access: ${JSON.stringify(access satisfies never)}`);
  }
}

const CLEARANCES: readonly Clearance[] = ["link", "yolo", "human", "human-once"];

/** Of two books' findings on one access, the stricter for each surface and source. */
function strictestOfEach(first: Finding[], second: Finding[]): Finding[] {
  const weight = ({ action, clearedBy }: Finding): number =>
    SEVERITY[action] * CLEARANCES.length + CLEARANCES.indexOf(clearedBy);
  const kept = new Map<string, Finding>();
  for (const finding of [...first, ...second]) {
    const key = finding.surface === "unresolved" ? `unresolved ${finding.value}` : finding.surface;
    const other = kept.get(key);
    if (!other || weight(finding) > weight(other)) kept.set(key, finding);
  }
  return [...kept.values()];
}

/** Where one rule decides both reading and writing, one finding on the family's surface says so. */
function joinDirections(findings: Finding[]): Finding[] {
  const joined: Finding[] = [];
  for (const finding of findings) {
    const previous = joined.at(-1);
    const kind = previous && isSameRule(previous, finding) && pathKindOf(finding.surface);
    if (kind && kind === pathKindOf(previous.surface))
      joined[joined.length - 1] = { ...finding, surface: kind };
    else joined.push(finding);
  }
  return joined;
}

function isSameRule({ rule: a }: Finding, { rule: b }: Finding): boolean {
  return a.surface === b.surface && a.pattern === b.pattern && a.origin === b.origin && a.action === b.action;
}
