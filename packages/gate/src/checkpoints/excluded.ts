import { contains } from "@pi-permissions/path-canon";
import { pathName } from "@pi-permissions/policy-core";
import type { CallContext } from "../access/context.ts";
import { isDenied } from "../access/uses.ts";

/**
 * Returns a function that tells whether checkpoints leave out an absolute path: a file that the policy denies
 * reading, or anything in the host's own directory or among the gate's state.
 */
export function checkpointExclusion(context: CallContext): (path: string) => boolean {
  const { host, paths } = context;
  const { global, stateDirectory, logDirectory, forwardingDirectory } = host.layout;
  const own = [global.directory, stateDirectory, logDirectory, forwardingDirectory].flatMap((directory) => [
    directory,
    paths.resolve(directory).path,
  ]);
  return (path) =>
    own.some((directory) => contains(directory, path)) || isDenied(pathName(paths, path), "read", context);
}
