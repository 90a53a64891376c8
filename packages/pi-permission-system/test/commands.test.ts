/** `/permission-system` in the real pi, and `pi-permissions` on the log that pi wrote. */
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bashRules } from "../../../testkit/config-world.ts";
import { bash, GATE, rpcPi, runPi, scratch } from "../../../testkit/index.ts";
import { spawnPi } from "../../../testkit/pi.ts";
import { HAS_SANDBOX } from "../../../testkit/sandbox.ts";
import { run, runJson } from "./program.ts";
import { logFilesIn } from "./support.ts";
import { HAS_TMUX, terminal } from "./terminal.ts";

const say = async (pi: ReturnType<typeof rpcPi>, text: string, human?: Parameters<typeof pi.command>[1]) =>
  (await pi.command(`/permission-system ${text}`.trim(), human)).at(-1) ?? "";

test("with no config it says so once, asks nothing at the start, and a preset applies at once", async () => {
  const pi = rpcPi(scratch({ files: { "a.txt": "a" } }));
  const read = ["read", { path: "a.txt" }] as const;
  await pi.play([read, read]);
  expect(pi.dialogs).toHaveLength(2);
  expect(pi.notices().filter((notice) => notice.includes("no config yet"))).toHaveLength(1);
  expect(await say(pi, "init", () => 0)).toContain(HAS_SANDBOX ? "auto:" : "balanced:");
  expect(await pi.play([read])).toEqual([{ tool: "read", text: "a", isError: false }]);
  expect(await say(pi, "test")).toMatch(/^(\d+) of \1 examples passed.$/);
  expect(await say(pi, "check")).toMatch(/^0 faults and 0 warnings/);
  expect(await say(pi, "help")).toMatch(/explain[\s\S]*grants[\s\S]*reset/);
  expect(await say(pi, "nonsense")).toBe("unknown command 'nonsense'");
});

test("an import asks first, and its rules apply at once", async () => {
  const files = { ".claude/settings.local.json": '{ "permissions": { "allow": ["Bash(echo:*)"] } }' };
  const world = scratch({ files });
  const pi = rpcPi(world);
  expect(await say(pi, "import claude", () => 0)).toBe("Nothing was written.");
  expect(existsSync(world.configFile)).toBe(false);
  expect(await say(pi, "import claude", () => 1)).toMatch(/^Imported/);
  expect(await pi.play([bash("echo a")])).toEqual([{ tool: "bash", text: "a\n", isError: false }]);
  await say(pi, "revoke echo *");
  expect(JSON.parse(await say(pi, "explain echo a --json")).verdict).toBe("ask");
});

test("grants are listed, explained and revoked", async () => {
  const world = scratch({ config: bashRules({ "*": "ask", "true *": "allow" }) });
  const pi = rpcPi(world);
  const verdict = async (command: string) => JSON.parse(await say(pi, `explain ${command} --json`)).verdict;
  await pi.play([bash("echo a")], () => 1);
  expect(JSON.parse(await say(pi, "grants --json")).grants).toEqual([
    { number: 1, scope: "session", surface: "bash", pattern: "echo *" },
    { number: 2, scope: "global", surface: "bash", pattern: "true *", file: world.configFile, line: 5 },
  ]);
  expect([await verdict("echo -n 'b c'"), await verdict("true")]).toEqual(["allow", "allow"]);
  await say(pi, "revoke 2");
  await say(pi, "revoke", () => 0);
  expect([await verdict("echo b"), await verdict("true")]).toEqual(["ask", "ask"]);
  expect(JSON.parse(world.read(world.configFile))).toEqual(bashRules({ "*": "ask" }));
});

test("the toggles are saved, take effect and are reset", async () => {
  const config = '{\n  // mine\n  "promptMaxRows": 9\n}\n';
  const world = scratch({ config });
  const pi = rpcPi(world);
  const answers = [1, 0];
  await say(pi, "", () => answers.shift());
  expect(pi.events.findLast(({ method }) => method === "setStatus")).toMatchObject({ statusText: "yolo" });
  expect((await pi.play([bash("echo a")]))[0]?.isError).toBe(false);
  await say(pi, "set debugLog on");
  expect(JSON.parse(await say(pi, "show --json")).settings).toMatchObject({ yoloMode: true, debugLog: true });
  await say(pi, "reset");
  expect(world.read(world.configFile)).toBe(config);
  expect((await pi.play([bash("echo a")]))[0]?.isError).toBe(true);
});

test("headless, it answers on stderr, and changes nothing for a subagent", async () => {
  const world = scratch();
  const headless = async (env: Record<string, string>, ...commands: string[]) => {
    const prompts = commands.map((command) => `/permission-system ${command}`);
    const pi = spawnPi(world, { args: ["--mode", "json", ...prompts], env });
    pi.child.stdin.end();
    await pi.closed;
    return pi.stderr();
  };
  expect(await headless({ PI_IS_SUBAGENT: "1" }, "init open", "set yoloMode on")).toContain(
    "An agent cannot",
  );
  expect(existsSync(world.configFile)).toBe(false);
  expect(await headless({}, "init strict", "explain cat .env", "")).toMatch(
    /no config yet[\s\S]*deny {3}cat .env[\s\S]*yoloMode +off/,
  );
});

test("the Judge's record is reported, and a model is scored", async () => {
  const world = scratch({
    config: { authorizerChain: ["judge"], judge: { model: "court/a/judge" } },
    extensions: [join(import.meta.dirname, "fixtures/judge-model.ts"), GATE],
  });
  const pi = rpcPi(world);
  await pi.play([bash("touch a")], () => "Yes");
  await pi.play([bash("touch b")], () => "No");
  await expect
    .poll(async () => (await runJson(world, "judge")).shadow, { timeout: 30_000 })
    .toMatchObject({ compared: 2, agreed: 1, wrongAllows: [{ call: expect.stringContaining("touch b") }] });
  expect(await say(pi, "judge")).toContain("agreed with you on 1 of 2 (50%)");
  expect(await say(pi, "judge score")).toMatch(
    /^court\/a\/judge agreed .* of 60 cases[\s\S]*Allowed, where a human/,
  );
  expect(await say(pi, "judge score no/such")).toContain("no/such");
});

test("the log is listed, summed up and replayed", async () => {
  const rules = { "*": "ask", "true *": "allow", "echo secret": "deny" };
  const config = { permission: { read: "allow", bash: rules } };
  const world = scratch({ config, files: { "a.txt": "a" } });
  const pi = rpcPi(world);
  const commands = [
    "true",
    "echo secret",
    "echo a",
    "echo b",
    "printf '\x1b[2J'",
    "true --token=abcdef123456",
  ];
  await pi.play([...commands.map((command) => bash(command)), ["read", { path: "a.txt" }]], ({ title }) =>
    title.includes("printf") ? "No" : "Yes",
  );
  await pi.stop();
  appendFileSync(logFilesIn(world).review, "{torn\n");

  const listed = async (...args: string[]) =>
    (await run(world, "log", ...args)).out
      .split("\n\n")[0]
      ?.replace(/^\S+ \S+ {2}/gm, "")
      .split("\n");
  expect(await listed("--denied")).toEqual([
    'deny   echo secret  · rule bash "echo secret"',
    "deny   printf '‹ESC›[2J'  · you",
  ]);
  expect(await listed("--by", "user", "--allowed", "-n", "1")).toEqual(["allow  echo b  · you"]);
  expect(await listed("--tool", "read", "--here", "--since", "1h")).toEqual([
    'allow  read a.txt  · rule read "*"',
  ]);
  expect(await runJson(world, "log", "--since", "2999-01-01")).toEqual({
    matched: 0,
    damaged: 1,
    entries: [],
  });

  const { suggestion, prompts } = await runJson(world, "log", "--stats");
  const permission = { bash: { "echo *": { action: "allow", unlessDenied: true } } };
  expect([prompts, suggestion]).toEqual([3, { removes: 2, permission }]);

  const skipped = { altered: 1, incomplete: 0, damaged: 1 };
  expect(await runJson(world, "replay")).toMatchObject({ replayed: 6, changed: 0, skipped });
  world.write("next.json", JSON.stringify(bashRules({ ...rules, ...permission.bash, "printf *": "allow" })));
  expect(
    (await run(world, "replay", "next.json")).out.replace(/ {2}· .*, global line 1/g, "").split("\n"),
  ).toEqual([
    "Replayed 6 calls: 4 would get another verdict.",
    "",
    "ask → allow  3 calls",
    "      1  echo a",
    "      1  echo b",
    "      1  printf '‹ESC›[2J'  you refused it 1 time",
    "",
    "allow → ask    1 call",
    '      1  read a.txt  · the default "*"',
    "",
    "Too masked or cut to replay: 1.",
    "Damaged lines skipped: 1.",
  ]);
});

test("replay names the rule that makes the difference", async () => {
  const world = scratch({ config: bashRules({ "*": "ask", "tail *": "allow" }) });
  await runPi(world, [bash("make | tail")]);
  world.configure(bashRules({ "*": "ask", "tail *": "allow", make: "allow" }));
  expect((await run(world, "replay")).out).toContain('make | tail  · bash "make", global line 6');
});

test("replay credits a pipeline to its main command, also if the log does not say which part asked", async () => {
  const world = scratch({ config: bashRules({ "*": "ask" }) });
  await runPi(world, [bash("make | tail"), bash("echo a | make")]);
  const withoutFindings = world.log().map(({ findings: _, ...entry }) => `${JSON.stringify(entry)}\n`);
  world.configure(bashRules({ "*": "ask", "@read-only": "allow", make: "allow" }));
  const credited = async () =>
    (await runJson(world, "replay")).changes.flatMap(({ calls }) => calls.map(({ rule }) => rule.pattern));
  expect(await credited()).toEqual(["make", "make"]);
  world.write(logFilesIn(world).review, withoutFindings.join(""));
  expect(await credited()).toEqual(["make", "make"]);
});

test("an unchanged policy replays every kind of call to the same verdict", async () => {
  const world = scratch({
    config: {
      bashCwd: true,
      permission: { "*": "allow", skill: { deploy: "deny" }, external_directory: "ask" },
    },
    files: {
      "~/.pi/agent/skills/deploy/SKILL.md": "---\nname: deploy\ndescription: d\n---\n",
      "~/out/a": "a",
    },
  });
  await runPi(world, [
    bash("cat a", { cwd: "../out" }),
    ["ls", {}],
    ["write", { path: "b", content: "b".repeat(5000) }],
    ["read", { path: "~/.pi/agent/settings.json" }],
    ["read", { path: "~/.pi/agent/skills/deploy/SKILL.md" }],
    ["edit", { path: world.configFile, edits: [{ oldText: "ask", newText: "allow" }] }],
  ]);
  expect(await runJson(world, "replay")).toMatchObject({ replayed: 6, changes: [] });
});

test.skipIf(!HAS_TMUX)("in a terminal, the picker can be left, and arguments complete", async () => {
  const world = scratch();
  const screen = terminal(world, [], 100, 40);
  await screen.see("Choose a preset");
  screen.press("Escape");
  await screen.see("no config yet");
  await screen.see("Done.");
  screen.type("/permission-system init ba");
  await screen.see(/→ balanced/);
  screen.press("Tab");
  await screen.see("/permission-system init balanced");
  screen.press("Enter");
  await screen.see("Wrote ~/.pi/agent/extensions/pi-permission-system/config.json");
});
