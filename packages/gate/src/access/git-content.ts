/** The accesses of git commands that print the content of tracked files. */
import { join } from "node:path";
import type { Command } from "@pi-permissions/bash-access-intent";
import { mayDenyBeneath, pathName } from "@pi-permissions/policy-core";
import type { AccessItem } from "./call.ts";
import type { CallContext } from "./context.ts";
import { exists, findRepository } from "./git-repository.ts";
import type { TrackedCheck } from "./git-tracked.ts";
import { isDeniedInRepository, type Patch } from "./patch-filter.ts";
import { reachesDenied } from "./uses.ts";

/** One denied file is reason enough to ask. A few are named, to show the human what is at stake. */
const NAMED_FILES = 3;
const WHOLE_TREE = ":/";

/** `patches` holds the patches that the caller has to filter. All other content needs evidence. */
export function trackedContentAccesses(
  commands: readonly Command[],
  context: CallContext,
): { items: AccessItem[]; patches: Patch[] } {
  const items: AccessItem[] = [];
  const patches = new Map<string, Patch>();
  const withUntracked = commands.some(({ repository }) => repository?.adds);
  for (const { repository, span, typed } of commands) {
    if (!repository?.shows && !repository?.objects?.length) continue;
    const { directory, shows, objects = [] } = repository;
    const top = directory === undefined ? undefined : findRepository(directory)?.top;
    const widest = top ?? directory ?? "/";
    if (!mayDenyBeneath(context.policy, pathName(context.paths, widest), "read")) continue;

    const isFiltered = shows && shows.format !== "other" && context.filtersOutput;
    if (isFiltered) {
      const from = directory ?? context.paths.realCwd;
      const patch = { ...shows, pathspecs: [], top: top ?? from, directory: from };
      patches.set(JSON.stringify(patch), patch);
    }
    const pathspecs = isFiltered ? undefined : shows?.pathspecs;
    if (directory === undefined && pathspecs)
      items.push(reachesDenied(span, typed, "its repository is not known, and may track a denied file"));
    if (directory === undefined || top === undefined) continue;
    const scope = { top, directory: top, pathspecs: [WHOLE_TREE], withUntracked };
    const narrowed = pathspecs?.length && exists(directory) ? { ...scope, directory, pathspecs } : scope;
    if (pathspecs) items.push(deniedContentCheck(narrowed, span, context));
    if (objects.length > 0) items.push(deniedContentCheck({ ...scope, objects }, span, context));
  }
  return { items, patches: [...patches.values()] };
}

function deniedContentCheck(
  { top, ...scope }: Omit<TrackedCheck, "kind" | "isDenied" | "accessesFor"> & { readonly top: string },
  span: Command["span"],
  context: CallContext,
): TrackedCheck {
  return {
    kind: "tracked-check",
    ...scope,
    isDenied: (name) => isDeniedInRepository(top, name, context),
    accessesFor(tracked) {
      // An id nearly always names a commit, so it asks only if it is known to name a denied file.
      if (tracked.kind === "unresolved") return scope.objects ? [] : [reachesDenied(span, top, tracked.why)];
      return tracked.denied
        .slice(0, NAMED_FILES)
        .map((name) => reachesDenied(span, join(top, name), "it may show a tracked file that is denied"));
    },
  };
}
