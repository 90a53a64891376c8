import { existsSync, writeFileSync } from "node:fs";
import { beforeEach, expect, test, vi } from "vitest";
import { configWorld, PROJECT_CONFIG, PROJECT_LOCAL } from "../../../../testkit/config-world.ts";
import { run, runJson, spawnProgram } from "../../test/program.ts";

const [USER, SHARED, LOCAL] = [
  "~/.claude/settings.json",
  ".claude/settings.json",
  ".claude/settings.local.json",
];
const settings = (permissions: object, more: object = {}) =>
  JSON.stringify({ permissions, ...more }, null, 2);

const FILES = {
  [USER]: settings({
    allow: ["Bash(git *)", "WebSearch"],
    ask: ["Bash(npm publish:*)"],
    deny: ["Read(./notes/**)"],
  }),
  [SHARED]: settings({ ask: ["Bash(git push:*)"], additionalDirectories: ["../docs/"] }),
  [LOCAL]: settings({ allow: ["Bash(npm:*)", "Bash(git push origin:*)"], defaultMode: "acceptEdits" }),
};

beforeEach(() => void vi.stubEnv("CLAUDE_CONFIG_DIR", ""));

test("with no config, each file goes to its scope, and the result is usable", async () => {
  const world = configWorld({ files: FILES });
  const { written, edits, notes } = await runJson(world, "import", "claude", "--yes");
  expect([written, edits.map(({ file }: { file: string }) => file), notes]).toEqual([
    true,
    [world.configFile, world.path(PROJECT_CONFIG), world.path(PROJECT_LOCAL)],
    [
      {
        file: world.path(USER),
        line: 5,
        entry: "allow WebSearch",
        isCarriedOver: false,
        why: "pi has no such tool",
      },
    ],
  ]);
  expect(await runJson(world, "check", "--strict")).toMatchObject({ ok: true });
  const calls = [
    ["allow", "git status && npm test"],
    ["ask", "npm publish --dry-run"],
    ["ask", "git push origin topic"],
    ["ask", "git -C . push"],
    ["ask", 'git "$VERB"'],
    ["deny", "cat notes/a.md"],
    ["allow", "read", "README.md"],
    ["allow", "read", "../docs/a.md"],
    ["allow", "write", "src/a.ts"],
    ["deny", "write", ".env"],
  ];
  for (const [verdict, ...call] of calls)
    expect([(await runJson(world, "explain", ...call)).verdict, ...call]).toEqual([verdict, ...call]);
  expect(await runJson(world, "import", "claude")).toMatchObject({ written: false, edits: [] });
});

test("the user's rules, comments and line ends stay, whatever the encoding of Claude Code's file", async () => {
  const config = '// Mine.\r\n{ "permission": { "bash": { "rm *": "deny" /* never */ } } }\r\n';
  const world = configWorld({ config });
  const text = settings({ allow: ["Bash(rm:*)", "Bash(café)"] }).replaceAll("\n", "\r\n");
  writeFileSync(world.write(USER, ""), Buffer.from(`\uFEFF${text}`, "utf16le"));
  const { out } = await run(world, "import", "claude", "--yes");
  expect(out).toContain('your rule bash "rm *" still denies it');
  expect(world.read(world.configFile)).toBe(
    config.replace('"deny"', '"deny", "café": { "action": "allow", "unordered": true }'),
  );
});

test("with no terminal and no --yes, or from an agent, nothing is written", () => {
  const world = configWorld({ files: FILES });
  expect(spawnProgram(world, ["import", "claude"])).toMatchObject({
    code: 1,
    out: expect.stringContaining("To import: pi-permissions import claude --yes"),
  });
  expect(spawnProgram(world, ["import", "claude", "--yes"], { PI_SESSION_ID: "1" }).code).toBe(1);
  expect([existsSync(world.configFile), existsSync(world.path(".pi"))]).toEqual([false, false]);
});

test.each([
  [LOCAL, '{\n"permissions": {\n"deny": ["a" "b"] } }', ":3: A comma is missing after this entry."],
  [LOCAL, '{ "permissions": {\n"deny": "Bash" } }', ':2: "permissions.deny" must be a list in [brackets].'],
  [
    SHARED,
    '{ "permissions": { "ask": [\n1] } }',
    ':2: "permissions.ask" must be a list of texts in double quotes.',
  ],
  [SHARED, "[]", ":1: The file must be an object in { braces }."],
  [PROJECT_LOCAL, "{", ':1: A "{" is never closed. Add the missing "}".'],
])("a broken %s stops the whole import: %j", async (file, text, message) => {
  const world = configWorld({ files: { ...FILES, [file]: text } });
  expect(await run(world, "import", "claude", "--yes")).toEqual({
    code: 1,
    out: "",
    error: `${world.path(file)}${message} Nothing was imported.`,
  });
  expect([existsSync(world.configFile), existsSync(world.path(PROJECT_CONFIG))]).toEqual([false, false]);
});

test("imported rules stop no more than they name, and an ask gives its true cause", async () => {
  const rules = {
    allow: ["Bash(npm run build)", "Bash(docker compose:*)", "Read(~/shelf/**)"],
    ask: ["Bash(docker compose down:*)"],
    deny: ["Read(./build)"],
  };
  const world = configWorld({ files: { [USER]: settings(rules), "build/a.js": "", "~/shelf/a.md": "" } });
  await run(world, "import", "claude", "--yes");
  const verdictOf = async (...call: string[]) => (await runJson(world, "explain", ...call)).verdict;
  expect([
    await verdictOf("npm run build"),
    await verdictOf("ls", "~/shelf"),
    await verdictOf("ls", "build"),
  ]).toEqual(["allow", "allow", "deny"]);
  const { verdict, findings } = await runJson(world, "explain", "docker compose down");
  expect([verdict, findings.flatMap(({ note }: { note?: string }) => note ?? [])]).toEqual(["ask", []]);
});
