import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { PRESETS } from "@pi-permissions/policy-core";
import { describe, expect, test } from "vitest";
import { scratch } from "../../../../testkit/index.ts";
import { openGate } from "../index.ts";

const FILES = [
  ".env",
  "src/a.ts",
  "~/.ssh/id_ed25519",
  "~/diary/a",
  "~/.pi/agent/skills/lint/SKILL.md",
  "~/.pi/agent/skills/ship/SKILL.md",
];

async function verdictOf(config, toolName, input, prepare = () => {}) {
  const world = scratch({ config, files: Object.fromEntries(FILES.map((name) => [name, "text\n"])) });
  prepare(world);
  const skills = () =>
    ["lint", "ship"].map((name) => ({ name, file: world.path(`~/.pi/agent/skills/${name}/SKILL.md`) }));
  const gate = await openGate({ cwd: world.project, home: world.home, env: world.env, host: { skills } });
  const given = JSON.parse(JSON.stringify(input).replaceAll("<project>", world.project));
  return (await gate.assess({ toolName, input: given })).verdict.action;
}

test.each([
  ["test -f .env && ls -l .env", "allow"],
  ["[[ -s .env ]] && stat .env", "allow"],
  ['f=.env; [ -e "$f" ]', "allow"],
  ['test -f "$(cat src/a.ts)/.env"', "allow"],
  ["ls -l .e*", "allow"],
  ["find . -name '*.env' -exec ls -l {} +", "allow"],
  ["test -d ~/.ssh && ls -ld ~/.ssh && test -f ~/.ssh/id_ed25519", "allow"],
  ["ls ~/.ssh", "deny"],
  ["ls -l ~/.ssh/*", "deny"],
  ["stat ~/.ssh/id_*", "deny"],
  ["test -f .env && cat .env", "deny"],
  ["wc -l .env", "deny"],
  ["touch .env", "deny"],
])("under the open preset, a look at a denied name is no read: %s", async (command, expected) => {
  expect(await verdictOf(PRESETS.open, "bash", { command })).toEqual(expected);
});

test.each([
  ["ls ~/.ssh", "deny"],
  ["ls .env.local api/.env ~/.ssh/id_rsa; test -d ~/.ssh", "allow"],
])("a denied directory that is missing may be made before it is listed: %s", async (command, expected) => {
  const removeKeys = (world) => rmSync(world.path("~/.ssh"), { recursive: true });
  expect(await verdictOf(PRESETS.open, "bash", { command }, removeKeys)).toEqual(expected);
});

test.each([
  ["cat ~/.pi/agent/skills/lint/SKILL.md", "allow"],
  ["cd ~/.pi/agent/skills && ls && grep -n x lint/SKILL.md | head", "allow"],
  ["test -f ~/diary/a", "ask"],
  ["cat ~/.pi/agent/skills/ship/SKILL.md", "ask"],
  ["cp ~/.pi/agent/skills/lint/SKILL.md .", "ask"],
  ["cat ~/.pi/agent/skills/../trust.json", "ask"],
  ["grep -r x ~/.pi/agent/extensions", "ask"],
  ["cat ~/.pi/agent/extensions/pi-permission-system/logs/a", "ask"],
])("read-only bash reaches pi's files where the read tool does: %s", async (command, expected) => {
  const permission = {
    "*": "allow",
    bash: "allow",
    external_directory: "ask",
    skill: { "*": "allow", ship: "deny" },
  };
  expect(await verdictOf({ permission }, "bash", { command })).toEqual(expected);
});

test.each(["auth.json", "mcp-auth.json", "models.json"])("pi's %s is protected", async (name) => {
  const input = { path: `~/.pi/agent/${name}`, content: "{}" };
  expect(await verdictOf({ permission: { "*": "allow" } }, "write", input)).toEqual("ask");
});

describe("an MCP call", () => {
  const config = { permission: { "*": "allow", path: { "*.env": "deny" }, external_directory: "ask" } };

  test.each([
    [{ relative_path: ".env" }, "deny"],
    [{ filePath: "new/prod.env" }, "deny"],
    [{ filename: ".env" }, "deny"],
    [{ paths: ["src/a.ts", ".env"] }, "deny"],
    [{ files: [{ name: "a", source_file: ".env" }] }, "deny"],
    [{ files: [{ name: ".env" }] }, "deny"],
    [{ files: { "new.env": "A=1" } }, "deny"],
    [{ pathInProject: ".env" }, "deny"],
    [{ files_to_read: [".env"] }, "deny"],
    [{ outfile: "new.env" }, "deny"],
    [{ private_key_path: ".env" }, "deny"],
    [{ source: "src/a.ts", destination: "new.env" }, "deny"],
    [{ key_path: "process.env", user: { name: "a.env" }, settings: { "a.env": 1 } }, "allow"],
    [{ options: { "output-dir": "~/diary" } }, "ask"],
    [{ source: ".env", destination: "b" }, "deny"],
    [{ source: "src/a.ts", destination: "~/diary/new" }, "ask"],
    [{ uri: "file://<project>/%2Eenv" }, "deny"],
    [{ anything: ["FILE://localhost<project>/.env"] }, "deny"],
    [{ url: "file://.env" }, "deny"],
    [{ file_path: "src/a.ts", file_content: ".env" }, "allow"],
    [{ query: ".env", profile: ".env", json_path: "/a/b", url_path: "/v1/users" }, "allow"],
    [{ source: "main", target: "/users", to: "a@example.com", file: "https://example.com/a.env" }, "allow"],
  ])("with %j: %s", async (input, expected) => {
    expect(await verdictOf(config, "mcp__store__act", input)).toEqual(expected);
    expect(await verdictOf(config, "mcp", { tool: "store_act", args: JSON.stringify(input) })).toEqual(
      expected,
    );
  });

  test("reads a resource by its URI", async () => {
    const input = { server: "store", uri: "file://<project>/.env" };
    expect(await verdictOf(config, "read_mcp_resource", input)).toEqual("deny");
  });

  test.skipIf(process.platform === "win32")(
    "does not hang on a FIFO in place of the list of servers",
    async () => {
      const prepare = (world) =>
        execFileSync("mkfifo", [world.write(".pi/keep", "").replace(/keep$/, "mcp.json")]);
      expect(await verdictOf(config, "mcp", { tool: "store_act" }, prepare)).toEqual("allow");
    },
  );
});

describe.each(["strict", "balanced", "auto", "open"])("the %s preset", (name) => {
  test.each([
    ...[".dev.vars", "web/.dev.vars.prod", ".envrc", "tls/server.key", "aws.pem", "infra/terraform.tfstate"],
    ...["credentials.json", "~/.pgpass", "~/.cargo/credentials.toml", "~/.ssh/cert.pem"],
    ...["/proc/self/environ", "/proc/1/environ", "/proc/1/task/1/environ"],
  ])("denies %s", async (path) => {
    expect(await verdictOf(PRESETS[name], "read", { path })).toEqual("deny");
  });

  test.each([
    ".dev.vars.example",
    "tls/cert.pem",
    "src/secrets.ts",
    "id_rsa.pub",
    "chart/templates/secrets.yaml",
  ])("allows %s", async (path) => {
    expect(await verdictOf(PRESETS[name], "read", { path })).toEqual("allow");
  });
});
