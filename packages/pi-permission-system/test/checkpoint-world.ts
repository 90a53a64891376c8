import { globSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { PRESETS } from "@pi-permissions/policy-core";
import { scratch } from "../../../testkit/index.ts";
import type { ScratchWorld, WorldOptions } from "../../../testkit/world.ts";
import { runJson } from "./program.ts";

/** A repository under the `open` preset, with a committed file, an edited one and an untracked one. */
export function repositoryWorld({ files, ...options }: WorldOptions = {}): ScratchWorld {
  const committed = { "README.md": "committed\n", "src/app.js": "committed\n" };
  const world = scratch({ config: PRESETS.open, ...options, files: committed });
  for (const args of ["init -q", "add -A", "commit -qm Start"]) world.git(...args.split(" "));
  const uncommitted = { "src/app.js": "edited\n", "drafts/idea.md": "untracked\n", ...files };
  for (const [name, content] of Object.entries(uncommitted)) world.write(name, content);
  return world;
}

/** The content of each file beneath a directory, apart from git's own. */
export function filesIn(directory: string): Record<string, string> {
  const names = globSync(["**/*", ".*"], { cwd: directory }).filter((name) =>
    statSync(join(directory, name)).isFile(),
  );
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(directory, name), "utf8")]));
}

export const storeOf = (world: ScratchWorld) => join(dirname(world.configFile), "state/checkpoints");

/** Each checkpoint's label with its files, oldest first. */
export async function listed(world: ScratchWorld) {
  const { checkpoints } = await runJson(world, "undo", "--list");
  return checkpoints.map(({ label, files }) => [
    label,
    ...files.map(({ change, path }) => `${change} ${path}`),
  ]);
}

export const withoutIds = (text: string) =>
  text.replace(/\b[\da-f]{8}\b/g, "ID").replace(/\d{4}-\d\d-\d\d \d\d:\d\d:\d\d/g, "TIME");
