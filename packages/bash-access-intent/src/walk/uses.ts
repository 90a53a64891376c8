import type { Span, Target, Word } from "../analysis.ts";
import { chargeLookup, entriesOf, isSearchable } from "../expand/listing.ts";
import { DIGITS, isNumeric } from "../partial.ts";
import type { WordUse } from "../programs/behaviour.ts";
import { isHarmless } from "../programs/grammar.ts";
import type { Directory } from "../state/directories.ts";
import { directoryAfter, targetOf, withDirectoryPrefix } from "../state/targets.ts";
import type { Walk } from "./context.ts";

/** Opening one of these touches no file. */
const DEVICE = /^\/dev\/(?:null|zero|full|u?random|tty|std(?:in|out|err)|fd\/\d+)$/;

export function isDevice(word: Word): boolean {
  return typeof word === "string" && DEVICE.test(word);
}

export interface UseSite {
  readonly span: Span;
  readonly directory: Directory;
  readonly command: number | undefined;
}

/** Resolves a word that is used as a path, and reports it. */
export function reportUse(walk: Walk, { span, directory, command }: UseSite, wordUse: WordUse): void {
  const { word, use, recursive = false, noFollow, within } = wordUse;
  const mayReachHidden = walk.writesIgnoreFile && wordUse.filter?.skipsHidden;
  const filter = mayReachHidden ? { ...wordUse.filter, skipsHidden: false } : wordUse.filter;
  const removes = use === "delete" || use === "move";
  if (word === "" || (isDevice(word) && !removes)) return;
  const namesFiles = wordUse.namesFiles === true && !walk.execRedirected;
  for (const target of targetsOf(
    walk,
    word,
    directoryAfter(walk.options.paths, directory, within),
    !noFollow,
  )) {
    if (target.kind === "known" && isDevice(target.real) && !removes) continue;
    walk.budget.steps--;
    const optional = {
      ...(filter && { filter }),
      ...(wordUse.nameOnly && { nameOnly: true as const }),
      ...(wordUse.onlyEmpty && { onlyEmpty: true as const }),
      ...(wordUse.loads && use === "read" && { loads: true as const }),
    };
    walk.report.addPath({ span, use, target, recursive, namesFiles, command, ...optional });
    noteChange(walk, wordUse, target);
  }
}

const IGNORE_FILE = /(?:[./](?:git|rg)?ignore|\/info\/exclude)$/;

/** Records created and changed paths. A write to a directory counts, as it may be a `chmod` that locks it. */
function noteChange(walk: Walk, { use }: WordUse, target: Target): void {
  const isKnown = target.kind === "known";
  if (isKnown && target.entry === "missing" && use.endsWith("write")) walk.created.add(target.real);
  if (isKnown && !isHarmless(use) && IGNORE_FILE.test(target.real)) walk.writesIgnoreFile = true;
  const mayLock = use === "write" && (!isKnown || target.entry === "directory");
  if (mayLock || use === "delete" || use === "move" || use === "unknown") {
    markChanged(walk, isKnown ? target.real : target.root);
  }
}

/** Records that a real path, or anything below it, may be gone. With no path, this applies to all paths. */
export function markChanged(walk: Walk, path = ""): void {
  if (walk.changed.has(path)) return;
  walk.changed.add(path);
  walk.version++;
}

type PartialTarget = Extract<Target, { kind: "partial" }>;

/** The targets of a word. A gap confined to a directory may name a link there, so matching links are added. */
function targetsOf(walk: Walk, word: Word, directory: Directory, follow: boolean): Target[] {
  const { paths } = walk.options;
  const target = targetOf(paths, word, directory, follow);
  if (target.kind === "known" || target.root === undefined || target.listed) return [target];
  const { root, prefix, suffix } = target;
  const known = (relative: string): Target =>
    targetOf(paths, `${root.replace(/\/$/, "")}/${relative}`, directory, follow);
  const path = withDirectoryPrefix(paths, word, directory);
  const numbered = typeof path !== "string" && isNumeric(path) ? numberedIn(walk, root, target) : undefined;
  // Rules rarely depend on a particular number, so `0` stands for the numbered files that do not exist yet.
  if (numbered) return [...new Set([`${prefix}0${suffix}`, ...numbered])].map(known);
  // There is no link in a directory that is not on disk.
  if (!directory.exists && path !== word) return [target];
  const key = [root, prefix, suffix].join("\0");
  if (!walk.possibleLinks.has(key)) walk.possibleLinks.set(key, throughLinks(walk, root, target));
  const links = walk.possibleLinks.get(key);
  if (links?.every(() => chargeLookup(walk.budget)))
    return [target, ...links.map((link) => ({ ...known(link), possible: true }))];
  // A link that was not seen may lead to any file.
  return [target, { ...target, root: undefined, prefix: "", suffix: "" }];
}

const MAX_NUMBERED = 100;

function numberedIn(walk: Walk, root: string, { prefix, suffix }: PartialTarget): string[] | undefined {
  const [ending = ""] = suffix.split("/", 1);
  const entries = entriesOf(walk.budget, root);
  if (typeof entries === "string") return undefined;
  const fitting = entries.filter(
    ({ name }) =>
      name.startsWith(prefix) &&
      name.endsWith(ending) &&
      DIGITS.test(name.slice(prefix.length, name.length - ending.length) || "0"),
  );
  if (fitting.length > MAX_NUMBERED || walk.budget.entries <= 0) return undefined;
  return fitting.map(({ name }) => name + suffix.slice(ending.length));
}

/** The links below `root` that the gap may name. Undefined if the search could not be completed. */
function throughLinks(walk: Walk, root: string, { prefix, suffix }: PartialTarget): string[] | undefined {
  const found: string[] = [];
  const pending = [""];
  for (const directory of pending) {
    const entries = reachableIn(walk, `${root}/${directory}`);
    if (typeof entries === "string") return undefined;
    for (const entry of entries) {
      const path = directory + entry.name;
      if (entry.isFile() || !path.startsWith(prefix)) continue;
      if (entry.isDirectory()) pending.push(`${path}/`);
      else found.push(...pathThrough(path, suffix));
    }
  }
  return found;
}

/** A directory that can be neither listed nor searched holds nothing that this user could open. */
function reachableIn({ budget, elevates }: Walk, directory: string): ReturnType<typeof entriesOf> {
  const entries = entriesOf(budget, directory);
  return entries === "forbidden" && !elevates && !isSearchable(directory) ? [] : entries;
}

/** The path with this suffix that ends in a link or goes through it, if there is one. */
function pathThrough(link: string, suffix: string): string[] {
  const [ending = ""] = suffix.split("/", 1);
  if (suffix.includes("/") && `/${link}`.endsWith(suffix)) return [link];
  return link.endsWith(ending) ? [link + suffix.slice(ending.length)] : [];
}
