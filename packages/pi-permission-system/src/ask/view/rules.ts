/** How a rule is put into words, in the dialog and by the commands. */
import { basename } from "node:path";
import type { Finding, Rule } from "@pi-permissions/policy-core";
import { abridge, tilde } from "./passage.ts";

export function ruleText(
  { surface, pattern }: Pick<Rule, "surface" | "pattern">,
  width: number = 120,
): string {
  return surface === "*" && pattern === "*" ? 'the default "*"' : `${surface} "${abridge(pattern, width)}"`;
}

const ORIGINS: Readonly<Record<string, string>> = {
  builtin: "built in",
  baseline: "implied by an mcp allow",
  session: "granted for this session",
};

/** Says where each rule of a list comes from. A file that follows itself is given by its name alone. */
export function ruleSources(home: string): (rule: Rule) => string {
  let lastFile: string | undefined;
  return ({ file, line, origin }) => {
    if (file === undefined) return ORIGINS[origin] ?? origin;
    const name = file === lastFile ? basename(file) : tilde(file, home);
    lastFile = file;
    return line === undefined ? name : `${name}:${line}`;
  };
}

/** What the rule alone does not say of a finding. */
export function reasonsOf({ note, rule }: Finding): string[] {
  const fault = rule.origin === "fail-closed" ? "a policy file has a fault, so this allow asks" : undefined;
  return [note, rule.reason, fault].filter((reason) => reason !== undefined);
}
