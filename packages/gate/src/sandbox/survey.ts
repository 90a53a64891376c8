/** Searches the writable directories for what a plan has to treat apart: files under a rule, and git's and the host's. */
import { basename, dirname, join } from "node:path";
import { yieldIfDue } from "@pi-permissions/path-canon";
import type { Level } from "@pi-permissions/sandbox";
import { isDirectory } from "../disk.ts";
import { hardLinksTo } from "./hard-links.ts";
import type { Mark } from "./levels.ts";
import type { PathRules } from "./rules.ts";
import { isSearched, type Listing, type WatchedTree, watchTree } from "./watched-tree.ts";

export interface Survey {
  /** The paths whose level differs from that of their directory. */
  readonly marks: readonly Mark[];
  /** The links whose own name is hidden. Where they lead can change without any change in their directory. */
  readonly hiddenLinks: readonly string[];
  /** The links that lead to a directory. */
  readonly linkedDirectories: readonly string[];
  /** Each `.git`, whether it is a directory, a file or a link. */
  readonly gitEntries: readonly string[];
  /** Each entry that is named like the host's directory in a project. */
  readonly hostEntries: readonly string[];
}

export interface Surveyor {
  /** `rulesFor` gives the rules for a directory. Results are kept for as long as it gives the same object. */
  survey(roots: readonly string[], rulesFor: RulesFor, signal?: AbortSignal): Promise<Survey>;
  /** The names in the searched `roots` that are hard links to one of the files. */
  otherNames(roots: readonly string[], files: readonly string[], signal?: AbortSignal): Promise<string[]>;
  close(): void;
}

type RulesFor = (directory: string) => PathRules;

/** Each root holds watches, so only this many are kept beyond those in use. */
const SPARE_TREES = 4;

/** A first search takes seconds in a large project. The disk may change meanwhile, so a long one gets a second look. */
const LONG_SEARCH_MS = 100;

export function createSurveyor(hostName: string, skipped: readonly string[]): Surveyor {
  const trees = new Map<string, WatchedTree>();
  const results = new WeakMap<PathRules, WeakMap<Listing, Survey | undefined>>();
  /** For each tree, the results by directory, and the rules that they come from. */
  const latest = new WeakMap<WatchedTree, { rulesFor: RulesFor; found: Map<string, Survey> }>();
  let queue: Promise<unknown> = Promise.resolve();

  const treesAt = (roots: readonly string[]): WatchedTree[] => {
    for (const root of [...trees.keys()].filter((one) => !roots.includes(one)).slice(0, -SPARE_TREES)) {
      trees.get(root)?.close();
      trees.delete(root);
    }
    return roots.map((root) => {
      const tree = trees.get(root) ?? watchTree(root, skipped);
      trees.set(root, tree);
      return tree;
    });
  };
  const resultOf = (listing: Listing, rules: PathRules): Survey | undefined => {
    const known = results.get(rules) ?? new WeakMap<Listing, Survey | undefined>();
    if (!known.has(listing)) results.set(rules, known.set(listing, surveyOf(listing, rules, hostName)));
    return known.get(listing);
  };
  const update = async (
    tree: WatchedTree,
    rulesFor: RulesFor,
    signal: AbortSignal | undefined,
  ): Promise<void> => {
    const { listings, changed } = tree;
    const { found = new Map<string, Survey>(), rulesFor: earlier } = latest.get(tree) ?? {};
    if (earlier !== rulesFor) for (const path of listings.keys()) changed.add(path);
    latest.set(tree, { rulesFor, found });
    await tree.refresh(signal);
    for (const path of changed) {
      await yieldIfDue(signal);
      const listing = listings.get(path);
      const result = listing && resultOf(listing, rulesFor(path));
      if (result) found.set(path, result);
      else found.delete(path);
      changed.delete(path);
    }
  };
  const survey: Surveyor["survey"] = async (roots, rulesFor, signal) => {
    const searched = treesAt(roots);
    const started = performance.now();
    for (const tree of searched) await update(tree, rulesFor, signal);
    if (performance.now() - started > LONG_SEARCH_MS)
      for (const tree of searched) await update(tree, rulesFor, signal);
    const all = searched.flatMap((tree) => [...(latest.get(tree)?.found.values() ?? [])]);
    return {
      marks: all.flatMap(({ marks }) => marks),
      hiddenLinks: all.flatMap(({ hiddenLinks }) => hiddenLinks),
      linkedDirectories: all.flatMap(({ linkedDirectories }) => linkedDirectories),
      gitEntries: all.flatMap(({ gitEntries }) => gitEntries),
      hostEntries: all.flatMap(({ hostEntries }) => hostEntries),
    };
  };
  /** A tree takes one refresh at a time. */
  const inTurn = <T>(work: () => T | Promise<T>): Promise<T> => {
    const done = queue.then(work);
    queue = done.catch(() => {});
    return done;
  };
  return {
    survey: (...args) => inTurn(() => survey(...args)),
    otherNames(roots, files, signal) {
      const searched = roots.flatMap((root) => trees.get(root) ?? []);
      return hardLinksTo(files, searched, signal);
    },
    close: () =>
      void inTurn(() => {
        for (const tree of trees.values()) tree.close();
        trees.clear();
      }),
  };
}

/** Most directories hold nothing of note, and give undefined. */
function surveyOf({ path, entries }: Listing, rules: PathRules, hostName: string): Survey | undefined {
  // A command could take away the right to list a directory, and give it back in a later call.
  if (!entries)
    return {
      marks: [[path, "none"]],
      hiddenLinks: [],
      linkedDirectories: [],
      gitEntries: [],
      hostEntries: [],
    };
  const level = rules.inDirectory(path);
  const marks: Mark[] = basename(path) && level === rules.inDirectory(dirname(path)) ? [] : [[path, level]];
  const mark = (name: string, own: Level): unknown => own !== level && marks.push([join(path, name), own]);
  const links: string[] = [];
  for (const entry of entries) {
    const { name } = entry;
    if (entry.isSymbolicLink()) links.push(join(path, name));
    else if (!entry.isDirectory()) {
      if (rules.maySingleOut(name)) mark(name, rules.ofFile(join(path, name)));
    } else if (!isSearched(name)) mark(name, rules.inDirectory(join(path, name)));
  }
  const hiddenLinks = links.filter((link) => [rules.ofFile(link), rules.inDirectory(link)].includes("none"));
  const linkedDirectories = links.filter(isDirectory);
  const named = (wanted: string): string[] =>
    entries.filter(({ name }) => name === wanted).map(({ name }) => join(path, name));
  const survey = {
    marks,
    hiddenLinks,
    linkedDirectories,
    gitEntries: named(".git"),
    hostEntries: named(hostName),
  };
  return Object.values(survey).some((list) => list.length > 0) ? survey : undefined;
}
