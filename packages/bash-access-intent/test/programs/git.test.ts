/** Holds git's rows against the real git, on lines that are generated from the options that they list. */
import { spawnSync } from "node:child_process";
import { globSync, readFileSync, statSync } from "node:fs";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { createWorld } from "../../../../testkit/world.ts";
import { compileGrammar, NUMBER } from "../../src/programs/grammar.ts";
import { behaviourOf } from "../../src/programs/index.ts";
import { type Row, rowsByName } from "../../src/programs/row.ts";
import { GIT } from "../../src/programs/rows/git.ts";

const hasGit = spawnSync("git", ["--version"]).status === 0;
const LINES_PER_SUBCOMMAND = 8;
const OPERANDS = ["HEAD", "HEAD~", "HEAD~..HEAD", "main", "new", "a.b", "file", ".", "--", "--output=made"];

const SET_UP = `git init -q; git checkout -qb main
  for n in 1 2; do echo "CONTENT $n " > file; git add file; git commit -qm $n; done
  git tag v1; echo CONTENT 3 > file; git stash -q; echo CONTENT 4 > file; git add file; echo CONTENT 5 > file; touch other
  for key in core.editor web.browser gpg.program; do git config $key 'touch ~/ran'; done`;

function queriesOf(row: Row, words: readonly string[]): { words: readonly string[]; row: Row }[] {
  const inner = [...rowsByName(row.subcommands ?? {})].filter(([name]) => name !== "*" && name !== "help");
  return [
    ...(row.readOnly ? [{ words, row }] : []),
    ...inner.flatMap(([name, each]) => queriesOf(each, [...words, name])),
  ];
}

function argumentsOf(row: Row): fc.Arbitrary<string[]> {
  const options = [...compileGrammar(row.options ?? "").options].flatMap(([name, { values, optional }]) => {
    if (name === NUMBER) return [["-1"]];
    const glued = [name.startsWith("--") ? `${name}=1` : `${name}1`];
    return values.length === 0 ? [[name]] : [glued, optional ? [name] : [name, "1"]];
  });
  const some = (from: string[][]) => fc.array(fc.constantFrom(...from), { maxLength: 2 });
  return fc.tuple(some([[], ...options]), some(OPERANDS.map((word) => [word]))).map((parts) => parts.flat(2));
}

test.skipIf(!hasGit)(
  "a proven line changes nothing, and prints a file's content only if its row says so",
  async () => {
    const world = createWorld({ extensions: [] });
    onTestFinished(world.remove);
    const run = (program: string, args: readonly string[]) =>
      spawnSync(program, args, { cwd: world.project, env: world.env, input: "", encoding: "utf8" });
    expect(run("bash", ["-ec", SET_UP]).status).toBe(0);
    // A query may refresh the times in the index.
    const snapshot = () =>
      globSync(["*", ".git*", "project/**", "project/.git/**"], { cwd: world.home })
        .map((name) => `${world.home}/${name}`)
        .filter((path) => !path.endsWith("/index") && statSync(path).isFile())
        .map((path) => `${path} ${readFileSync(path, "latin1")}`)
        .join();
    const entryAt = (spelling: string) => {
      const stats = statSync(world.path(spelling), { throwIfNoEntry: false });
      return stats ? (stats.isDirectory() ? "directory" : "file") : "missing";
    };

    const faults: string[] = [];
    let ran = 0;
    let before = snapshot();
    for (const { words, row } of queriesOf(GIT.git, [])) {
      const lines = await fc.sample(argumentsOf(row), { seed: 1, numRuns: LINES_PER_SUBCOMMAND });
      for (const args of new Map(lines.map((each) => [each.join(" "), [...words, ...each]])).values()) {
        const call = {
          words: ["git", ...args],
          cwd: world.project,
          stdin: undefined,
          commandEffects: undefined,
        };
        const { readOnly, uses, repository } = behaviourOf({ ...call, entryAt });
        if (!readOnly) continue;
        ran++;
        const { stdout } = run("git", args);
        const isDeclared = repository?.shows || uses.some(({ use }) => use === "read");
        if (stdout.includes("CONTENT") && !isDeclared) faults.push(`prints: ${args.join(" ")}`);
        const after = snapshot();
        if (after !== before) faults.push(`changes: ${args.join(" ")}`);
        before = after;
      }
    }
    expect(faults).toEqual([]);
    expect(ran).toBeGreaterThan(100);
  },
  120_000,
);
