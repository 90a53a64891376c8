/**
 * Chooses where the state is kept. It has to outlast what happens to the policy files, so it moves out of the host's
 * directory if a checkout could rewrite it there, or if it would vanish with the target of a symbolic link.
 */
import { cpSync, existsSync, lstatSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { contains } from "@pi-permissions/path-canon";
import { attempt, withAncestors } from "../disk.ts";
import type { Layout, Workspace } from "../host/host.ts";
import { removeTemporaries } from "./leftovers.ts";
import { digest } from "./state.ts";
import { newToken } from "./token.ts";

function spareOf({ stateDirectory, spareStateDirectory }: Layout): string | undefined {
  return spareStateDirectory && join(spareStateDirectory, digest(stateDirectory));
}

/** Once any process has moved the state, every process uses it there. */
export function stateDirectoryOf(layout: Layout): string {
  const spare = spareOf(layout);
  return spare && existsSync(spare) ? spare : layout.stateDirectory;
}

/** If the move fails, the state stays where it is. */
export function moveStateIfUnsafe(
  { home, host }: Workspace,
  isInRepository: (path: string) => boolean,
): void {
  const { stateDirectory, spareStateDirectory: parent } = host.layout;
  const spare = spareOf(host.layout);
  if (!parent || !spare || existsSync(spare)) return;
  const links = withAncestors(stateDirectory).filter(
    (part) =>
      !contains(part, home) && attempt(() => lstatSync(part, { throwIfNoEntry: false })?.isSymbolicLink()),
  );
  // Behind a broken link there may be records that cannot be copied now.
  if (!links.every((link) => existsSync(link))) return;
  if (links.length === 0 && !isInRepository(stateDirectory)) return;
  removeTemporaries(parent, "");
  const staged = join(parent, `${newToken()}.tmp`);
  attempt(() => {
    mkdirSync(staged, { recursive: true, mode: 0o700 });
    if (existsSync(stateDirectory)) cpSync(stateDirectory, staged, { recursive: true, dereference: true });
    renameSync(staged, spare);
  });
  attempt(() => rmSync(staged, { recursive: true, force: true }));
}
