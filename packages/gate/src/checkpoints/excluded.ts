import { join } from "node:path";
import { contains } from "@pi-permissions/path-canon";
import { pathName } from "@pi-permissions/policy-core";
import type { CallContext } from "../access/context.ts";
import { isDenied } from "../access/uses.ts";
import { stateDirectoryOf } from "../config/state-directory.ts";
import type { Layout } from "../host/host.ts";

/** Holds the checkpoints of every project. */
export function checkpointDirectory(layout: Layout): string {
  return join(stateDirectoryOf(layout), "checkpoints");
}

/**
 * Returns a function that tells whether checkpoints leave out an absolute path: a file that the policy denies
 * reading, or anything in the host's own directory or among the gate's state.
 */
export function checkpointExclusion(context: CallContext): (path: string) => boolean {
  const { host, paths } = context;
  const { global, stateDirectory, spareStateDirectory = [], logDirectory, forwardingDirectory } = host.layout;
  const own = [global.directory, stateDirectory, spareStateDirectory, logDirectory, forwardingDirectory]
    .flat()
    .flatMap((directory) => [directory, paths.resolve(directory).path]);
  return (path) =>
    own.some((directory) => contains(directory, path)) || isDenied(pathName(paths, path), "read", context);
}
