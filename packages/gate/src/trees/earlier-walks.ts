/** Lets a call use the result of an earlier call's walk, once it has checked that every directory is the same. */
import { type DirectoryEntry, yieldIfDue } from "@pi-permissions/path-canon";
import type { Policy } from "@pi-permissions/policy-core";
import { entriesIn } from "./directories.ts";
import { createRecent } from "./recent.ts";

/** All that the result of a walk came from. Each part is the same object for as long as it is unchanged. */
export interface Basis {
  readonly policy: Policy;
  readonly gitTree: object | undefined;
  readonly listings: [directory: string, entries: readonly DirectoryEntry[]][];
}

export interface EarlierWalks<Result> {
  find(
    key: string,
    now: Omit<Basis, "listings">,
    signal: AbortSignal | undefined,
  ): Promise<{ readonly result: Result; readonly basis: Basis } | undefined>;
  add(key: string, result: Result, basis: Basis): void;
}

const MOST_KEPT_WALKS = 8;
/** A walk has no stamp of its own, since each of its directories is checked. */
const NO_STAMP = "";

export function createEarlierWalks<Result>(): EarlierWalks<Result> {
  const recent = createRecent<{ readonly result: Result; readonly basis: Basis }>(MOST_KEPT_WALKS);
  return {
    async find(key, { policy, gitTree }, signal) {
      const earlier = recent.get(key, NO_STAMP);
      if (earlier?.basis.policy !== policy || earlier.basis.gitTree !== gitTree) return undefined;
      for (const [directory, entries] of earlier.basis.listings) {
        await yieldIfDue(signal);
        if ((await entriesIn(directory, signal)) !== entries) return undefined;
      }
      return earlier;
    },
    add: (key, result, basis) => recent.set(key, NO_STAMP, { result, basis }),
  };
}
