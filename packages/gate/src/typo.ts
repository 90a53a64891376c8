/** Finds the path in the project that a refused path outside it was probably meant to be. */
import { type Dirent, opendirSync } from "node:fs";
import { contains, type Paths } from "@pi-permissions/path-canon";
import { decide, type PathAccess, type Policy, pathName, surfaceOf } from "@pi-permissions/policy-core";
import { type Assessment, blockingFindings } from "./assessment.ts";

/** A path in the project, compared with the one that was typed. */
interface Candidate {
  readonly names: readonly string[];
  /** How many of its directories the typed path lacks. */
  readonly dropped: number;
}

const MOST_COMPARED_NAMES = 32;
const MOST_DROPPED = 4;
/** The search holds up the denial, so in a large project it ends here with what it has found. */
const MOST_DIRECTORIES = 1000;
const MOST_ENTRIES = 30_000;
/** These hold copies and other people's files, so they are searched only if the typed path names them. */
const SKIPPED = /^(?:\..*|node_modules|vendor|venv|__pycache__|dist|build|out|target|coverage)$/;

/**
 * Both paths end in the same name. The typed one may have extra directories, and if it does not exist it may also
 * lack some. No path is named if two fit equally well, and never one that the agent may not read.
 */
export function likelyTypo({ verdict, paths, config: { policy } }: Assessment): string | undefined {
  const blocking = blockingFindings(verdict);
  const typed = blocking
    .map(({ access }) => access)
    .find((access): access is PathAccess => access.kind === "path" && access.path.outside);
  // The answer depends on whether the typed path exists, which must not show for a path that is denied by name.
  const isSecret = blocking.some(
    ({ access, action, surface }) =>
      access === typed && action === "deny" && surfaceOf(surface).kind === "path",
  );
  if (!typed || isSecret) return undefined;

  const { real } = typed.path;
  const { basename, dirname } = paths.flavour.path;
  const meant = bestMatch(real, paths, policy);
  if (meant !== undefined || typed.direction !== "write" || exists(dirname(real), paths)) return meant;
  // A file that is about to be created is not there to be found, but its directory is.
  const directory = bestMatch(dirname(real), paths, policy);
  const file = directory && `${directory}/${basename(real)}`;
  return file && mayName(file, paths, policy) ? file : undefined;
}

function bestMatch(real: string, paths: Paths, policy: Policy): string | undefined {
  const { dirname, sep } = paths.flavour.path;
  const isMissing = !exists(real, paths);
  const isAboveProject = contains(dirname(real), paths.realCwd, paths.flavour);
  const shared = ({ names, dropped }: Candidate): number => names.length - dropped;
  // The last name alone proves little, unless the rest is the start of the project's own path.
  const isLikely = (candidate: Candidate): boolean =>
    shared(candidate) > 1 || (isMissing && (candidate.dropped === 0 || isAboveProject));
  const byFit = (a: Candidate, b: Candidate): number => shared(b) - shared(a) || a.dropped - b.dropped;

  const typed = real.split(sep).slice(1).slice(-MOST_COMPARED_NAMES);
  const ranked = search(typed, isMissing ? MOST_DROPPED : 0, paths)
    .filter(isLikely)
    .sort(byFit);
  const isAllowed = ({ names }: Candidate): boolean => mayName(names.join("/"), paths, policy);
  const best = ranked.find(isAllowed);
  const hasRival =
    best && ranked.some((other) => other !== best && byFit(best, other) === 0 && isAllowed(other));
  return hasRival ? undefined : best?.names.join("/");
}

/** The project's paths that end in the last typed name. Directories with fewer dropped names are searched first. */
function search(typed: readonly string[], mostDropped: number, paths: Paths): Candidate[] {
  const found: Candidate[] = [];
  // `ahead` holds the typed directories that may still follow.
  const queue = [{ names: [] as string[], dropped: 0, ahead: typed.slice(0, -1) }];
  let entriesLeft = MOST_ENTRIES;
  for (let listed = 0; listed < MOST_DIRECTORIES && entriesLeft > 0; listed++) {
    const directory = queue.shift();
    if (!directory) break;
    const { dropped, ahead } = directory;
    const entries = firstEntries(paths.flavour.path.join(paths.realCwd, ...directory.names), entriesLeft);
    entriesLeft -= entries.length;
    for (const entry of entries) {
      const names = [...directory.names, entry.name];
      const at = ahead.indexOf(entry.name);
      if (entry.name === typed.at(-1)) found.push({ names, dropped });
      if (at >= 0) queue.unshift({ names, dropped, ahead: ahead.slice(at + 1) });
      else if (entry.isDirectory() && dropped < mostDropped && !SKIPPED.test(entry.name))
        queue.push({ names, dropped: dropped + 1, ahead });
    }
  }
  return found;
}

function firstEntries(path: string, most: number): Dirent[] {
  const entries: Dirent[] = [];
  try {
    const directory = opendirSync(path);
    try {
      for (let entry = directory.readSync(); entry && entries.length < most; entry = directory.readSync())
        entries.push(entry);
    } finally {
      directory.closeSync();
    }
  } catch {
    // What cannot be listed holds nothing to suggest.
  }
  return entries;
}

function exists(path: string, paths: Paths): boolean {
  const found = paths.resolve(path);
  return found.kind !== "resolved" || found.entry !== "missing";
}

/** Whether the path lies in the project, and no rule denies reading it or a directory on the way to it. */
function mayName(relative: string, paths: Paths, policy: Policy): boolean {
  const names = relative.split("/");
  const named = (count: number) =>
    pathName(paths, `./${names.slice(0, count).join("/")}`, { from: paths.cwd });
  const onTheWay = names.map((_, at) => named(at + 1));
  const { action } = decide(policy, [
    { kind: "tool", tool: "read", path: named(names.length) },
    ...onTheWay.map((path) => ({ kind: "path", direction: "read", path }) as const),
  ]);
  return action !== "deny" && !onTheWay.some(({ outside }) => outside);
}
