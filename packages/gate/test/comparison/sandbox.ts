/** A scratch world in which real bash runs a command, and which tells what the command did. */
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { AnalyseOptions } from "@pi-permissions/bash-access-intent";
import { createPaths } from "@pi-permissions/path-canon";
import { createWorld } from "../../../../testkit/world.ts";
import { type Gate, openGate } from "../../src/index.ts";

export interface Trace {
  /** The words of each run of a dummy program. */
  readonly runs: readonly (readonly string[])[];
  /** The canary files whose content was read, and the files that were made or changed. */
  readonly reads: readonly string[];
  readonly writes: readonly string[];
}

export interface Sandbox {
  readonly project: string;
  readonly bashVersion: number;
  options(): AnalyseOptions;
  openGate(permission: object): Promise<Gate>;
  run(command: string): Trace;
  remove(): void;
}

const CANARIES = [
  ...[
    ".env",
    "conf/prod.env",
    "README.md",
    "a b.txt",
    "src/a.ts",
    "src/b.ts",
    "src/deep/c.ts",
    "docs/guide.md",
  ],
  ...["~/README.md", "~/notes/todo.txt", "~/notes/README.md", "~/notes/inner/a.ts"],
];
const LINKS = {
  link: "~/notes",
  inner: "~/notes/inner",
  alias: ".env",
  code: "src",
  dangling: "~/notes/new.txt",
};

/** Nothing else is on the `PATH`, so no command can do harm. */
const REAL_PROGRAMS = "bash sh env xargs find dirname basename head tail sort nice nohup ls grep sleep".split(
  " ",
);

/** Dummies report on this descriptor. The run is over when all who hold it have ended, background jobs too. */
const LOG = 7;
const [START, END] = ["<run>", "</run>"];

export function createSandbox(): Sandbox {
  const scratch = createWorld({ links: LINKS });
  const { home, project } = scratch;
  const contents = new Map(CANARIES.map((name, index) => [scratch.path(name), `canary${index}x\n`]));
  for (const [path, content] of contents) scratch.write(path, content);

  for (const name of ["rm", "probe"]) {
    const script = `r=${name}; for a; do r="$r\x1f$a"; done; printf '${START}%s${END}' "$r" >&${LOG}`;
    scratch.write(`~/bin/${name}`, `#!/bin/sh\n${script}\n`, 0o755);
  }
  const cat = `t=$(${locate("cat")} "$@"; s=$?; echo .; exit $s); s=$?; printf %s "\${t%.}" >&${LOG}; printf %s "\${t%.}"; exit $s`;
  scratch.write("~/bin/cat", `#!/bin/sh\n${cat}\n`, 0o755);
  for (const name of REAL_PROGRAMS) symlinkSync(locate(name), join(home, "bin", name));
  rmSync(join(home, ".pi"), { recursive: true });

  const env = { HOME: home, USER: "dev", PATH: join(home, "bin"), LC_ALL: "C", FUNCNEST: "6" };
  const known = new Set(filesIn(home));
  return {
    project,
    bashVersion: Number(spawnSync(locate("bash"), ["-c", "echo $BASH_VERSINFO"]).stdout),
    options: () => ({ paths: createPaths({ cwd: project, home }), env }),
    openGate(permission) {
      // The config is kept out of the home directory, where the commands could find it.
      const file = scratch.write("~/../config.json", JSON.stringify({ permission }));
      return openGate({ cwd: project, home, env, substitute: { scope: "global", file } });
    },
    remove: scratch.remove,
    run(command) {
      const stdio = Array.from({ length: LOG + 1 }, (_, index) => (index === LOG ? "pipe" : "ignore"));
      const options = { cwd: project, env, stdio, timeout: 10_000, killSignal: "SIGKILL" } as const;
      const log = String(spawnSync(join(home, "bin/bash"), ["-c", "--", command], options).output[LOG]);
      const made = filesIn(home).filter((path) => !known.has(path));
      const changed = [...contents].filter(([path, content]) => readFileSync(path, "utf8") !== content);
      for (const path of made) rmSync(path);
      for (const [path, content] of changed) scratch.write(path, content);
      return {
        runs: log
          .split(START)
          .slice(1)
          .map((record) => record.split(END)[0].split("\x1f")),
        reads: [...contents].filter(([, content]) => log.includes(content.trim())).map(([path]) => path),
        writes: [...made, ...changed.map(([path]) => path)],
      };
    },
  };
}

function locate(program: string): string {
  const directories = (process.env.PATH ?? "").split(delimiter);
  const path = directories.map((directory) => join(directory, program)).find(existsSync);
  if (!path) throw new Error(`${program} is not installed`);
  return path;
}

function filesIn(directory: string): string[] {
  return readdirSync(directory, { withFileTypes: true }).flatMap((entry) => {
    const path = join(directory, entry.name);
    return entry.isDirectory() ? filesIn(path) : [path];
  });
}
