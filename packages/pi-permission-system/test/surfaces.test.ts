import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, GATE, REPOSITORY, rpcPi, runPi, scratch } from "../../../testkit/index.ts";
import { existing, finals, fixture, OPEN, texts } from "./support.ts";

const extensions = [fixture("tools.ts"), GATE];
const skill = (name) => `---\nname: ${name}\ndescription: About ${name}\n---\nSteps.\n`;

/** Who decided each call, in a headless run: `allow`, `deny`, or nobody for an `ask`. */
async function verdicts(world, calls, options) {
  await runPi(world, calls, options);
  const names = { "permission_request.blocked": "deny", "permission_request.denied": "ask" };
  return finals(world).map(({ event }) => names[event] ?? "allow");
}

async function expectVerdicts(world, table, options) {
  const seen = await verdicts(
    world,
    table.map(([, call]) => call),
    options,
  );
  expect(table.map(([, call], index) => [seen[index], call])).toEqual(table);
}

test("the mcp proxy is assessed by its targets, and by the path in its arguments", async () => {
  const mcp = { "*": "ask", "docs_*": "allow", docs_erase: "deny", mcp_status: "allow" };
  const world = scratch({
    extensions,
    files: {
      "~/.pi/agent/mcp.json": JSON.stringify({ mcpServers: { docs: { enabled: false, command: "false" } } }),
    },
    config: { permission: { mcp, path: { "*.env": "deny" }, external_directory: "allow" } },
  });
  await expectVerdicts(world, [
    ["allow", ["mcp", {}]],
    ["allow", ["mcp", { server: "docs", tool: "search" }]],
    ["allow", ["mcp", { tool: "docs_search" }]],
    ["deny", ["mcp", { tool: "docs:erase" }]],
    ["ask", ["mcp", { tool: "mail:send" }]],
    ["deny", ["mcp", { tool: "docs:open", arguments: { path: "a.env" } }]],
    ["deny", ["mcp", { tool: "docs:open", args: '{"path":"a.env"}' }]],
  ]);
});

test("pi's own MCP tools are assessed on mcp, under the server's configured name", async () => {
  const server = { command: process.execPath, args: [fixture("mcp-server.mjs")], exposure: "direct" };
  const world = scratch({
    files: { "~/.pi/agent/mcp.json": JSON.stringify({ mcpServers: { "my-store": server } }) },
    config: { permission: { mcp: { "my-store:*": "allow", "my-store:drop*": "deny" } } },
  });
  const { results } = await runPi(world, [
    ["mcp__my_store__get_item", {}],
    ["mcp__my_store__drop_item", {}],
  ]);
  expect(texts(world, results)).toEqual([
    "ran",
    'Denied by policy: `my-store:drop_item` (mcp rule "my-store:drop*").',
  ]);
});

test("a skill is assessed when it is invoked or read, and a denied one is not listed", async () => {
  const names = ["free", "costly", "banned"];
  const files = Object.fromEntries(names.map((name) => [`~/.pi/agent/skills/${name}/SKILL.md`, skill(name)]));
  const permission = { ...OPEN, skill: { "*": "allow", costly: "ask", banned: "deny" } };
  const world = scratch({
    extensions,
    files: { ...files, "~/.pi/agent/skills/banned/more.md": "" },
    config: { permission },
  });
  const pi = rpcPi(world);

  const reads = ["free/SKILL.md", "costly/SKILL.md", "banned/more.md"].map((name) => [
    "read",
    { path: `~/.pi/agent/skills/${name}` },
  ]);
  const [look, ...results] = texts(world, await pi.play([["look", {}], ...reads]));
  expect(JSON.parse(look).skills.toSorted()).toEqual(["costly", "free"]);
  expect(results).toEqual([
    skill("free"),
    'The user denied `costly` (skill rule "costly").',
    'Denied by policy: `banned` (skill rule "banned").',
  ]);

  expect(await pi.command("/skill:banned now")).toEqual([
    '[pi-permission-system] Denied by policy: `banned` (skill rule "banned").',
  ]);
  await pi.prompt("/skill:costly now", () => "Yes");
  expect(
    finals(world)
      .slice(2)
      .map(({ source, skillName, event }) => [source, skillName, event]),
  ).toEqual([
    ["skill_read", "costly", "permission_request.denied"],
    ["skill_read", "banned", "permission_request.blocked"],
    ["skill_input", "banned", "permission_request.blocked"],
    ["skill_input", "costly", "permission_request.approved"],
  ]);
});

test("a tool in shellTools is assessed as bash, and any other by its name and path", async () => {
  const world = scratch({
    extensions,
    files: { "app/a": "", "~/shelf/a": "" },
    config: {
      shellTools: { exec_command: { commandArgument: "cmd", workdirArgument: "workdir" } },
      permission: {
        bash: { "*": "allow", "rm *": "deny" },
        exec_command: "ask",
        notebook: "allow",
        path: { "app/a": "deny" },
        powershell: { "*": "ask", "Get-*": "allow", "Remove-Item *": "deny" },
      },
    },
    settings: { defaultTools: ["bash", "powershell"] },
  });
  await expectVerdicts(world, [
    ["allow", ["exec_command", { cmd: "cat a" }]],
    ["deny", ["exec_command", { cmd: "ls && rm a" }]],
    ["deny", ["exec_command", { cmd: ["sh", "-c", "rm 'a b'"] }]],
    ["deny", ["exec_command", { cmd: "cat a", workdir: "app" }]],
    ["ask", ["exec_command", { cmd: "true", workdir: "../shelf" }]],
    ["allow", ["notebook", { path: "b" }]],
    ["deny", ["notebook", { path: "app/a" }]],
    ["ask", ["notebook", { path: "~/shelf/a" }]],
    ["ask", ["look", {}]],
    ["allow", ["powershell", { command: "Get-Content app/a" }]],
    ["deny", ["powershell", { command: "Remove-Item x" }]],
    ["ask", ["powershell", { command: "rm x" }]],
  ]);
  expect(finals(world)[0].invokedToolName).toEqual("exec_command");
});

test("pi's own files may be read from outside the project, but not its secrets or the logs", async () => {
  const world = scratch({
    files: {
      "~/.pi/agent/prompts/a.md": "",
      "~/.pi/agent/prompts/private.md": "",
      "~/manuals/a.md": "",
      "~/shelf/a": "",
    },
    links: { "~/.pi/agent/prompts/door": "~/shelf" },
    config: {
      piInfrastructureReadPaths: ["~/manuals"],
      permission: { ...OPEN, external_directory: { "*": "ask", "*/private.md": "deny" } },
    },
  });
  const read = (path) => ["read", { path }];
  await expectVerdicts(world, [
    ["allow", read("~/.pi/agent/prompts/a.md")],
    ["allow", read(join(REPOSITORY, "node_modules/@earendil-works/pi-coding-agent/README.md"))],
    ["allow", read("~/manuals/a.md")],
    ["deny", read("~/.pi/agent/prompts/private.md")],
    ["ask", read("~/.pi/agent/prompts/door/a")],
    ["ask", read("~/.pi/agent/auth.json")],
    ["ask", ["ls", { path: world.logDir }]],
    ["ask", ["grep", { pattern: "x", path: "~/.pi/agent/extensions" }]],
    ["ask", ["write", { path: "~/.pi/agent/prompts/a.md", content: "" }]],
    ["allow", bash("cat ~/manuals/a.md")],
    ["ask", bash("cp ~/manuals/a.md .")],
  ]);
});

test("a fully denied tool is hidden and comes back, and one that pi left off stays off", async () => {
  const world = scratch({
    extensions,
    config: { permission: { "*": "deny", look: "allow", read: { "*": "deny", "*.md": "allow" } } },
    settings: { defaultTools: ["read", "write"] },
  });
  const pi = rpcPi(world);
  const tools = async () => JSON.parse((await pi.play([["look", {}]]))[0].text).tools;

  expect(await tools()).toEqual(["look", "read"]);
  world.configure({ permission: { "*": "deny", look: "allow", write: "ask", bash: "allow" } });
  expect(await tools()).toEqual(["look", "write"]);
});

test.each([
  ["before", [fixture("postscript.ts"), ...extensions]],
  ["after", [...extensions, fixture("postscript.ts")]],
])("what is denied leaves a prompt that an extension %s the gate rewrites", async (_order, extensions) => {
  const files = Object.fromEntries(
    ["free", "banned"].map((name) => [`~/.pi/agent/skills/${name}/SKILL.md`, skill(name)]),
  );
  const config = { permission: { ...OPEN, write: "deny", skill: { banned: "deny" } } };
  const { results } = await runPi(scratch({ extensions, files, config }), [["prompt", {}]]);

  const words = ["- read:", "- write:", "About free", "About banned", "Be brief."];
  expect(words.filter((word) => results[0].text.includes(word))).toEqual([
    "- read:",
    "About free",
    "Be brief.",
  ]);
});

test("the active agent is that of the latest entry, else that of the system prompt", async () => {
  const agent = (action) => `---\npermission:\n  notebook: ${action}\n---\n`;
  const files = {
    "~/.pi/agent/agents/reader.md": agent("deny"),
    "~/.pi/agent/agents/writer.md": agent("allow"),
  };
  const world = scratch({ extensions, files, config: { permission: { ...OPEN, notebook: { "*": "ask" } } } });
  const calls = [
    ["become", { name: "reader" }],
    ["notebook", {}],
    ["become", { name: "other" }],
    ["notebook", {}],
  ];
  const args = ["--append-system-prompt", '<active_agent name="writer"/>'];

  expect(await verdicts(world, [["notebook", {}], ...calls], { args })).toEqual([
    "allow",
    "allow",
    "deny",
    "allow",
    "ask",
  ]);
  expect(finals(world).map(({ agentName }) => agentName)).toEqual([
    "writer",
    "writer",
    "reader",
    "reader",
    "other",
  ]);
});

test("codemode's concurrent calls are each assessed, and asked one at a time", async () => {
  const permission = { ...OPEN, bash: { "*": "ask", "touch free": "allow", "touch never": "deny" } };
  const world = scratch({ config: { permission }, settings: { defaultTools: ["bash", "codemode"] } });
  const names = ["free", "yes", "no", "never"];
  const code = `await Promise.allSettled(${JSON.stringify(names)}.map((name) => tools.bash({ command: "touch " + name })));`;
  const pi = rpcPi(world);
  const openAtOnce = [];
  let answered = 0;
  await pi.play([["codemode", { code }]], async ({ title }) => {
    await pi.until((event) => event.type === "tool_execution_end" && event.isError === false);
    openAtOnce.push(pi.dialogs.length - answered++);
    return title.includes("touch yes") ? "Yes" : "No";
  });

  expect(openAtOnce).toEqual([1, 1]);
  expect(existing(world, ...names)).toEqual(["free", "yes"]);
  expect(finals(world).length).toEqual(5);
});
