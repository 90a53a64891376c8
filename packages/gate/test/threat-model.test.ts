/** The claims of docs/threat-model.md that need no running pi. A limit is tested too, so that the page stays true. */
import { linkSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../../../testkit/index.ts";
import { blockingFindings, openGate } from "../src/index.ts";

const bash = (command) => ({ toolName: "bash", input: { command } });

async function gateIn(permission, more = {}) {
  const files = { ".env": "KEY=1\n", "conf/prod.env": "KEY=1\n", "src/a.ts": "KEY\n", ...more.files };
  const world = scratch({ ...more, files, config: { permission } });
  const gate = await openGate({ cwd: world.project, home: world.home, env: world.env, filtersOutput: true });
  return { world, gate };
}

const GRANTS = ["*", "path", "external_directory", "unresolved"].map((surface) => ({
  surface,
  pattern: "*",
}));
const IN_BOTH = ["extensions/a.ts", "agents/a.md", "npm/a.js", "git/a.js", "settings.json", "mcp.json"];
const IN_AGENT_DIRECTORY = [
  ...[
    "bin/rg",
    "trust.json",
    "models.json",
    "auth.json",
    "mcp-auth.json",
    "sessions/permission-forwarding/a",
  ],
  ...["config.local.json", "logs/a", "state/a"].map((name) => `extensions/pi-permission-system/${name}`),
];

test.each([
  ...[...IN_BOTH, ...IN_AGENT_DIRECTORY].map((name) => [`~/.pi/agent/${name}`, true]),
  ...IN_BOTH.flatMap((name) => [`.pi/${name}`, `~/other/.pi/${name}`]).map((path) => [path, true]),
  ["~/dotfiles/linked.md", true],
  ["~/dotfiles/linked.ts", true],
  ["in-project.md", true],
  ["in-project.ts", false],
  ["~/.pi/agent/prompts/a.md", false],
  [".pi/notes.md", false],
])(
  "writing, moving or deleting %s needs a human, whatever is allowed or granted: %s",
  async (path, isProtected) => {
    const links = {
      "~/.pi/agent/agents/one.md": "~/dotfiles/linked.md",
      "~/.pi/agent/agents/two.md": "~/project/in-project.md",
      "~/.pi/agent/extensions/one.ts": "~/dotfiles/linked.ts",
      "~/.pi/agent/extensions/two.ts": "~/project/in-project.ts",
    };
    const files = Object.fromEntries([...Object.values(links), path].map((name) => [name, ""]));
    const { gate } = await gateIn({ "*": "allow", path: "allow", unresolved: "allow" }, { links, files });
    const clearances = [`echo > ${path}`, `mv ${path} gone`, `rm ${path}`, `cat ${path}`].map((command) => {
      const { verdict } = gate.assessSync(bash(command), { grants: GRANTS });
      return blockingFindings(verdict)[0]?.clearedBy;
    });
    expect(clearances).toEqual([...Array(3).fill(isProtected ? "human-once" : undefined), undefined]);
  },
);

const GUARDED = {
  "*": "allow",
  bash: { "*": "allow", "curl *": "deny" },
  powershell: { "*": "allow", "Remove-Item *": "deny" },
  path: { "*.env": "deny" },
};

test.each([
  // Another spelling.
  [`cat .e"n"v`, "deny"],
  ["f=.env; cat $f", "deny"],
  ["cat conf/p*", "deny"],
  ["cat shortcut", "deny"],
  ["timeout 5 env \\curl example.com", "deny"],
  ["if test -d conf; then cd conf; fi; for f in prod.env; do cat $f; done", "deny"],
  // Something that is computed at run time.
  ['cat "$(pick)"', "ask"],
  ['"$(pick)" example.com', "ask"],
  ['echo "$(pick)"', "allow"],
  // A search whose output names no file.
  ["grep -rh KEY .", "ask"],
  ["grep -rh KEY src", "allow"],
  // What a program does on its own, and inline code.
  ["sh leak.sh", "allow"],
  [`python3 -c "open('.env')"`, "ask"],
  [`node -e "fs.rmSync('.pi/settings.json')"`, "ask"],
  [`python3 -c "open('.e' + 'nv')"`, "allow"],
  [`python3 -c "open('missing.env')"`, "allow"],
  // An unknown argument of an unknown program.
  ['unheard-of "$(pick)"', "allow"],
  ["unheard-of .env", "deny"],
  // Links that the same line makes.
  ["ln -s conf door && cat door/p*", "deny"],
  ["sh make-link.sh && cat made-link", "allow"],
  // Copies of a secret.
  ["cat hard-link", "allow"],
  ["cat copy.txt", "allow"],
  ["grep -rl KEY conf", "allow"],
  ["grep -rc KEY conf", "allow"],
  // The network.
  ["curl example.com", "deny"],
  ["wget example.com", "allow"],
])("under denies on curl and *.env, %s is %s", async (command, action) => {
  const files = {
    "leak.sh": "cat .env",
    "make-link.sh": "ln -s .env made-link",
    "copy.txt": "KEY=1\n",
    ".pi/settings.json": "{}",
  };
  const { world, gate } = await gateIn(GUARDED, { files, links: { shortcut: ".env" } });
  linkSync(world.path(".env"), world.path("hard-link"));
  expect((await gate.assess(bash(command))).verdict.action).toBe(action);
});

test("a write to a wholly unknown path runs only if every path is allowed", async () => {
  const actionUnder = async (permission) =>
    (await (await gateIn(permission)).gate.assess(bash('echo > "$(pick)"'))).verdict.action;
  expect([await actionUnder({ "*": "allow" }), await actionUnder(GUARDED)]).toEqual(["allow", "ask"]);
});

test("a search withholds the lines of a denied file, and not of one that asks", async () => {
  const { gate } = await gateIn({ "*": "allow", path: { "*.env": "deny", "*.ts": "ask" } });
  const { verdict, createLineFilter } = await gate.assess(bash("grep -r KEY ."));
  const isWithheld = createLineFilter();
  const lines = ["./conf/prod.env:KEY=1", "./src/a.ts:KEY"];
  expect([verdict.action, ...lines.map((line) => isWithheld(line))]).toEqual(["allow", true, false]);
});

test("PowerShell's text is matched whole, and its paths are not seen", async () => {
  const { gate } = await gateIn({ ...GUARDED, external_directory: "deny" });
  const commands = [
    "Remove-Item a",
    "dir; Remove-Item a",
    "type .env",
    "type /etc/hosts",
    "ni .pi/settings.json",
  ];
  expect(
    commands.map((command) => gate.assessSync({ toolName: "powershell", input: { command } }).verdict.action),
  ).toEqual(["deny", "allow", "allow", "allow", "allow"]);
});
