import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { bash, createWorld, REPOSITORY, runPi, scratch } from "../testkit/index.ts";
import { installFromGit, npmInstall, packAll, run } from "../testkit/install.ts";

const SLOW = 600_000;
const config = {
  bashCwd: true,
  permission: { "*": "allow", bash: { "*": "allow", "touch *": "deny", id: "ask" } },
};
const bin = (name) => join(REPOSITORY, "node_modules/.bin", name);

async function expectGated(world) {
  world.write("app/name.txt", "app\n");
  const { results, code } = await runPi(world, [
    bash("cat name.txt", { cwd: "app" }),
    bash("true && touch x"),
    bash("id"),
  ]);
  expect(results.map(({ text }) => text)).toEqual([
    "app\n",
    '[pi-permission-system] Denied by policy: `touch x` (bash rule "touch *").',
    '[pi-permission-system] Approval is needed for `id` (bash rule "id"), and is unavailable: this session has no UI to ask through.',
  ]);
  expect([code, existsSync(world.path("x"))]).toEqual([0, false]);
}

test("pi installs the repository from a git URL, and it gates a run", { timeout: SLOW }, async () => {
  const world = scratch({ config, extensions: [] });
  await installFromGit(world);
  await expectGated(world);
});

describe("the packed tarballs, installed by npm", { timeout: SLOW }, () => {
  const home = createWorld();
  const consumer = home.path("~/consumer");
  const installed = (name) => join(consumer, "node_modules/@pi-permissions", name);
  let tarballs = [];

  beforeAll(async () => {
    tarballs = await packAll(home.path("~/tarballs"));
    // pi supplies the peers, so they are left out as pi leaves them out. typebox is there for its types.
    await npmInstall(home, consumer, ["--legacy-peer-deps", "typebox@1.3.27", ...tarballs]);
  }, SLOW);
  afterAll(home.remove);

  test("gate a run", async () => {
    await expectGated(
      scratch({ config, extensions: [], settings: { packages: [installed("pi-permission-system")] } }),
    );
  });

  test("give bash a cwd without the gate", async () => {
    const world = scratch({
      files: { "app/a": "" },
      extensions: [],
      settings: { packages: [installed("pi-bash-cwd")] },
    });
    const { results } = await runPi(world, [bash("ls", { cwd: "app" })]);
    expect(results).toEqual([{ tool: "bash", text: "a\n", isError: false }]);
  });

  test("hold a program that runs without pi", async () => {
    const world = scratch({ config });
    const program = join(consumer, "node_modules/.bin/pi-permissions");
    const output = await run(program, ["explain", "--json", "ls"], world.project, world.env);
    expect(JSON.parse(output).verdict).toEqual("allow");
  });

  test("hold five libraries that import in plain Node, with types", async () => {
    home.write(
      "~/consumer/use.ts",
      `import { loadAnalyser } from "@pi-permissions/bash-access-intent";
      import { runChain } from "@pi-permissions/judge";
      import { createPaths } from "@pi-permissions/path-canon";
      import { type Action, createPolicy, decide } from "@pi-permissions/policy-core";
      import { maskSecrets } from "@pi-permissions/review-log";
      const { commands } = (await loadAnalyser())("a && b", { paths: createPaths({ cwd: "/" }) });
      const policy = createPolicy([{ scope: "global", permission: { "*": "deny" } }]);
      const action: Action = decide(policy, [{ kind: "tool", tool: "x" }]).action;
      // @ts-expect-error The types are real ones, and not any.
      const wrong: number = action;
      console.log(commands.length, wrong, typeof runChain, maskSecrets("TOKEN=abcdef x"));`,
    );
    const types = ["--types", "node", "--typeRoots", join(REPOSITORY, "node_modules/@types")];
    await run(
      bin("tsc"),
      ["--strict", "--module", "nodenext", "--target", "es2024", ...types, "use.ts"],
      consumer,
    );
    expect(await run(process.execPath, ["use.js"], consumer, home.env)).toEqual(
      "2 deny function TOKEN=[redacted] x\n",
    );
  });

  test("pass publint and arethetypeswrong", async () => {
    expect(tarballs.length).toEqual(7);
    for (const tarball of tarballs) {
      await run(bin("publint"), ["run", tarball, "--strict"], consumer);
      await run(bin("attw"), [tarball, "--profile", "esm-only", "--no-definitely-typed"], consumer);
    }
  });
});
