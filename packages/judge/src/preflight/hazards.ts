import { resolve } from "node:path";
import type { Analysis, Hazard, Word } from "@pi-permissions/bash-access-intent";
import { entryAt, firstLoss, isWithin, type Loss, lossAt, type Survey, shown } from "./files.ts";
import type { Repository } from "./git.ts";
import { type GitCall, gitCalls } from "./settings.ts";

type Of<Kind> = Extract<Hazard, { kind: Kind }>;

/** What the call would lose in ways that no path use describes. */
export async function lossInHazards(analysis: Analysis, survey: Survey): Promise<Loss> {
  // Such as `GIT_WORK_TREE=…`, under which git would act somewhere else than where we look.
  const diverted = analysis.commands.find(
    ({ hijack, hazards }) => hijack !== undefined && hazards.length > 0,
  );
  if (diverted) return `what it discards under ${diverted.hijack} cannot be checked`;
  const hazards = analysis.commands.flatMap((command) => command.hazards);
  const calls = gitCalls(analysis);
  return firstLoss(hazards, async (hazard) => {
    switch (hazard.kind) {
      case "discards-changes":
        return discarded(hazard, calls, survey);
      case "removes-untracked":
        return cleaned(hazard, survey);
      case "deletes-branch":
        return orphaned(hazard, hazards, calls, survey);
      case "drops-stash":
        return "it drops stashed work";
      case "rewrites-published":
        return "it rewrites or deletes published history";
      case "drops-data":
        return `it drops data: ${hazard.what}`;
    }
  });
}

const isKnown = (word: Word): word is string => typeof word === "string";

async function locate(directory: string | undefined, survey: Survey): Promise<[Repository, from: string]> {
  const repository = directory && entryAt(directory) && (await survey.repositoryOf(directory));
  if (!directory || !repository) throw new Error("it is not known which repository git would change");
  return [repository, directory];
}

/** After `git add`, a reset takes the files that are untracked now with it. */
const STAGES = new Set(["add", "stage", "update-index"]);

async function discarded(
  hazard: Of<"discards-changes">,
  calls: readonly GitCall[],
  survey: Survey,
): Promise<Loss> {
  const [repository, from] = await locate(hazard.directory, survey);
  const pathspecs = hazard.pathspecs.every(isKnown) ? hazard.pathspecs : [];
  const { committed, changed, untracked } = await repository.status(
    pathspecs.length > 0 ? { from, pathspecs } : undefined,
  );
  const staging = calls.some(({ verb }) => STAGES.has(verb));
  const [first] = [...changed, ...(staging ? untracked : [])];
  if (first !== undefined) return `it discards uncommitted work in ${shown(first, survey)}`;
  // A file that is named outright is replaced from another commit even if it is untracked here.
  const named = pathspecs
    .map((pathspec) => resolve(from, pathspec))
    .filter((path) => entryAt(path)?.isFile());
  const incoming = await filesInRevisions(calls, pathspecs, repository, from);
  const exposed = [...named, ...incoming.filter((path) => !committed.has(path))];
  const loss = await firstLoss(exposed, (path) => lossAt(path, survey));
  if (!loss) survey.checked.push("the files that git would reset have no uncommitted changes");
  return loss && `it overwrites what cannot be recovered: ${loss}`;
}

const MAX_REVISIONS = 16;

/** Any word of a command that discards may be the commit that it takes files from, over untracked ones too. */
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

async function cleaned(
  { directory, pathspecs, ignored }: Of<"removes-untracked">,
  survey: Survey,
): Promise<Loss> {
  const unscoped = "it removes untracked or ignored files without naming them";
  if (pathspecs.length === 0 || !pathspecs.every(isKnown)) return unscoped;
  const [repository, from] = await locate(directory, survey);
  const isEverything = (pathspec: string): boolean =>
    pathspec.startsWith(":") || isWithin(resolve(from, pathspec.replace(/\*+$/, "")), repository.root);
  if (pathspecs.some(isEverything)) return unscoped;
  const status = await repository.status({ from, pathspecs });
  const doomed = [
    ...(ignored === "only" ? [] : status.untracked),
    ...(ignored === "kept" ? [] : status.ignored),
  ];
  const loss = await firstLoss(doomed, (path) => lossAt(path, survey));
  return loss && `it deletes what cannot be recovered: ${loss}`;
}

const MAKES_BRANCHES = new Set(["branch", "checkout", "switch", "update-ref", "worktree", "stash"]);

/** Branches that the same call deletes cannot keep each other's commits. */
async function orphaned(
  hazard: Of<"deletes-branch">,
  all: readonly Hazard[],
  calls: readonly GitCall[],
  survey: Survey,
): Promise<Loss> {
  const [repository] = await locate(hazard.directory, survey);
  const going = all.flatMap((other) => (other.kind === "deletes-branch" ? other.branches : []));
  if (!going.every(isKnown)) return "it deletes a branch whose name is only known at run time";
  const makers = calls.filter(({ verb }) => MAKES_BRANCHES.has(verb));
  const others = [...going.map((name) => `--exclude=${name}`), "--branches", "--tags", "--remotes"];
  return firstLoss(hazard.branches.filter(isKnown), async (name) => {
    // A branch that is not there holds nothing, unless another command makes it or git expands its name.
    const missing = makers.length === 1 && !name.includes("@") ? ["--ignore-missing"] : [];
    const alone = await repository.git([
      "rev-list",
      "-n1",
      ...missing,
      `refs/heads/${name}`,
      "--not",
      ...others,
      "--",
    ]);
    if (alone !== "")
      return `it deletes or replaces the branch ${name}, which has commits that no other branch has`;
    survey.checked.push(`every commit of ${name} is on another branch or tag too`);
    return undefined;
  });
}
