/** Searches the writable directories for what a plan has to treat apart: files under a rule, and git's and the host's. */
import { basename, dirname, join } from "node:path";
import type { Level, Mark } from "./levels.ts";
import type { PathRules } from "./rules.ts";
import { createPause, isSearched, type Listing, openTree, type Pause, type Tree } from "./tree.ts";

export interface Survey {
  /** The paths whose level differs from that of their directory. */
  readonly marks: readonly Mark[];
  /** The links whose own name is hidden. Where they lead can change without any change in their directory. */
  readonly hiddenLinks: readonly string[];
  /** Each `.git`, whether it is a directory, a file or a link. */
  readonly gitEntries: readonly string[];
  /** Each entry that is named like the host's directory in a project. */
  readonly hostEntries: readonly string[];
}

export interface Surveyor {
  /** `rulesFor` gives the rules for a directory. Results are kept for as long as it gives the same object. */
  survey(roots: readonly string[], rulesFor: RulesFor, signal?: AbortSignal): Promise<Survey>;
  close(): void;
}

type RulesFor = (directory: string) => PathRules;

/** Each root holds watches, so only this many are kept beyond those in use. */
const SPARE_TREES = 4;

export function createSurveyor(hostName: string, skipped: readonly string[]): Surveyor {
  const trees = new Map<string, Tree>();
  const results = new WeakMap<PathRules, WeakMap<Listing, Survey | undefined>>();
  let queue: Promise<unknown> = Promise.resolve();

  const treesAt = (roots: readonly string[]): Tree[] => {
    for (const root of [...trees.keys()].filter((one) => !roots.includes(one)).slice(0, -SPARE_TREES)) {
      trees.get(root)?.close();
      trees.delete(root);
    }
    return roots.map((root) => {
      const tree = trees.get(root) ?? openTree(root, skipped);
      trees.set(root, tree);
      return tree;
    });
  };
  const judge = async (tree: Tree, rulesFor: RulesFor, pause: Pause): Promise<Survey[]> => {
    const found: Survey[] = [];
    for (const listing of tree.listings.values()) {
      const rules = rulesFor(listing.path);
      const known = results.get(rules) ?? new WeakMap<Listing, Survey | undefined>();
      if (!known.has(listing)) {
        await pause();
        results.set(rules, known.set(listing, surveyOf(listing, rules, hostName)));
      }
      const result = known.get(listing);
      if (result) found.push(result);
    }
    return found;
  };
  const survey: Surveyor["survey"] = async (roots, rulesFor, signal) => {
    const pause = createPause(signal);
    const parts: Survey[][] = [];
    for (const tree of treesAt(roots)) {
      const hasChanged = await tree.refresh(pause);
      const first = await judge(tree, rulesFor, pause);
      // A first search takes seconds in a large project, and the disk may change meanwhile.
      parts.push(hasChanged && (await tree.refresh(pause)) ? await judge(tree, rulesFor, pause) : first);
    }
    const all = parts.flat();
    return {
      marks: all.flatMap(({ marks }) => marks),
      hiddenLinks: all.flatMap(({ hiddenLinks }) => hiddenLinks),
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
  if (!entries) return { marks: [[path, "none"]], hiddenLinks: [], gitEntries: [], hostEntries: [] };
  const level = rules.inDirectory(path);
  const marks: Mark[] = basename(path) && level === rules.inDirectory(dirname(path)) ? [] : [[path, level]];
  const mark = (name: string, own: Level): unknown => own !== level && marks.push([join(path, name), own]);
  const hiddenLinks: string[] = [];
  for (const entry of entries) {
    const { name } = entry;
    if (entry.isSymbolicLink()) {
      const link = join(path, name);
      if ([rules.ofFile(link), rules.inDirectory(link)].includes("none")) hiddenLinks.push(link);
    } else if (!entry.isDirectory()) {
      if (rules.maySingleOut(name)) mark(name, rules.ofFile(join(path, name)));
    } else if (!isSearched(name)) mark(name, rules.inDirectory(join(path, name)));
  }
  const named = (wanted: string): string[] =>
    entries.filter(({ name }) => name === wanted).map(({ name }) => join(path, name));
  const survey = { marks, hiddenLinks, gitEntries: named(".git"), hostEntries: named(hostName) };
  return Object.values(survey).some((list) => list.length > 0) ? survey : undefined;
}
