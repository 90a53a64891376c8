import { existsSync, globSync, readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, sep } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { CASES_WORLD, readCases } from "../packages/pi-permission-system/test/cases.ts";
import { HAS_TMUX, terminal } from "../packages/pi-permission-system/test/terminal.ts";
import { bash, createWorld, GATE, PI, REPOSITORY, runPi, scratch } from "../testkit/index.ts";
import { installFromGit, npmInstall, packAll, run } from "../testkit/install.ts";
import { HAS_SANDBOX } from "../testkit/sandbox.ts";

const SLOW = 600_000;
const PACKAGES = join(REPOSITORY, "packages");
const GATE_IN_REPOSITORY = "packages/pi-permission-system/index.js";
const IMPORTED_PACKAGE = /(?:^(?:import|export) .* from |^import |\bimport\()"((?:@[\w-]+\/)?\w[\w:.-]*)/gm;
const config = {
  bashCwd: true,
  permission: {
    "*": "allow",
    bash: { "*": "allow", "touch *": "deny", id: "ask" },
    path: { "*.env": "deny" },
  },
};
const bin = (name) => join(REPOSITORY, "node_modules/.bin", name);

async function expectGated(world) {
  world.write("app/name.txt", "app\n");
  world.write("app/local.env", "app\n");
  const { results, code } = await runPi(world, [
    bash("cat name.txt", { cwd: "app" }),
    bash("grep -rh --include='*.txt' app app"),
    bash("true && touch x"),
    bash("id"),
  ]);
  expect(results.map(({ text }) => text)).toEqual([
    "app\n",
    "app\n",
    '[pi-permission-system] Denied by policy: `touch x` (bash rule "touch *").',
    '[pi-permission-system] Approval is needed for `id` (bash rule "id"), and is unavailable: this session has no UI to ask through.',
  ]);
  expect([code, existsSync(world.path("x"))]).toEqual([0, false]);
}

async function expectBashCwd(world) {
  world.write("app/a", "");
  const { results } = await runPi(world, [bash("ls", { cwd: "app" })]);
  expect(results).toEqual([{ tool: "bash", text: "a\n", isError: false }]);
}

/** Checks the names under Extensions on pi's start screen. */
async function expectListed(world, name) {
  if (!HAS_TMUX) return;
  const list = /\[Extensions\]\n(.+)\n/;
  const names = (await terminal(world, [], 200, 60).see(list)).match(list)[1].trim().split(", ");
  expect(names.filter((other) => other !== "scripted-model.ts")).toEqual([name]);
}

async function installedByPi(directory, options = {}) {
  const world = scratch({ extensions: [], ...options });
  await run(process.execPath, [PI, "install", directory], world.project, world.env);
  return world;
}

describe("a checkout", { timeout: SLOW }, () => {
  const gate = join(PACKAGES, "pi-permission-system");

  test.each([REPOSITORY, gate])("gates a run, under the extension's name: %#", async (directory) => {
    const world = await installedByPi(directory, { config });
    await expectGated(world);
    await expectListed(world, "pi-permission-system");
  });

  test("gives bash a cwd without the gate", async () => {
    const world = await installedByPi(join(PACKAGES, "pi-bash-cwd"));
    await expectBashCwd(world);
    await expectListed(world, "pi-bash-cwd");
  });

  test.each([
    ["in every way at once", { extensions: [GATE], settings: { packages: [REPOSITORY, gate] } }],
    [
      "by a package filter",
      { settings: { packages: [{ source: REPOSITORY, extensions: [GATE_IN_REPOSITORY] }] } },
    ],
  ])("loads the gate once when the settings name it %s", async (_, options) => {
    const world = scratch({ config, extensions: [], ...options });
    await expectGated(world);
    expect(world.log().filter(({ event }) => event === "config.resolved")).toHaveLength(1);
  });
});

test("pi installs the repository from a git URL, and it gates a run", { timeout: SLOW }, async () => {
  const world = scratch({ config, extensions: [] });
  await installFromGit(world);
  await expectGated(world);
  await expectListed(world, "owner/pi-permissions:packages/pi-permission-system");
});

describe("the packed tarballs, installed by npm", { timeout: SLOW }, () => {
  const home = createWorld();
  const consumer = home.path("~/consumer");
  const installed = (name) => join(consumer, "node_modules/@pi-permissions", name);
  let tarballs = [];

  beforeAll(async () => {
    tarballs = await packAll(home.path("~/tarballs"));
    // pi supplies the peers, so they are left out as pi leaves them out.
    await npmInstall(home, consumer, ["--legacy-peer-deps", ...tarballs]);
  }, SLOW);
  afterAll(home.remove);

  async function compileAndRun(name, source) {
    home.write(`~/consumer/${name}.ts`, source);
    const types = ["--types", "node", "--typeRoots", join(REPOSITORY, "node_modules/@types")];
    const options = ["--strict", "--module", "nodenext", "--target", "es2024", ...types];
    await run(bin("tsc"), [...options, `${name}.ts`], consumer);
    return run(process.execPath, [`${name}.js`], consumer, home.env);
  }

  test("gate a run, under the extension's name", async () => {
    const world = await installedByPi(installed("pi-permission-system"), { config });
    await expectGated(world);
    await expectListed(world, "pi-permission-system");
  });

  test("gate a run when another extension imports the factory, or the settings name its file", async () => {
    const wrapper = home.write(
      "~/consumer/wrapper.ts",
      'export { default } from "@pi-permissions/pi-permission-system";',
    );
    for (const entry of [wrapper, join(installed("pi-permission-system"), "dist/index.js")]) {
      await expectGated(scratch({ config, extensions: [entry] }));
    }
  });

  test("hold an extension that imports in plain Node, with types", async () => {
    const source = `import { getPermissionsService } from "@pi-permissions/pi-permission-system";
      // @ts-expect-error The types are real ones, and not any.
      const wrong: number | undefined = getPermissionsService()?.isToolFullyDenied("bash");
      console.log(wrong);`;
    expect(existsSync(join(consumer, "node_modules/@earendil-works"))).toBe(false);
    expect(await compileAndRun("sibling", source)).toEqual("undefined\n");
  });

  test.each(readdirSync(PACKAGES))("give %s its directory, and no path of this machine", (name) => {
    const manifest = readFileSync(join(installed(name), "package.json"), "utf8");
    expect(JSON.parse(manifest).repository).toMatchObject({ type: "git", directory: `packages/${name}` });
    expect(manifest).not.toContain(REPOSITORY);
  });

  // Here all the tarballs lie side by side, so an import could work that fails where one is installed alone.
  test.each(readdirSync(PACKAGES))("let %s import only the packages that it depends on", (name) => {
    const read = (file) => readFileSync(join(installed(name), file), "utf8");
    const { dependencies, peerDependencies } = JSON.parse(read("package.json"));
    const declared = { ...dependencies, ...peerDependencies };
    const imported = globSync("dist/**/*.{js,d.ts}", { cwd: installed(name) })
      .flatMap((file) => [...read(file).matchAll(IMPORTED_PACKAGE)])
      .map(([, found]) => found);
    expect(imported.filter((found) => !isBuiltin(found) && !(found in declared))).toEqual([]);
  });

  test.each(readdirSync(PACKAGES))("give %s a README whose relative links stay in the tarball", (name) => {
    const readme = readFileSync(join(installed(name), "README.md"), "utf8");
    const prose = readme.replace(/```.*?```|`[^`\n]*`/gs, "");
    const targets = [...prose.matchAll(/(?:\]\(|^\[.+\]: +)([^)#\s]+)/gm)].map(([, target]) => target);
    const isPacked = (file) => file.startsWith(installed(name) + sep) && existsSync(file);
    const broken = targets.filter(
      (target) => !URL.canParse(target) && !isPacked(join(installed(name), target)),
    );
    expect(broken).toEqual([]);
  });

  test("give bash a cwd without the gate", async () => {
    const world = await installedByPi(installed("pi-bash-cwd"));
    await expectBashCwd(world);
    await expectListed(world, "pi-bash-cwd");
  });

  test.skipIf(!HAS_SANDBOX)("contain a command in pi, beside pi-bash-cwd", async () => {
    const world = await installedByPi(installed("pi-permission-system"), {
      config: { sandbox: "required", permission: { bash: { "@contained": "allow" } } },
      extensions: [installed("pi-bash-cwd")],
      files: { "app/try.sh": 'touch "$HOME/outside" 2> /dev/null || echo contained' },
    });
    const { results } = await runPi(world, [bash("sh try.sh", { cwd: "app" })]);
    expect(results).toEqual([{ tool: "bash", text: "contained\n", isError: false }]);
  });

  test("hold a program that runs without pi", async () => {
    const world = scratch({ config });
    const program = join(consumer, "node_modules/.bin/pi-permissions");
    const output = await run(program, ["explain", "--json", "ls"], world.project, world.env);
    expect(JSON.parse(output).verdict).toEqual("allow");
  });

  test("hold libraries that import in plain Node, with types", async () => {
    const output = await compileAndRun(
      "use",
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
    expect(output).toEqual("2 deny function TOKEN=[redacted] x\n");
  });

  test.skipIf(!HAS_SANDBOX)("hold a sandbox that finds its relay and its proxy", async () => {
    const source = `import { createSandbox } from "@pi-permissions/sandbox";
      const sandbox = createSandbox({ env: { ...process.env, PI_SANDBOX_MACOS: "1" } });
      console.log(JSON.stringify((await sandbox.run(["curl", "made-up.invalid"], {})).refusedHosts));`;
    expect(await compileAndRun("contained", source)).toEqual('[{"host":"made-up.invalid","port":80}]\n');
  });

  test("hold a gate that gives the verdicts of our cases in plain Node", async () => {
    const world = createWorld(CASES_WORLD);
    onTestFinished(world.remove);
    const source = `import { writeFileSync } from "node:fs";
      import { openGate } from "@pi-permissions/gate";
      const gate = await openGate({ cwd: ${JSON.stringify(world.project)}, home: ${JSON.stringify(world.home)}, filtersOutput: true });
      const cases: { permission: object; tool: string; input: Record<string, unknown> }[] =
        JSON.parse(${JSON.stringify(JSON.stringify(readCases()))});
      for (const { permission, tool, input } of cases) {
        writeFileSync(gate.host.layout.global.configFile, JSON.stringify({ permission }));
        console.log((await gate.assess({ toolName: tool, input })).verdict.action);
      }`;
    const verdicts = (await compileAndRun("cases", source)).trimEnd().split("\n");
    expect(verdicts).toEqual(readCases().map(({ verdict }) => verdict));
  });

  test.each(["first-release", "second-release"])("keep a program of the %s working", async (name) => {
    const source = readFileSync(join(import.meta.dirname, `fixtures/${name}.ts.txt`), "utf8");
    expect(await compileAndRun(name, source)).toEqual("ok\n");
  });

  test("pass publint and arethetypeswrong", async () => {
    expect(tarballs.length).toEqual(readdirSync(PACKAGES).length);
    for (const tarball of tarballs) {
      await run(bin("publint"), ["run", tarball, "--strict"], consumer);
      await run(bin("attw"), [tarball, "--profile", "esm-only", "--no-definitely-typed"], consumer);
    }
  });
});
