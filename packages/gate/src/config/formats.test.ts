import { writeFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { agentFile, configWorld, verdicts } from "../../../../testkit/config-world.ts";
import { parseText } from "./parse.ts";

const config = (text: string) => parseText({ kind: "config", scope: "global", file: "f" }, text);
const agent = (text: string) => parseText({ kind: "agent", scope: "global", file: "f" }, text);
const said = ({ problems }: ReturnType<typeof config>) =>
  problems.map(({ severity, line, message }) => `${line} ${severity}: ${message}`);

const CONFIG = `{
  "permission": {
    "bash": {
      "echo é *": "allow",
      "rm *": "deny"
    }
  }
}
`;
const AGENT = `---
permission:
  bash:
    "echo é *": allow
    "rm *": deny
---
`;

const SAVED_AS: [string, (text: string) => string | Buffer][] = [
  ["UTF-8 with a mark", (text) => `\uFEFF${text}`],
  ["UTF-16LE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  ["UTF-16BE", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
  ["UTF-16LE with no mark", (text) => Buffer.from(text, "utf16le")],
  ["UTF-16BE with no mark", (text) => Buffer.from(text, "utf16le").swap16()],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["CR", (text) => text.replaceAll("\n", "\r")],
  ["tabs", (text) => text.replaceAll("  ", "\t")],
  ["blanks at line ends", (text) => text.replaceAll("\n", " \n")],
  ["no final newline", (text) => text.trimEnd()],
  ["capitals", (text) => text.replace("allow", "Allow").replace("deny", "DENY")],
];

test.each(SAVED_AS)("%s reads like a clean file, lines included", (_name, save) => {
  const world = configWorld({ config: CONFIG, files: { "~/.pi/agent/agents/x.md": AGENT } });
  const clean = world.open().current("x");
  const cleanGlobal = world.open().current();
  writeFileSync(world.configFile, save(CONFIG));
  writeFileSync(world.path("~/.pi/agent/agents/x.md"), save(AGENT));
  const store = world.open();
  expect(store.current().policy.rules).toEqual(cleanGlobal.policy.rules);
  expect(store.current("x").policy.rules).toEqual(clean.policy.rules);
  expect(store.current("x").problems).toEqual([]);
  expect(clean.policy.rules.map(({ origin, line }) => `${origin}:${line}`)).toEqual(["agent:4", "agent:5"]);
});

test("a Windows-1252 file is read, with a warning only where a guess matters", () => {
  const world = configWorld({ config: "" });
  writeFileSync(world.configFile, Buffer.from(CONFIG, "latin1"));
  const store = world.open();
  expect(verdicts(store.current(), "echo é")).toBe("allow");
  expect(store.current().problems.map(({ severity }) => severity)).toEqual(["warning"]);
  writeFileSync(world.configFile, Buffer.from("// é\n{}", "latin1"));
  expect(store.current().problems).toEqual([]);
});

describe("a config", () => {
  test.each(["", " \n", "// nothing yet\n", "{}", "/* a */ { /* b */ }"])("%j is empty", (text) => {
    expect(config(text)).toMatchObject({ config: {}, problems: [] });
  });

  test("may hold comments and trailing commas", () => {
    const text =
      '// a\n{ "authorizerChain": ["a",], /* b */ "permission": { "bash": { "x //*": "ask", }, }, }';
    expect(config(text).config).toEqual({ authorizerChain: ["a"], permission: { bash: { "x //*": "ask" } } });
    expect(config(text).problems).toEqual([]);
  });

  test("keeps the written order of keys that look like numbers", () => {
    const world = configWorld({ config: '{"permission": {"bash": {"*": "allow", "7": "deny"}}}' });
    expect(verdicts(world.open().current(), "7", "8")).toBe("deny allow");
  });

  test("warns of a duplicate key", () => {
    expect(said(config('{"permission": {\n"bash": "deny",\n"bash": "ask"}}'))).toEqual([
      '3 warning: "bash" is given twice, so the first, on line 2, is ignored. Merge the two or remove one.',
    ]);
  });

  test.each([
    ['"read": "allow"\n"bash": DENY', "2 fault: A comma is missing after this entry."],
    [
      "'read': 'allow',\n'bash': {'rm *': 'deny'}",
      `2 fault: "'read'" is not JSON. JSON needs straight double quotes (").`,
    ],
    ["“bash”: {“rm *”: “deny”}", `2 fault: "“bash”" is not JSON. JSON needs straight double quotes (").`],
    ['bash: {"rm *": deny}', '2 fault: "bash" is not JSON. Put keys and words in double quotes.'],
    ['# note\n"bash": DENY', '2 fault: "#" is not JSON. Start a comment with "//".'],
    [
      '\u00A0"bash": DENY',
      '2 fault: "\u00A0" is not JSON. It starts with an unusual space. Retype the spaces on this line.',
    ],
    ['"read": {"*": "ask",\n"bash": DENY', '4 fault: A "{" is never closed. Add the missing "}".'],
    [
      '"read": "ask"},\n"bash": DENY',
      '4 fault: The config has already ended here. Is there a "}" too many above?',
    ],
    [
      '"read": {"C:\\x": "ask"},\n"bash": DENY',
      '2 fault: A backslash starts an escape in JSON. Write "\\\\", or "/" in a path.',
    ],
    [
      '"bash": DENY,\n"read": "alow"',
      expect.stringMatching(/^3 fault: permission.read must be .* Did you mean "allow"\?$/),
    ],
  ])("names the fault in %j, and still finds the deny", (body, problem) => {
    const text = `{"permission": {\n${body.replace("DENY", '{"rm *": "deny"}')}\n}}`;
    expect(said(config(text))).toEqual([problem]);
    expect(verdicts(configWorld({ config: text }).open().current(), "rm x", "ls")).toBe("deny ask!");
  });

  test.each(['{"permissions": {"bash": {"rm *": "deny"}}}', '{"bash": {"rm *": "deny"}}'])(
    "finds the misplaced deny in %s",
    (text) =>
      expect(verdicts(configWorld({ config: text }).open().current(), "rm x", "ls")).toBe("deny ask!"),
  );

  test("refuses endless nesting", () => {
    expect(said(config("[".repeat(1_000_000)))).toEqual(["1 fault: It nests more than 32 deep."]);
  });
});

describe("frontmatter", () => {
  test.each([
    [["  bash: deny # no shell"], { bash: "deny" }],
    [["  *: ask", "  bash:allow"], { "*": "ask", bash: "allow" }],
    [["  bash:", "    npm run test:unit: allow"], { bash: { "npm run test:unit": "allow" } }],
    [["  bash: # rules", "", "  # why", "    'it''s: #1': \"deny\""], { bash: { "it's: #1": "deny" } }],
    [["  read:", '    "C:\\Users\\*": ask'], { read: { "C:\\Users\\*": "ask" } }],
    [['  bash: { "*": ask, git log *: allow }'], { bash: { "*": "ask", "git log *": "allow" } }],
    [["  bash: {", '    "*": "ask", # why', "  }", "  ls: deny"], { bash: { "*": "ask" }, ls: "deny" }],
    [
      ["  bash:", "    pip *:", "      action: deny", "      reason: Use uv: it is faster"],
      { bash: { "pip *": { action: "deny", reason: "Use uv: it is faster" } } },
    ],
    [
      ["  bash:", "    pip *: { action: deny, reason: 'a, b' }"],
      { bash: { "pip *": { action: "deny", reason: "a, b" } } },
    ],
    [["  bash: deny", "tools:", "  - read", "description: |", "  permission: allow"], { bash: "deny" }],
  ])("reads %j", (lines, permission) => {
    const parsed = agent(agentFile("permission:", ...lines));
    expect([parsed.config, parsed.problems]).toEqual([{ permission }, []]);
  });

  test.each(["Just text.\npermission:\n  bash: allow", "---\nname: x\n---\npermission:\n  bash: allow", ""])(
    "finds no rules in %j",
    (text) => expect(agent(text)).toMatchObject({ config: {}, problems: [] }),
  );

  test.each([
    [
      agentFile("permissions:", "  bash: deny"),
      '3 fault: "permissions" is ignored. Did you mean "permission"?',
    ],
    [agentFile("permission:", "  bash: dney"), expect.stringMatching(/^4 fault: .* Did you mean "deny"\?$/)],
    [
      agentFile("permission:", "  - bash: deny"),
      '4 fault: Write each rule as `"pattern": action`, with no "-" before it.',
    ],
    [
      agentFile("permission:", "  ls: ask", "    bash: deny"),
      "5 fault: This line is not indented like the entries beside it.",
    ],
    [agentFile("permission:", "  bash: { a: deny"), '4 fault: Write this map as { "pattern": action, … }.'],
    [
      "---\npermission:\n  bash: deny\n",
      '1 fault: The frontmatter is never closed. End it with a line of "---".',
    ],
  ])("names the slip in %j", (text, problem) => expect(said(agent(text))).toEqual([problem]));
});

test("no text makes either reader throw", async () => {
  const pieces = [
    "{",
    "}",
    "[",
    '"',
    "'",
    ":",
    ",",
    "\n",
    "  ",
    "#",
    "//",
    "---\n",
    "permission",
    "__proto__",
    "deny",
    "\\",
  ];
  const texts = fc
    .array(fc.constantFrom(...pieces), { maxLength: 40, size: "max" })
    .map((all) => all.join(""));
  await fc.assert(
    fc.property(texts, (text) => {
      for (const { problems } of [config(text), agent(`---\npermission:${text}\n---`)]) {
        expect(problems.filter(({ line }) => !(Number(line) >= 1))).toEqual([]);
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});
