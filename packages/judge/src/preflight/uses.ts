import { join } from "node:path";
import type { Analysis, PathUse, Target } from "@pi-permissions/bash-access-intent";
import {
  childrenOf,
  entryAt,
  firstLoss,
  isInGitDirectory,
  isWithin,
  type Loss,
  lossAt,
  type Survey,
} from "./files.ts";

const DESTROYS: Partial<Record<PathUse["use"], string>> = {
  delete: "deletes",
  overwrite: "overwrites",
  edit: "rewrites",
};

/** These are links to whatever our own process has open, which says nothing of the shell's. */
const STREAM = /^\/dev\/(?:std(?:in|out|err)|fd\/\d+|tty)$/;

/** What the call's path uses would lose. */
export async function lossInUses(analysis: Analysis, survey: Survey): Promise<Loss> {
  if (!analysis.paths.some(({ use }) => use === "move" || use in DESTROYS)) return undefined;
  return firstLoss(analysis.paths, async (use) => {
    if (use.use === "move" && use.target.kind === "known" && isInGitDirectory(use.target.real))
      return "it takes a repository's history away from it";
    const verb =
      DESTROYS[use.use] ?? (mayBeLostElsewhere(use, analysis, survey) && "may destroy, by another name,");
    if (!verb) return undefined;
    const loss = await firstLoss(reach(use, survey), (path) => lossAt(path, survey));
    return loss && `it ${verb} what cannot be recovered: ${loss}`;
  });
}

function reach({ use, recursive, target }: PathUse, survey: Survey): Iterable<string> {
  const takesTrees = recursive || !(use in DESTROYS);
  if (target.kind === "partial") return matching(target, takesTrees, survey);
  return STREAM.test(target.written) || (target.entry === "directory" && !takesTrees) ? [] : [target.real];
}

/** Everything on disk that a partly known path could turn out to be. */
function* matching(
  target: Target & { kind: "partial" },
  takesTrees: boolean,
  survey: Survey,
): Generator<string> {
  const { root, prefix, suffix, sources } = target;
  if (root === undefined) throw new Error(`it destroys a path that depends on ${sources.join(", ")}`);
  const start = join(root, "/") + prefix;
  const pending = entryAt(root)?.isDirectory() ? [root] : [];
  for (let directory = pending.pop(); directory !== undefined; directory = pending.pop()) {
    for (const path of childrenOf(directory, survey)) {
      const matches = path.startsWith(start) && path.endsWith(suffix.replace(/\/$/, ""));
      const isDirectory = entryAt(path)?.isDirectory();
      if (matches && (takesTrees || !isDirectory)) yield path;
      else if (isDirectory && (path.startsWith(start) || isWithin(path, start))) pending.push(path);
    }
  }
}

/**
 * The disk is looked at before anything runs. So in `mv a b && rm b` and in `ln -s a b && : > b`, it is `a` that
 * has to be recoverable. A command that looks at one path and makes another is taken to link them.
 */
function mayBeLostElsewhere(source: PathUse, { paths, commands }: Analysis, survey: Survey): boolean {
  const moves = source.use === "move";
  if (!moves && source.use !== "inspect" && source.use !== "unknown") return false;
  survey.steps -= paths.length;
  if (survey.steps < 0) throw new Error("it names too many paths to check");
  const made = paths.filter(
    ({ command, use }) => command === source.command && (use === "write" || use === "overwrite"),
  );
  // A move to nowhere went to a device, which the analysis leaves out.
  if (moves && (made.length === 0 || commands.some(({ hazards }) => hazards.length > 0))) return true;
  const threats = paths.filter(
    ({ command, use }) => command !== source.command && (use === "move" || use in DESTROYS),
  );
  return made.some(({ target }) =>
    threats.some((threat) => overlap(placeOf(target), placeOf(threat.target))),
  );
}

const placeOf = (target: Target): string | undefined => (target.kind === "known" ? target.real : target.root);

const overlap = (a: string | undefined, b: string | undefined): boolean =>
  a === undefined || b === undefined || isWithin(a, b) || isWithin(b, a);
