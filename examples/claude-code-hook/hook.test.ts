import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../../testkit/index.ts";

const HOOK = join(import.meta.dirname, "hook.ts");
const PATHS = { "*.env": "deny", "conf/token": "deny", "~/token": "deny" };
const config = {
  permission: { "*": "allow", bash: { "*": "allow", "rm *": "deny" }, path: PATHS },
};
const setUp = () => scratch({ config, files: { "conf/prod.env": "KEY=1\n", "src/a.ts": "" } });

function runHook(world, input, hook = HOOK) {
  const env = { ...world.env, CLAUDE_PROJECT_DIR: world.project };
  const { status, stdout } = spawnSync(process.execPath, [hook], { input, env, encoding: "utf8" });
  return status === 0
    ? JSON.parse(stdout).hookSpecificOutput.permissionDecision
    : `exit ${status} ${stdout}`.trim();
}

test.each([
  ["Bash", { command: "cat p*" }, "src", "allow"],
  ["Bash", { command: "cat p*" }, "conf", "deny"],
  ["Bash", { command: "grep -rn KEY ." }, ".", "ask"],
  ["Grep", { pattern: "KEY" }, "conf", "ask"],
  ["Grep", { pattern: "KEY" }, "src", "allow"],
  ["Grep", { pattern: "KEY", path: "token" }, "conf", "deny"],
  ["Grep", { pattern: "KEY", path: "../conf/token" }, "src", "deny"],
  ["Grep", { pattern: "KEY", path: "~/token" }, "src", "deny"],
  ["Grep", { pattern: "KEY", path: "." }, "src", "allow"],
  ["Read", { file_path: "conf/prod.env" }, ".", "deny"],
  ["Write", { file_path: ".claude/settings.local.json", content: "{}" }, ".", "ask"],
  ["Edit", { file_path: HOOK }, ".", "ask"],
])("%s %j in %s: %s", (tool_name, tool_input, directory, expected) => {
  const world = setUp();
  expect(runHook(world, JSON.stringify({ tool_name, tool_input, cwd: world.path(directory) }))).toEqual(
    expected,
  );
});

test.each([
  "",
  "{not json",
  "null",
  '{"cwd": "/", "tool_input": {}}',
  '{"cwd": "/", "tool_name": "Bash", "tool_input": {}}',
  '{"cwd": "/", "tool_name": "Read", "tool_input": {}}',
])("the input %j blocks the call", (input) => {
  expect(runHook(setUp(), input)).toEqual("exit 2");
});

test("a copy that cannot find the gate blocks the call", () => {
  const world = setUp();
  const copy = world.write("~/hook.mts", readFileSync(HOOK, "utf8"));
  const input = JSON.stringify({ tool_name: "Bash", tool_input: { command: "ls" }, cwd: world.project });
  expect(runHook(world, input, copy)).toEqual("exit 2");
});
