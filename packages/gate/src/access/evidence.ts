/** Evidence is what a verdict needs but takes too long to find synchronously: the contents of directory trees. */
import type { Access, Policy } from "@pi-permissions/policy-core";
import type { LossReport } from "@pi-permissions/recovery";
import { ENTRY_LIMIT } from "../trees/limit.ts";
import type { Tree, TreeQuery } from "../trees/walk.ts";
import type { AccessItem } from "./call.ts";
import type { CallContext } from "./context.ts";
import { listDenied, NOT_LISTED, type Tracked, type TrackedCheck } from "./git-tracked.ts";

/** A request for some entries of one tree, with a function that turns those entries into accesses. */
export interface TreeCheck extends TreeQuery {
  readonly kind: "tree-check";
  /** Two checks of the same tree with the same purpose keep the same entries. */
  readonly purpose: string;
  accessesFor(tree: Tree): Access[];
}

/** The evidence for one call. Each map is by the key of a check. */
export interface Evidence {
  /** The policy that decided which entries of the trees were kept. */
  readonly policy?: Policy;
  readonly trees: Map<string, Tree>;
  readonly tracked: Map<string, Tracked>;
  readonly losses: Map<string, LossReport>;
}

export interface Limits {
  readonly signal: AbortSignal | undefined;
  /** The call's own timeout, in seconds. */
  readonly timeout: number | undefined;
}

/** How many different lists one call may ask git for. */
const LIST_LIMIT = 32;
/** The longest delay that a timer can have. */
const LONGEST_MS = 2 ** 31 - 1;

const NOT_WALKED: Tree = { entries: [], incomplete: "its files were not looked at, and one may be denied" };
const TIMED_OUT = "its files could not be checked within the call's timeout";

/** This is a function because the first number that a process formats costs 10 ms and 8 MB. */
function tooLarge(): Tree {
  return {
    entries: [],
    incomplete: `the call reaches over ${ENTRY_LIMIT.toLocaleString("en-US")} entries, too many to check`,
    overLimit: true,
  };
}

export function noEvidence(): Evidence {
  return { trees: new Map(), tracked: new Map(), losses: new Map() };
}

/** It rejects if the signal aborts. Whatever is not found by the timeout is unresolved. */
export async function gatherEvidence(
  items: readonly AccessItem[],
  context: CallContext,
  { signal, timeout }: Limits,
): Promise<Evidence> {
  const evidence = { ...noEvidence(), policy: context.policy };
  if (!items.some(isCheck)) return evidence;
  const { trees, tracked, losses } = evidence;
  const deadline = timeout ? AbortSignal.timeout(Math.min(Math.ceil(timeout * 1000), LONGEST_MS)) : undefined;
  const either = AbortSignal.any([signal ?? [], deadline ?? []].flat());
  const inTime = <T>(work: Promise<T>, late: T): Promise<T> =>
    work.catch((error) => (deadline?.aborted && !signal?.aborted ? late : Promise.reject(error)));
  const budget = { entries: ENTRY_LIMIT };
  for (const item of items) {
    if (item.kind === "tree-check" && !trees.has(keyOfTree(item))) {
      const { walkTree } = await import("../trees/walk.ts");
      const late: Tree = { entries: [], incomplete: TIMED_OUT, overLimit: true };
      trees.set(keyOfTree(item), (await inTime(walkTree(item, context, budget, either), late)) ?? tooLarge());
    }
    if (item.kind === "tracked-check" && !tracked.has(keyOfList(item)) && tracked.size < LIST_LIMIT) {
      const late: Tracked = { kind: "unresolved", why: TIMED_OUT };
      tracked.set(keyOfList(item), await inTime(listDenied(item, context, either), late));
    }
    if (item.kind === "loss-check") losses.set(item.key, await item.find(signal, deadline));
  }
  return evidence;
}

export function isCheck({ kind }: AccessItem): boolean {
  return kind.endsWith("-check");
}

/** A check for which there is no evidence is unresolved. */
export function accessesWith(evidence: Evidence, item: AccessItem, { policy }: CallContext): Access[] {
  switch (item.kind) {
    case "tree-check":
      return item.accessesFor(
        (evidence.policy === policy && evidence.trees.get(keyOfTree(item))) || NOT_WALKED,
      );
    case "tracked-check":
      return item.accessesFor(evidence.tracked.get(keyOfList(item)) ?? NOT_LISTED);
    case "loss-check":
      return item.accessesFor(evidence.losses.get(item.key));
    default:
      return [item];
  }
}

function keyOfTree({ root, filter, purpose }: TreeCheck): string {
  return JSON.stringify([root.absolute, root.real, filter, purpose]);
}

function keyOfList({ directory, pathspecs, withUntracked, objects }: TrackedCheck): string {
  return JSON.stringify([directory, pathspecs, withUntracked, objects]);
}
