/** Checks git commands that throw away uncommitted changes or untracked files. */
import { resolve } from "node:path";
import type { Hazard } from "@pi-permissions/bash-access-intent";
import { contains } from "@pi-permissions/path-canon";
import { replacedBy } from "./checkouts.ts";
import { uncovered } from "./coverage.ts";
import { contentsAt, type Item } from "./files.ts";
import { entryAt, type Found, gitOf, type Scan } from "./scan.ts";
import { isKnown, type Part, partsOf, type Site, settingOf } from "./site.ts";
import { statusOf } from "./status.ts";
import { lossOf } from "./wording.ts";

type Discard = Extract<Hazard, { kind: "discards-changes" }>;
type Clean = Extract<Hazard, { kind: "removes-untracked" }>;

export async function lossInDiscard(hazard: Discard, site: Site): Promise<Found | undefined> {
  const { scan, from } = site;
  const submodules = hazard.submodules ?? ((await recurses(site)) ? "too" : "kept");
  const items: Item[] = [];
  for (const part of await partsOf(hazard.pathspecs, submodules, site))
    for (const item of await discardedIn(part, hazard, site)) items.push(item);
  // A discard of more than some named files always counts, since it is so often a mistake.
  const namesFiles =
    hazard.pathspecs.length > 0 && hazard.pathspecs.every((word) => isKnown(word) && isFileName(word, from));
  const loss = lossOf("discards", namesFiles || hazard.aborts ? uncovered(items, scan) : items, scan);
  if (items.length === 0) scan.checked.push("the files that git would reset have no uncommitted changes");
  return loss;
}

function isFileName(pathspec: string, from: string): boolean {
  const entry = entryAt(resolve(from, pathspec));
  return entry ? !entry.isDirectory() : !/[*?[]|^:/.test(pathspec);
}

async function recurses({ repository, command, scan }: Site): Promise<boolean> {
  const given = command.words.findLast((word) => isKnown(word) && /^submodule\.recurse(?:=|$)/i.test(word));
  const value = isKnown(given)
    ? (given.split("=")[1] ?? "true")
    : settingOf(await gitOf(repository, scan), "submodule.recurse");
  return !/^(?:false|no|off|0|)$/i.test(value ?? "");
}

async function discardedIn(part: Part, hazard: Discard, site: Site): Promise<Item[]> {
  const { scan, analysis, command } = site;
  const itemsOf = (paths: ReadonlySet<string>, state: Item["state"]): Item[] =>
    [...paths].map((path) => ({ path, state, size: entryAt(path)?.size ?? 0 }));
  const source = part.repository === site.repository && isKnown(hazard.source) ? hazard.source : undefined;
  const keepsStaged = hazard.keepsStaged && source === undefined;
  const [{ changed, staged, untracked }, replaced] = await Promise.all([
    statusOf(part.repository, part.scope, scan),
    keepsStaged ? [] : replacedBy(source ?? "HEAD", part, scan),
  ]);
  // If the line stages files first, a reset also deletes files that are untracked now.
  const stages = analysis.commands.some(
    (other) => other.repository?.adds && other.span.start <= command.span.start,
  );
  const exposed = [...(stages && !keepsStaged ? untracked : []), ...replaced];
  const { items } = await contentsAt(exposed, scan);
  return [...itemsOf(changed, "changed"), ...(keepsStaged ? [] : itemsOf(staged, "staged")), ...items];
}

export async function lossInClean(hazard: Clean, site: Site): Promise<Found | undefined> {
  const { scan } = site;
  const items: Item[] = [];
  for (const part of await partsOf(hazard.pathspecs, hazard.submodules ?? "kept", site)) {
    const found = await contentsAt(await untrackedIn(part, hazard, scan), scan);
    for (const item of found.items) if (isRemoved(item, hazard)) items.push(item);
  }
  if (items.length === 0) scan.checked.push("git would remove nothing but empty files and build output");
  return lossOf("deletes", items, scan);
}

function isRemoved({ state }: Item, { ignored, keepsRepositories }: Clean): boolean {
  if (state === "history") return !keepsRepositories;
  return ignored === "too" || (state === "ignored") === (ignored === "only");
}

const SELECTS: Readonly<Record<Clean["ignored"], readonly string[]>> = {
  kept: ["--exclude-standard"],
  too: [],
  only: ["--exclude-standard", "--ignored"],
};

async function untrackedIn({ repository, scope }: Part, hazard: Clean, scan: Scan): Promise<string[]> {
  const { ignored, excludes = [], keepsDirectories } = hazard;
  // A directory is listed as one entry where possible, so that git does not list all of `node_modules`.
  const listsFiles = (ignored === "kept" || excludes.length > 0) && !keepsDirectories;
  const options = [
    ...SELECTS[ignored],
    ...(listsFiles ? [] : ["--directory"]),
    ...excludes.map((pattern) => `--exclude=${pattern}`),
  ];
  const git = await gitOf(repository, scan);
  const args = ["ls-files", "-z", "--others", "--full-name", ...options, "--", ...scope.pathspecs];
  return (await git.list(args, { from: scope.from })).flatMap((name) => {
    const path = resolve(repository.top, name);
    return keepsDirectories && name.endsWith("/") && !contains(path, scope.from) ? [] : path;
  });
}
