/** Generates a repository of any size, with no secret in it. */
import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { createWorld, type ScratchWorld } from "../../testkit/world.ts";

export interface ProjectSize {
  /** The number of committed files under `src`. */
  readonly tracked: number;
  /** The number of ignored files under `node_modules`. */
  readonly dependencies: number;
  /** What each of these files holds, in place of one short line. */
  readonly text?: string;
}

const FILES_IN_A_DIRECTORY = 12;
const DIRECTORIES_IN_A_PACKAGE = 20;
/** Git and the gate both read a file again if it has changed in the last moments. */
const SETTLING_MS = 2100;

const FIXED_FILES = {
  ".gitignore": "node_modules/\ndist/\n*.log\n",
  "README.md": "# Example\n",
  "package.json": '{ "name": "example" }\n',
  "docs/guide.md": "# Guide\n",
  "dist/main.js": "export {};\n",
};

function fileAt(index: number, extension: string): string {
  const directory = Math.floor(index / FILES_IN_A_DIRECTORY);
  const inPackage = directory % DIRECTORIES_IN_A_PACKAGE;
  return `package-${Math.floor(directory / DIRECTORIES_IN_A_PACKAGE)}/part-${inPackage}/file-${index}.${extension}`;
}

/** The caller removes the world, whose pi has no extension installed. */
export async function createProject({ tracked, dependencies, text }: ProjectSize): Promise<ScratchWorld> {
  const world = createWorld({ files: FIXED_FILES, extensions: [] });
  const git = (...args: string[]): Promise<unknown> =>
    promisify(execFile)("git", args, { cwd: world.project, env: world.env });
  try {
    for (let index = 0; index < tracked; index++)
      world.write(`src/${fileAt(index, "ts")}`, text ?? `export const n = ${index % 1000};\n`);
    for (let index = 0; index < dependencies; index++)
      world.write(`node_modules/${fileAt(index, "js")}`, text ?? `exports.n = ${index};\n`);
    await sleep(SETTLING_MS);
    await git("init", "-q");
    await git("add", "-A");
    await git("-c", "gc.auto=0", "commit", "-qm", "first");
    await sleep(SETTLING_MS);
    return world;
  } catch (error) {
    world.remove();
    throw error;
  }
}
