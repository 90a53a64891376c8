import { resolve } from "node:path";
import type { Analysis, Hazard, Word } from "@pi-permissions/bash-access-intent";
import { displayPath, entryAt, firstLoss, isWithin, type Loss, lossAt, type Scan } from "./files.ts";
import type { Repository } from "./git.ts";
import { type GitCall, gitCalls } from "./settings.ts";

type HazardOf<Kind> = Extract<Hazard, { kind: Kind }>;

/** Checks losses that are not plain file operations, such as `git reset --hard` or dropping a table. */
export async function lossInHazards(analysis: Analysis, scan: Scan): Promise<Loss> {
  const hazardous = analysis.commands.filter(({ hazards }) => hazards.length > 0);
  // A variable such as `GIT_WORK_TREE` would make git change a different directory from the one we check.
  const diverted = hazardous.find(({ hijack }) => hijack !== undefined);
  if (diverted) return `what it discards under ${diverted.hijack} cannot be checked`;
  const hazards = hazardous.flatMap((command) => command.hazards);
  const calls = gitCalls(analysis);
  return firstLoss(hazards, async (hazard) => {
    switch (hazard.kind) {
      case "discards-changes":
        return lossInReset(hazard, calls, scan);
      case "removes-untracked":
        return lossInClean(hazard, scan);
      case "deletes-branch":
        return lossInBranches(hazard, hazards, calls, scan);
      case "drops-stash":
        return "it drops stashed work";
      case "rewrites-published":
        return "it rewrites or deletes published history";
      case "drops-data":
        return `it drops data: ${hazard.what}`;
      default:
        return `it has an unknown hazard: ${JSON.stringify(hazard satisfies never)}`;
    }
  });
}

const isKnown = (word: Word): word is string => typeof word === "string";

async function locate(directory: string | undefined, scan: Scan): Promise<[Repository, from: string]> {
  const repository = directory && entryAt(directory) && (await scan.repositoryOf(directory));
  if (!directory || !repository) throw new Error("it is not known which repository git would change");
  return [repository, directory];
}

/** If the call stages files first, a reset also deletes files that are untracked now. */
const STAGES = new Set(["add", "stage", "update-index"]);

async function lossInReset(
  hazard: HazardOf<"discards-changes">,
  calls: readonly GitCall[],
  scan: Scan,
): Promise<Loss> {
  const [repository, from] = await locate(hazard.directory, scan);
  const pathspecs = hazard.pathspecs.every(isKnown) ? hazard.pathspecs : [];
  const scope = pathspecs.length > 0 ? { from, pathspecs } : undefined;
  const { committed, changed, untracked } = await repository.status(scope);
  const staging = calls.some(({ verb }) => STAGES.has(verb));
  const [first] = [...changed, ...(staging ? untracked : [])];
  if (first !== undefined) return `it discards uncommitted work in ${displayPath(first, scan)}`;
  // Git overwrites a file that the command names even if that file is untracked.
  const named = pathspecs
    .map((pathspec) => resolve(from, pathspec))
    .filter((path) => entryAt(path)?.isFile());
  const incoming = await filesInRevisions(calls, pathspecs, repository, from);
  const exposed = [...named, ...incoming.filter((path) => !committed.has(path))];
  const loss = await firstLoss(exposed, (path) => lossAt(path, scan));
  if (!loss) scan.checked.push("the files that git would reset have no uncommitted changes");
  return loss && `it overwrites what cannot be recovered: ${loss}`;
}

const MAX_REVISIONS = 16;

/** Lists the files that git might restore over untracked ones. Any argument might name the source commit. */
async function filesInRevisions(
  calls: readonly GitCall[],
  pathspecs: readonly string[],
  { git, root }: Repository,
  from: string,
): Promise<string[]> {
  const words = calls
    .filter(({ discards }) => discards)
    .flatMap(({ args }) => args.filter(isKnown))
    .map((word) => word.replace(/^(?:--source=|-s)/, ""))
    .filter((word) => !word.startsWith("-") && !pathspecs.includes(word));
  const listings: string[] = [];
  for (const revision of [...new Set(["HEAD", ...words])].slice(0, MAX_REVISIONS)) {
    const args = ["ls-files", "-z", "--full-name", `--with-tree=${revision}`, "--", ...pathspecs];
    listings.push(await git(args, pathspecs.length > 0 ? from : root).catch(() => ""));
  }
  return listings.flatMap((listing) => listing.split("\0").slice(0, -1)).map((name) => resolve(root, name));
}

async function lossInClean(
  { directory, pathspecs, ignored }: HazardOf<"removes-untracked">,
  scan: Scan,
): Promise<Loss> {
  const unscoped = "it removes untracked or ignored files without naming them";
  if (pathspecs.length === 0 || !pathspecs.every(isKnown)) return unscoped;
  const [repository, from] = await locate(directory, scan);
  const isEverything = (pathspec: string): boolean =>
    pathspec.startsWith(":") || isWithin(resolve(from, pathspec.replace(/\*+$/, "")), repository.root);
  if (pathspecs.some(isEverything)) return unscoped;
  const status = await repository.status({ from, pathspecs });
  const removed = [
    ...(ignored === "only" ? [] : status.untracked),
    ...(ignored === "kept" ? [] : status.ignored),
  ];
  const loss = await firstLoss(removed, (path) => lossAt(path, scan));
  return loss && `it deletes what cannot be recovered: ${loss}`;
}

const MAKES_BRANCHES = new Set(["branch", "checkout", "switch", "update-ref", "worktree", "stash"]);

/** A branch's commits are safe only if they are on a branch or tag that the same call does not delete. */
async function lossInBranches(
  hazard: HazardOf<"deletes-branch">,
  all: readonly Hazard[],
  calls: readonly GitCall[],
  scan: Scan,
): Promise<Loss> {
  const [repository] = await locate(hazard.directory, scan);
  const deleted = all.flatMap((other) => (other.kind === "deletes-branch" ? other.branches : []));
  if (!deleted.every(isKnown)) return "it deletes a branch whose name is only known at run time";
  const makers = calls.filter(({ verb }) => MAKES_BRANCHES.has(verb));
  const others = [...deleted.map((name) => `--exclude=${name}`), "--branches", "--tags", "--remotes"];
  return firstLoss(hazard.branches.filter(isKnown), async (name) => {
    // A missing branch has nothing to lose, unless another command creates it or its name is like `@{-1}`.
    const missing = makers.length === 1 && !name.includes("@") ? ["--ignore-missing"] : [];
    const args = ["rev-list", "-n1", ...missing, `refs/heads/${name}`, "--not", ...others, "--"];
    if ((await repository.git(args)) !== "")
      return `it deletes or replaces the branch ${name}, which has commits that no other branch has`;
    scan.checked.push(`every commit of ${name} is on another branch or tag too`);
    return undefined;
  });
}
