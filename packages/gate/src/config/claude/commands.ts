/** Translates what stands in `Bash(…)`. */
import type { Action } from "@pi-permissions/policy-core";
import { leftOut, type Translation, toRules } from "./translation.ts";

const INPUT_FIELD = /^(?:command|timeout|description|run_in_background|dangerouslyDisableSandbox)\s*:(?!\*$)/;
const QUOTED = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"/gs;

/** The forms that would match nothing here. Claude Code saves the last two itself, when it splits a line badly. */
const UNUSABLE: readonly (readonly [RegExp, string])[] = [
  [/^(?:@|\s)/, "it names no program"],
  [/[|&;<>\n]/, "a rule here matches one command, without pipes, lists or redirects"],
  [
    /^(?:if|then|elif|else|fi|for|while|until|do|done|case|esac)(?: |$)/,
    "a rule here matches the commands inside a loop or a condition, and not its keywords",
  ],
  [/['"] \*$/, "it ends in an open quote"],
];

/** The forms that are carried over, but may not match what their author meant. */
const DOUBTS: readonly (readonly [RegExp, string])[] = [
  [/^\w+=/, "an assignment counts here only if it changes which code runs, so this may match less"],
  [/[^\S ]|\p{Cf}/u, "it holds an invisible character, so it may match nothing"],
];

export function translateCommand(specifier: string, action: Action): Translation {
  if (INPUT_FIELD.test(specifier)) return leftOut("it matches an argument of the tool, and not a command");
  const pattern = specifier.replace(/\\([()\\])/g, "$1").replace(/\s*:\*$/, " *");
  const unquoted = pattern.replace(QUOTED, "_");
  const flaw = UNUSABLE.find(([form]) => form.test(unquoted))?.[1];
  if (flaw) return leftOut(flaw);
  const doubt = DOUBTS.find(([form]) => form.test(unquoted))?.[1];
  if (action !== "allow") return toRules(["bash"], [pattern.replaceAll("\\*", "?")], action, doubt);
  if (pattern.includes("\\*") || unquoted.includes("?"))
    return leftOut('its literal "*" or "?" would match more here');
  // Claude Code lets a final " *" match nothing only if it is the one wildcard.
  if (/\*.* \*$/s.test(pattern.replace(/\*+/g, "*")))
    return leftOut('after another wildcard, its final " *" would match more here');
  return toRules(["bash"], [pattern], action, doubt);
}
