import type { Hazard } from "@pi-permissions/bash-access-intent";
import { objectOf } from "./checkouts.ts";
import { type Found, gitOf } from "./scan.ts";
import { isKnown, type Site } from "./site.ts";

/** A branch's commits are safe only if they are on a branch or tag that the same line does not delete. */
export async function lossInBranches(
  { branches, replacedBy }: Extract<Hazard, { kind: "deletes-branch" }>,
  site: Site,
): Promise<Found | undefined> {
  const { repository, analysis, scan } = site;
  const deleted = analysis.commands
    .flatMap(({ hazards }) => hazards)
    .flatMap((hazard) => (hazard.kind === "deletes-branch" ? hazard.branches : []));
  // A name such as `@{-1}` stands for another branch.
  if (!deleted.every(isKnown) || deleted.some((name) => name.includes("@{")))
    return { basis: "unchecked", why: "it deletes a branch whose name is only known at run time" };
  const git = await gitOf(repository, scan);
  const isSettled = isKnown(replacedBy) && (replacedBy !== "HEAD" || !followsChange(site));
  const successor = (isSettled && (await objectOf(replacedBy, git))) || [];
  const others = [
    deleted.map((name) => `--exclude=${name}`),
    "--branches",
    "--tags",
    "--remotes",
    successor,
  ].flat();
  const names = branches.filter(isKnown);
  const lost: string[] = [];
  for (const name of names) {
    const args = ["rev-list", "--count", "--ignore-missing", `refs/heads/${name}`, "--not", ...others, "--"];
    const count = Number((await git.run(args)).toString());
    if (count === 0) scan.checked.push(`every commit of ${name} is on another branch or tag too`);
    else lost.push(`${name}, with ${commits(count)} that no other branch has`);
  }
  const verb = replacedBy === undefined ? "deletes" : "replaces";
  if (lost.length > 0) return { basis: "evidence", why: `it ${verb} the branch ${lost.join(", and ")}` };
  return replacedBy === undefined ? lossInMissing(names, site) : undefined;
}

const commits = (count: number): string => (count === 1 ? "1 commit" : `${count} commits`);

/** Whether an earlier git command of the line may make a branch, or move `HEAD`. */
function followsChange({ command, analysis }: Site): boolean {
  return analysis.commands.some(
    (other) => other.repository && !other.readOnly && other.span.start < command.span.start,
  );
}

async function lossInMissing(names: readonly string[], site: Site): Promise<Found | undefined> {
  if (!site.scan.includePossible || !followsChange(site)) return undefined;
  const git = await gitOf(site.repository, site.scan);
  for (const name of names) {
    if (!(await objectOf(`refs/heads/${name}`, git)))
      return { basis: "possible", why: `it deletes the branch ${name}, which it may first make` };
  }
  return undefined;
}
