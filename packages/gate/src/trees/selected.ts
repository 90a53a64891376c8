/** Tells the check for losses which files a listing names, so that it counts no others. */
import type { PathUse } from "@pi-permissions/bash-access-intent";
import { pathName } from "@pi-permissions/policy-core";
import type { EntrySearch } from "@pi-permissions/recovery";
import type { CallContext } from "../access/context.ts";
import { ENTRY_LIMIT } from "./limit.ts";
import { walkTree } from "./walk.ts";

/** Undefined if the listing has no filter, or its tree cannot be walked to the end. */
export async function selectedFiles(
  { target }: PathUse,
  { takes, enters }: EntrySearch,
  context: CallContext,
  signal: AbortSignal,
): Promise<string[] | undefined> {
  if (target.kind === "known" || target.root === undefined || !target.filter) return undefined;
  const { root: real, filter } = target;
  // A directory that is taken stands for everything in it.
  const taken = new Set<string>();
  const tree = await walkTree(
    {
      root: pathName(context.paths, real, { real, directory: true }),
      filter,
      screen: () => () => true,
      keeps(entry) {
        const isTaken = takes(entry.real, entry.directory);
        if (isTaken && entry.directory) taken.add(entry.real);
        return isTaken;
      },
      enters: (directory) => !taken.has(directory) && enters(directory),
      most: Number.POSITIVE_INFINITY,
    },
    context,
    { entries: ENTRY_LIMIT },
    signal,
  );
  return tree?.incomplete ? undefined : tree?.entries.map((entry) => entry.real);
}
