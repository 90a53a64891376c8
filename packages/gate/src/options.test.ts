import { expect, test } from "vitest";
import { scratch } from "../../../testkit/index.ts";
import { isClearedByYolo, openGate } from "./index.ts";

function opening(config = { permission: { "*": "allow" } }) {
  const { project: cwd, home, env } = scratch({ config, files: { "a.txt": "" } });
  return { cwd, open: (options) => openGate({ cwd, home, env, ...options }) };
}

test.each([
  [{ cwd: "" }, '"cwd" must be'],
  [{ cwd: "~/project" }, '"cwd" must be'],
  [{ cwd: "/no/such/project" }, "/no/such/project is not a directory"],
  [{ cwd: import.meta.filename }, "is not a directory"],
  [{ home: "~" }, '"home" must be'],
  [{ projectFiles: "untrusted" }, '"projectFiles" must be one of'],
  [{ otherProjects: "/app" }, '"otherProjects" must be a list'],
  [{ otherProjects: ["~/app"] }, '"otherProjects" must be'],
  [{ substitute: { scope: "user", file: "/a.json" } }, '"substitute" needs'],
  [{ host: { tools: { Bash: { kind: "bash", commandArgument: "command" } } } }, '"Bash" needs a "kind"'],
  [{ host: { tools: { Bash: { kind: "shell" } } } }, '"Bash" needs a "commandArgument"'],
  [
    { host: { tools: { Rm: { kind: "file", surface: "delete", pathArgument: "p" } } } },
    '"Rm" needs a "surface"',
  ],
])("the options %j are an error", async (options, message) => {
  await expect(opening().open(options)).rejects.toThrow(message);
});

test("so is an agent that is not a name", async () => {
  const gate = await opening().open();
  const assessing = gate.assess({ toolName: "ls", input: {} }, { agent: { name: "reviewer" } });
  await expect(assessing).rejects.toThrow('"agent" must be the name');
});

test.each([
  ["bash", { cmd: "rm a.txt" }, "ask"],
  ["bash", { command: { line: "rm a.txt" } }, "ask"],
  ["bash", { command: [["rm", "a.txt"]] }, "ask"],
  ["bash", { command: "rm a.txt", cwd: ["sub"] }, "ask"],
  ["powershell", { command: ["rm", "a.txt"] }, "ask"],
  ["exec", { cmd: 7 }, "ask"],
  ["exec", { cmd: "ls", dir: {} }, "ask"],
  ["read", { path: [".env"] }, "ask"],
  ["write", { file_path: ".env", content: "" }, "ask"],
  ["grep", { pattern: "a", path: [".env"] }, "ask"],
  ["/skill", { skill: "deploy" }, "ask"],
  ["mcp", { tool: ["db_drop"] }, "ask"],
  ["upload", { path: ["a.txt", ".env"] }, "deny"],
  ["upload", { path: ["a.txt", 0] }, "allow"],
  ["bash", { command: "rm a.txt", cwd: null }, "allow"],
  ["bash", { command: ["sleep", 1] }, "allow"],
  ["exec", { poll: true }, "allow"],
  ["ls", {}, "allow"],
  ["grep", { pattern: "a", path: null }, "allow"],
  ["mcp", {}, "allow"],
])(
  "where all is allowed but one file, %s with %j is %s, in yolo mode too",
  async (toolName, input, action) => {
    const shellTools = { exec: { commandArgument: "cmd", workdirArgument: "dir" } };
    const permission = { "*": "allow", path: { "*.env": "deny" } };
    const gate = await opening({ yoloMode: true, shellTools, permission }).open();
    const { verdict, config } = await gate.assess({ toolName, input });
    expect([verdict.action, isClearedByYolo(verdict, config.settings)]).toEqual([action, false]);
  },
);

test("a deny on the tool still holds, and only a rule that names the fault allows it", async () => {
  const unresolved = { "*": "allow", 'edit: "path" is missing': "allow" };
  const gate = await opening({ permission: { "*": "allow", bash: "deny", unresolved } }).open();
  const action = (toolName) => gate.assessSync({ toolName, input: {} }).verdict.action;
  expect(["bash", "read", "edit"].map(action)).toEqual(["deny", "ask", "allow"]);
});
