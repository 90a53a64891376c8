/** What the agent is told of a refusal: the part refused, why, and what to do instead. */
import { decide, type Finding, pathName } from "@pi-permissions/policy-core";
import { finalDecider, maskAndCut } from "@pi-permissions/review-log";
import type { Assessment } from "../access/index.ts";
import { EXTENSION_ID } from "../config/index.ts";
import { stopsOf } from "./record.ts";
import type { Outcome } from "./request.ts";
import { visible } from "./visible.ts";

const VALUE_WIDTH = 160;
const REASON_WIDTH = 500;
const NAMED_PARTS = 2;

export function denialText(outcome: Outcome, assessment: Assessment | undefined): string {
  const stops = assessment ? stopsOf(assessment.verdict) : [];
  const slip = assessment && slipIn(stops, assessment);
  const given = outcome.approved ? undefined : outcome.reason;
  return [
    `[${EXTENSION_ID}] ${headline(outcome, parts(stops))}`,
    given && `Reason: ${brief(given, REASON_WIDTH)}`,
    slip && `Did you mean ${brief(slip, VALUE_WIDTH)} in the project?`,
  ]
    .filter(Boolean)
    .join(" ");
}

function headline({ decidedBy }: Outcome, what: string): string {
  const decider = finalDecider(decidedBy) ?? decidedBy;
  switch (decider.kind) {
    case "rule":
      return `Denied by ${decidedBy.kind === "forwarded" ? "the parent session's " : ""}policy: ${what}.`;
    case "user":
      return `The user denied ${what}.`;
    case "authorizer":
      return `The "${brief(decider.name, VALUE_WIDTH)}" authorizer denied ${what}.`;
    case "unavailable":
      return `Approval is needed for ${what}, and is unavailable: ${brief(decider.reason, REASON_WIDTH)}.`;
    case "unanswered":
      return `Approval is needed for ${what}, and nobody answered within ${decider.timeoutMs / 1000} s.`;
    case "gate_error":
      return `Blocked, because the permission check failed: ${brief(decider.reason, REASON_WIDTH)}.`;
    default:
      return `The parent session refused ${what}.`;
  }
}

function parts(stops: readonly Finding[]): string {
  const distinct = [
    ...new Map(stops.toReversed().map((finding) => [finding.value, finding])).values(),
  ].reverse();
  const named = distinct.slice(0, NAMED_PARTS).map(describeFinding).join(" and ");
  const rest = distinct.length - NAMED_PARTS;
  return rest > 0 ? `${named}, and ${rest} more` : named || "this call";
}

const DOING = { read: "reading", write: "writing", both: "using" };

/** One line, bounded, with secrets masked. */
export function describeFinding({ access, surface, value, rule, note }: Finding): string {
  const quoted = `\`${brief(value, VALUE_WIDTH)}\``;
  const doubt = rule.origin === "fail-closed" ? "a config file has a fault" : undefined;
  const why = brief(doubt ?? note ?? "", VALUE_WIDTH);
  const byRule =
    rule.origin === "builtin"
      ? `no ${surface} rule allows it`
      : `${surface} rule "${brief(rule.pattern, 80)}"`;
  const isOwnCause = why !== "" && (rule.origin === "builtin" || doubt !== undefined);
  const cause = isOwnCause ? why : [byRule, why].filter(Boolean).join("; ");
  if (access.kind === "path") {
    return `${DOING[access.direction]} ${quoted}${access.path.outside ? " outside the project" : ""} (${cause})`;
  }
  if (access.kind !== "tool") return `${quoted} (${cause})`;
  return value === "*"
    ? `the tool ${brief(access.tool, 80)} (${cause})`
    : `${access.tool} ${quoted} (${cause})`;
}

function brief(text: string, width: number): string {
  return visible(maskAndCut(text, width));
}

const LONGEST_SLIP = 32;

/** The project's own file, if an outside path ends as that file does. One that exists must share more than a name. */
function slipIn(stops: readonly Finding[], { moment }: Assessment): string | undefined {
  const { paths, policy } = moment;
  const outside = stops
    .map(({ access }) => access)
    .find((access) => access.kind === "path" && access.path.outside);
  if (outside?.kind !== "path") return undefined;
  const entryAt = (spelling: string): string | undefined => {
    const found = paths.resolve(spelling);
    return found.kind === "resolved" ? found.entry : undefined;
  };
  const names = outside.path.real.split(paths.flavour.path.sep).slice(1).slice(-LONGEST_SLIP);
  const fewest = entryAt(outside.path.real) === "missing" ? 1 : 2;
  for (let count = names.length; count >= fewest; count--) {
    const tail = names.slice(-count).join("/");
    if (entryAt(tail) !== "file") continue;
    const path = pathName(paths, tail);
    if (!path.outside && decide(policy, [{ kind: "path", direction: "read", path }]).action !== "deny")
      return tail;
  }
  return undefined;
}
