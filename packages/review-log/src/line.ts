import { type ListContext, PROGRAM_KEYS, secretsInList, secretValueKeys } from "./lists.ts";
import { maskSecrets, REDACTED, redact, scrubberFor } from "./mask.ts";
import { isSecretName } from "./secrets.ts";

export const ELLIPSIS = "…";

const MAX_DEPTH = 12;
const MAX_ITEMS = 100;
/** Shared references can make a small object an enormous tree. */
const MAX_VALUES = 2000;

/** The gate's own identifiers and enumerations. They are not cut, however small the width limit is. */
const VERBATIM = new Set([
  ...[
    "event",
    "kind",
    "via",
    "verdict",
    "action",
    "origin",
    "surface",
    "source",
    "resolution",
    "containment",
  ],
  ...["requestId", "sessionId", "requesterSessionId", "responderSessionId", "targetSessionId", "checkpoint"],
]);
const MAX_VERBATIM = 128;

/** The fields that may repeat parts of the command, and with them its secrets. */
const DERIVED = new Set([
  ...["findings", "suggestedGrants", "grants", "decidedBy"],
  ...["matchedPattern", "executedUnit", "path", "denialReason", "access"],
]);

/** Characters that JSON does not escape, although a terminal would act on them or hide them. */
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

type Fields = Record<string, unknown>;

interface CopyState {
  readonly width: number;
  readonly ancestors: object[];
  /** Whether the keys being copied are the gate's own, and not a tool's or an authorizer's. */
  own: boolean;
  /** A text that is known to hold no secret. */
  readonly clean: string | undefined;
  /** Removes the command's secrets. It is set while copying a field that may repeat parts of the command. */
  scrub?: ((text: string) => string) | undefined;
  budget: number;
  altered: boolean;
}

/** Adds `fields` to `record`, masked and cut at every depth, and lists under `altered` those that changed. */
export function addFields(record: Fields, fields: object, width: number, own: boolean): void {
  const { command } = fields as { command?: unknown };
  const isCommand = typeof command === "string";
  // Most commands hold no secret, and are then searched only once.
  const clean = isCommand && maskSecrets(command) === command ? command : undefined;
  const scrub = isCommand && clean === undefined ? scrubberFor(command) : undefined;
  const state: CopyState = { width, ancestors: [fields], own, clean, scrub, budget: 0, altered: false };
  const altered: string[] = [];
  const keys = Object.keys(fields).slice(0, MAX_ITEMS);
  const secretKeys = own ? [] : secretValueKeys(keys, (key) => fieldOf(fields, key));
  for (const key of keys) {
    if (Object.hasOwn(record, key)) continue;
    state.own = own && key !== "input" && key !== "access";
    state.scrub = DERIVED.has(key) ? scrub : undefined;
    state.budget = MAX_VALUES;
    state.altered = false;
    copyField(record, fields, key, secretKeys, state);
    if (state.altered) altered.push(key);
  }
  if (altered.length > 0) record.altered = altered;
}

function copyField(
  to: Fields,
  from: object,
  key: string,
  secretKeys: readonly string[],
  state: CopyState,
): void {
  try {
    const value: unknown = from[key as keyof object];
    if (value === undefined) return;
    if (!state.own) {
      const isSecret = isSecretName(key) || secretKeys.includes(key);
      const context = Array.isArray(value) ? { key, program: programIn(from) } : undefined;
      const copy = isSecret ? replaced(REDACTED, state) : copyValue(value, state, context);
      // A plain assignment to `__proto__` would lose the field.
      Object.defineProperty(to, copyText(key, state, MAX_VERBATIM), { value: copy, ...DATA });
    } else if (typeof value === "string" && VERBATIM.has(key) && value.length <= MAX_VERBATIM)
      to[key] = value;
    else to[key] = copyValue(value, state);
  } catch {
    to[key] = replaced("[unreadable]", state);
  }
}

const DATA = { enumerable: true, writable: true, configurable: true };

function fieldOf(from: object, key: string): unknown {
  try {
    return from[key as keyof object];
  } catch {
    // The field is marked as unreadable when its own turn comes.
    return undefined;
  }
}

function programIn(fields: object): string | undefined {
  return PROGRAM_KEYS.map((key) => fieldOf(fields, key)).find((value) => typeof value === "string");
}

function copyValue(value: unknown, state: CopyState, context: ListContext = {}): unknown {
  if (--state.budget < 0) return replaced(ELLIPSIS, state);
  if (typeof value === "string") return copyText(value, state, state.width);
  if (typeof value === "bigint") return copyText(String(value), state, state.width);
  if (typeof value === "function" || typeof value === "symbol") return undefined;
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Date) return value.toJSON();
  if (value instanceof Error) return copyText(String(value), state, state.width);
  if (state.ancestors.includes(value)) return replaced("[circular]", state);
  if (state.ancestors.length > MAX_DEPTH) return replaced(ELLIPSIS, state);
  state.ancestors.push(value);
  try {
    return Array.isArray(value) ? copyList(value, state, context) : copyObject(value, state);
  } finally {
    state.ancestors.pop();
  }
}

function copyList(list: readonly unknown[], state: CopyState, context: ListContext): unknown[] {
  const items = firstItems(list, state);
  // Any other item stands in as one word, so that it is masked whole if it follows the name of a secret.
  const texts = Array.from(items, (item) => (typeof item === "string" ? item : "0"));
  const secrets = secretsInList(texts, context);
  return items.map((item, index) => {
    const masked = redact(texts[index] ?? "", secrets[index] ?? []);
    return copyValue(masked === texts[index] ? item : replaced(masked, state), state);
  });
}

function copyObject(value: object, state: CopyState): Fields {
  const copy: Fields = {};
  const keys = firstItems(Object.keys(value), state);
  const secretKeys = state.own ? [] : secretValueKeys(keys, (key) => fieldOf(value, key));
  for (const key of keys) copyField(copy, value, key, secretKeys, state);
  return copy;
}

function firstItems<Item>(items: readonly Item[], state: CopyState): readonly Item[] {
  return items.length > MAX_ITEMS ? replaced(items.slice(0, MAX_ITEMS), state) : items;
}

function copyText(text: string, state: CopyState, width: number): string {
  if (text === state.clean && text.length <= width) return text;
  const copy = maskAndCut(state.scrub?.(text) ?? text, width);
  return copy === text ? text : replaced(copy, state);
}

function replaced<Value>(replacement: Value, state: CopyState): Value {
  state.altered = true;
  return replacement;
}
