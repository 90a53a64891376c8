/** Losses that nothing can take back, on `irreversible`. */
import type { CommandAccess, IrreversibleAccess } from "../access.ts";
import { exactPattern } from "../grants/command-pattern.ts";
import type { Finding, Rule } from "../verdict.ts";
import { ruleOnCommand } from "./command.ts";
import { conclude, type Evaluator } from "./evaluator.ts";
import { namesOf, pathRule } from "./path.ts";
import { isPartial } from "./words.ts";

const surface = "irreversible";

export function evaluateIrreversible(evaluator: Evaluator, access: IrreversibleAccess): Finding[] {
  const { command, path, basis, why: note } = access;
  const matched = matchingRule(evaluator, access);
  if (!matched) return [];
  // The call may turn out to lose nothing, so a human can still allow it.
  const rule: Rule =
    basis === "unchecked" && matched.action === "deny" ? { ...matched, action: "ask" } : matched;
  const mayBeGranted = basis === "command" && command !== undefined && !command.words.some(isPartial);
  const granted = (): Rule | undefined => (mayBeGranted ? exactGrant(evaluator, command) : undefined);
  const value = command?.typed ?? path?.real ?? "*";
  const finding = conclude(evaluator, { access, surface, value, rule, note, granted });
  return [mayBeGranted ? finding : { ...finding, clearedBy: "human-once" }];
}

function matchingRule(evaluator: Evaluator, { command, path }: IrreversibleAccess): Rule | undefined {
  const { ruleSet } = evaluator;
  if (command) return ruleOnCommand(ruleSet.table(surface), command, ruleSet.context.home);
  if (path) return pathRule(evaluator, surface, namesOf(path, ruleSet.context));
  return ruleSet.table(surface).entries.find(({ catchAll }) => catchAll)?.rule;
}

/** A grant with a wildcard covers no loss. */
function exactGrant(evaluator: Evaluator, command: CommandAccess): Rule | undefined {
  const pattern = exactPattern(command);
  return evaluator.grants(surface).entries.find(({ rule }) => rule.pattern === pattern)?.rule;
}
