/** Finds the paths in the arguments of an MCP tool. Servers name these arguments as they like. */
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { expandHome, type Paths } from "@pi-permissions/path-canon";
import { attempt } from "../disk.ts";

// These are tested against a name in snake case.
const QUALIFIERS = String.raw`(?:_?(?:names?|list|array|from|to|old|new|in|out|abs|absolute|rel|relative|[ab]|\d+))*$`;
const SAYS_PATH = new RegExp(
  `(?:^|_)(?:(?:file|dir|folder)?paths?|files?|(?:work|sub|out)?dirs?|director(?:y|ies)|folders?|cwd)${QUALIFIERS}`,
);
const SAYS_OTHER_PATH =
  /(?:^|_)(?:json|x|url|uri|api|http|request|route|endpoint|key|field|property|query)_paths?$/;
const MAY_SAY_PATH = new RegExp(
  `(?:^|_)(?:sources?|src|destination|dest|dst|targets?|from|to|inputs?|outputs?|root|location|attachments?|uris?)${QUALIFIERS}`,
);

const LONGEST_PATH = 4096;

/** The paths in a value, at any depth. `name` is the name of the argument that holds the value. */
export function pathsIn(value: unknown, name: string, paths: Paths): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => pathsIn(item, name, paths));
  if (typeof value === "object" && value !== null)
    return Object.entries(value).flatMap(([key, item]) => pathsIn(item, key, paths));
  if (typeof value !== "string" || value === "" || value.length > LONGEST_PATH) return [];
  if (/^file:\//i.test(value)) return [pathOfUri(value)];
  return !/^\w+:\/\//.test(value) && isPathArgument(name, value, paths) ? [value] : [];
}

/** A server may ignore the URI's host, or take it for the first directory, and then opens the file all the same. */
function pathOfUri(uri: string): string {
  const rest = uri.replace(/^file:(?:\/\/)?/i, "");
  return attempt(() => fileURLToPath(uri)) ?? attempt(() => decodeURIComponent(rest)) ?? rest;
}

function isPathArgument(name: string, value: string, paths: Paths): boolean {
  const words = name.replace(/(?<=[a-z\d])(?=[A-Z])|[-. ]/g, "_").toLowerCase();
  if (SAYS_PATH.test(words)) return !SAYS_OTHER_PATH.test(words);
  if (!MAY_SAY_PATH.test(words)) return false;
  // A name such as `source` holds a path only if the value leads somewhere on this disk.
  const exists = (path: string): boolean => {
    const found = paths.resolve(path);
    return found.kind === "resolved" && found.entry !== "missing";
  };
  const path = expandHome(value, paths.home);
  return path !== "/" && (exists(path) || (!/^[./]$/.test(dirname(path)) && exists(dirname(path))));
}
