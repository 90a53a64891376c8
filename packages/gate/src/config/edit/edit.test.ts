import { execFile } from "node:child_process";
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import {
  agentFile,
  bashRules,
  configWorld,
  PROJECT_CONFIG,
  PROJECT_LOCAL,
  verdicts,
} from "../../../../../testkit/config-world.ts";
import { removeValue, setValue } from "./json.ts";

const bash = (pattern: string) => [{ surface: "bash", pattern }];

describe("an edit moves no other byte", () => {
  test.each([
    ["", '{\n  "k": 1\n}\n'],
    ["// note", '// note\n{\n  "k": 1\n}\n'],
    ["{}", '{\n  "k": 1\n}'],
    ["{ // note\n}", '{ // note\n  "k": 1\n}'],
    ['{ "a": 0 }', '{ "a": 0, "k": 1 }'],
    ['{\n\t"a": 0 // about a\n}', '{\n\t"a": 0, // about a\n\t"k": 1\n}'],
    ['{\r\n    "a": 0,\r\n    // end\r\n}', '{\r\n    "a": 0,\r\n    "k": 1,\r\n    // end\r\n}'],
    ['{\n  "a": 0 /* x\n y */\n}', '{\n  "a": 0, /* x\n y */\n  "k": 1\n}'],
    ['{"k": 0, "k": /* c */ 0}', '{"k": 0, "k": /* c */ 1}'],
  ])("setting in %j", (text, edited) => expect(setValue(text, ["k"], 1)).toBe(edited));

  test.each([
    ['{ "a": 0, "k": 1 }', '{ "a": 0 }'],
    ['{\r\n  "k": 1,\r\n  "a": 0\r\n}', '{\r\n  "a": 0\r\n}'],
    ['{\n  "a": 0, // about a\n  "k": 1\n}', '{\n  "a": 0 // about a\n}'],
    ['{\n  "k": 1, // stays\n  "a": 0\n}', '{\n   // stays\n  "a": 0\n}'],
    ['{ "a": 0 }', '{ "a": 0 }'],
  ])("removing from %j", (text, edited) => expect(removeValue(text, ["k"])).toBe(edited));
});

test("a save keeps the encoding, line ends, mode and link", async () => {
  const world = configWorld({
    links: { "~/.pi/agent/extensions/pi-permission-system/config.json": "~/dotfiles/c.json" },
  });
  const utf16 = (...lines: string[]) => Buffer.from(`\uFEFF${lines.join("\r\n")}`, "utf16le");
  const real = world.write("~/dotfiles/c.json", "");
  writeFileSync(real, utf16("{", '  "permission": {', '    "bash": "Ask" // é', "  }", "}"));
  chmodSync(real, 0o640);
  await world.open().saveGrants("global", bash("make"));
  expect(readFileSync(real)).toEqual(
    utf16(
      "{",
      '  "permission": {',
      '    "bash": {',
      '      "*": "ask",',
      '      "make": "allow"',
      "    } // é",
      "  }",
      "}",
    ),
  );
  expect([lstatSync(world.configFile).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o640]);
  expect(readdirSync(dirname(real))).toEqual(["c.json"]);
});

describe("a saved allow", () => {
  test.each([
    ["global", { "*": "ask", "git push *": "deny" }, undefined],
    ["global", { "git push *": "deny", "git log *": "ask" }, undefined],
    ["global", { "*": "deny", "git *": "ask", "git push *": "deny" }, undefined],
    ["global", { "git push *": "ask" }, { "git push *": "deny", "git log *": "ask" }],
    ["project", { "*": "ask", "git push *": "deny" }, undefined],
    ["project", "ask", { "git push *": "deny" }],
  ] as const)("in %s takes effect and lifts no deny: %j, %j", async (scope, global, project) => {
    const world = configWorld({ config: bashRules(global), project: project && bashRules(project) });
    const store = world.open();
    expect(verdicts(store.current(), "git log", "git push")).toBe("ask deny");
    await store.saveGrants(scope, bash("git *"));
    for (const after of [store, world.restart()]) {
      expect(verdicts(after.current(), "git log", "git push")).toBe("allow deny");
      expect(after.pending()).toEqual([]);
    }
  });

  test("lifts no deny of an agent that is not running", async () => {
    const files = { "~/.pi/agent/agents/x.md": agentFile("permission:", "  bash:", '    "*": deny') };
    const store = configWorld({ config: bashRules({ "*": "ask" }), files }).open();
    await store.saveGrants("global", bash("make"));
    expect([verdicts(store.current(), "make"), verdicts(store.current("x"), "make")]).toEqual([
      "allow",
      "deny",
    ]);
  });

  test.each([
    [{ "*": "ask" }, "make *"],
    [{ "*": "allow", "make *": "ask" }, "make **"],
  ])("with a wildcard on bash stays a grant, and leaves %j as it is", async (rules, key) => {
    const world = configWorld({ config: bashRules(rules) });
    await world.open().saveGrants("global", bash("make *"));
    const saved = { ...rules, [key]: { action: "allow", unlessDenied: true } };
    expect(JSON.parse(world.read(world.configFile)).permission.bash).toEqual(saved);
  });

  test("keeps a literal wildcard literal", async () => {
    const store = configWorld({ config: {} }).open();
    await store.saveGrants("global", bash("rm ?"));
    expect(verdicts(store.current(), "rm *", "rm x")).toBe("allow ask");
  });

  test("can be removed again, leaving the rules as they were", async () => {
    const world = configWorld({ config: bashRules("ask"), project: { permission: { "*": "allow" } } });
    const store = world.open();
    const before = world.read(PROJECT_CONFIG);
    await store.saveGrants("project", bash("make"));
    expect(verdicts(store.current(), "make", "ls")).toBe("allow ask");
    await store.removeGrant("project", { surface: "bash", pattern: "make" });
    expect(verdicts(store.current(), "make", "ls")).toBe("ask ask");
    expect([world.read(PROJECT_CONFIG), store.pending()]).toEqual([before, []]);
  });

  test("that took the place of an ask becomes that ask again when it is removed", async () => {
    const world = configWorld({ config: bashRules({ "*": "allow", "git push *": "ask" }) });
    const [store, before] = [world.open(), world.read(world.configFile)];
    await store.saveGrants("global", bash("git push *"));
    expect(verdicts(store.current(), "git push")).toBe("allow");
    await store.removeGrant("global", { surface: "bash", pattern: "git push *" });
    expect(world.read(world.configFile)).toBe(before);
  });

  test("does not accept somebody else's change", async () => {
    const world = configWorld({ config: {}, project: bashRules({ a: "ask" }) });
    const store = world.open();
    world.setProject(bashRules({ a: "allow" }));
    await store.saveGrants("project", bash("b"));
    for (const after of [store, world.restart()]) {
      expect(verdicts(after.current(), "a", "b")).toBe("ask allow");
      expect(after.pending()).toMatchObject([{ changes: ['- bash "a": "ask"', '+ bash "a": "allow"'] }]);
    }
  });
});

describe("a save is refused, and changes nothing", () => {
  test.each([
    ['{\n"debugLog": tru}', "it has a fault on line 2"],
    [JSON.stringify(bashRules({ "make *": "deny" })), 'it denies bash "make *"'],
  ])("in %j", async (config, why) => {
    const world = configWorld({ config });
    await expect(world.open().saveGrants("global", bash("make *"))).rejects.toThrow(why);
    expect(world.read(world.configFile)).toBe(config);
  });

  test("in an untrusted project", async () => {
    const world = configWorld();
    await expect(world.open(false).saveGrants("project", bash("a"))).rejects.toThrow("does not trust");
    expect(readdirSync(world.project)).toEqual([]);
  });
});

test("settings are set and reset around the rest", async () => {
  const config = '{\n  // mine\n  "permission": {}\n}\n';
  const world = configWorld({ config });
  const store = world.open();
  await store.saveSettings({ yoloMode: true, debugLog: true });
  expect(store.current().settings).toMatchObject({ yoloMode: true, debugLog: true });
  await store.saveSettings({ yoloMode: undefined, debugLog: undefined });
  expect(world.read(world.configFile)).toBe(config);
});

test("processes that save at once lose nothing, though a dead one left its lock", async () => {
  const world = configWorld({ config: {}, files: { [PROJECT_LOCAL]: "// mine\n{}" } });
  const watching = world.open();
  const lock = `${world.path(PROJECT_LOCAL)}.lock`;
  mkdirSync(lock);
  utimesSync(world.write(`${lock}/dead`, ""), 1, 1);
  const program = `
    const { openGate } = await import(${JSON.stringify(new URL("../../index.ts", import.meta.url))});
    const { config: store } = await openGate(${JSON.stringify({ cwd: world.project, home: world.home, projectFiles: "trusted", savesState: true })});
    for (let i = 0; i < 20; i++) await store.saveGrants("project", [{ surface: "bash", pattern: process.argv[1] + i }]);`;
  const names = [..."abcdefghij"];
  await Promise.all(
    names.map((name) => promisify(execFile)(process.execPath, ["--input-type=module", "-e", program, name])),
  );
  const commands = names.flatMap((name) => Array.from({ length: 20 }, (_, index) => name + index));
  expect(verdicts(watching.current(), ...commands)).toBe(commands.map(() => "allow").join(" "));
  expect([watching.pending(), world.restart().pending()]).toEqual([[], []]);
  expect(world.read(PROJECT_LOCAL)).toMatch(/^\/\/ mine\n/);
  expect(readdirSync(dirname(lock))).toEqual(["config.local.json"]);
}, 300_000);
