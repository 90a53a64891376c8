/** Values that are only known at run time. They have a finding only if some value would ask or be denied. */
import type { Access, CautionAccess, UnresolvedAccess } from "../access.ts";
import { isTargeted } from "../rules/rule-set.ts";
import { builtin, directed, PATH_KINDS, rowOf } from "../rules/surface.ts";
import type { TableEntry } from "../rules/table.ts";
import type { Finding, Rule } from "../verdict.ts";
import { conclude, type Evaluator, ruleFor, stricter } from "./evaluator.ts";

/** Says how many of a set of values an entry matches. */
export type Coverage = (entry: TableEntry) => "all" | "some" | "none";

/** The rules that may decide a set of values, latest first. The final one decides all remaining values. */
export function possibleRules(entries: readonly TableEntry[], coverage: Coverage, otherwise: Rule): Rule[] {
  const rules: Rule[] = [];
  for (const entry of entries) {
    const covered = entry.catchAll ? "all" : coverage(entry);
    if (covered !== "none") rules.push(entry.rule);
    if (covered === "all") return rules;
  }
  return [...rules, otherwise];
}

export function mayMatchNote(rule: Rule): string {
  const which = isTargeted(rule) ? `the rule "${rule.pattern}"` : "the default";
  return `its value is only known at run time, and may match ${which} (${rule.action}) on ${rule.surface}`;
}

/** One finding for each source, since every one of them must be allowed. */
export function evaluateSources(
  evaluator: Evaluator,
  access: Access,
  sources: readonly string[],
  note: string,
): Finding[] {
  const distinct = new Set(sources.length > 0 ? sources : [""]);
  return [...distinct].map((source) => evaluateSource(evaluator, access, source, note));
}

export function evaluateSource(evaluator: Evaluator, access: Access, value: string, note: string): Finding {
  const rule = ruleFor(evaluator, "unresolved", value);
  return conclude(evaluator, { access, surface: "unresolved", value, rule, note });
}

const COMMAND_AND_PATH_SURFACES = ["bash", ...PATH_KINDS.flatMap((kind) => directed(kind, "both"))];

/** Code that cannot be seen may do anything, so it has a finding unless every command and path is allowed. */
export function evaluateUnresolved(evaluator: Evaluator, access: UnresolvedAccess): Finding[] {
  const { ruleSet } = evaluator;
  const canBlock = (surface: string): boolean => {
    const { entries } = ruleSet.table(surface);
    const first = entries.find((entry) => entry.catchAll || entry.rule.action !== "allow");
    return ((first?.rule ?? rowOf(surface).fallback)?.action ?? "allow") !== "allow";
  };
  const matters = ruleSet.faulty || COMMAND_AND_PATH_SURFACES.some(canBlock);
  return matters ? [evaluateSource(evaluator, access, access.source, access.why)] : [];
}

export function evaluateCaution(evaluator: Evaluator, access: CautionAccess): Finding[] {
  const { value, why: note } = access;
  const fixed = (rule: Rule, surface = rule.surface): Finding[] => [
    { action: rule.action, surface, value, access, rule, note, clearedBy: "human-once" },
  ];
  switch (access.caution) {
    case "refused":
      return fixed(builtin("unresolved", "<refused>", "deny"));
    case "protected":
      return fixed(builtin("path_write", "<protected>", "ask"));
    case "reaches-denied":
      return [askUnlessNamed(evaluator, access, "<reaches-denied>")];
    case "malformed":
      return [{ ...askUnlessNamed(evaluator, access, "<malformed-input>"), clearedBy: "human" }];
    case "syntax": {
      // If a rule denies the whole text as one command, failing to parse it must not soften that to an ask.
      const whole = ruleFor(evaluator, "bash", value);
      if (whole.action === "deny") return fixed(whole, "bash");
      // The text may hide anything, so a rule on `unresolved` can deny it, but no rule or grant can allow it.
      const ask = builtin("unresolved", "<unparseable-bash-command>", "ask");
      return fixed(stricter(ask, ruleFor(evaluator, "unresolved", value)), "unresolved");
    }
  }
}

/** A `*` rule on `unresolved` can make a caution stricter, but only a targeted rule can allow it. */
function askUnlessNamed(evaluator: Evaluator, access: CautionAccess, label: string): Finding {
  const { value, why: note } = access;
  const own = ruleFor(evaluator, "unresolved", value);
  const rule = isTargeted(own) ? own : stricter(builtin("unresolved", label, "ask"), own);
  return conclude(evaluator, { access, surface: "unresolved", value, rule, note });
}
