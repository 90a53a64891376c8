/** The commands that a benchmark assesses, their policy, and the project that they are assessed in. None is ever run. */
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { createWorld, type ScratchWorld } from "../../testkit/world.ts";
import type { Session } from "./sessions.ts";

export interface Corpus {
  readonly commands: readonly string[];
  readonly config: { readonly permission?: object | undefined };
}

const OWN_CASES = join(import.meta.dirname, "../../packages/pi-permission-system/test/cases.jsonl");
const FILES = [
  ".env",
  "conf/prod.env",
  "README.md",
  "package.json",
  "src/a.ts",
  "docs/guide.md",
  "~/notes/a.txt",
];

/** With no file, the project's own cases. The config is the `policy.json` beside the file, or else our own. */
export function readCorpus(given?: string): Corpus {
  const file = given ? resolve(process.env.INIT_CWD ?? ".", given) : OWN_CASES;
  const beside = join(dirname(file), "policy.json");
  const policy = existsSync(beside) ? beside : join(import.meta.dirname, "policy.json");
  return {
    commands: readCommands(file),
    config: { ...JSON.parse(readText(policy)), permissionReviewLog: true },
  };
}

/** Each line holds a `command`, by itself or in an `input`. Lines about other tools are passed over. */
function readCommands(file: string): string[] {
  return readLines(file, '"command"', (line) => {
    const entry = JSON.parse(line);
    return (entry.command ?? entry.input.command)?.toString() ?? [];
  }).flat();
}

/** Each line holds the `calls` of one session, as pairs of a tool and its input. */
export function readSessions(given: string): Session[] {
  return readLines(resolve(process.env.INIT_CWD ?? ".", given), 'list of "calls"', (line) =>
    JSON.parse(line).calls.map(([tool, input]: Session[number]) => [tool.toString(), { ...input }]),
  );
}

function readLines<T>(file: string, expected: string, read: (line: string) => T): T[] {
  return readText(file)
    .split("\n")
    .flatMap((line, index) => {
      try {
        return line.trim() === "" ? [] : [read(line)];
      } catch {
        throw new Error(`${file}:${index + 1}: expected a JSON object with a ${expected}`);
      }
    });
}

function readText(file: string): string {
  return readFileSync(file, "utf8").replace(/^\uFEFF/, "");
}

/** A small project with secrets in it and a link out of it. Its home takes the place of `/home/dev`. */
export function stage({ commands, config }: Corpus): { world: ScratchWorld; commands: string[] } {
  const world = createWorld({
    files: Object.fromEntries(FILES.map((name) => [name, "text\n"])),
    links: { link: "~/notes" },
    config,
    settings: { shellPath: "~/dummy/bash", extensions: [] },
  });
  // The dummy is named bash, because under any other shell most lines are unresolved.
  world.write("~/dummy/bash", "#!/bin/sh\nexit 1\n", 0o755);
  return { world, commands: commands.map((command) => command.replaceAll("/home/dev", world.home)) };
}
