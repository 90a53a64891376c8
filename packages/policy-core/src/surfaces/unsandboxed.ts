/** Commands that would run outside the sandbox, on `unsandboxed`. */
import type { UnsandboxedAccess } from "../access.ts";
import { builtin, DEFAULT_RULE } from "../rules/surface.ts";
import type { Finding } from "../verdict.ts";
import { evaluateCommand } from "./command.ts";
import type { Evaluator } from "./evaluator.ts";

const surface = "unsandboxed";

const ASK = builtin(surface, "*", "ask");
const ASK_HUMAN = builtin(surface, "<needs-a-human>", "ask");

export function evaluateUnsandboxed(evaluator: Evaluator, access: UnsandboxedAccess): Finding[] {
  const { command, why: note, needsHuman } = access;
  return evaluateCommand(evaluator, command, true, surface).map((finding): Finding => {
    if (finding.surface !== surface) return finding;
    const own = { ...finding, access, note, rule: finding.rule === DEFAULT_RULE ? ASK : finding.rule };
    return needsHuman && own.action !== "deny"
      ? { ...own, action: "ask", rule: ASK_HUMAN, clearedBy: "human-once" }
      : own;
  });
}
