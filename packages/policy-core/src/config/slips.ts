/** Keys under `permission` that pass the schema, but that their author cannot have meant. */
import { SURFACES } from "../rules/surface.ts";
import { likelyName } from "./likely.ts";
import { asItLooks, quoted } from "./messages.ts";
import type { Fault } from "./salvage.ts";
import type { Permission } from "./schema.ts";

interface Slip extends Fault {
  readonly losesDeny: boolean;
}

const CURLY_QUOTED = /^[“”„‘’«].*[“”‘’»"']$|^["'].*[”’]$/s;

export function slipsIn(permission: Permission): Slip[] {
  return Object.entries(permission).flatMap(([surface, rules]): Slip[] => {
    if (isMalformedSurface(surface))
      return [{ path: ["permission", surface], cause: whyNoSurface(surface), losesDeny: holdsDeny(rules) }];
    if (typeof rules === "string") return [];
    return Object.keys(rules)
      .filter((pattern) => CURLY_QUOTED.test(pattern))
      .map((pattern) => ({
        path: ["permission", surface, pattern],
        cause: `never matches: its curly quotes are part of the pattern. Write ${quoted(pattern.slice(1, -1))}`,
        losesDeny: holdsDeny(rules[pattern]),
      }));
  });
}

/** Whether the key holds something that no tool's name does. */
export function isMalformedSurface(key: string): boolean {
  return /[\s,;|(){}[\]/"'`“”„‘’«»]|^[*~]?\./.test(key) || asItLooks(key) !== key;
}

function whyNoSurface(key: string): string {
  const call = claudeCodeRule(key);
  if (call)
    return `is in Claude Code's spelling. Write ${quoted(call.surface)}: {${quoted(call.pattern)}: …}`;
  const plain = asItLooks(key).replace(/^[\s"'`“”„‘’«]+|[\s"'`“”‘’»]+$/g, "");
  const likely = isMalformedSurface(plain) ? likelyName(plain, SURFACES) : plain;
  if (likely) return `is not a surface or a tool. Did you mean ${quoted(likely)}?`;
  const names = plain.split(/[\s,;|/{}[\]]+/).filter((name) => name !== "");
  const isList = /^[^*]*[,;|]/.test(plain) || names.every((name) => SURFACES.includes(name));
  return isList
    ? "names several surfaces. Give each one an entry of its own"
    : 'is not a surface or a tool. If it is a pattern, put it inside a surface such as "bash" or "path"';
}

/** Translates a rule such as `Bash(git commit:*)`. */
export function claudeCodeRule(text: string): { surface: string; pattern: string } | undefined {
  const [, tool, inner] = /^([A-Za-z]+)\((.+)\)$/s.exec(text) ?? [];
  if (tool === undefined || inner === undefined) return undefined;
  const name = tool.toLowerCase();
  if (!SURFACES.includes(name)) return /^[A-Z]/.test(tool) ? { surface: tool, pattern: "*" } : undefined;
  const pattern = name === "bash" ? inner.replace(/:\*$/, " *") : inner.replace(/^\/\//, "/");
  return { surface: name, pattern };
}

/** Whether "deny" is anywhere in the value, as a string or as the key of a list. */
export function holdsDeny(value: unknown): boolean {
  const isDeny = (item: unknown): boolean => typeof item === "string" && /^\s*deny\s*$/i.test(item);
  const items = new Set([value]);
  for (const item of items) {
    if (isDeny(item)) return true;
    if (typeof item !== "object" || item === null) continue;
    for (const [key, inner] of Object.entries(item))
      items.add(isDeny(key) && Array.isArray(inner) ? key : inner);
  }
  return false;
}
