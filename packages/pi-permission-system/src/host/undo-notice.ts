/** What the agent is told after an undo, so that it does not build on changes that are gone. */
import type { Gate } from "@pi-permissions/gate";
import type { Checkpoint } from "@pi-permissions/recovery";
import { EXTENSION_ID } from "../common/names.ts";
import { visible } from "../common/visible.ts";

const MOST_FILES = 50;
/** A file's time stamp may lag behind the clock by this much. */
const CLOCK_TICK_MS = 2000;

/** Returns a function that describes the undos since `start` that it has not described yet. It never rejects. */
export function watchUndos(gate: Gate, start: number): () => Promise<string | undefined> {
  const told = new Set<string>();
  let checkedAt = start;

  return async () => {
    const now = Date.now();
    try {
      const { checkpoints } = await (await gate.checkpoints.open()).list({
        since: checkedAt - CLOCK_TICK_MS,
      });
      checkedAt = now;
      const undos = checkpoints.filter(({ id, time, undoes }) => undoes && time >= start && !told.has(id));
      for (const { id } of undos) told.add(id);
      return describe(undos);
    } catch {
      // If the store cannot be read, nothing was undone from it. The next checkpoint reports the cause.
      return undefined;
    }
  };
}

function describe(undos: readonly Checkpoint[]): string | undefined {
  const latest = new Map(
    undos.flatMap(({ changes }) => changes).map(({ path, after }) => [path, after.kind]),
  );
  if (latest.size === 0) return undefined;
  const lines = [...latest]
    .slice(0, MOST_FILES)
    .map(([path, kind]) => `- ${kind === "absent" ? "removed" : "restored"} ${visible(path)}`);
  return [
    `[${EXTENSION_ID}] The user ran undo, which put these paths back as they were earlier:`,
    ...lines,
    ...(latest.size > MOST_FILES ? [`- and ${latest.size - MOST_FILES} more`] : []),
    "Read a file again before you rely on it, and do not repeat what was undone unless the user asks.",
  ].join("\n");
}
