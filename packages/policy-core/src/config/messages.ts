/** The wording of faults in a config. Each text follows the name of the key that it is about. */
import type { GenericSchema } from "valibot";
import { likelyName } from "./likely.ts";

interface Schema extends GenericSchema {
  readonly options?: readonly string[];
  readonly message?: string;
}

export function unknownKey(key: string, known: readonly string[], listKnown: boolean): string {
  const likely = likelyName(key, known);
  if (likely) return `is not a known key. Did you mean "${likely}"?`;
  return listKnown ? `is not a known key. Use ${listed(known.map(quoted))}` : "is not a known key";
}

/** Says that the value matches none of the schemas, which are the options of a union or a single schema. */
export function wrongValue(schemas: readonly Schema[], value: unknown): string {
  const expected = [...new Set(schemas.flatMap(expectations))];
  const advice = typeof value === "string" && schemas[0] ? hint(schemas[0], value) : "";
  const shown = typeof value === "string" ? quoted(value) : (NOUNS.get(jsonType(value)) ?? String(value));
  return `must be ${listed(expected)}, not ${shown}${advice}`;
}

export function jsonType(value: unknown): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}

const NOUNS = new Map([
  ["array", "a list"],
  ["object", "an object"],
  ["string", "a string"],
]);

function expectations({ type, options, message, expects }: Schema): string[] {
  if (type === "boolean") return ["true", "false"];
  return options?.map(quoted) ?? [message ?? NOUNS.get(expects.toLowerCase()) ?? expects];
}

const SYNONYMS: Readonly<Record<string, RegExp>> = {
  deny: /^(?:block|reject|forbid|never|deni)/i,
  ask: /^(?:prompt|confirm)/i,
  allow: /^allow/i,
};

function hint({ type, options = [] }: Schema, text: string): string {
  if (type === "array") return ". Put it in [brackets]";
  if ((type === "boolean" || type === "literal") && /^(?:true|false)$/.test(text))
    return ". Remove the quotes";
  if (type === "number" && /^\d+$/.test(text)) return ". Remove the quotes";
  const likely = options.find((name) => SYNONYMS[name]?.test(text)) ?? likelyName(text, options);
  return likely ? `. Did you mean "${likely}"?` : "";
}

/** Characters that cannot be seen, or that look like a plain space. A line break is not one of them. */
const INVISIBLE = /(?![ \n])[\s\p{Cc}\p{Default_Ignorable_Code_Point}]/gu;

/** The text as it looks: with plain spaces, and without the other invisible characters. */
export function asItLooks(text: string): string {
  return text.replace(INVISIBLE, (character) => (/[\t\p{Zs}]/u.test(character) ? " " : ""));
}

/** Quotes a text for a message. A long text is cut, and invisible characters are escaped. */
export function quoted(text: string): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text).replace(INVISIBLE, (character) =>
    character.split("").map(escaped).join(""),
  );
}

export function listed(items: readonly string[], last = "or"): string {
  return items.length > 1 ? `${items.slice(0, -1).join(", ")} ${last} ${items.at(-1)}` : items.join("");
}
