/**
 * Git stops half way if it cannot replace a file, and leaves a mixed work tree. So the gate looks beforehand at what a
 * checkout would change. If git cannot tell, the call stays in the sandbox.
 */
import { join } from "node:path";
import { openGit } from "@pi-permissions/recovery";
import type { Plan } from "@pi-permissions/sandbox";
import type { Checkout } from "../access/call.ts";
import type { CallContext } from "../access/context.ts";
import { withAncestors } from "../disk.ts";
import { findRepository, type Repository } from "../git/repository.ts";

const TIME_LIMIT_MS = 10_000;
const DIFF = ["diff", "-z", "--name-only", "--no-renames", "--ignore-submodules", "--end-of-options"];

/** For each checkout that would change a file which the plan protects, one such file, by the command's text. */
export async function findBlocked(
  checkouts: readonly Checkout[],
  makePlan: () => Promise<Plan>,
  context: CallContext,
  signal: AbortSignal | undefined,
): Promise<Map<string, string>> {
  const limit = AbortSignal.any([signal ?? [], AbortSignal.timeout(TIME_LIMIT_MS)].flat());
  const blocked = new Map<string, string>();
  let plan: Plan | undefined;
  for (const { typed, directory, ranges } of checkouts) {
    const repository = findRepository(directory);
    const names = repository ? await changedIn(repository, ranges, context, limit).catch(() => []) : [];
    if (!repository || names.length === 0) continue;
    plan ??= await makePlan().catch(() => undefined);
    const name = plan && firstProtected(plan, repository.top, names);
    if (name !== undefined) blocked.set(typed, name);
  }
  signal?.throwIfAborted();
  return blocked;
}

async function changedIn(
  repository: Repository,
  ranges: readonly string[],
  { env, paths }: CallContext,
  signal: AbortSignal,
): Promise<string[]> {
  const git = await openGit(repository, {
    env: { PATH: process.env.PATH, ...env },
    project: paths.realCwd,
    signal,
  });
  const diff = (range: string): Promise<string[]> => git.list([...DIFF, range, "--"]);
  // `git switch topic` creates a branch that so far only the remote has.
  const lists = ranges.map((range) => diff(range).catch(() => diff(range.replace(/\.{2,3}/, "$&origin/"))));
  return (await Promise.all(lists)).flat();
}

/** `levelIn` would read the whole plan again for each of what may be many thousands of files. */
function firstProtected(plan: Plan, top: string, names: readonly string[]): string | undefined {
  const { writable = [], readOnly = [], hidden = [], substitutes = [] } = plan;
  const closed = new Set(["/", ...readOnly, ...hidden, ...substitutes.map(({ path }) => path)]);
  const listed = new Set([...writable, ...closed]);
  const deciderOf = (path: string): string => withAncestors(path).find((one) => listed.has(one)) ?? "/";
  return names.find((name) => closed.has(deciderOf(join(top, name))));
}
