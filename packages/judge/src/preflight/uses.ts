import { join } from "node:path";
import type { Analysis, PathUse, Target } from "@pi-permissions/bash-access-intent";
import { childrenOf, entryAt, firstLoss, isWithin, type Loss, lossAt, type Survey } from "./files.ts";

const DESTROYS: Partial<Record<PathUse["use"], string>> = {
  delete: "deletes",
  overwrite: "overwrites",
  edit: "rewrites",
};

/** These are links to whatever our own process has open, which says nothing of the shell's. */
const STREAM = /^\/dev\/(?:std(?:in|out|err)|fd\/\d+|tty)$/;

/** What the call's path uses would lose. */
export function lossInUses(analysis: Analysis, survey: Survey): Promise<Loss> {
  return firstLoss(analysis.paths, async (use) => {
    const verb =
      use.use === "move" && mayLoseMoved(use, analysis, survey)
        ? "moves, and may then destroy,"
        : DESTROYS[use.use];
    if (!verb) return undefined;
    const loss = await firstLoss(reach(use, survey), (path) => lossAt(path, survey));
    return loss && `it ${verb} what cannot be recovered: ${loss}`;
  });
}

function reach({ use, recursive, target }: PathUse, survey: Survey): Iterable<string> {
  const takesTrees = recursive || use === "move";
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

/** The disk is looked at before anything runs, so in `mv a b && rm b` it is `a` that has to be recoverable. */
function mayLoseMoved(move: PathUse, { paths, commands }: Analysis, survey: Survey): boolean {
  survey.steps -= paths.length;
  if (survey.steps < 0 || commands.some(({ hazards }) => hazards.length > 0)) return true;
  const destinations = paths.filter(
    ({ command, use }) => command === move.command && (use === "write" || use === "overwrite"),
  );
  const threats = paths.filter(
    ({ command, use }) => command !== move.command && (use === "move" || use in DESTROYS),
  );
  return destinations.some(({ target }) => {
    const place = placeOf(target);
    return place?.startsWith("/dev/") || threats.some((threat) => overlap(place, placeOf(threat.target)));
  });
}

const placeOf = (target: Target): string | undefined => (target.kind === "known" ? target.real : target.root);

const overlap = (a: string | undefined, b: string | undefined): boolean =>
  a === undefined || b === undefined || isWithin(a, b) || isWithin(b, a);
