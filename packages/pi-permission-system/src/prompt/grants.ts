import { type Grant, surfaceOf } from "@pi-permissions/policy-core";
import { visible } from "../common/visible.ts";
import { tilde } from "../common/wording.ts";
import type { Question } from "./question.ts";

/** Describes a grant as, for example, `run npm test *`. The pattern is never cut. */
export function describeGrant({ surface, pattern }: Grant, home: string): string {
  const { kind, verb } = surfaceOf(surface);
  if (kind === "tool" && pattern === "*") return `use the ${surface} tool`;
  const aside = kind === "external_directory" ? " (outside)" : "";
  return `${verb} ${shortened({ surface, pattern }, home)}${aside}`;
}

/** The pattern as it is put in a field to be edited. */
export function editablePattern(grant: Grant, home: string): string {
  return visible(shortened(grant, home));
}

/** A command is matched as it is spelt, so its pattern is left alone. */
function shortened({ surface, pattern }: Grant, home: string): string {
  const { kind } = surfaceOf(surface);
  return ["bash", "irreversible", "unsandboxed"].includes(kind) ? pattern : tilde(pattern, home);
}

/** Applies the edited patterns and drops the emptied ones. Refuses if the grants no longer cover the call. */
export function applyGrantEdits(
  question: Question,
  grants: readonly Grant[],
  typed: readonly string[],
  home: string,
): { readonly grants: readonly Grant[] } | { readonly refusal: string } {
  const revised = grants.flatMap((grant, index) => {
    const text = typed[index] ?? editablePattern(grant, home);
    if (text === editablePattern(grant, home)) return [grant];
    return text.trim() === "" ? [] : [{ surface: grant.surface, pattern: text.trim() }];
  });
  if (revised.length > 0 && question.covers(revised)) return { grants: revised };
  // The hint names the original grant that would make the edited ones cover the call again.
  const blamed = grants.find((grant) => !revised.includes(grant) && question.covers([...revised, grant]));
  const hint = blamed === undefined ? "" : ` It needs: ${describeGrant(blamed, home)}`;
  const isWidened = revised.some((grant) => grant.surface === "bash" && grant.pattern.includes("*"));
  const isDestructive = question.request.findings.some(
    ({ surface, access }) => surface === "bash" && access.kind === "command" && access.destructive,
  );
  const widensLoss = revised.some((grant) => grant.surface === "irreversible" && grant.pattern.includes("*"));
  const why = widensLoss || (isWidened && isDestructive) ? " A wildcard covers no destructive command." : "";
  return { refusal: `That no longer covers every part of this call.${why}${hint}` };
}
