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
  type Scan,
} from "./files.ts";

const DESTROYS: Partial<Record<PathUse["use"], string>> = {
  delete: "deletes",
  overwrite: "overwrites",
  edit: "rewrites",
};

/** These paths resolve to this process's own streams and not the shell's, so they are not checked. */
const STREAM = /^\/dev\/(?:std(?:in|out|err)|fd\/\d+|tty)$/;

/** Checks the files that the call would delete, overwrite, edit or move. */
export async function lossInUses(analysis: Analysis, scan: Scan): Promise<Loss> {
  if (!analysis.paths.some(({ use }) => use === "move" || use in DESTROYS)) return undefined;
  return firstLoss(analysis.paths, async (use) => {
    if (use.use === "move" && use.target.kind === "known" && isInGitDirectory(use.target.real))
      return "it takes a repository's history away from it";
    const verb =
      DESTROYS[use.use] ?? (mayBeLostElsewhere(use, analysis, scan) && "may destroy, by another name,");
    if (!verb) return undefined;
    const loss = await firstLoss(affectedPaths(use, scan), (path) => lossAt(path, scan));
    return loss && `it ${verb} what cannot be recovered: ${loss}`;
  });
}

function affectedPaths({ use, recursive, target }: PathUse, scan: Scan): Iterable<string> {
  const isRecursive = recursive || !(use in DESTROYS);
  if (target.kind === "partial") return matching(target, isRecursive, scan);
  return STREAM.test(target.written) || (target.entry === "directory" && !isRecursive) ? [] : [target.real];
}

/** Everything on disk that a partly known path could turn out to be. */
function* matching(
  target: Target & { kind: "partial" },
  isRecursive: boolean,
  scan: Scan,
): Generator<string> {
  const { root, prefix, suffix, sources } = target;
  if (root === undefined) throw new Error(`it destroys a path that depends on ${sources.join(", ")}`);
  const start = join(root, "/") + prefix;
  const pending = entryAt(root)?.isDirectory() ? [root] : [];
  for (let directory = pending.pop(); directory !== undefined; directory = pending.pop()) {
    for (const path of childrenOf(directory, scan)) {
      const matches = path.startsWith(start) && path.endsWith(suffix.replace(/\/$/, ""));
      const isDirectory = entryAt(path)?.isDirectory();
      if (matches && (isRecursive || !isDirectory)) yield path;
      else if (isDirectory && (path.startsWith(start) || isWithin(path, start))) pending.push(path);
    }
  }
}

/**
 * The preflight runs before the call does, so in `mv a b && rm b` and `ln -s a b && : > b` it must check `a`.
 * A command that inspects one path and creates another is assumed to make a link between them.
 */
function mayBeLostElsewhere(source: PathUse, { paths, commands }: Analysis, scan: Scan): boolean {
  const moves = source.use === "move";
  if (!moves && source.use !== "inspect" && source.use !== "unknown") return false;
  scan.steps -= paths.length;
  if (scan.steps < 0) throw new Error("it names too many paths to check");
  const made = paths.filter(
    ({ command, use }) => command === source.command && (use === "write" || use === "overwrite"),
  );
  // A move with no destination goes to a device such as /dev/null, which the analysis does not list.
  if (moves && (made.length === 0 || commands.some(({ hazards }) => hazards.length > 0))) return true;
  const threats = paths.filter(
    ({ command, use }) => command !== source.command && (use === "move" || use in DESTROYS),
  );
  return made.some(({ target }) =>
    threats.some((threat) => overlap(knownPathOf(target), knownPathOf(threat.target))),
  );
}

const knownPathOf = (target: Target): string | undefined =>
  target.kind === "known" ? target.real : target.root;

const overlap = (a: string | undefined, b: string | undefined): boolean =>
  a === undefined || b === undefined || isWithin(a, b) || isWithin(b, a);
