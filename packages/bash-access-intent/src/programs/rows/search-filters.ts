/** Which entries of a tree the search programs reach. */
import type { EntryTest, TreeFilter, Word } from "../../analysis.ts";
import { has, lastValue, mayHideOption, valuesOf } from "../options.ts";
import type { RowCall } from "../row.ts";
import { depthOf, inside, isKnown } from "../words.ts";

export const FILES: EntryTest = { kind: "type", type: "file" };
export const GIT_IGNORE_FILES: readonly string[] = [".gitignore", ".git/info/exclude"];

/** Whether an option is unlisted, or the pattern is unknown and may turn out to be an option. */
export function hasUnknownOption(call: RowCall): boolean {
  const isPattern = !has(call, "-e", "-f") && call.dashes !== 0;
  return call.unlisted || (isPattern && mayHideOption(call.operands[0] ?? ""));
}

/** The words as globs on base names, or undefined if any is unknown or names a directory. */
function plainGlobs(words: readonly Word[]): string[] | undefined {
  const globs = words.filter(isKnown).filter((glob) => !glob.includes("/"));
  return globs.length > 0 && globs.length === words.length ? globs : undefined;
}

/** rg and fd read a glob as a line of `.gitignore`: it may be empty or a comment, and has no classes or final space. */
function isReadAsWritten(glob: Word): glob is string {
  return isKnown(glob) && !/^$|^#|\[:|\s$/.test(glob);
}

export function grepFilter(call: RowCall): TreeFilter | undefined {
  const filters = call.options.filter(({ option }) => /^--(?:in|ex)clude$/.test(option.names[0] ?? ""));
  const kinds = filters.map(({ option }) => option.names[0]).join(" ");
  // The last filter that matches wins, and a file that matches none is searched unless --include came first.
  const include = kinds.startsWith("--include") ? plainGlobs(valuesOf(call, "--include")) : undefined;
  const exclude = kinds.includes("--exclude --include") ? undefined : plainGlobs(valuesOf(call, "--exclude"));
  return filterOf({
    include,
    exclude,
    excludeDirectories: plainGlobs(valuesOf(call, "--exclude-dir")),
    followsLinks: has(call, "-R", "-S") || undefined,
  });
}

function filterOf(fields: TreeFilter): TreeFilter | undefined {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

/** The extensions of ripgrep's most used file types. Any other type is assumed to match every file. */
const RG_TYPES = `c:c,h,H,cats cpp:C,H,h,cc,hh,cpp,hpp,cxx,hxx,inl css:css,scss go:go html:htm,html,ejs java:java,jsp,jspx,properties
  js:js,jsx,vue,cjs,mjs json:json,sarif,lock md:markdown,md,mdown,mdwn,mkd,mkdn,mdx py:py,pyi python:py,pyi rust:rs
  toml:toml,lock ts:ts,tsx,cts,mts typescript:ts,tsx,cts,mts yaml:yaml,yml`;

function typeGlobs(type: Word): string[] {
  const entry = RG_TYPES.split(/\s+/).find((each) => isKnown(type) && each.startsWith(`${type}:`));
  const extensions = entry?.slice(entry.indexOf(":") + 1).split(",");
  return extensions?.map((extension) => `*.${extension}`) ?? ["*"];
}

/** The globs that `*.{ts,js}` stands for. */
function alternativesOf(glob: Word): Word[] {
  const parts = isKnown(glob) && glob.length < 256 ? /^([^{}[\\]*)\{([^{}[\\]*)\}([^{}]*)$/.exec(glob) : null;
  return parts?.[2]?.split(",").map((middle) => `${parts[1]}${middle}${parts[3]}`) ?? [glob];
}

/** The filter of globs in the syntax of `.gitignore`. One that is about a whole path is left out. */
export function skipping(globs: readonly Word[]): TreeFilter {
  const known = globs.filter(isReadAsWritten);
  const names = (pattern: RegExp): string[] => known.flatMap((glob) => pattern.exec(glob)?.[1] ?? []);
  const exclude = names(/^(?:\*\*\/)?([^/]+)$/);
  const directories = [...exclude, ...names(/^(?:\*\*\/)?([^/]+)\/$/), ...names(/^\*\*\/([^/*]+)\/\*\*?$/)];
  return { exclude: plainGlobs(exclude), excludeDirectories: plainGlobs(directories) };
}

/** A glob such as `vendor/**` starts from the working directory, so it is understood only in a search of that. */
function prunedBy(globs: readonly string[], roots: readonly Word[]): EntryTest | undefined {
  const tests = globs.flatMap((glob): EntryTest[] => {
    const [, directory] = /^\/?([\w.@/-]+)\/\*\*?$/.exec(glob) ?? [];
    return directory === undefined ? [] : [{ kind: "path", glob: directory }];
  });
  return tests.length > 0 && roots.every((root) => root === ".") ? { kind: "any", tests } : undefined;
}

/** To leave out the weakest files can only make more entries count as reached. */
function rgIgnoreFiles(call: RowCall): string[] | undefined {
  if (has(call, "-u", "--no-ignore", "--no-ignore-dot", "--no-ignore-parent")) return undefined;
  const ofGit = has(call, "--no-ignore-exclude") ? [".gitignore"] : GIT_IGNORE_FILES;
  return [".rgignore", ".ignore", ...(has(call, "--no-ignore-vcs", "--no-require-git") ? [] : ofGit)];
}

export function rgFilter(call: RowCall, roots: readonly Word[]): TreeFilter | undefined {
  const filter = rgOwnFilter(call, roots);
  const file = has(call, "--no-config") ? undefined : call.env?.RIPGREP_CONFIG_PATH;
  if (!file) return filter;
  const optionsFile = { file: inside(call.cwd ?? "", file), filter };
  return filterOf({ followsLinks: filter?.followsLinks, optionsFile });
}

function rgOwnFilter(call: RowCall, roots: readonly Word[]): TreeFilter | undefined {
  // rg applies each --iglob after all the others, wherever it stands.
  const globs = [...valuesOf(call, "-g"), ...valuesOf(call, "--iglob")].flatMap(alternativesOf);
  const isNegated = (glob: Word): glob is string => isKnown(glob) && glob.startsWith("!");
  const wanted = [...globs.filter((glob) => !isNegated(glob)), ...valuesOf(call, "-t").flatMap(typeGlobs)];
  // A later glob overrides an earlier one.
  const skipped = globs
    .slice(globs.findLastIndex((glob) => !isNegated(glob)) + 1)
    .filter(isNegated)
    .map((glob) => glob.slice(1));
  const exact = !has(call, "--iglob", "--glob-case-insensitive", "--type-add", "--type-clear");
  const unrestricted = call.options.filter(({ option }) => option.names[0] === "-u").length;
  const include =
    exact && wanted.every(isReadAsWritten)
      ? plainGlobs(wanted.map((glob) => glob.replace(/^\*\*\//, "")))
      : undefined;
  // rg searches a hidden or ignored file that a glob matches, so an unknown glob may reach any such file.
  const mayReachAny = (wanted.length > 0 && !include) || call.unlisted;
  const hidden = mayReachAny || has(call, "--hidden", "--ignore-file") || unrestricted > 1;
  const isCertain = !mayReachAny && !hasUnknownOption(call);
  return filterOf({
    include,
    ...skipping(skipped),
    prunes: prunedBy(skipped, roots),
    skipsHidden: !hidden || undefined,
    followsLinks: has(call, "-L") || undefined,
    maxDepth: isCertain ? depthOf(lastValue(call, "-d")) : undefined,
    ignoreFiles: isCertain ? rgIgnoreFiles(call) : undefined,
  });
}

/** ack reads neither ignore files nor the same options as ag. */
export function agFilter(call: RowCall): TreeFilter | undefined {
  const followsLinks = has(call, "-f") || call.unlisted || undefined;
  if (call.words[0] !== "ag" || hasUnknownOption(call) || has(call, "-u")) return filterOf({ followsLinks });
  return filterOf({
    followsLinks,
    skipsHidden: !has(call, "--hidden") || undefined,
    ...(!has(call, "-a") && { ignoreFiles: [".ignore", ".gitignore"], ignoresOnlyNames: true }),
  });
}
