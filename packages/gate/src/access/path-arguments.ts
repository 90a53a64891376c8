/** Finds the paths in the arguments of an MCP tool. Servers name these arguments as they like. */
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { expandHome, type Paths } from "@pi-permissions/path-canon";
import { attempt } from "../disk.ts";

// These are tested against a name in snake case.
const QUALIFIERS = String.raw`(?:_?(?:names?|list|array|from|to|old|new|in|out|abs|absolute|rel|relative|[ab]|\d+))*$`;
/** The first half of a name that is written as one word, such as `outfile`. */
const KINDS =
  "file|dir|folder|work|sub|base|root|in|out|input|output|src|source|dest|target|env|key|log|config";
const PATH_NAME = new RegExp(
  `(?:^|_)(?:(?:${KINDS})?(?:paths?|files?|dirs?)|director(?:y|ies)|folders?|cwd)(?:_(?:to|in|for|on)_|${QUALIFIERS})`,
);
const NON_FILE_PATH_NAME =
  /(?:^|_)(?:x|url|uri|api|http|request|route|endpoint|field|property|query)_paths?$/;
/** These name a file for some servers, and a place in a document for others. */
const AMBIGUOUS_PATH_NAME = /(?:^|_)(?:json|key)_?paths?$/;
const POSSIBLE_PATH_NAME = new RegExp(
  `(?:^|_)(?:sources?|src|destination|dest|dst|targets?|from|to|inputs?|outputs?|root|location|attachments?|uris?)${QUALIFIERS}`,
);

const LONGEST_PATH = 4096;

/** The paths in a value, at any depth. `name` is the name of the argument that holds the value. */
export function pathsIn(value: unknown, name: string, paths: Paths): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => pathsIn(item, name, paths));
  if (typeof value === "object" && value !== null)
    return Object.entries(value).flatMap(([key, item]) => pathsInEntry(key, item, name, paths));
  if (typeof value !== "string" || value === "" || value.length > LONGEST_PATH) return [];
  if (/^file:\//i.test(value)) return [pathOfUri(value)];
  return !/^\w+:\/\//.test(value) && isPathArgument(name, value, paths) ? [value] : [];
}

/** Under a name such as `files`, a file may be given as `{ "name": "a.txt" }` or as `{ "a.txt": "its text" }`. */
function pathsInEntry(key: string, item: unknown, outer: string, paths: Paths): string[] {
  if (!PATH_NAME.test(inSnakeCase(outer))) return pathsIn(item, key, paths);
  const asKey = /[./]/.test(key) ? pathsIn(key, outer, paths) : [];
  return [...asKey, ...pathsIn(item, key === "name" ? outer : key, paths)];
}

function inSnakeCase(name: string): string {
  return name.replace(/(?<=[a-z\d])(?=[A-Z])|[-. ]/g, "_").toLowerCase();
}

/** A server may ignore the URI's host, or take it for the first directory, and then opens the file all the same. */
function pathOfUri(uri: string): string {
  const rest = uri.replace(/^file:(?:\/\/)?/i, "");
  return attempt(() => fileURLToPath(uri)) ?? attempt(() => decodeURIComponent(rest)) ?? rest;
}

function isPathArgument(name: string, value: string, paths: Paths): boolean {
  const words = inSnakeCase(name);
  if (AMBIGUOUS_PATH_NAME.test(words)) return existsOrHasParent(value, paths);
  if (PATH_NAME.test(words)) return !NON_FILE_PATH_NAME.test(words);
  // A destination need not exist yet, so a file name with an extension is enough.
  if (/^(?:destination|dest|dst)$/.test(words) && /^[\w.-]*\.[a-z]+$/i.test(value)) return true;
  return POSSIBLE_PATH_NAME.test(words) && existsOrHasParent(value, paths);
}

/** Whether the value names something on this disk, or a new entry in a directory that it spells out. */
function existsOrHasParent(value: string, paths: Paths): boolean {
  const exists = (path: string): boolean => {
    const found = paths.resolve(path);
    return found.kind === "resolved" && found.entry !== "missing";
  };
  const path = expandHome(value, paths.home);
  return path !== "/" && (exists(path) || (!/^[./]$/.test(dirname(path)) && exists(dirname(path))));
}
