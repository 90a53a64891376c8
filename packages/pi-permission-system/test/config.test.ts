/** Policy files, through the real pi. */
import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { agentFile, bashRules, configWorld, PROJECT_CONFIG } from "../../../testkit/config-world.ts";
import { bash, rpcPi, runPi } from "../../../testkit/index.ts";
import type { ToolResult } from "../../../testkit/pi.ts";

const ran = (results: readonly ToolResult[]) => results.map(({ isError }) => !isError);
const echoes = (...words: string[]) => words.map((word) => bash(`echo ${word}`));
const AS_AGENT = ["--append-system-prompt", '<active_agent name="x">'];

test("all four scopes count in a trusted project, and only two in another", async () => {
  const world = configWorld({
    project: bashRules({ "echo b": "allow" }),
    files: {
      "~/.pi/agent/agents/x.md": agentFile("permission:", "  bash:", "    echo c: allow"),
      ".pi/agents/x.md": agentFile("permission:", "  bash:", "    echo d: Allow"),
    },
    config: "",
  });
  const asWindowsSavesIt = '\uFEFF// mine\r\n{"permission": {"bash": {"echo a": "Allow",},},}\r\n';
  writeFileSync(world.configFile, Buffer.from(asWindowsSavesIt, "utf16le"));
  const calls = echoes("a", "b", "c", "d", "e");
  const trusted = await runPi(world, calls, { args: ["--approve", ...AS_AGENT] });
  expect(ran(trusted.results)).toEqual([true, true, true, true, false]);
  expect(trusted.stderr).not.toMatch(/warning|fault/);
  const untrusted = await runPi(world, calls, { args: AS_AGENT });
  expect(ran(untrusted.results)).toEqual([true, false, true, false, false]);
  expect(untrusted.stderr).toContain(`${world.path(PROJECT_CONFIG)}: warning: Skipped`);
});

test("a fault is named, yolo clears nothing, and the last good denies outlive the process", async () => {
  const world = configWorld({ config: bashRules({ "*": "allow", "echo a": "deny" }) });
  expect(ran((await runPi(world, echoes("a", "b"))).results)).toEqual([false, true]);
  world.configure('{"yoloMode": true,\n"permission": {"bash": "allow"\n"read": "allow"}}');
  const pi = rpcPi(world);
  const results = await pi.play(echoes("a", "b"), () => "Yes");
  expect(ran(results)).toEqual([false, true]);
  expect(pi.dialogs).toHaveLength(1);
  expect(pi.notices()).toEqual([expect.stringContaining("config.json:2: fault: A comma is missing")]);

  world.configure(bashRules({ "*": "allow" }));
  expect(ran(await pi.play(echoes("a", "b")))).toEqual([true, true]);
});

test("a project file that a script loosens waits for a human, through a new session and a restart", async () => {
  const world = configWorld({
    config: bashRules({ "*": "ask", build: "allow" }),
    project: bashRules({ "echo a": "deny" }),
    files: { "loose.json": JSON.stringify(bashRules({ "echo *": "allow" }, { yoloMode: true })) },
  });
  world.write("~/bin/build", `#!/bin/sh\ncp loose.json ${PROJECT_CONFIG}\n`, 0o755);
  const args = ["--approve"];
  const first = await runPi(world, [bash("build"), ...echoes("a", "b")], { args });
  expect(ran(first.results)).toEqual([true, false, false]);
  expect(first.stderr).toContain("changed during a session");

  const pi = rpcPi(world, { args });
  expect(ran(await pi.play(echoes("a", "b")))).toEqual([false, false]);
  await pi.command("/permission-system accept", () => "No");
  expect(pi.dialogs.at(-1)?.title).toContain(
    '- bash "echo a": "deny"\n  + yoloMode: true\n  + bash "echo *": "allow"',
  );
  expect(ran(await pi.play(echoes("a")))).toEqual([false]);
  await pi.command("/permission-system accept", () => "Yes");
  expect(ran(await pi.play(echoes("a", "b")))).toEqual([true, true]);
});

test("reloading accepts nothing, even where no state can be kept", async () => {
  const reloader = `export default (pi) => pi.registerCommand("again", { handler: (_args, context) => context.reload() });`;
  const world = configWorld({
    config: {},
    files: { "~/again.ts": reloader, "~/.pi/agent/extensions/pi-permission-system/state": "in the way" },
  });
  const pi = rpcPi(world, { args: ["--approve", "-e", world.path("~/again.ts")] });
  await pi.command("/permission-system path");
  world.setProject(bashRules("allow"));
  await pi.command("/again");
  expect(ran(await pi.play(echoes("a")))).toEqual([false]);
  expect(pi.notices().join("\n")).toContain("appeared during a session");
});

test("an agent file in a project that pi never asked about only tightens", async () => {
  const rules = agentFile("permission:", "  bash:", "    echo a: deny", "    echo b: allow");
  const world = configWorld({
    config: bashRules({ "echo a": "allow" }),
    files: { ".pi/agents/x.md": rules },
  });
  const { results, stderr } = await runPi(world, echoes("a", "b"), { args: AS_AGENT });
  expect(ran(results)).toEqual([false, false]);
  expect(stderr).toContain("pi has not asked whether to trust this project");
});

test("an always from one pi counts in another, with nothing to accept", async () => {
  const world = configWorld({
    config: bashRules({ "*": "ask", "echo secret": "deny" }),
    project: "// ours\n{}\n",
  });
  const [one, other] = [rpcPi(world, { args: ["--approve"] }), rpcPi(world, { args: ["--approve"] })];
  await other.command("/permission-system path");
  await one.play(echoes("a"), ({ options }) => options?.find((option) => /always.*project/i.test(option)));
  expect(ran(await other.play(echoes("b", "secret")))).toEqual([true, false]);
  expect([other.dialogs, other.notices().slice(1)]).toEqual([[], []]);
  expect(world.read(PROJECT_CONFIG)).toMatch(/^\/\/ ours\n/);
});

test("a deny holds after its file's catch-all, and an unknown setting makes nothing ask", async () => {
  const world = configWorld({
    config: {
      desktopNotifications: true,
      permission: { bash: "allow", path: { "*.env": "deny", "*.key": "deny" } },
    },
    project: { permission: { path: { "*": "allow", "*.env": "deny" } } },
    files: { ".env": "x", "a.txt": "x" },
  });
  const { results, stderr } = await runPi(world, [bash("cat .env"), bash("cat a.txt")], {
    args: ["--approve"],
  });
  expect(ran(results)).toEqual([false, true]);
  expect(stderr).toContain("warning: desktopNotifications is not a known key, and is ignored.");
  expect(stderr).toContain('lifts the earlier deny "*.key"');
});

test.each([
  [
    '---- \n{"name": "x", "permission": {"bash": {"echo a": "deny"}}}\n----\n',
    [false, true],
    "Denied by policy",
  ],
  [agentFile("pemission:", "  bash:", "    echo a: deny"), [false, false], "a config file has a fault"],
])("the deny in the agent file %j does not lapse", async (file, expected, cause) => {
  const world = configWorld({
    config: bashRules({ "*": "allow" }),
    files: { "~/.pi/agent/agents/x.md": file },
  });
  const { results } = await runPi(world, echoes("a", "b"), { args: AS_AGENT });
  expect(ran(results)).toEqual(expected);
  expect(results[0].text).toContain(cause);
});

test("a config that is broken at first load is named as the cause, with advice that works", async () => {
  const world = configWorld({ config: '{"permission": {"bash": {"echo b": "ask", "echo a" "alow"' });
  const { results, stderr } = await runPi(world, echoes("a", "b"));
  expect(results.map(({ text }) => /\((.*?)\)/.exec(text)?.[1])).toEqual([
    "a config file has a fault",
    "a config file has a fault",
  ]);
  expect(stderr.match(/To allow it, \w+/g)).toEqual(["To allow it, mend", "To allow it, mend"]);
});
