/** Finds the secrets that a command inherits, so that they can be kept out of tool results. */
import { isAbsolute } from "node:path";
import { isSecretName } from "@pi-permissions/review-log";
import { canonical, exists, textOf } from "./disk.ts";
import { findRepository } from "./git/repository.ts";
import { possibleUserConfigs, readGitConfig } from "./git/settings.ts";
import type { Directories, Environment } from "./host/host.ts";

const REDACTED = "[redacted]";

/** A URL's user name, and its password if it has one. */
const USER_INFO = /\b([a-z][a-z\d+.-]{0,30}):\/\/([^\s/:@]*)(?::([^\s/]+))?@/gi;
const AUTHORIZATION_HEADER = /^\s*extraheader\s*=\s*"?authorization: \w+ ([^\s"]+)/gim;

/** A secret that could be mistaken for ordinary text is masked only after `before`, such as its variable's name. */
interface Secret {
  readonly value: string;
  readonly before: string;
}

/**
 * Masks the secrets in a text, or in every text inside plain data. It returns the same value if that holds no secret,
 * and otherwise a copy. A block of the type `image` stays as it is.
 */
export type SecretMask = <T>(value: T) => T;

/** Returns undefined if there are no secrets. */
export function createSecretMask(directories: Directories, env: Environment): SecretMask | undefined {
  const secrets = [...inVariables(env), ...gitConfigTexts(directories, env).flatMap(inGitConfig)];
  const patterns = secrets.toSorted((a, b) => b.value.length - a.value.length).flatMap(patternsFor);
  if (patterns.length === 0) return undefined;
  const anySecret = new RegExp([...new Set(patterns)].join("|"), "g");
  return (value) => mapTexts(value, (text) => text.replace(anySecret, REDACTED));
}

function mapTexts<T>(whole: T, change: (text: string) => string): T {
  const seen = new Set<unknown>();
  const visit = (value: unknown): unknown => {
    if (typeof value === "string") return change(value);
    if (!isPlainData(value) || value.type === "image" || seen.has(value)) return value;
    seen.add(value);
    const entries = Object.entries(value).map(([key, item]) => [key, visit(item)] as const);
    seen.delete(value);
    if (entries.every(([key, item]) => Object.is(item, value[key]))) return value;
    return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
  };
  return visit(whole) as T;
}

function isPlainData(value: unknown): value is Record<string, unknown> {
  return Array.isArray(value) || Object.prototype.toString.call(value) === "[object Object]";
}

function inVariables(env: Environment): Secret[] {
  return Object.entries(env).flatMap(([name, value = ""]) => {
    // A variable such as `GOOGLE_APPLICATION_CREDENTIALS` holds the path of the secret, or a flag switches one on.
    const isSecret =
      isSecretName(name) &&
      !/^(?:true|false|yes|no|on|off|\d{0,3})$/i.test(value) &&
      !(isAbsolute(value) && exists(value));
    if (!isSecret) return inUrls(value);
    // A search or a cut may show one line of a key that has several.
    const lines = value.split(/\r?\n/).filter((line) => line.length >= 32 && !line.startsWith("-----"));
    return [value, ...lines].map((text) => ({
      value: text,
      before: String.raw`\b${escaped(name)}["']?(?:=|: ?)["']?`,
    }));
  });
}

function inUrls(text: string): Secret[] {
  if (!text.includes("@")) return [];
  return [...text.matchAll(USER_INFO)].flatMap(([, scheme = "", user = "", password]) => {
    // Over HTTP a token may stand in the place of the user's name.
    const isToken = /^https?$/i.test(scheme) && user.length >= 20;
    return [
      ...(isToken ? [{ value: user, before: "://" }] : []),
      ...(password === undefined ? [] : [{ value: password, before: `://${escaped(user)}:` }]),
    ];
  });
}

/** The user's own config counts too, because `insteadOf` there can put a token into every remote's URL. */
function gitConfigTexts({ cwd, home }: Directories, env: Environment): string[] {
  const repository = findRepository(canonical(cwd));
  const files = new Set([...readGitConfig(repository, home, env).files, ...possibleUserConfigs(home, env)]);
  return [...files].map((file) => textOf(file) ?? "");
}

function inGitConfig(text: string): Secret[] {
  const headers = [...text.matchAll(AUTHORIZATION_HEADER)].map(([, value = ""]) => ({ value, before: " " }));
  return [...inUrls(text), ...headers];
}

function patternsFor({ value, before }: Secret): string[] {
  // Masking a password such as "postgres" everywhere would garble the project's own files.
  const isOrdinary = value.length < 8 || /^(?:[a-z]{1,11}|[A-Z]{1,11}|\d{1,9})$/.test(value);
  const spellings = [value, JSON.stringify(value).slice(1, -1)].map(escaped);
  return spellings.map((text) => (isOrdinary ? `(?<=${before})${text}(?!\\w)` : text));
}

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
