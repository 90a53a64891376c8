import { readFileSync, writeFileSync } from "node:fs";
import { lookup, PRESETS } from "@pi-permissions/policy-core";
import { parse } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import { configWorld, PROJECT_CONFIG } from "../../../../../testkit/config-world.ts";
import { openGate } from "../../index.ts";

const OLDER = ["strict-1", "balanced-1", "open-1", "strict-2", "balanced-2", "open-2"];

/** The text that `init` wrote, with each `[before, after]` edit made to it. */
function older(name: string, ...edits: [string, string][]): string {
  const text = readFileSync(new URL(`../../../test/older-presets/${name}.txt`, import.meta.url), "utf8");
  return edits.reduce((edited, [before, after]) => {
    expect(edited).toContain(before);
    return edited.replace(before, after);
  }, text);
}

/** Upgrades a scope's config, and checks that a second run has nothing to do. */
async function upgraded(options, scope: "global" | "project" = "global") {
  const world = configWorld(options);
  const store = world.open();
  const plan = await store.planUpgrade(scope);
  await plan.apply();
  expect((await world.restart().planUpgrade(scope)).additions).toEqual([]);
  const { policy, settings, problems } = store.current();
  return {
    world,
    plan,
    settings,
    problems,
    text: readFileSync(plan.file, "utf8"),
    action: (surface: string, value: string) =>
      lookup(policy, surface, value.replace(/^\.\//, `${world.project}/`)).action,
    whyLeftOut: plan.leftOut.map(({ why }) => why.replace(world.configFile, "GLOBAL")),
  };
}

const withoutExamples = (text: string) => ({ ...parse(text), examples: undefined });
const today = (name: string) => PRESETS[name.slice(0, -2)];

const COMMANDS = [
  ...[
    "git status",
    "git add -A",
    "git push",
    "git stash drop",
    "mkdir a",
    "rm -rf ~/a",
    "npm test",
    "sudo ls",
  ],
  ...["node --env-file=.env a.js", "node --env-file=.env.example a.js", "echo > .git/commondir"],
];

/** Each name that a rule has, in directories that other rules have, so that a rule in the wrong order shows. */
function pathsToTry(): string[] {
  const patterns = Object.keys(parse(PRESETS.balanced).permission.path);
  const directories = ["/p/", "~/.ssh/", "~/.aws/", "/p/.password-store/", "/p/.env.d/"];
  const names = patterns.filter((one) => !/^[~/]/.test(one)).map((one) => one.replaceAll("*", "x"));
  return directories.flatMap((directory) => names.map((name) => directory + name));
}

async function verdictsIn(world): Promise<string[]> {
  const gate = await openGate({ cwd: world.project, home: world.home, env: world.env });
  const { policy } = gate.config.current();
  const verdicts = pathsToTry().map((path) => `${path}: ${lookup(policy, "path_read", path).action}`);
  for (const command of COMMANDS) {
    const { verdict } = await gate.assess({ toolName: "bash", input: { command } });
    verdicts.push(`${command}: ${verdict.action}`);
  }
  return verdicts;
}

describe.each(OLDER)("%s", (name) => {
  test("untouched, it gets the rules, the settings and the verdicts of today's preset", async () => {
    const { world, plan, text, problems } = await upgraded({ config: older(name) });
    expect([plan.preset, plan.leftOut, problems]).toEqual([name.slice(0, -2), [], []]);
    expect(withoutExamples(text)).toEqual(withoutExamples(today(name)));
    expect(await verdictsIn(world)).toEqual(await verdictsIn(configWorld({ config: today(name) })));
  });
});

describe.each(["strict-1", "balanced-2"])("%s", (name) => {
  test("in a project, it is upgraded too, and needs no acceptance", async () => {
    const { world, text, problems } = await upgraded(
      { config: today(name), project: older(name) },
      "project",
    );
    expect(withoutExamples(text)).toEqual(withoutExamples(today(name)));
    expect([problems, world.restart().pending()]).toEqual([[], []]);
  });
});

test.each([
  ["with CRLF and tabs", (text) => text.replaceAll("  ", "\t").replaceAll("\n", "\r\n"), /[^\r]\n|\n /],
  ["with trailing commas", (text) => text.replace(/(["}\]])(\n *[}\]])/g, "$1,$2"), /,,/],
  ["without comments", (text) => JSON.stringify(parse(text), null, 4), /\/\//],
  ["on one line", (text) => JSON.stringify(parse(text)), /\n/],
])("saved %s, it keeps that form", async (_form, save, foreign) => {
  const { text } = await upgraded({ config: save(older("balanced-1")) });
  expect(withoutExamples(text)).toEqual(withoutExamples(PRESETS.balanced));
  expect(text).not.toMatch(foreign);
});

test("the user's lines stay as they are, and the additions bring their comments", async () => {
  const config = older(
    "balanced-1",
    [
      '      "*.env": "deny",',
      '      // Mine, first.\n      "*.db": "deny", // customers\n      "*.env": "deny",',
    ],
    ['  "permission": {', '  /* quiet */ "debugLog": false,\n  "permission": {'],
  );
  const { text } = await upgraded({ config });
  const isOld = (line: string) => config.split("\n").includes(line);
  const kept = (lines: string) =>
    lines.split("\n").filter((line) => isOld(line) && !/^ *(},|"\*.env\.\w+":.*)$/.test(line));
  expect(kept(text)).toEqual(kept(config).filter((line) => !line.includes("@read-only")));
  expect(text).toContain('      // Mine, first.\n      "*.db": "deny", // customers\n');
  expect(text).toContain(`did to the project's files.\n  "checkpoints": true,\n`);
});

test.each([
  ['"edit": "allow"', "// Since an upgrade, it may also run @file-changes and @git-local."],
  ['"edit": "ask"', "{"],
])("with %s, the heading still says what runs unasked", async (rule, second) => {
  const config = older("balanced-2", ['"edit": "allow"', rule]);
  expect((await upgraded({ config })).text.split("\n").slice(0, 2)).toEqual([config.split("\n")[0], second]);
});

test("rules in another order get no warning that they did not have", async () => {
  const reversed = (_key, value) =>
    value.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  const config = JSON.stringify(parse(older("open-1")), reversed, 2);
  const messages = (problems) => problems.map(({ message }) => message);
  const before = messages(configWorld({ config }).open().current().problems);
  expect(messages((await upgraded({ config })).problems)).toEqual(before);
});

describe("the user's choices hold", () => {
  const LAST_PATH = '"~/.npmrc": "deny"';
  const onPath = (rules: string) => older("balanced-1", [LAST_PATH, `${LAST_PATH}, ${rules}`]);

  test.each([
    ['"*.pem": "deny"', "./cert.pem", "deny"],
    ['"certs/*": "ask"', "{cwd}/certs/ca.pem", "ask"],
    ['"*/fixtures/*": "allow"', "./fixtures/a.key", "allow"],
  ])("%s on path", async (rule, path, expected) => {
    const { world } = await upgraded({ config: onPath(rule) });
    const gate = await openGate({ cwd: world.project, home: world.home, env: world.env });
    const input = { path: path.replace("{cwd}/", "") };
    expect((await gate.assess({ toolName: "read", input })).verdict.action).toBe(expected);
  });

  test.each([
    [
      '"*": "ask", "@read-only": "allow", "rm *": "deny"',
      ["*", "@read-only", "@file-changes", "@git-local", "rm *"],
    ],
    [
      '"*": "ask", "rm *": "deny", "@read-only": "allow"',
      ["*", "@file-changes", "@git-local", "rm *", "@read-only"],
    ],
    [
      '"*": "ask", "@read-only": "allow", "@git-local": "ask"',
      ["*", "@read-only", "@file-changes", "@git-local"],
    ],
    ['"*": "deny", "@read-only": "allow"', ["*", "@read-only"]],
    ['"@read-only": "allow", "*": "ask"', ["@read-only", "*"]],
    ['"rm *": "deny", "*": "ask", "@read-only": "allow"', ["rm *", "*", "@read-only"]],
    [
      '"*": "ask", "@read-only": "allow", "rm *": "deny", "**": { "action": "allow", "unlessDenied": true }',
      ["*", "@read-only", "@file-changes", "@git-local", "rm *", "**"],
    ],
    ['"*": "ask"', ["*"]],
  ])("%s on bash", async (rules, keys) => {
    const { text } = await upgraded({
      config: older("balanced-2", ['"*": "ask", "@read-only": "allow"', rules]),
    });
    const { bash } = parse(text).permission;
    expect([Object.keys(bash), bash]).toEqual([keys, expect.objectContaining(JSON.parse(`{${rules}}`))]);
  });

  test.each([
    ['"edit": "allow"', '"edit": "ask"', "you changed the rule on edit"],
    ['{ "*": "ask", "@read-only": "allow" }', '"ask"', 'you set all of bash to "ask"'],
    ['"bash": { "*": "ask", "@read-only": "allow" },', "", "you removed bash"],
    ['"*.env": "deny"', '"*.env": "allow"', "you changed the rule on path *.env"],
  ])("%s changed to %s", async (before, after, why) => {
    expect((await upgraded({ config: older("balanced-2", [before, after]) })).whyLeftOut).toEqual([why]);
  });

  test.each([
    ['"*/prod.env": "deny"', "path_load", "./prod.env"],
    ['"*/prod.env": { "action": "deny", "unordered": true }', "path_load", "./prod.env"],
    ['"*/vault/*": "deny"', "path_load", "./vault/.env.example"],
    ['"*/.git/*": "deny"', "path_write", "./.git/commondir"],
  ])("%s on path is not lifted by a rule on %s", async (rule, surface, path) => {
    expect((await upgraded({ config: onPath(rule) })).action(surface, path)).toBe("deny");
  });

  test("a deny on a cache stays, and the other caches may be read", async () => {
    const config = older("balanced-2", ['"/tmp": "allow",', '"/tmp": "allow", "~/.cargo/*": "deny",']);
    const { action, whyLeftOut } = await upgraded({ config });
    expect(
      ["~/.cargo/registry/a", "~/.cache/uv/a"].map((path) => action("external_directory_read", path)),
    ).toEqual(["deny", "allow"]);
    expect(whyLeftOut).toEqual(['it would override your rule external_directory "~/.cargo/*"']);
  });

  test("what was switched off or deleted does not come back", async () => {
    const config = older(
      "open-2",
      ['"maskSecrets": true', '"maskSecrets": false'],
      ['"checkpoints": true,', ""],
      ['"*.key": "deny",', ""],
    );
    const { settings, action } = await upgraded({ config });
    expect(settings).toMatchObject({ maskSecrets: false, checkpoints: false, bashCwd: true });
    expect(action("path_read", "./a.key")).toBe("allow");
  });

  test("a project's upgrade overrides nothing in the global config", async () => {
    const permission = {
      path: { "*/vault/*": "deny" },
      irreversible: "deny",
      bash: { "*": "ask", "rm *": "deny" },
    };
    const config = { checkpoints: false, permission };
    const { action, settings, text } = await upgraded({ config, project: older("balanced-1") }, "project");
    const asked = [
      ["path_read", "./vault/a"],
      ["path_read", "./vault/ca.pem"],
      ["irreversible", "git push -f"],
    ];
    expect(asked.map(([surface, value]) => action(surface, value))).toEqual(["deny", "deny", "deny"]);
    expect([settings.checkpoints, settings.maskSecrets, action("path_read", "./a.key")]).toEqual([
      false,
      true,
      "deny",
    ]);
    expect(parse(text).permission.bash).toEqual({ "*": "ask", "@read-only": "allow" });
  });

  test("a global upgrade does not weaken a project's catch-all", async () => {
    const project = { permission: { path: { "*": "deny" } } };
    const { action } = await upgraded({ config: older("strict-1"), project });
    expect([action("path_read", "./ca.pem"), action("path_load", "./a.env")]).toEqual(["deny", "deny"]);
  });
});

test("a change that waits for acceptance is not accepted with the upgrade", async () => {
  const world = configWorld({ project: older("strict-2") });
  const store = world.open();
  store.current();
  world.setProject(older("strict-2", ['"sudo *": "deny"', '"make *": "allow"']));
  await (await store.planUpgrade("project")).apply();
  expect(lookup(store.current().policy, "bash", "make").action).toBe("ask");
  expect(store.pending().map(({ file }) => file)).toEqual([world.path(PROJECT_CONFIG)]);
});

test("nothing is written to a file that is broken, missing, untrusted or changed in the meantime", async () => {
  const broken = older("balanced-1", ['"read": "allow",', '"read": "allow"']);
  const world = configWorld({ config: broken });
  await expect(world.open().planUpgrade("global")).rejects.toThrow(
    `${world.configFile}:5: A comma is missing after this entry. Nothing was upgraded.`,
  );
  expect(await world.open().takeUpgradeNews()).toEqual([]);
  await expect(world.open().planUpgrade("project")).rejects.toThrow("There is no ");
  await expect(world.open(false).planUpgrade("project")).rejects.toThrow("pi does not trust this project");

  writeFileSync(world.configFile, older("balanced-1"));
  const plan = await world.open().planUpgrade("global");
  writeFileSync(world.configFile, broken);
  await expect(plan.apply()).rejects.toThrow("it has changed in the meantime");
  expect(readFileSync(world.configFile, "utf8")).toBe(broken);
});

test("the user is told once of each config from an older preset", async () => {
  const world = configWorld({ config: older("strict-2"), project: older("strict-2") });
  const news =
    'config came from an older strict preset. What is new: a project\'s "*" on path no longer lifts the denies; a program may load a .env file if you approve. To see the additions and decide: /permission-system init --upgrade';
  expect(await world.open().takeUpgradeNews()).toEqual([`Your ${news}`, `This project's ${news} --project`]);
  expect(await world.restart().takeUpgradeNews()).toEqual([]);
});

test("a config that had no news is looked at again when it changes", async () => {
  const world = configWorld({ config: PRESETS.strict });
  expect(await world.open().takeUpgradeNews()).toEqual([]);
  writeFileSync(world.configFile, older("strict-2"));
  expect(await world.restart().takeUpgradeNews()).toHaveLength(1);
});

const OWN = `// strict: my own rules
{ "permission": { "*": "ask", "read": "allow", "grep": "allow", "find": "allow", "ls": "allow",
  "bash": { "*": "ask", "sudo *": "deny" }, "external_directory": "ask",
  "path": { "*.env": "deny", ".env.*": "deny", "*.env.example": "allow", "~/.ssh/*": "deny", "~/.aws/*": "deny" } } }`;

test.each([
  ["written from nothing", OWN],
  ["that is empty", ""],
  ...["balanced", "open"].map((name) => [
    `from today's ${name}, without its larger new maps`,
    PRESETS[name].replace(/"(path_load|external_directory_read)": {[\s\S]*?\n {4}},?/g, ""),
  ]),
  ...Object.entries(PRESETS).flatMap(([name, text]) => [
    [`from today's ${name}`, text],
    [
      `from today's ${name}, cut down`,
      JSON.stringify({ permission: { ...parse(text).permission, path_write: undefined } }),
    ],
  ]),
])("a config %s gets no notice and no addition", async (_kind, config) => {
  const store = configWorld({ config }).open();
  expect([await store.takeUpgradeNews(), (await store.planUpgrade("global")).additions]).toEqual([[], []]);
});
