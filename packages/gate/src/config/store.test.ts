import { mkdirSync, renameSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { DEFAULT_SETTINGS } from "@pi-permissions/policy-core";
import { describe, expect, test } from "vitest";
import {
  agentFile,
  bashRules,
  configWorld,
  LOOSE,
  PROJECT_CONFIG,
  verdicts,
} from "../../../../testkit/config-world.ts";
import { agentDirectory } from "../host/pi.ts";

test.each([
  [{}, "/h/.pi/agent"],
  [{ PI_CODING_AGENT_DIR: "~/a" }, "/h/a"],
  [{ PI_CODING_AGENT_DIR: "/b/" }, "/b"],
])("the agent directory under %j", (env, expected) => expect(agentDirectory(env, "/h")).toBe(expected));

test("with no files everything asks", () => {
  const config = configWorld().open().current();
  expect(config).toMatchObject({ unconfigured: true, problems: [], files: [], settings: DEFAULT_SETTINGS });
  expect(verdicts(config, "ls")).toBe("ask");
});

describe("scopes", () => {
  const four = () =>
    configWorld({
      config: bashRules(
        { a: "allow", b: "deny", c: "deny", d: "deny" },
        { promptMaxRows: 5, debugLog: true },
      ),
      project: bashRules({ b: "allow" }, { promptMaxRows: 6 }),
      files: {
        "~/.pi/agent/agents/x.md": agentFile("permission:", "  bash:", "    c: allow", "    d: ask"),
        ".pi/agents/x.md": agentFile("permission:", "  bash:", "    d: allow"),
      },
    });

  test("later ones win", () => {
    const store = four().open();
    expect(verdicts(store.current(), "a", "b", "c", "d")).toBe("allow allow deny deny");
    expect(verdicts(store.current("x"), "a", "b", "c", "d")).toBe("allow allow allow allow");
    expect(store.current().settings).toEqual({ ...DEFAULT_SETTINGS, promptMaxRows: 6, debugLog: true });
  });

  test("an untrusted project's are skipped with a warning", () => {
    const world = four();
    const config = world.open(false).current("x");
    expect(verdicts(config, "a", "b", "c", "d")).toBe("allow deny allow ask");
    expect(config.saveScopes).toEqual(["global"]);
    expect(world.problems(config)).toEqual(
      [PROJECT_CONFIG, ".pi/agents/x.md"].map((file) => [
        "warning",
        `project/${file}`,
        undefined,
        expect.stringContaining("Skipped"),
      ]),
    );
  });

  test.each(["../loose", "..\\loose", "a\0b", "x".repeat(300)])(
    "the odd agent name %# names no file",
    (name) => {
      const world = configWorld({
        config: {},
        files: { "~/.pi/agent/loose.md": agentFile("permission:", "  bash: allow") },
      });
      const config = world.open().current(name);
      expect(verdicts(config, "a")).toBe("ask");
      expect(config.problems.map(({ message }) => message)).toEqual([
        expect.stringContaining("is no file name"),
      ]);
    },
  );

  test("only the global config sets the Judge", () => {
    const config = configWorld({ project: { judge: { mode: "enforce" } } })
      .open()
      .current();
    expect(config.settings).toEqual(DEFAULT_SETTINGS);
    expect(config.problems).toMatchObject([{ severity: "warning", line: 2 }]);
  });

  test("a legacy file gives settings beneath the config, and no rules", () => {
    const legacy = JSON.stringify(bashRules("allow", { debugLog: true, promptMaxRows: 3, tools: {} }));
    const world = configWorld({
      config: { promptMaxRows: 4 },
      files: { "~/.pi/agent/pi-permissions.jsonc": legacy },
    });
    const config = world.open().current();
    expect(verdicts(config, "a")).toBe("ask");
    expect(config.settings).toEqual({ ...DEFAULT_SETTINGS, debugLog: true, promptMaxRows: 4 });
    expect(config.problems).toMatchObject([
      { severity: "warning", message: expect.stringContaining(world.configFile) },
    ]);
  });

  test("doubtful rules are warned of, and change nothing else", () => {
    const world = configWorld({
      config: { permission: { bsah: "deny", bash: { "rm *": "deny", "*": "allow" } } },
    });
    const config = world.open().current();
    expect(config.problems.map(({ severity, line }) => `${severity} ${line}`)).toEqual([
      "warning 3",
      "warning 5",
    ]);
    expect(verdicts(config, "ls")).toBe("allow");
  });
});

describe("live edits", () => {
  test("the config is the same object until a file changes", () => {
    const world = configWorld({ config: bashRules("allow") });
    const store = world.open();
    const first = store.current();
    world.configure(bashRules("allow"));
    expect(store.current()).toBe(first);
    rmSync(world.configFile);
    expect(verdicts(store.current(), "a")).toBe("ask");
  });

  test("rewrites of the same size in quick succession are all seen", () => {
    const world = configWorld();
    const store = world.open();
    for (let round = 0; round < 50; round++) {
      world.configure(bashRules({ [round % 2 ? "a" : "b"]: "deny" }));
      expect(verdicts(store.current(), "a")).toBe(round % 2 ? "deny" : "ask");
    }
  });

  test("so is one that puts the old modification time back", async () => {
    const world = configWorld({ config: bashRules({ b: "deny" }) });
    utimesSync(world.configFile, 1000, 1000);
    const store = world.open();
    store.current();
    await sleep(80);
    store.current();
    world.configure(bashRules({ a: "deny" }));
    utimesSync(world.configFile, 1000, 1000);
    expect(verdicts(store.current(), "a")).toBe("deny");
  });
});

describe("a faulty file", () => {
  test("keeps its last good denies, also after a restart", () => {
    const world = configWorld({ config: bashRules({ "*": "allow", a: "deny" }) });
    const store = world.open();
    expect(verdicts(store.current(), "a", "b", "c")).toBe("deny allow allow");
    world.configure("");
    store.current();
    world.configure('{"permission": {"bash": {"a": "allow", "b": "deny"');
    expect(verdicts(store.current(), "a", "b", "c")).toBe("deny deny ask!");
    expect(verdicts(world.restart().current(), "a", "b", "c")).toBe("deny deny ask!");
    expect(store.current().saveScopes).toEqual([]);
    world.configure(bashRules("allow"));
    expect(verdicts(store.current(), "a", "b", "c")).toBe("allow allow allow");
    expect(statSync(world.stateDirectory).mode & 0o777).toBe(0o700);
  });

  test.each(["config", "project"])("cannot loosen a setting: %s", (scope) => {
    const { settings } = configWorld({ [scope]: { ...LOOSE, permision: 1 } })
      .open()
      .current();
    expect(settings).toEqual(DEFAULT_SETTINGS);
  });

  test("can still tighten one, and keeps its shell tools under the denies", () => {
    const shellTools = { exec: { commandArgument: "cmd" } };
    const world = configWorld({
      config: { yoloMode: true },
      project: { yoloMode: false, shellTools, oops: 1 },
    });
    expect(world.open().current().settings).toEqual({ ...DEFAULT_SETTINGS, shellTools });
  });

  test.each<[string, (file: string) => void]>([
    ["not a regular file", (file) => mkdirSync(file)],
    ["a link to a file that does not exist", (file) => symlinkSync("gone", file)],
    ["part of a loop", (file) => symlinkSync(file, file)],
  ])("may be unreadable: %s", (why, spoil) => {
    const world = configWorld({
      config: bashRules("allow"),
      project: bashRules({ "*": "allow", a: "deny" }),
    });
    world.open().current();
    renameSync(world.path(PROJECT_CONFIG), world.path("moved"));
    spoil(world.path(PROJECT_CONFIG));
    const config = world.restart().current();
    expect(verdicts(config, "a", "b")).toBe("deny ask!");
    expect(config.problems).toMatchObject([{ severity: "fault", message: expect.stringContaining(why) }]);
  });

  test("may be too large", () => {
    const config = configWorld({ config: `{}${" ".repeat(2 ** 21)}` })
      .open()
      .current();
    expect(config.problems).toMatchObject([{ severity: "fault", message: "It is over the limit of 2 MB." }]);
  });
});
