/** The accesses of git commands that print the content of tracked files. */
import { join } from "node:path";
import type { Command, TrackedContent } from "@pi-permissions/bash-access-intent";
import { mayDenyBeneath, pathName } from "@pi-permissions/policy-core";
import { exists } from "../disk.ts";
import { findRepository, type Repository } from "../git/repository.ts";
import { isDeniedInRepository, type Patch } from "../output/patch-filter.ts";
import type { AccessItem } from "./call.ts";
import type { CallContext } from "./context.ts";
import type { TrackedCheck } from "./git-tracked.ts";
import { reachesDenied } from "./uses.ts";

/** One denied file is reason enough to ask. A few are named, to show the human what is at stake. */
const NAMED_FILES = 3;
const WHOLE_TREE = ":/";

/**
 * `patches` holds the patches that the caller has to filter. For all other content, git is asked which files it
 * tracks.
 */
export function trackedContentAccesses(
  commands: readonly Command[],
  context: CallContext,
): { items: AccessItem[]; patches: Patch[] } {
  const items: AccessItem[] = [];
  const patches = new Map<string, Patch>();
  const withUntracked = commands.some(({ repository }) => repository?.adds);
  const deniedByRoot = new Map<string, boolean>();
  const mayHoldDenied = (root: string): boolean => {
    const mayDeny =
      deniedByRoot.get(root) ?? mayDenyBeneath(context.policy, pathName(context.paths, root), "read");
    deniedByRoot.set(root, mayDeny);
    return mayDeny;
  };
  for (const command of commands) {
    const { directory, shows, objects } = command.repository ?? {};
    if (!shows && !objects) continue;
    const found = repositoryOf(command);
    const top = found?.top;
    if (!mayHoldDenied(top ?? directory ?? "/")) continue;

    const patch = context.filtersOutput ? patchOf(command, top, context) : undefined;
    if (patch) patches.set(JSON.stringify(patch), patch);
    items.push(
      ...checksOf(command, { found, withUntracked, unfiltered: patch ? undefined : shows }, context),
    );
  }
  return { items, patches: [...patches.values()] };
}

function repositoryOf({ repository }: Command): Repository | undefined {
  return repository?.directory === undefined ? undefined : findRepository(repository.directory);
}

function patchOf(
  { repository }: Command,
  top: string | undefined,
  { paths }: CallContext,
): Patch | undefined {
  const { shows, directory = paths.realCwd } = repository ?? {};
  if (!shows || shows.format === "other") return undefined;
  return { ...shows, pathspecs: [], top: top ?? directory, directory };
}

interface Scope {
  readonly found: Repository | undefined;
  readonly withUntracked: boolean;
  /** The content that reaches the caller with no filter. */
  readonly unfiltered: TrackedContent | undefined;
}

function checksOf(
  { repository, span, typed }: Command,
  { found, withUntracked, unfiltered }: Scope,
  context: CallContext,
): AccessItem[] {
  const { directory, objects } = repository ?? {};
  if (directory === undefined)
    return unfiltered
      ? [reachesDenied(span, typed, "its repository is not known, and may track a denied file")]
      : [];
  if (!found) return [];
  const whole = { repository: found, directory: found.top, pathspecs: [WHOLE_TREE], withUntracked };
  const pathspecs = unfiltered?.pathspecs ?? [];
  const shown = pathspecs.length > 0 && exists(directory) ? { ...whole, directory, pathspecs } : whole;
  return [
    ...(unfiltered ? [deniedContentCheck(shown, span, context)] : []),
    ...(objects ? [deniedContentCheck({ ...whole, objects }, span, context)] : []),
  ];
}

function deniedContentCheck(
  scope: Omit<TrackedCheck, "kind" | "isDenied" | "accessesFor">,
  span: Command["span"],
  context: CallContext,
): TrackedCheck {
  const { top } = scope.repository;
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
