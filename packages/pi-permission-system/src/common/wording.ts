/** Wording that the dialog, the notices and the commands share. */

import { basename } from "node:path";
import type { Problem } from "@pi-permissions/gate";
import type { Finding, Rule } from "@pi-permissions/policy-core";

/** Shortens a text, and says how many characters are missing. */
export function abridge(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const end = (text.codePointAt(limit - 1) ?? 0) > 0xffff ? limit - 1 : limit;
  return `${text.slice(0, end)}… (${counted(text.length - end, "more character")})`;
}

export function counted(amount: number, noun: string): string {
  return `${amount.toLocaleString("en-US")} ${noun}${amount === 1 ? "" : "s"}`;
}

/** A path with `~` for the home directory. */
export function tilde(path: string, home: string): string {
  const isInside = home.length > 1 && path.startsWith(home) && /^[/\\]?$/.test(path.charAt(home.length));
  return isInside ? `~${path.slice(home.length)}` : path;
}

/** Uses the `file:line` form that editors and CI recognise. It may quote the file, so escape it for a terminal. */
export function describeProblem({ severity, file, line, message }: Problem): string {
  return `${file}${line === undefined ? "" : `:${line}`}: ${severity}: ${message}`;
}

export function ruleText(
  { surface, pattern }: Pick<Rule, "surface" | "pattern">,
  width: number = 120,
): string {
  return surface === "*" && pattern === "*" ? 'the default "*"' : `${surface} "${abridge(pattern, width)}"`;
}

/** Each completes the sentence "It runs …". */
export const CONTAINMENTS = {
  contained: "in the sandbox",
  running: "in the sandbox now, and its connection waits for your answer",
  unsandboxed: "outside the sandbox, with all your access",
  unavailable: "with all your access, because there is no sandbox",
} as const;

export const NOT_BASH = {
  kind: "unavailable",
  cause: "Only the bash tool can be contained, and this is another shell tool.",
  fix: "Use the bash tool.",
} as const;

const ORIGINS: Readonly<Record<string, string>> = {
  builtin: "built in",
  baseline: "implied by an mcp allow",
  session: "granted for this session",
};

/** Returns a function that says where a rule comes from. A file that is repeated is given by its base name. */
export function ruleSources(home: string): (rule: Rule) => string {
  let lastFile: string | undefined;
  return ({ file, line, origin }) => {
    if (file === undefined) return ORIGINS[origin] ?? origin;
    const name = file === lastFile ? basename(file) : tilde(file, home);
    lastFile = file;
    return line === undefined ? name : `${name}:${line}`;
  };
}

/** The explanations of a finding besides its rule's pattern. */
export function reasonsOf({ note, rule }: Finding): string[] {
  const fault = rule.origin === "fail-closed" ? "a policy file has a fault, so this allow asks" : undefined;
  return [note, rule.reason, fault].filter((reason) => reason !== undefined);
}

export const NEEDS_TRUST = "A new pi reads the project's rules once you trust it: /trust.";
