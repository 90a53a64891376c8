import { expect, test } from "vitest";
import { agentFile } from "../../../../testkit/config-world.ts";
import { parseText } from "./parse.ts";

const agent = (text: string) => parseText({ kind: "agent", scope: "global", file: "f" }, text);
const said = (text: string) =>
  agent(text).problems.map(({ severity, line, message }) => `${line} ${severity}: ${message}`);

const RULES = "permission:\n  write: deny\n";

test.each<[string, number]>([
  [`--- # a reviewer\n${RULES}---\n`, 3],
  [`----\n${RULES}----\n`, 3],
  [`---yaml\n${RULES}--- # end\nText.`, 3],
  [`\n\n---\n${RULES}...\n`, 5],
  [`--- ${RULES}---`, 2],
  ['---\n{"name": "x", "permission": {"write": "deny"}}\n---\n', 2],
  ['---\n{\n  "name": "x",\n  "permission": {\n    "write":"deny"\n  }\n}\n---\n', 5],
  [agentFile("permission:", "  {write: deny}"), 4],
  [agentFile("permission:", "  write:", "    deny"), 4],
  [agentFile("permission:", "  write: >-", "    deny"), 4],
  [agentFile("permission:", "  ? write", "  : !!str deny"), 4],
  [agentFile("permission:", '  "wr\\x69te": deny'), 4],
  [agentFile("perms: &rules", "  write: deny", "permission: *rules"), 4],
  [agentFile("base: &rules", "  write: allow", "permission:", "  <<: *rules", "  write: deny"), 7],
  [agentFile("base: &rules", "  write: deny", "permission:", "  <<: [*rules]"), 4],
  [agentFile("permission:", "\u00A0\u00A0write: deny"), 4],
  [agentFile("permission:", "  write:deny"), 4],
  [agentFile("rules:", "  - Be brief", "policy: strict", RULES), 7],
  [agentFile("description: Use it: always", RULES), 5],
  [agentFile("sandbox:", "  network: deny", "fallback: ask", "permissionMode: plan", RULES), 8],
  [
    `---\n${RULES}---\nFor example:\n\`\`\`\n---\npermission:\n  bash: deny\n---\n\`\`\`\nPermission: ask first.`,
    3,
  ],
])("reads %j", (text, line) => {
  const { config, problems, locate } = agent(text);
  expect([config, problems]).toEqual([{ permission: { write: "deny" } }, []]);
  expect(locate(["permission", "write"])?.line).toBe(line);
});

test.each([[[]], [["  *: ask"]]])("reads unlessDenied in flow style, with %j after it", (more) => {
  const { config, problems } = agent(
    agentFile("permission:", "  bash: { ls *: { action: allow, unlessDenied: true } }", ...more),
  );
  expect([config.permission?.bash, problems]).toEqual([
    { "ls *": { action: "allow", unlessDenied: true } },
    [],
  ]);
});

test("a pattern keeps its spelling where YAML would change it", () => {
  const lines = ["permission:", "  read:", "    007: deny", '    "C:\\temp": deny', "    ~: ask"];
  expect(agent(agentFile(...lines)).config).toEqual({
    permission: { read: { "007": "deny", "C:\\temp": "deny", "~": "ask" } },
  });
});

test.each<[string, RegExp]>([
  [`# Reviewer\n---\n${RULES}---\n`, /^3 fault: .* Make "---" its first line/],
  [`\`\`\`markdown\n---\n${RULES}---\n\`\`\``, /^3 fault: .* Make "---" its first line/],
  [`\u200B---\n${RULES}---\n`, /^2 fault: .* Make "---" its first line/],
  [`—\n${RULES}—\n`, /^2 fault: .* Make "---" its first line/],
  ["Title\n---\npermission:\n  read: allow\n---\n", /^3 warning: .* Make "---" its first line/],
  [`---\nname: x\n---\n${RULES}`, /^4 fault: .* after the end of the frontmatter/],
  [agentFile("pemission:", "  write: deny"), /^3 fault: "pemission" is ignored. Did you mean "permission"/],
  [agentFile("Permission:", "  read: allow"), /^3 warning: "Permission" is ignored/],
  [agentFile("“permission”:", "  write: deny"), /^3 fault: "“permission”" is ignored/],
  ['---\n{"premission": {"write": "deny"}}\n---', /^2 fault: "premission" is ignored/],
  ['---\n{"name": "x"\n"permission": {"write": "deny"}}\n---', /^3 fault: The frontmatter cannot be read/],
  [agentFile("  permission:", "    write: deny"), /^3 fault: .* with no indent/],
  [agentFile("permission", "  write: deny"), /^3 fault: .* Write "permission:"/],
  [agentFile("options:", "  permission:", "    write: deny"), /^4 fault: .* with no indent/],
  [agentFile("description: |", "  Reviews.", "  permission:", "    write: deny"), /^5 fault: .* no indent/],
  [agentFile("permission.write: deny"), /^3 fault: "permission.write" is outside "permission"/],
  [agentFile("rules:", "  write: deny"), /^3 fault: "rules" is outside "permission"/],
  [agentFile("permissions:", "  deny:", "    - Write"), /^3 fault: "permissions" is ignored/],
  [agentFile("permissions:", "  allow: [Read]"), /^3 warning: "permissions" is ignored/],
  ['+++\n[permission]\nwrite = "deny"\n+++\n', /^2 fault: .* they are TOML/],
  [agentFile("permission:", "write: deny"), /^4 fault: "write" is outside "permission"/],
  [agentFile("permission:", "deploy: deny"), /^4 fault: "deploy" is outside "permission"/],
  [agentFile("permission:", "  read: allow", "bash:", '  "*": deny'), /^5 fault: "bash" is outside/],
  [agentFile("permission:", "read: allow"), /^4 warning: "read" is outside/],
  [agentFile("permission:", "  bash:", "  curl*: deny"), /^5 fault: "bash" has no rules.* indent it further/],
  [agentFile("permission:", "  bash:", "    ls: ask", "  rm *: deny"), /^6 fault: .* If it is a pattern/],
  [agentFile("permission:", "  write, edit: deny"), /^4 fault: .* names several surfaces/],
  [agentFile("permission:", "  [write, edit]: deny"), /^4 fault: .* names several surfaces/],
  [agentFile("permission:", "  “write”: deny"), /^4 fault: .* Did you mean "write"/],
  [agentFile("permission:", "  write: “deny”"), /^4 fault: .* must be/],
  [agentFile("permission:", "  bash:", "    “rm *”: deny"), /^5 fault: .* curly quotes .* Write "rm \*"/],
  [agentFile("permission:", '  read: "allow", write: "deny"'), /^4 fault: .* a line of its own/],
  [
    agentFile("permission:", "  bash:", "    rm: deny", "  bash:", "    ls: allow"),
    /^6 fault: .* given twice/,
  ],
])("names the slip in %j", (text, problem) => expect(said(text)).toEqual([expect.stringMatching(problem)]));

test("an alias that holds itself is a fault", () => {
  expect(agent(agentFile("permission: &a", "  bash: *a")).faulty).toBe(true);
});
