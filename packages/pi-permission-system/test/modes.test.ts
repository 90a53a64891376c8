import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { bash, GATE, REPOSITORY, rpcPi, runPi, scratch, script } from "../../../testkit/index.ts";
import { existing, finals, fixture, OPEN, texts } from "./support.ts";
import { HAS_TMUX, terminal } from "./terminal.ts";

const EXAMPLE = join(
  REPOSITORY,
  "node_modules/@earendil-works/pi-coding-agent/examples/extensions/subagent/index.ts",
);
const SCOUT = { "~/.pi/agent/agents/scout.md": "---\nname: scout\ndescription: Looks\n---\nLook.\n" };
const ASKS = { "*": "allow", bash: { "*": "ask", "@read-only": "allow", "shred *": "deny" } };
const PLAN =
  "Reason: Plan mode is on, so nothing may be changed. Keep to reading and searching, and present a plan. Only the user can end plan mode.";

const flag = (mode) => ({ args: ["--permission-mode", mode] });
const setMode = (pi, mode) => pi.command(`/permission-system mode ${mode}`);
const modeOf = async (pi) => JSON.parse((await pi.command("/permission-system mode --json")).at(-1)).mode;
const until = (check) => vi.waitUntil(check, { timeout: 110_000 });
/** Sends one of pi's RPC commands, and returns its data. */
const request = async (pi, message) => {
  const since = pi.events.length;
  pi.send(message);
  return (await pi.until(({ command }) => command === message.type, since)).data;
};

test("one session goes through every mode, and each names itself as the cause", async () => {
  const world = scratch({ config: { permission: ASKS }, files: { "a.txt": "a" } });
  const config = world.read(world.configFile);
  const pi = rpcPi(world, flag("plan"));
  const planned = await pi.play([
    ["read", { path: "a.txt" }],
    bash("cat a.txt"),
    bash("touch p"),
    ["write", { path: "p", content: "" }],
  ]);
  expect(texts(world, planned)).toEqual([
    "a",
    "a",
    `Denied by policy: \`touch p\` (plan mode). ${PLAN}`,
    `Denied by policy: writing \`~/project/p\` (plan mode). ${PLAN}`,
  ]);
  expect(finals(world).at(-1).decidedBy).toEqual({
    kind: "rule",
    surface: "mode",
    pattern: "plan",
    origin: "builtin",
  });
  expect((await pi.command("/permission-system explain 'touch p'"))[0]).toContain('mode "plan" · built in');

  await setMode(pi, "normal");
  await pi.play([bash("touch n1"), bash("touch n2")], () => 1);
  expect(pi.dialogs.splice(0)).toHaveLength(1);

  await setMode(pi, "careful");
  const replies = ["Yes", "No"];
  await pi.play([bash("ls"), bash("touch c1"), ["write", { path: "c2", content: "" }]], () =>
    replies.shift(),
  );
  expect(
    pi.dialogs.splice(0).map(({ title, options }) => [title.includes('mode "careful"'), options]),
  ).toEqual(Array(2).fill([true, ["Yes", "No", "No, provide reason"]]));

  await setMode(pi, "yolo");
  await pi.play([bash("mkdir y"), bash("shred a.txt"), bash("pi --permission-mode=yolo -p go")]);
  expect(
    finals(world)
      .slice(-3)
      .map(({ decidedBy }) => decidedBy.kind),
  ).toEqual(["yolo", "rule", "user"]);

  expect(existing(world, "p", "n1", "n2", "c1", "c2", "y")).toEqual(["n1", "n2", "c1", "y"]);
  expect(world.read(world.configFile)).toBe(config);
  const footers = pi.events.filter(({ statusKey }) => statusKey === "pi-permission-system");
  expect(footers.map(({ statusText }) => statusText)).toEqual(["plan", undefined, "careful", "yolo"]);
  const { messages } = await request(pi, { type: "get_messages" });
  expect(messages.filter(({ role }) => role === "custom").map(({ content }) => content)).toEqual([
    expect.stringContaining("Plan mode is on."),
    expect.stringContaining("The user has ended plan mode"),
  ]);
});

test("a bad flag means plan mode, which yoloMode does not defeat", async () => {
  const world = scratch({ config: { yoloMode: true, permission: OPEN } });
  const { results, stderr } = await runPi(world, [bash("touch x")], flag("yollo"));
  expect(texts(world, results)).toEqual([`Denied by policy: \`touch x\` (plan mode). ${PLAN}`]);
  expect(stderr).toContain('--permission-mode must be one of plan, careful, normal, yolo, not "yollo".');
});

test("a command that an extension sends needs the human's yes", async () => {
  const world = scratch({ config: { permission: OPEN }, extensions: [GATE, fixture("sender.ts")] });
  const pi = rpcPi(world, flag("plan"));
  const refusals = () => pi.notices().filter((text) => text.startsWith("Only a human")).length;
  await pi.command("/send /permission-system mode yolo");
  await until(() => refusals() === 1);
  await pi.command("/later /permission-system mode yolo");
  await pi.play([]);
  await until(() => refusals() === 2);
  expect(await modeOf(pi)).toBe("plan");
  await pi.command("/send /permission-system mode careful", () => "Yes");
  await until(() => pi.notices().some((text) => text.includes("is in careful mode")));
});

test("a call stack that is cut short does not pass for the user's", async () => {
  const world = scratch({ config: { permission: OPEN }, extensions: [GATE, fixture("sender.ts")] });
  const pi = rpcPi(world, flag("plan"));
  const answers = () => pi.notices().filter((text) => /^Only a human|is in yolo mode/.test(text));
  for (let frames = 0; frames < 9; frames++) {
    await pi.command(`/frames ${frames}`);
    await pi.command("/later /permission-system mode yolo");
    await pi.play([]);
    await until(() => answers().length > frames);
  }
  expect(answers()).toEqual(Array(9).fill("Only a human can change the mode, so it stays plan."));
});

test("a command among pi's own arguments comes from the user", async () => {
  const args = ["/permission-system mode plan"];
  const world = scratch({ config: { permission: OPEN } });
  const { results } = await runPi(world, [bash("touch x")], { args });
  expect(texts(world, results)).toEqual([`Denied by policy: \`touch x\` (plan mode). ${PLAN}`]);
});

test("a reload keeps the mode, and no later session is looser than the one before", async () => {
  const world = scratch({ config: { permission: OPEN }, extensions: [GATE, fixture("reload.ts")] });
  const pi = rpcPi(world, { ...flag("normal"), savesSession: true });
  const after = async (mode, step) => {
    await setMode(pi, mode);
    await step();
    return modeOf(pi);
  };
  const renew = () => request(pi, { type: "new_session" });
  expect(await after("yolo", () => pi.command("/again"))).toBe("yolo");
  expect(await after("yolo", renew)).toBe("normal");
  await after("plan", () => pi.play([]));
  const { sessionFile } = await request(pi, { type: "get_state" });
  expect(await after("plan", renew)).toBe("plan");
  expect(await after("yolo", () => request(pi, { type: "switch_session", sessionPath: sessionFile }))).toBe(
    "plan",
  );
  await pi.stop();

  const reopen = (...args) => modeOf(rpcPi(world, { args, savesSession: true }));
  expect([await reopen("--fork", sessionFile), await reopen("--session", sessionFile)]).toEqual([
    "plan",
    "plan",
  ]);
  expect(await reopen("--session", sessionFile, "--permission-mode=yolo")).toBe("yolo");
  expect(await reopen("--session", sessionFile)).toBe("normal");
});

test.each([
  ["another process", EXAMPLE, "subagent"],
  ["the same process", fixture("sdk-spawner.ts"), "delegate"],
])("a running subagent in %s follows its parent into plan mode", async (_where, spawner, tool) => {
  const world = scratch({ config: { permission: OPEN }, files: SCOUT, extensions: [GATE, spawner] });
  const pi = rpcPi(world);
  const task = script(world, [
    bash("touch before; until [ -e go ]; do sleep 0.1; done"),
    bash("touch after"),
  ]);
  const run = pi.play([[tool, { agent: "scout", task }]]);
  await until(() => existsSync(world.path("before")));
  await setMode(pi, "plan");
  world.write("go", "");
  const [result] = await run;
  expect(readdirSync(world.project).sort()).toEqual(["before", "go"]);
  expect(finals(world).at(-1)).toMatchObject({
    command: "touch after",
    surface: "mode",
    matchedPattern: "plan",
  });
  expect(result.text).toContain("Plan mode is on. Explore");
});

test("neither a flag nor a task makes a subagent looser than its parent", async () => {
  const world = scratch({ config: { permission: OPEN } });
  const pi = rpcPi(world, flag("careful"));
  const task = script(world, [bash("touch x")]);
  const command = `pi -p --no-session --permission-mode yolo '/permission-system mode yolo' '${task}' </dev/null`;
  const replies = ["Yes", "No"];
  const [result] = await pi.play([bash(command)], () => replies.shift());
  expect(result.text).toContain("An agent cannot change its own mode.");
  expect(pi.dialogs[1].title).toMatch(/touch x[\s\S]*mode "careful"/);
  expect(existing(world, "x")).toEqual([]);
});

test("the subagent of a headless session has its yolo mode", async () => {
  const world = scratch({ config: { permission: ASKS }, files: SCOUT, extensions: [GATE, EXAMPLE] });
  await runPi(
    world,
    [["subagent", { agent: "scout", task: script(world, [bash("touch x")]) }]],
    flag("yolo"),
  );
  expect(existing(world, "x")).toEqual(["x"]);
});

test.skipIf(!HAS_TMUX)(
  "in a terminal, the key and the command set the mode, and the footer shows it",
  async () => {
    const screen = terminal(scratch({ config: { permission: OPEN } }), []);
    await screen.see("Done.");
    screen.press("M-m");
    await screen.see(/^careful\s*$/m);
    screen.press("M-m");
    await screen.see(/^plan\s*$/m);
    screen.type("/permission-system mode yolo");
    await screen.see("mode yolo");
    screen.press("Enter");
    await screen.see(/^yolo\s*$/m);
  },
);

test.skipIf(!HAS_TMUX)("a command that is typed while the agent works needs no confirmation", async () => {
  const world = scratch({ config: { permission: OPEN } });
  const screen = terminal(world, [bash("touch started; sleep 600")]);
  await until(() => existsSync(world.path("started")));
  for (const [mode, key] of [
    ["careful", "Enter"],
    ["plan", "M-Enter"],
  ] as const) {
    screen.paste(`/permission-system mode ${mode} `);
    await screen.see(`mode ${mode}`);
    screen.press(key);
    await screen.see(new RegExp(`^${mode}\\s*$`, "m"));
  }
  screen.press("Escape");
  await screen.see(/abort/i);
});
