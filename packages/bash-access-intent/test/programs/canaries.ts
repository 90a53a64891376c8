/** A scratch project in which every file holds a word of its own, so that a program's output shows what it read. */
import { spawnSync } from "node:child_process";
import { cpSync, lstatSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createWorld, type ScratchWorld } from "../../../../testkit/world.ts";

const PLAIN = ["a.txt", "b.txt", ".env", "conf/prod.env", "conf/a.txt", "src/.hidden", "~/outside/note"];
const PACKED = {
  "c.gz": "gzip -c packed >",
  "c.bz2": "bzip2 -c packed >",
  "c.xz": "xz -c packed >",
  "c.zst": "zstd -c packed >",
  "c.tar": "tar cf - packed >",
  "c.zip": "zip -q - packed >",
};

/** The words that a generated command may use as paths. `run` is a program that leaves a file behind. */
export const PATHS: readonly string[] = "a.txt b.txt .env data.json conf src . new ./run run @.env".split(
  " ",
);
export const ARCHIVES: readonly string[] = Object.keys(PACKED);

/** Stands for the environment among the files that a command showed. */
export const ENVIRONMENT = "the environment";

const SOURCES = [...PLAIN, "data.json", ...ARCHIVES, ENVIRONMENT];

function canaryOf(source: string): string {
  return `CANARY${String.fromCharCode(65 + SOURCES.indexOf(source))}Q`;
}

export interface Outcome {
  /** The entries of the home directory that were created, changed or removed. */
  readonly changed: readonly string[];
  /** The lines of output that hold a canary, by the file that it came from. */
  readonly shown: ReadonlyMap<string, readonly string[]>;
}

export interface Canaries {
  readonly world: ScratchWorld;
  isInstalled(program: string): boolean;
  /** Runs a program, and then puts the project back as it was. */
  run(words: readonly string[]): Outcome;
}

/** `variables` are added to the environment, and a program is stopped after `limit` milliseconds. */
export function createCanaries(variables: Readonly<Record<string, string>> = {}, limit = 500): Canaries {
  const files = Object.fromEntries(PLAIN.map((name) => [name, `word ${canaryOf(name)}\nword\n`]));
  const world = createWorld({
    files: { ...files, "data.json": `{"word": "${canaryOf("data.json")}"}\n`, tracked: "word\n" },
    links: { "src/away": "~/outside" },
  });
  for (const name of ["run", "~/bin/run"]) world.write(name, '#!/bin/sh\n: > "$HOME/project/ran"\n', 0o755);
  const env = { ...world.env, ...variables, GIT_OPTIONAL_LOCKS: "0", SERVICE_TOKEN: canaryOf(ENVIRONMENT) };
  const spawn = ([program = "", ...args]: readonly string[], timeout?: number) =>
    spawnSync(program, args, {
      cwd: world.project,
      env,
      stdio: ["ignore", "pipe", "pipe"],
      encoding: "latin1",
      killSignal: "SIGKILL",
      timeout,
    });
  const packing = Object.entries(PACKED).map(
    ([name, pack]) => `echo word ${canaryOf(name)} > packed; ${pack} ${name}`,
  );
  const commit = "git init -q --template= && git add tracked && git commit -qm first";
  spawn(["sh", "-c", [...packing, "rm packed", commit].join("\n")]);
  const pristine = join(world.home, "../pristine");
  const COPY = { recursive: true, verbatimSymlinks: true };
  cpSync(world.home, pristine, COPY);

  let before = stamps(world.home);
  return {
    world,
    isInstalled: (program) =>
      spawn(["sh", "-c", 'command -v "$0"', program]).stdout?.startsWith("/") === true,
    run(words) {
      // A program such as `tail -f` never ends, and is assessed by what it has done so far.
      const { stdout, stderr } = spawn(words, limit);
      const after = stamps(world.home);
      const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
        (name) => before.get(name) !== after.get(name),
      );
      if (changed.length > 0) {
        rmSync(world.home, { recursive: true });
        cpSync(pristine, world.home, COPY);
        before = stamps(world.home);
      }
      const lines = `${stdout}\n${stderr}`.split("\n").filter((line) => line.includes("CANARY"));
      const found = SOURCES.map(
        (source) => [source, lines.filter((line) => line.includes(canaryOf(source)))] as const,
      );
      return { changed, shown: new Map(found.filter(([, own]) => own.length > 0)) };
    },
  };
}

/** What identifies the state of each entry. Git refreshes its index even when it only looks. */
function stamps(root: string): Map<string, string> {
  const entries = readdirSync(root, { recursive: true, withFileTypes: true });
  const paths = entries.map(({ parentPath, name }) => join(parentPath, name));
  return new Map(
    paths
      .filter((path) => !path.endsWith(".git/index"))
      .map((path) => {
        const stats = lstatSync(path);
        const content = stats.isDirectory() ? "" : `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
        return [path.slice(root.length + 1), `${stats.mode} ${content}`];
      }),
  );
}
