import { cpSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import {
  agentFile,
  bashRules,
  configWorld,
  PROJECT_CONFIG,
  PROJECT_LOCAL,
  verdicts,
} from "../../../../testkit/config-world.ts";
import { openGate } from "../index.ts";
import { digest } from "./state.ts";

type World = ReturnType<typeof configWorld>;

const OWN = "~/.pi/agent/extensions/pi-permission-system";
const STRICT = bashRules({ "*": "allow", a: "deny" });

/** Moves a file or a directory, and leaves a link in its place. */
function linkTo(world: World, path: string, target: string): void {
  renameSync(world.path(path), world.path(target));
  symlinkSync(world.path(target), world.path(path));
}

/** A process that has no memory of the others. */
async function readerIn({ home, env }: World, cwd: string) {
  return (await openGate({ cwd, home, env, projectFiles: "trusted" })).config;
}

describe("a broken link", () => {
  test.each([
    "~/.pi",
    "~/.pi/agent",
    dirname(OWN),
    OWN,
    `${OWN}/config.json`,
    ".pi",
    dirname(PROJECT_CONFIG),
  ])("at %s is one fault that names it, and the last good denies hold", (link) => {
    const world = configWorld(link.startsWith("~") ? { config: STRICT } : { project: STRICT });
    linkTo(world, link, "~/dotfiles");
    const store = world.open();
    expect(verdicts(store.current(), "a", "b")).toBe("deny allow");
    renameSync(world.path("~/dotfiles"), world.path("~/moved"));
    for (const config of [store.current(), world.restart().current()]) {
      expect(verdicts(config, "a", "b")).toBe("deny ask!");
      expect(config.problems.map(({ severity, file, message }) => [severity, `${file} ${message}`])).toEqual([
        ["fault", expect.stringMatching(`${world.path(link)} (It )?is a link`)],
      ]);
    }
    renameSync(world.path("~/moved"), world.path("~/dotfiles"));
    expect([verdicts(store.current(), "a", "b"), store.current().problems]).toEqual(["deny allow", []]);
  });

  test.each([".pi/agents", "~/.pi/agent/agents", PROJECT_LOCAL])("that loops at %s is a fault", (link) => {
    const world = configWorld({ config: STRICT, links: { [link]: link.replace(/.*\//, "") } });
    const store = world.open();
    expect([store.current(), store.current("x")].map((config) => verdicts(config, "a", "b"))).toEqual([
      "deny ask!",
      "deny ask!",
    ]);
  });
});

test("a file is seen when it appears beneath directories that had been still", async () => {
  const world = configWorld({ config: bashRules({ "*": "allow" }) });
  const store = world.open();
  const steps = [
    () => mkdirSync(world.path(dirname(PROJECT_LOCAL)), { recursive: true }),
    () => world.write(PROJECT_LOCAL, JSON.stringify(STRICT)),
  ];
  for (const step of steps) {
    store.current();
    await sleep(80);
    expect(verdicts(store.current(), "a")).toBe("allow");
    step();
  }
  expect(verdicts(store.current(), "a")).toBe("deny");
});

describe("a global file in the project", () => {
  test.each([`${OWN}/config.json`, OWN, "~/.pi"])("waits for a human when %s is linked in", async (link) => {
    const world = configWorld({ config: STRICT });
    linkTo(world, link, "dotfiles");
    const store = world.open();
    await store.saveGrants("global", [{ surface: "read", pattern: "*" }]);
    await store.saveSettings({ debugLog: true });
    expect(store.pending()).toEqual([]);
    world.configure(bashRules("allow", { yoloMode: true }));
    expect([verdicts(store.current(), "a", "b"), store.current().settings.yoloMode]).toEqual([
      "deny allow",
      false,
    ]);
    // Cleaning the work tree must not remove the hold.
    if (!link.endsWith(".json")) rmSync(world.stateDirectory, { recursive: true, force: true });
    const elsewhere = await readerIn(world, dirname(world.write("~/other/a", "")));
    expect([elsewhere, world.restart()].map((one) => verdicts(one.current(), "a"))).toEqual(["deny", "deny"]);
    store.accept(store.pending());
    expect([store, elsewhere, world.restart()].map((one) => verdicts(one.current(), "a"))).toEqual([
      "allow",
      "allow",
      "allow",
    ]);
  });

  test("may be of any kind, and the project may be the home directory", async () => {
    const world = configWorld({
      config: STRICT,
      files: { "~/.pi/agent/agents/x.md": agentFile("permission:", "  bash: deny") },
    });
    const store = await readerIn(world, world.home);
    world.write(`${OWN}/config.local.json`, JSON.stringify(bashRules("allow")));
    world.write("~/.pi/agent/pi-permissions.jsonc", '{"yoloMode": true}');
    rmSync(world.path("~/.pi/agent/agents/x.md"));
    expect([
      verdicts(store.current(), "a"),
      verdicts(store.current("x"), "b"),
      store.current().settings.yoloMode,
    ]).toEqual(["deny", "deny", false]);
  });

  test("is told apart from one that is linked to elsewhere", () => {
    const world = configWorld({ config: STRICT });
    linkTo(world, "~/.pi", "~/dotfiles");
    const store = world.open();
    store.current();
    world.configure(bashRules("allow"));
    expect([verdicts(store.current(), "a"), store.pending()]).toEqual(["allow", []]);
  });
});

describe("a hold", () => {
  const copyAndRemove = (from: string, to: string): void => {
    cpSync(from, to, { recursive: true });
    rmSync(from, { recursive: true });
  };

  test.each([
    ["renamed", renameSync],
    ["moved to another disk", copyAndRemove],
  ])("follows a project that is %s", async (_how, move) => {
    const world = configWorld({ project: STRICT });
    const store = world.open();
    world.setProject(bashRules("allow"));
    store.pending();
    const cwd = world.path("~/renamed");
    move(world.project, cwd);
    const unrelated = dirname(world.write("~/other/a", ""));
    expect((await readerIn(world, unrelated)).pending()).toEqual([]);
    expect(verdicts((await readerIn(world, cwd)).current(), "a")).toBe("deny");
    const { config } = await openGate({
      cwd,
      home: world.home,
      env: world.env,
      projectFiles: "trusted",
      savesState: true,
    });
    expect(verdicts(config.current(), "a")).toBe("deny");
    config.accept(config.pending());
    expect(verdicts((await readerIn(world, cwd)).current(), "a")).toBe("allow");
    expect(readdirSync(world.stateDirectory)).not.toContain(digest(world.project));
  });

  test.each([false, true])("of the previous release still counts (the state has to move: %s)", (isLinked) => {
    const world = configWorld({ project: bashRules("allow") });
    const record = { scope: world.project, text: JSON.stringify(STRICT), revision: "" };
    world.write(`${world.stateDirectory}/${digest(world.project)}/config.json.held`, JSON.stringify(record));
    if (isLinked) linkTo(world, "~/.pi", "~/dotfiles");
    expect(verdicts(world.open().current(), "a")).toBe("deny");
  });
});
