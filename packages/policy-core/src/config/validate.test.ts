import * as fc from "fast-check";
import * as v from "valibot";
import { expect, test } from "vitest";
import { SEEDED } from "../../test/build.ts";
import { jsonSchema } from "../../test/json-schema.ts";
import { type Config, DEFAULT_SETTINGS, settingsOf, validateConfig } from "../index.ts";
import shipped from "./config.schema.json" with { type: "json" };
import { likelyName } from "./likely.ts";
import { ConfigSchema } from "./schema.ts";

const FULL: Config = {
  $schema: "./config.schema.json",
  permission: {
    "*": "ask",
    bash: {
      "make *": "allow",
      "pip *": { action: "deny", reason: "use uv" },
      "a\nb": { action: "allow", unlessDenied: true },
    },
  },
  examples: [
    { command: "make", cwd: "src", expect: "allow" },
    { tool: "read", path: ".env", input: { limit: 1 }, agent: "scout", expect: "deny" },
  ],
  yoloMode: true,
  forwardingTimeoutMs: 1,
  promptTimeoutMs: 30_000,
  promptNotifications: ["bell", "osc9"],
  authorizerChain: ["judge"],
  shellTools: { run: { commandArgument: "cmd", workdirArgument: "dir" } },
  commandEffects: {
    hg: {
      effects: ["read"],
      unlessOption: ["-o"],
      subcommands: { log: "read", id: [], q: { effects: "write" } },
    },
  },
  judge: { mode: "enforce", model: "a/b", timeoutMs: 5 },
};

const messages = (value: unknown) =>
  validateConfig(value).issues.map(({ severity, message }) => `${severity}: ${message}`);

test("the shipped JSON Schema is current. If not, run this package's schema script", () => {
  expect(shipped).toEqual(jsonSchema);
});

test("a valid config comes back whole", () => {
  expect(validateConfig(FULL)).toEqual({ config: FULL, issues: [] });
});

type Holder = Record<string, unknown>;

/** The place that these turns lead to from `holder[key]`. */
function follow(holder: Holder, key: string, [turn, ...rest]: number[]): [Holder, string] {
  const child = holder[key];
  const names = typeof child === "object" && child ? Object.keys(child) : [];
  const next = names[(turn ?? Number.NaN) % names.length];
  return next === undefined ? [holder, key] : follow(child as Holder, next, rest);
}

test("whatever valibot rejects in a damaged config is a fault, and what is kept is valid", async () => {
  const junk = fc.oneof(
    fc.constantFrom<unknown>(
      "allow",
      "deny",
      "read",
      "bell",
      "",
      "x".repeat(501),
      0,
      1,
      1.5,
      -1,
      true,
      false,
      null,
      [],
      {},
    ),
    fc.jsonValue({ maxDepth: 1 }),
  );
  const keys = fc.constantFrom(
    "action",
    "reason",
    "tool",
    "command",
    "effects",
    "judge",
    "constructor",
    "x-y",
  );
  const damage = fc.record({
    route: fc.array(fc.nat(), { maxLength: 6 }),
    how: fc.constantFrom("set", "add", "drop"),
    junk,
    keys,
  });
  await fc.assert(
    fc.property(fc.array(damage, { minLength: 1, maxLength: 2 }), (damages) => {
      const root = { config: structuredClone(FULL) };
      for (const { route, how, junk, keys } of damages) {
        const [holder, key] = follow(root, "config", route);
        if (how === "set" || Array.isArray(holder)) holder[key] = structuredClone(junk);
        else if (how === "add") holder[keys] = structuredClone(junk);
        else delete holder[key];
      }
      const { config, issues } = validateConfig(root.config);
      if (!v.is(ConfigSchema, root.config)) expect(issues).not.toEqual([]);
      if (issues.length === 0) expect(config).toEqual(root.config);
      expect([v.is(ConfigSchema, config), validateConfig(config)]).toEqual([true, { config, issues: [] }]);
    }),
    SEEDED,
  );
});

test("actions are read as they were meant", () => {
  const { config, issues } = validateConfig({
    permission: { read: "Allow", bash: { "rm *": { action: " DENY" } } },
  });
  expect([config, issues]).toEqual([
    { permission: { read: "allow", bash: { "rm *": { action: "deny" } } } },
    [],
  ]);
});

test("a fault costs only the part that cannot be read", () => {
  const bash = { "rm *": { action: "deny", reason: 5 }, ls: "yes", "dd *": "deny" };
  const { config, issues } = validateConfig({
    yoloMode: "no",
    authorizerChain: [1, "judge"],
    permission: { bash },
  });
  expect(config).toEqual({
    authorizerChain: ["judge"],
    permission: { bash: { "rm *": { action: "deny" }, "dd *": "deny" } },
  });
  expect(issues.map(({ path }) => path)).toEqual([
    ["yoloMode"],
    ["authorizerChain", 0],
    ["permission", "bash", "rm *", "reason"],
    ["permission", "bash", "ls"],
  ]);
});

const inBash = (ruling: unknown) => ({ permission: { bash: { "rm *": ruling } } });
const ACTIONS = '"allow", "ask" or "deny"';

test.each<[unknown, string]>([
  [[], "The config must be an object, not a list."],
  [{ permissions: {} }, 'permissions is not a known key. Did you mean "permission"?'],
  [{ yolo_mode: true }, 'yolo_mode is not a known key. Did you mean "yoloMode"?'],
  [
    { rules: { bash: "deny" } },
    'rules is not a known key, so its deny is not read. Rules go inside "permission".',
  ],
  [{ deny: ["rm *"] }, 'deny is not a known key, so its deny is not read. Rules go inside "permission".'],
  [
    { permission: { deny: ["Bash(rm:*)"] } },
    `permission.deny is a list in Claude Code's format. Write each rule as "bash": {"git push *": "deny"}.`,
  ],
  [
    { permission: { "Bash(git commit:*)": "deny" } },
    `permission["Bash(git commit:*)"] is in Claude Code's spelling. Write "bash": {"git commit *": …}.`,
  ],
  [
    { permission: { "write, edit": "deny" } },
    'permission["write, edit"] names several surfaces. Give each one an entry of its own.',
  ],
  [
    { permission: { "fetch\u200B": "deny" } },
    'permission["fetch\\u200b"] is not a surface or a tool. Did you mean "fetch"?',
  ],
  [
    { permission: { "*.env": "deny" } },
    'permission["*.env"] is not a surface or a tool. If it is a pattern, put it inside a surface such as "bash" or "path".',
  ],
  [
    { permission: { bash: { "“rm *”": "deny" } } },
    'permission.bash["“rm *”"] never matches: its curly quotes are part of the pattern. Write "rm *".',
  ],
  [{ bash: "ask" }, 'bash is a surface. Move it inside "permission".'],
  [{ judge: { size: 1 } }, 'judge.size is not a known key. Use "mode", "model" or "timeoutMs".'],
  [{ judge: { model: "" } }, "judge.model must not be empty."],
  [{ judge: { model: {} } }, "judge.model must be a string, not an object."],
  [{ judge: { mode: "block" } }, 'judge.mode must be "shadow" or "enforce", not "block".'],
  [{ yoloMode: "true" }, 'yoloMode must be true or false, not "true". Remove the quotes.'],
  [{ yoloMode: "untrue" }, 'yoloMode must be true or false, not "untrue".'],
  [
    { promptMaxRows: "12" },
    'promptMaxRows must be a whole number of at least 1, not "12". Remove the quotes.',
  ],
  [{ promptMaxRows: "true" }, 'promptMaxRows must be a whole number of at least 1, not "true".'],
  [{ yoloMode: "1" }, 'yoloMode must be true or false, not "1".'],
  [
    { shellTools: { a: { commandArgument: "c", reason: 1 } } },
    'shellTools.a.reason is not a known key. Use "commandArgument" or "workdirArgument".',
  ],
  [
    inBash({ action: "deny", unlessDenied: true }),
    'permission.bash["rm *"].unlessDenied is not a known key. Use "action" or "reason".',
  ],
  [{ promptMaxRows: 0 }, "promptMaxRows must be a whole number of at least 1, not 0."],
  [{ authorizerChain: "judge" }, 'authorizerChain must be a list, not "judge". Put it in [brackets].'],
  [{ shellTools: { run: {} } }, 'shellTools.run lacks the key "commandArgument".'],
  [{ examples: [{ tool: "read" }] }, 'examples[0] lacks the key "expect".'],
  [inBash("dney"), `permission.bash["rm *"] must be ${ACTIONS}, not "dney". Did you mean "deny"?`],
  [inBash("block"), `permission.bash["rm *"] must be ${ACTIONS}, not "block". Did you mean "deny"?`],
  [inBash("x".repeat(99)), `permission.bash["rm *"] must be ${ACTIONS}, not "${"x".repeat(80)}…".`],
  [inBash(false), 'permission.bash["rm *"] must be "allow", "ask", "deny" or an object, not false.'],
  [inBash({ action: "ask" }), 'permission.bash["rm *"].action must be "deny", not "ask".'],
  [
    inBash({ action: "allow", unlessDenied: false }),
    'permission.bash["rm *"].unlessDenied must be true, not false.',
  ],
  [
    inBash({ action: "deny", reason: "x".repeat(501) }),
    'permission.bash["rm *"].reason is longer than 500 characters.',
  ],
  [
    { permission: { bash: { reason: "no" } } },
    'permission.bash.reason belongs to a pattern. Write {"*": {"action": "deny", "reason": "…"}}.',
  ],
  [
    { permission: { path_wirte: "deny" } },
    'permission.path_wirte is not a surface. Did you mean "path_write"?',
  ],
  [
    { permission: { path_delete: "deny" } },
    'permission.path_delete is not a surface. Use "path_read" or "path_write".',
  ],
])("%j", (value, message) => {
  expect(messages(value)).toEqual([`fault: ${message}`]);
});

test("odd but valid values pass", () => {
  expect(messages({ permission: { "path_*": "ask", xpath_query: "ask", path_read: "ask" } })).toEqual([]);
  expect(messages(inBash({ action: "deny", reason: "😀".repeat(500) }))).toEqual([]);
});

test("a damaged rule that says deny is kept as a deny", () => {
  const ruling = { action: "deny", unlessDenied: true };
  expect(validateConfig(inBash(ruling)).config).toEqual(inBash({ action: "deny" }));
});

test("a key named __proto__ is data", () => {
  const { config } = validateConfig(JSON.parse('{"permission": {"bash": {"__proto__": "deny"}}}'));
  expect(Object.entries(config.permission?.bash ?? {})).toEqual([["__proto__", "deny"]]);
});

test("keys that valibot would skip are checked, and every key keeps its place", () => {
  const text = '{"judge":{"timeoutMs":1,"mode":"shadow"},"permission":{"constructor":"deny","a":"ask"}}';
  expect(JSON.stringify(validateConfig(JSON.parse(text)))).toBe(`{"config":${text},"issues":[]}`);
  expect(messages({ permission: { prototype: "x" }, shellTools: [], a: 1, b: 1 })).toEqual([
    `fault: permission.prototype must be ${ACTIONS}, not "x".`,
    "fault: shellTools must be an object, not a list.",
    "warning: a is not a known key, and is ignored.",
    "warning: b is not a known key, and is ignored.",
  ]);
});

test.each([
  [{ sandbox: { enabled: true } }, "warning"],
  [{ sandbox: true }, "warning"],
  [{ sandboxed: true }, "warning"],
  [{ network: { allowedDomains: ["example.com"] } }, "warning"],
  [{ network: "deny" }, "fault"],
  [{ sandbox: "requierd" }, "fault"],
  [{ sandbx: "auto" }, "fault"],
])("%j, which may be meant for another tool, is a %s", (config, severity) => {
  expect(validateConfig(config).issues.map((issue) => issue.severity)).toEqual([severity]);
});

test("endless nesting is a fault, not a crash", () => {
  let effect = {};
  for (let depth = 0; depth < 20_000; depth++) effect = { subcommands: { a: effect } };
  expect(messages({ commandEffects: { a: effect } })).toEqual([
    expect.stringMatching(/nested more than 64 levels deep\.$/),
  ]);
});

test("a key that has no effect loads with a notice", () => {
  expect(messages({ wrapperFloors: "always" })).toEqual([
    "notice: wrapperFloors has no effect: the command inside a wrapper is always assessed.",
  ]);
});

test("the defaults are those that the schema states", () => {
  const stated = (properties: object) =>
    Object.fromEntries(
      Object.entries(properties).flatMap(([key, value]) =>
        "default" in value ? [[key, value.default]] : [],
      ),
    );
  const judge = stated(shipped.properties.judge.properties);
  expect(DEFAULT_SETTINGS).toEqual({ ...stated(shipped.properties), judge });
});

test("later settings replace earlier ones, but tools and effects merge by name", () => {
  const later: Config = {
    yoloMode: undefined,
    authorizerChain: [],
    shellTools: { sh: { commandArgument: "c" } },
    commandEffects: { hg: {}, fossil: {} },
  };
  const { $schema, permission, examples, ...earlier } = FULL;
  expect(settingsOf([FULL, later])).toEqual({
    ...DEFAULT_SETTINGS,
    ...earlier,
    authorizerChain: [],
    shellTools: { ...FULL.shellTools, ...later.shellTools },
    commandEffects: later.commandEffects,
  });
  expect(settingsOf([FULL, { judge: { model: "c/d" } }]).judge).toEqual({
    mode: "shadow",
    model: "c/d",
    timeoutMs: 15_000,
  });
});

test.each([
  ["bsah", "bash"],
  ["BASH", "bash"],
  ["bas", "bash"],
  ["xbash", "bash"],
  ["ash", "bash"],
  ["sh", undefined],
  ["xybash", undefined],
  ["bsxh", undefined],
  ["bxah", undefined],
  ["bsahx", undefined],
  ["task", undefined],
  ["ba", undefined],
  ["extrnal-dirctory", "external_directory"],
  ["extrnl-dirctory", undefined],
  ["bath", "bash"],
])("%s is likely a slip for %s", (typed, expected) => {
  expect(likelyName(typed, ["bash", "path", "external_directory"])).toBe(expected);
});

test("an unknown setting, or a slip that loses no deny, is only a warning", () => {
  const permission = { "read, ls": "allow" };
  expect(
    messages({ desktopNotifications: true, authorizerTrust: { a: "allow" }, "\u001b[2J": 1, permission }),
  ).toEqual([
    "warning: desktopNotifications is not a known key, and is ignored.",
    "warning: authorizerTrust is not a known key, and is ignored.",
    'warning: ["\\u001b[2J"] is not a known key, and is ignored.',
    'warning: permission["read, ls"] names several surfaces. Give each one an entry of its own.',
  ]);
});
