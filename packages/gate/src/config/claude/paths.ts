/**
 * Translates the paths of Claude Code, which follow gitignore. There a `*` stops at a slash and a directory stands for
 * its contents too. Here a `*` is any text and a pattern matches one whole path.
 */
import type { Action } from "@pi-permissions/policy-core";
import { leftOut, type Translation, toRules } from "./translation.ts";

/** The start of a pattern for the project's directory. */
export const PROJECT = "{cwd}";

/** Each `**` doubles the number of patterns. */
const MAX_DEEP_WILDCARDS = 4;

/** The surfaces for a path, which depend on whether it may lie outside the project. */
export type Surfaces = (mayBeOutside: boolean) => readonly string[];

/** `root` is where a pattern with one leading slash starts. */
export function translatePath(specifier: string, action: Action, root: string, on: Surfaces): Translation {
  if (specifier.startsWith("!"))
    return leftOut("an exception cannot be carried over, so the rules that it limits apply in full");
  const { start, glob } = anchor(specifier, action, root);
  const segments = glob.split("/").filter((segment) => segment !== "" && segment !== ".");
  const onlyContents = segments.at(-1) === "**" || specifier.endsWith("/");
  while (segments.at(-1) === "**") segments.pop();
  if (segments.filter((segment) => segment === "**").length > MAX_DEEP_WILDCARDS)
    return leftOut(`it has "**" more than ${MAX_DEEP_WILDCARDS} times`);
  const isExact = matchesAlike(segments);
  if (action === "allow" && !isExact)
    return leftOut('its wildcard would match more here, where "*" also matches slashes');
  if (action === "allow" && (segments.includes("..") || /[*?]/.test(start)))
    return leftOut('an allow here cannot name a path with ".." or a literal wildcard');

  const paths = spellings(start, segments);
  // A name with an extension is taken for a file, unless that could make a restriction narrower.
  const isFile = action === "allow" && /[^*]\.\w+$|^\*\.\w+$/.test(segments.at(-1) ?? "");
  const patterns = paths.flatMap((path) => {
    if (onlyContents) return [`${path}/*`];
    return isFile || path.endsWith("*") ? [path] : [path || "/", `${path}/*`];
  });
  const why = isExact ? undefined : 'it matches more here, where "*" also matches slashes';
  const fromRoot = start === root && root !== PROJECT && /^\/(?!\/)/.test(specifier);
  const slip = fromRoot ? `one slash starts at ${root}, as in Claude Code. An absolute path needs two` : why;
  return toRules(on(start !== PROJECT), patterns, action, slip);
}

function anchor(specifier: string, action: Action, root: string): { start: string; glob: string } {
  if (specifier.startsWith("//")) return { start: "", glob: specifier };
  if (/^~(?:\/|$)/.test(specifier)) return { start: "~", glob: specifier.slice(1) };
  if (specifier.startsWith("/")) return { start: root, glob: specifier };
  // A name counts at any depth. For an ask or a deny, so does one directory with all that is in it.
  const name = action === "allow" ? specifier.replace(/\/$/, "") : specifier.replace(/\/(?:\*\*)?$/, "");
  return { start: PROJECT, glob: /\/|^\.\.?$/.test(name) ? specifier : `**/${specifier}` };
}

/** Whether no wildcard has to stop at a slash. That holds for `**`, and for a leading `*` in a last name after it. */
function matchesAlike(segments: readonly string[]): boolean {
  return segments.every((segment, at) => {
    const mayLead = at === segments.length - 1 && segments[at - 1] === "**";
    const name = mayLead ? segment.replace(/^\*/, "") : segment;
    return segment === "**" || !/[*?[{]/.test(name.replace(/\\[^*?]/g, ""));
  });
}

/** A `**` may stand for no directory at all, which takes a second pattern unless a `*` follows it. */
function spellings(start: string, segments: readonly string[]): string[] {
  const first = segments.indexOf("**");
  const joined = (some: readonly string[]): string => some.map((segment) => `/${nameOf(segment)}`).join("");
  if (first < 0) return [start + joined(segments)];
  const before = start + joined(segments.slice(0, first));
  const rest = segments.slice(first + 1);
  const starts = rest[0]?.startsWith("*") ? [before] : [before, `${before}/*`];
  return starts.flatMap((directory) => spellings(directory, rest));
}

/** A class of characters and a choice in braces become wildcards, which match more. */
function nameOf(segment: string): string {
  return segment
    .replace(/\\(.)|\[[^\]]+\]|\{[^}]*\}/g, (text, escaped?: string) =>
      escaped === undefined ? (text.startsWith("[") ? "?" : "*") : escaped.replace("*", "?"),
    )
    .replace(/\*+/g, "*");
}

/** The pattern for a plain path, as in `additionalDirectories` and the sandbox's settings. */
export function plainPath(path: string, root: string): string {
  const trimmed = path.replace(/^\/\//, "/").replace(/[/\\]+$/, "");
  if (/^(?:$|\/|~(?:\/|$)|\w:)/.test(trimmed)) return trimmed;
  return `${root}/${trimmed}`.replace(/\/\.(?=\/|$)/g, "");
}
