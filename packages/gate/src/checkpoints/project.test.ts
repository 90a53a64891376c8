import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { relative } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../../../testkit/index.ts";
import { openGate } from "../index.ts";
import { writesOf } from "./writes.ts";

async function setUp(config: object = { checkpoints: true }, files = {}) {
  const permission = { "*": "allow", path: { "*.env": "deny" } };
  const world = scratch({ files: { "a.txt": "a", ...files }, config: { permission, ...config } });
  world.git("init", "-q");
  const gate = await openGate({
    cwd: world.project,
    home: world.home,
    env: world.env,
    projectFiles: "tighten-only",
  });
  const start = async (toolName, input, options = {}) =>
    gate.checkpoints.start({ toolName, input }, await gate.assess({ toolName, input }), options);
  return { world, gate, start };
}

test("a call is covered unless it is known to change nothing in the project", async () => {
  const { world, gate } = await setUp();
  const describe = async (toolName, input) => {
    const writes = writesOf(await gate.assess({ toolName, input }));
    const paths = writes?.paths.map((path) => relative(world.project, path)) ?? [];
    return writes ? [writes.onlyPaths ? "only" : "any", ...paths].join(" ") : "none";
  };
  const commands = {
    "git status && cat a.txt | wc -l": "none",
    "cd .. && ls 2>/dev/null": "none",
    "timeout 5 grep -r x .": "none",
    "find . -name '*.txt' | xargs wc -l": "none",
    "cat a.txt > ~/copy.txt": "any",
    "X=1": "none",
    "cat a.txt > b.txt": "any b.txt",
    'echo x > "$(cat a.txt)"': "any",
    "rm a.txt": "any a.txt",
    "timeout 5 make": "any",
    "PATH=./bin ls": "any",
    'eval "$(cat a.txt)"': "any",
    "ls (": "any",
  };
  const found = {};
  for (const command of Object.keys(commands)) found[command] = await describe("bash", { command });
  expect(found).toEqual(commands);

  const calls = [
    ["read", { path: "a.txt" }, "none"],
    ["grep", { pattern: "x" }, "none"],
    ["find", { pattern: "*" }, "none"],
    ["ls", {}, "none"],
    ["/skill", { name: "review" }, "none"],
    ["write", { path: "~/notes.txt" }, "none"],
    ["write", { path: "b.txt" }, "only b.txt"],
    ["edit", { path: "a.txt" }, "only a.txt"],
    ["powershell", { command: "dir" }, "any"],
    ["codemode", { code: "" }, "any"],
    ["notebook", { path: "a.txt" }, "any a.txt"],
    ["mcp__files__move", { path: "a.txt" }, "any a.txt"],
  ] as const;
  for (const [tool, input, expected] of calls)
    expect([tool, await describe(tool, input)]).toEqual([tool, expected]);
});

test("no checkpoint is taken unless a config asks, and a file that may only tighten cannot switch them off", async () => {
  const project = (checkpoints) => ({
    ".pi/extensions/pi-permission-system/config.json": JSON.stringify({ checkpoints }),
  });
  const takesOne = async (config, files) =>
    (await (await setUp(config, files)).start("bash", { command: "make" })) !== undefined;
  expect([
    await takesOne({}, {}),
    await takesOne({}, project(true)),
    await takesOne({ checkpoints: true }, project(false)),
  ]).toEqual([false, true, true]);
});

test("calls that run at the same time share a checkpoint, whose label is masked", async () => {
  const { world, start } = await setUp();
  const first = await start("bash", { command: "API_TOKEN=hunter2hunter2 make" });
  const second = await start("notebook", { path: "a.txt" });
  world.write("a.txt", "by the second");
  expect(await first?.finish()).toBeUndefined();
  world.write("b.txt", "by the second, later");
  const saved = await second?.finish();
  expect([saved?.id, saved?.label, saved?.changes.map(({ path }) => path)]).toEqual([
    first?.id,
    "API_TOKEN=[redacted] make, together with notebook a.txt",
    ["a.txt", "b.txt"],
  ]);
});

test("what is excluded follows the policy as it changes", async () => {
  const { world, start } = await setUp(undefined, { "prod.env": "x", "notes.md": "y" });
  const held = async () => {
    const started = await start("bash", { command: "make" });
    await started?.finish();
    return ["a.txt", "prod.env", "notes.md"].filter((name) => started?.holds(world.path(name)));
  };
  expect(await held()).toEqual(["a.txt", "notes.md"]);
  world.configure({ checkpoints: true, permission: { "*": "allow", path_read: { "*.md": "deny" } } });
  expect(await held()).toEqual(["a.txt", "prod.env"]);
});

test("a project that holds pi's own directory does not store it", async () => {
  const { world } = await setUp();
  rmSync(world.path(".git"), { recursive: true });
  for (const args of ["init -q", "add -A"])
    execFileSync("git", args.split(" "), { cwd: world.home, env: world.env });
  for (const name of ["a.txt", "~/.pi/agent/auth.json"]) world.write(name, "{}");
  const gate = await openGate({ cwd: world.home, home: world.home, env: world.env });
  const call = { toolName: "bash", input: { command: "make" } };
  const started = await gate.checkpoints.start(call, await gate.assess(call));
  expect(["a.txt", "~/.pi/agent/auth.json"].map((name) => started?.holds(world.path(name)))).toEqual([
    true,
    false,
  ]);
  expect(await started?.finish()).toBeUndefined();
});

test("it rejects if it does not hold a path that the verdict relies on", async () => {
  const { world, gate } = await setUp(undefined, { "big.bin": "x".repeat(11 * 2 ** 20) });
  const call = { toolName: "bash", input: { command: "make" } };
  const assessment = await gate.assess(call);
  const relyingOn = (name) =>
    gate.checkpoints.start(call, { ...assessment, reliesOnCheckpoint: [world.path(name)] });
  await expect(relyingOn("big.bin")).rejects.toThrow(`It cannot hold all of ${world.path("big.bin")}.`);
  expect(await relyingOn("a.txt")).toBeDefined();
});
