import { type Config, validateConfig } from "@pi-permissions/policy-core";
import { type Document, emptyMapping, isMapping, type KeyPath, type Mapping } from "./document.ts";
import { parseJsonc } from "./jsonc.ts";

/**
 * The rules that a faulty config was meant to hold. A wrong quote, a lost brace or a misspelt `permission`
 * hides them from a strict reading. Guessing is safe here, because a faulty file can only tighten.
 */
export function salvage(text: string, config: Config): { config: Config; locate: Document["locate"] } {
  const document = parseJsonc(withJsonQuotes(text));
  const permission = emptyMapping();
  const found = new Map<string, KeyPath>();
  const search = (value: unknown, path: KeyPath): void => {
    for (const [key, item] of Object.entries(isMapping(value) ? value : {})) {
      if (isSurface(key, item, path) && !found.has(key)) {
        permission[key] = item;
        found.set(key, [...path, key]);
      }
      if (key !== "examples") search(item, [...path, key]);
    }
  };
  search(document.value, []);
  return {
    config: { ...config, permission: validateConfig({ permission }).config.permission ?? {} },
    locate: ([top, surface, ...rest]) =>
      top === "permission" ? document.locate([...(found.get(String(surface)) ?? []), ...rest]) : undefined,
  };
}

const CONTAINER = /^p[er]{2}m/i;

function isSurface(key: string, value: unknown, [top, ...below]: KeyPath): boolean {
  if (isMapping(value)) return !CONTAINER.test(key) && !("action" in value) && holdsRules(value);
  return isAction(value) && (top === undefined || (CONTAINER.test(String(top)) && below.length === 0));
}

function holdsRules(map: Mapping): boolean {
  return Object.values(map).some((rule) => isAction(isMapping(rule) ? rule.action : rule));
}

function isAction(value: unknown): boolean {
  return typeof value === "string" && /^(allow|ask|deny)$/i.test(value);
}

const TOKEN =
  /"(?:[^"\\\n]|\\.)*"?|\/\/.*|\/\*[^*]*|['‘“„][^'‘’”“„"\n]*['’”“"]|#.*|\w+|[\u00A0\u200B\uFEFF]/g;

/** Turns the quoting of JavaScript, YAML or a word processor into JSON's, and keeps the line numbers. */
function withJsonQuotes(text: string): string {
  return text.replace(TOKEN, (token) => {
    if (/^["/]|^(true|false|null|\d+)$/.test(token)) return token;
    if (/^\w/.test(token)) return `"${token}"`;
    return /^['‘“„]/.test(token) ? JSON.stringify(token.slice(1, -1)) : " ";
  });
}
