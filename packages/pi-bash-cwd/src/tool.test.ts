import { stripVTControlCharacters } from "node:util";
import { initTheme, ToolExecutionComponent } from "@earendil-works/pi-coding-agent";
import { expect, test } from "vitest";
import { scratch } from "../../../testkit/index.ts";
import { bashWithCwd } from "./tool.ts";

const pi = { getSettings: () => ({}) };

test.each([
  [{ command: "ls", cwd: "packages/app", timeout: 5 }, ["$ ls (timeout 5s)", "in packages/app"]],
  [{ command: "ls" }, ["$ ls"]],
  [{ command: "ls", cwd: 5 }, ["$ ls"]],
  [{ command: "ls", cwd: "a\n\u001B[2J\u202Eb" }, ["$ ls", "in a\\u{a}\\u{1b}[2J\\u{202e}b"]],
])("pi draws %j, after its first part has streamed in", (args, lines) => {
  initTheme("dark");
  const row = new ToolExecutionComponent(
    "bash",
    "id",
    {},
    {},
    bashWithCwd(pi, "/"),
    { requestRender() {} },
    "/",
  );
  row.updateArgs(args);
  const drawn = row.render(80).map((line) => stripVTControlCharacters(line).trim());
  expect(drawn.filter(Boolean)).toEqual(lines);
});

test("cwd is relative to where the session is now, not where it began", async () => {
  const world = scratch({ files: { "sub/keep": "" } });
  const ctx = { cwd: world.project, sessionManager: { getSessionId: () => "id", getSessionFile() {} } };
  const tool = bashWithCwd(pi, world.home);
  const { content } = await tool.execute("id", { command: "pwd", cwd: "sub" }, undefined, undefined, ctx);
  expect(content).toEqual([{ type: "text", text: `${world.path("sub")}\n` }]);
});
