import { isSecretName, maskSecrets, REDACTED, scrubberFor } from "./secrets.ts";

export const ELLIPSIS = "…";

const MAX_DEPTH = 12;
const MAX_ITEMS = 100;
/** Shared references can make a small object an enormous tree. */
const MAX_VALUES = 2000;

/** Our own identifiers and enumerations, which must stay readable under any width cap. */
const VERBATIM = new Set([
  ...["event", "kind", "via", "verdict", "action", "origin", "surface", "source", "resolution"],
  ...["requestId", "sessionId", "requesterSessionId", "responderSessionId", "targetSessionId"],
]);
const MAX_VERBATIM = 128;

const DERIVED = new Set([
  "findings",
  "suggestedGrants",
  "grants",
  "decidedBy",
  "matchedPattern",
  "executedUnit",
  "path",
  "denialReason",
]);

/** What JSON leaves raw although a terminal would obey or hide it. */
const INVISIBLE = /[\u007f-\u009f\u061c\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff]|\udb40[\udc00-\udc7f]/g;

/** One line of JSON, with its newline, that is safe to print. */
export function jsonLine(value: object): string {
  const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(value).replace(INVISIBLE, (found) => found.replace(/./gs, escaped))}\n`;
}

/** Masks the text and then cuts it, in that order, since half a secret would no longer be recognised. */
export function maskAndCut(text: string, width: number): string {
  const masked = maskSecrets(text);
  if (masked.length <= width) return masked;
  const splitsPair = (masked.codePointAt(width - 1) ?? 0) > 0xffff;
  return masked.slice(0, splitsPair ? width - 1 : width) + ELLIPSIS;
}

interface Copying {
  readonly width: number;
  readonly ancestors: object[];
  /** Whether the keys in hand are ours, and not a tool's or a link's. */
  own: boolean;
  /** A text that is known to hold no secret. */
  readonly clean: string | undefined;
  /** Set within a field that may repeat parts of the command. */
  scrub?: ((text: string) => string) | undefined;
  budget: number;
  altered: boolean;
}

/** Adds `fields` to `record`, masked and cut at every depth, and lists under `altered` those that changed. */
export function addFields(
  record: Record<string, unknown>,
  fields: object,
  width: number,
  own: boolean,
): void {
  const { command } = fields as { command?: unknown };
  const isCommand = own && typeof command === "string";
  // Most commands hold no secret, and are then searched only once.
  const clean = isCommand && maskSecrets(command) === command ? command : undefined;
  const scrub = isCommand && clean === undefined ? scrubberFor(command) : undefined;
  const copying: Copying = { width, ancestors: [fields], own, clean, scrub, budget: 0, altered: false };
  const altered: string[] = [];
  for (const key of Object.keys(fields).slice(0, MAX_ITEMS)) {
    if (Object.hasOwn(record, key)) continue;
    copying.own = own && key !== "input";
    copying.scrub = DERIVED.has(key) ? scrub : undefined;
    copying.budget = MAX_VALUES;
    copying.altered = false;
    copyField(record, fields, key, copying);
    if (copying.altered) altered.push(key);
  }
  if (altered.length > 0) record.altered = altered;
}

function copyField(to: Record<string, unknown>, from: object, key: string, copying: Copying): void {
  try {
    const value: unknown = from[key as keyof object];
    if (value === undefined) return;
    if (!copying.own) {
      const copy = isSecretName(key) ? replaced(REDACTED, copying) : copyValue(value, copying);
      // A plain assignment to `__proto__` would lose the field.
      Object.defineProperty(to, copyText(key, copying, MAX_VERBATIM), { value: copy, ...DATA });
    } else if (typeof value === "string" && VERBATIM.has(key) && value.length <= MAX_VERBATIM)
      to[key] = value;
    else to[key] = copyValue(value, copying);
  } catch {
    to[key] = replaced("[unreadable]", copying);
  }
}

const DATA = { enumerable: true, writable: true, configurable: true };

function copyValue(value: unknown, copying: Copying): unknown {
  if (--copying.budget < 0) return replaced(ELLIPSIS, copying);
  if (typeof value === "string") return copyText(value, copying, copying.width);
  if (typeof value === "bigint") return copyText(String(value), copying, copying.width);
  if (typeof value === "function" || typeof value === "symbol") return undefined;
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Date) return value.toJSON();
  if (value instanceof Error) return copyText(String(value), copying, copying.width);
  if (copying.ancestors.includes(value)) return replaced("[circular]", copying);
  if (copying.ancestors.length > MAX_DEPTH) return replaced(ELLIPSIS, copying);
  copying.ancestors.push(value);
  try {
    return copyMembers(value, copying);
  } finally {
    copying.ancestors.pop();
  }
}

function copyMembers(value: object, copying: Copying): unknown {
  if (Array.isArray(value)) return firstItems(value, copying).map((item) => copyValue(item, copying));
  const copy: Record<string, unknown> = {};
  for (const key of firstItems(Object.keys(value), copying)) copyField(copy, value, key, copying);
  return copy;
}

function firstItems<Item>(items: readonly Item[], copying: Copying): readonly Item[] {
  return items.length > MAX_ITEMS ? replaced(items.slice(0, MAX_ITEMS), copying) : items;
}

function copyText(text: string, copying: Copying, width: number): string {
  if (text === copying.clean && text.length <= width) return text;
  const copy = maskAndCut(copying.scrub?.(text) ?? text, width);
  return copy === text ? text : replaced(copy, copying);
}

function replaced<Value>(standIn: Value, copying: Copying): Value {
  copying.altered = true;
  return standIn;
}
