/** Reads a file in the syntax of `.gitignore`, as search programs do. In doubt, an entry is not ignored. */
import { matchesGlob } from "./tree-filter.ts";

/** Takes a path from the file's directory. It returns undefined if no rule is about that entry. */
export type IgnoreRules = (path: string, isDirectory: boolean) => "ignored" | "kept" | undefined;

interface Rule {
  readonly glob: string;
  readonly keeps: boolean;
  readonly onlyDirectories: boolean;
  /** Whether the glob is about the whole path, and not about the last name. */
  readonly isAnchored: boolean;
}

/** ag misreads `**`, an escape, and an extension with two dots. */
const NOT_PLAIN = /\*\*|\\|^\*\..*\./;

/**
 * With `namesOnly`, a rule about a whole path ignores nothing, and its exception keeps that name anywhere.
 * With `plainOnly`, a rule that a simple program may misread ignores nothing.
 */
export function parseIgnoreRules(text: string, { namesOnly = false, plainOnly = false } = {}): IgnoreRules {
  // Programs differ on where they stop reading a file that is not UTF-8.
  const isText = !/[\0\uFFFD]/.test(text);
  const rules = text
    .split("\n")
    .map((line) => line.replace(/\r$/, ""))
    .filter((line) => line !== "" && !line.startsWith("#"))
    .filter((line) => !plainOnly || line.startsWith("!") || !NOT_PLAIN.test(line))
    .map(ruleOf)
    .filter(({ keeps, isAnchored }) => keeps || (isText && !(namesOnly && isAnchored)))
    .map((rule) => (namesOnly && rule.isAnchored ? byLastName(rule) : rule));
  return (path, isDirectory) => {
    const name = path.slice(path.lastIndexOf("/") + 1);
    const rule = rules.findLast(
      ({ glob, keeps, onlyDirectories, isAnchored }) =>
        (isDirectory || !onlyDirectories) && (matches(glob, isAnchored ? path : name) ?? keeps),
    );
    return rule && (rule.keeps ? "kept" : "ignored");
  };
}

function ruleOf(line: string): Rule {
  const keeps = /^\uFEFF?!/.test(line);
  const pattern = keeps ? line.slice(line.indexOf("!") + 1).trimEnd() : line;
  const glob = pattern.replace(/\/$/, "").replace(/^\*\*\/(?=[^/]+$)/, "");
  return {
    glob: glob.replace(/^\//, ""),
    keeps,
    onlyDirectories: pattern.endsWith("/"),
    isAnchored: glob.includes("/"),
  };
}

function byLastName(rule: Rule): Rule {
  const glob = /[{[]/.test(rule.glob) ? "*" : rule.glob.slice(rule.glob.lastIndexOf("/") + 1);
  return { ...rule, glob, isAnchored: false };
}

/** Programs differ on braces, on classes such as `[:upper:]`, on a final space and on needless parts of a path. */
function matches(glob: string, text: string): boolean | undefined {
  return /[{}]|\[:|\s$|\/\/|(?:^|\/)\.\.?\//.test(glob) ? undefined : matchesGlob(glob, text);
}
