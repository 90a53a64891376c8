/** Decides whether a command is destructive. Only the program's row counts, and the command's redirects do not. */
import { contains } from "@pi-permissions/path-canon";
import type { Behaviour, WordUse } from "../programs/behaviour.ts";
import { destroys } from "../programs/destructive.ts";
import { directoryAfter, targetOf } from "../state/targets.ts";
import type { Call, Walk } from "./context.ts";
import { isDevice } from "./uses.ts";

export function isDestructive(call: Call, behaviour: Behaviour): boolean {
  const { traits, uses } = behaviour;
  return destroys(behaviour, traits) || (!traits?.regenerates && uses.some((use) => replacesFile(call, use)));
}

/** Copying or unpacking into a directory does not count, since nothing is known to be replaced there. */
function replacesFile({ context: { walk }, directory }: Call, { use, word, within }: WordUse): boolean {
  if (use !== "overwrite" || word === "" || isDevice(word)) return false;
  const { paths } = walk.options;
  const target = targetOf(paths, word, directoryAfter(paths, directory, within));
  if (target.kind === "partial") return target.root === undefined || !isTemporary(walk, target.root);
  return target.entry === "file" && !isDevice(target.real) && !isTemporary(walk, target.real);
}

/** A project or a home directory may itself lie in the temp directory. */
function isTemporary({ options: { paths, env } }: Walk, real: string): boolean {
  const holds = (directory: string): boolean => contains(paths.resolve(directory).path, real, paths.flavour);
  const { realCwd, projects = [realCwd], home } = paths;
  return ["/tmp", env?.TMPDIR || "/tmp"].some(holds) && ![...projects, home].some(holds);
}
