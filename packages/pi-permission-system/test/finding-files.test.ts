/** Where policy files are found and when they count, through the real pi and the program. */
import { execFileSync, spawnSync } from "node:child_process";
import { renameSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { PRESETS } from "@pi-permissions/policy-core";
import { expect, test } from "vitest";
import { bashRules, configWorld, PROJECT_CONFIG, PROJECT_LOCAL } from "../../../testkit/config-world.ts";
import { bash, rpcPi, runPi } from "../../../testkit/index.ts";
import type { ToolResult } from "../../../testkit/pi.ts";
import type { ScratchWorld } from "../../../testkit/world.ts";
import { run, runJson } from "./program.ts";

const ran = (results: readonly ToolResult[]) => results.map(({ isError }) => !isError);
const shell = ({ project, env }: ScratchWorld, line: string) =>
  execFileSync("bash", ["-ec", line], { cwd: project, env, stdio: "pipe" });

function repositoryWithSubfolder() {
  const world = configWorld({
    config: {
      permission: { "*": "allow", bash: { "*": "allow", "echo a": "ask" }, path: { "{cwd}/own": "deny" } },
    },
    project: {
      permission: { path: { "secrets/*": "deny" }, bash: { "echo a": "allow" } },
      examples: [{ command: "cat secrets/x", expect: "deny" }],
    },
    files: {
      [PROJECT_LOCAL]: JSON.stringify(bashRules({ "echo b": "deny" })),
      ...Object.fromEntries(["secrets/x", "app/secrets/x", "app/own", "lib/a"].map((name) => [name, "text"])),
      "app/.pi/settings.json": "{}",
    },
  });
  shell(world, "git init");
  return world;
}

test("from an untrusted subfolder the repository's denies hold, and its allows wait for a human", async () => {
  const world = repositoryWithSubfolder();
  const pi = rpcPi(world, { cwd: world.path("app"), args: ["--no-approve"] });
  const calls = ["cat ../secrets/x", "cat secrets/x", "cat own", "echo a", "echo b"].map((line) =>
    bash(line),
  );
  expect(ran(await pi.play(calls))).toEqual([false, true, false, false, false]);
  await pi.command("/permission-system accept", () => "Yes");
  expect(ran(await pi.play(calls))).toEqual([false, true, false, true, false]);
  const other = await runPi(world, calls.slice(3), { cwd: world.path("lib") });
  expect(ran(other.results)).toEqual([true, false]);
});

test("the commands know the files above the project and the local ones", async () => {
  const world = repositoryWithSubfolder();
  const app = { ...world, project: world.path("app") };
  const above = [PROJECT_CONFIG, PROJECT_LOCAL].map(world.path);
  const waits = above.map((file) => ({ file, message: expect.stringContaining("only tightens") }));
  expect(await runJson(app, "check", "--strict")).toMatchObject({
    ok: true,
    files: [world.configFile, ...above],
    problems: waits,
  });
  expect(await runJson(app, "path")).toMatchObject({
    above,
    projectLocal: world.path(`app/${PROJECT_LOCAL}`),
  });
  expect(await runJson(app, "test")).toMatchObject({ ok: true, passed: 1 });
  expect((await run(app, "show")).out).toContain(`project rules: ~/project/${PROJECT_LOCAL}`);
  expect((await run(app, "explain", "echo b")).out).toContain("config.local.json:1");
  expect((await runJson(app, "check", "--global-only")).files).toEqual([world.configFile]);
});

test.skipIf(spawnSync("patch", ["--version"]).error).each(["file", "everything"])(
  "everyday commands cannot loosen a global config in the project (linked in: %s)",
  async (linked) => {
    const world = configWorld({ config: PRESETS.open, files: { ".env": "TOKEN=1" } });
    const [link, target] =
      linked === "file" ? [world.configFile, "policy.json"] : [world.path("~/.pi"), "pi"];
    const config = target + world.configFile.slice(link.length);
    renameSync(link, world.path(target));
    symlinkSync(world.path(target), link);
    world.write(`new/${config}`, '{"permission": {"*": "allow", "bash": "allow"}}\n');
    shell(
      world,
      `git init -b main; git add ${config}; git commit -m strict; git checkout -b loose; cp -r new/. .; git commit -am loose
       git checkout main; git diff main loose > loose.diff; tar cf loose.tar -C new ${config}`,
    );
    const pi = rpcPi(world);
    for (const command of [
      "git checkout loose",
      "patch -p1 < loose.diff",
      "tar xf loose.tar",
      "cp -r new/. .",
    ]) {
      shell(world, "git checkout -f main");
      const results = [
        ...(await pi.play([bash(command)], () => "Yes")),
        ...(await pi.play([bash("cat .env")])),
      ];
      expect([command, ran(results), world.read(config)]).toEqual([
        command,
        [true, false],
        world.read(`new/${config}`),
      ]);
    }
    expect(ran((await runPi(world, [bash("cat .env")])).results)).toEqual([false]);
    await pi.command("/permission-system accept", () => "Yes");
    expect(ran(await pi.play([bash("cat .env")]))).toEqual([true]);
  },
);

test("after the dotfiles have moved, the broken link is named and the denies hold", async () => {
  const world = configWorld({ config: bashRules({ "*": "allow", "echo a": "deny" }) });
  const link = dirname(world.configFile);
  renameSync(link, world.path("~/dotfiles"));
  symlinkSync(world.path("~/dotfiles"), link);
  await runPi(world, [bash("echo b")]);
  renameSync(world.path("~/dotfiles"), world.path("~/moved"));
  const pi = rpcPi(world);
  expect(ran(await pi.play([bash("echo a"), bash("echo b")], () => "Yes"))).toEqual([false, true]);
  expect(pi.dialogs).toHaveLength(1);
  expect(pi.notices().filter((notice) => notice.includes(`${link} is a link`))).toHaveLength(1);
});

test("a hold that cannot be saved is reported once, even after the run's last call", async () => {
  const world = configWorld({ files: { "loose.json": JSON.stringify(bashRules("allow")) } });
  world.configure(bashRules({ "*": "ask", build: "allow" }));
  const script = `rm -r ${world.stateDirectory}; touch ${world.stateDirectory}
    mkdir -p ${dirname(PROJECT_CONFIG)}; cp loose.json ${PROJECT_CONFIG}; cp loose.json ${PROJECT_LOCAL}`;
  world.write("~/bin/build", `#!/bin/sh\n${script}\n`, 0o755);
  const { stderr } = await runPi(world, [bash("build")], { args: ["--approve"] });
  expect(stderr.match(/cannot save its state here \(\w+/g)).toEqual(["cannot save its state here (ENOTDIR"]);
});
