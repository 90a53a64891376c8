import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, GATE, rpcPi, runPi, scratch } from "../../../testkit/index.ts";
import { existing, finals, fixture, texts } from "./support.ts";

const extensions = [fixture("tools.ts"), GATE, fixture("sibling.ts")];
const permission = {
  "*": "ask",
  read: { "*": "allow", "*.key": { action: "deny", reason: "private" } },
  write: "deny",
  bash: { "*": "ask", "echo *": "allow", "id *": "deny" },
  path: { "secret.*": "deny" },
};

const received = (world, kind) =>
  world
    .read("~/heard.jsonl")
    .replaceAll(world.home, "~")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter((entry) => entry.kind === kind)
    .map(({ value }) => value);

test("the service is under both global keys from the start of a session to its end", async () => {
  const finder = `import { getPermissionsService } from ${JSON.stringify(GATE)};
    export default (pi) => pi.on("agent_start", (_event, { sessionManager }) => {
      const found = [undefined, sessionManager.getSessionId(), "other"].map((id) => getPermissionsService(id));
      console.error(found.map((service) => service?.getToolPermission("write")).join());
    });`;
  const world = scratch({
    extensions: [...extensions, "~/finder.ts"],
    files: { "~/finder.ts": finder },
    config: { permission },
  });
  const { stderr } = await runPi(world, [bash("echo")]);

  const ready = { sessionId: finals(world)[0].sessionId, adjudicatesLocally: true };
  expect(received(world, "ready")).toEqual([ready, ready]);
  expect([received(world, "slots agree"), received(world, "slots at the end"), stderr]).toEqual([
    [true],
    [[null, 0]],
    "deny,deny,\n",
  ]);
});

test("the service answers for the policy, and refuses a second registration", async () => {
  const world = scratch({ extensions, config: { permission } });
  const pi = rpcPi(world);
  await pi.play([bash("touch a")], () => 1);
  const ask = async (...call) => JSON.parse((await pi.command(`/service ${JSON.stringify(call)}`))[0]);
  const global = { origin: "global" };

  for (const [call, expected] of [
    [
      ["bash", "echo a && id -u"],
      { state: "deny", source: "bash", matchedPattern: "id *", command: "id -u", ...global },
    ],
    [
      ["bash", "touch b"],
      { state: "allow", source: "session", origin: "session", matchedPattern: "touch *", command: "touch b" },
    ],
    [
      ["read", "a.key"],
      { state: "deny", source: "tool", matchedPattern: "*.key", reason: "private", ...global },
    ],
    [
      ["path", "~/project/secret.txt"],
      { state: "deny", source: "special", matchedPattern: "secret.*", ...global },
    ],
    [["notebook"], { state: "ask", source: "default", ...global }],
  ]) {
    expect(await ask("checkPermission", ...call)).toEqual({ toolName: call[0], ...expected });
  }
  expect([
    await ask("getToolPermission", "bash"),
    await ask("isToolFullyDenied", "write"),
    await ask("isToolFullyDenied", "read"),
  ]).toEqual(["ask", true, false]);
  expect(await ask("registerAuthorizer", "reviewer")).toEqual(
    'The authorizer for "reviewer" is already registered.',
  );
});

test("an authorizer allows, denies or defers; it must clear every part, and never a path", async () => {
  const world = scratch({ extensions, config: { authorizerChain: ["absent", "reviewer"], permission } });
  const pi = rpcPi(world);
  const names = ["verdict-allow", "verdict-deny", "verdict-defer", "verdict-throw", "~/verdict-allow"];
  const results = await pi.play([
    ...names.map((name) => bash(`touch ${name}`)),
    bash("touch verdict-part; mkdir b"),
    bash("id verdict-allow"),
  ]);

  expect(existing(world, ...names, "verdict-part")).toEqual(["verdict-allow"]);
  expect(texts(world, results)[1]).toEqual(
    'The "reviewer" authorizer denied `touch verdict-deny` (bash rule "*"). Reason: not today',
  );
  expect(finals(world).map(({ decidedBy }) => decidedBy.kind)).toEqual([
    "authorizer",
    "authorizer",
    "user",
    "user",
    "user",
    "user",
    "rule",
  ]);
  expect(pi.notices()).toEqual([
    '[pi-permission-system] The authorizer "absent" was skipped: no extension has registered it',
    '[pi-permission-system] The authorizer "reviewer" was skipped: out of order',
  ]);
  expect(world.log().filter(({ event }) => event === "reviewer.asked").length).toEqual(6);

  await pi.command('/service ["dispose"]');
  await pi.play([bash("touch verdict-allow-again")]);
  expect(existing(world, "verdict-allow-again")).toEqual([]);
});

test("an authorizer and the bus are told of an ask in the documented form, with one decision for each kind of surface", async () => {
  const world = scratch({
    extensions,
    files: { "~/shelf/a": "" },
    config: { authorizerChain: ["reviewer"], permission },
  });
  const command = "echo $(cat ../shelf/a)";
  await rpcPi(world).play([bash(command)], () => 1);
  const [{ requestId, toolCallId, sessionId }] = finals(world);

  const [surface, value, real] = ["external_directory_read", "../shelf/a", "~/shelf/a"];
  const message =
    'Allow reading `~/shelf/a` outside the project (external_directory_read rule "*"), and 1 more?';
  const requester = { agentName: null, forwarded: false, sessionId };
  const request = {
    requester,
    surface,
    toolName: "bash",
    invokedToolName: null,
    value,
    matchedPattern: null,
    commandContext: null,
    executedUnit: null,
  };
  const common = { requestId, source: "tool_call", agentName: null, surface, value, message };
  const grants = [
    { surface: "bash", pattern: "cat *" },
    { surface, pattern: "~/shelf/*" },
  ];
  expect(received(world, "details")).toEqual([
    {
      ...common,
      toolCallId,
      toolName: "bash",
      command,
      path: "../shelf/a",
      payload: {
        kind: "bash_external_directory",
        request,
        evidence: [
          { label: "bash", text: "cat ../shelf/a", detail: null },
          { label: surface, text: real, detail: null },
        ],
        annotations: [],
      },
      sessionLabel: 'Yes, allow "cat *", "~/shelf/*" for this session',
      sessionApproval: { surface: "bash", patterns: ["cat *"], grants },
      accessIntent: {
        surface,
        matchValues: [value, real],
        boundaryValue: real,
        askingUnits: [{ command: "cat ../shelf/a" }, { command: real }],
      },
    },
  ]);
  expect(received(world, "ui_prompt")).toEqual([{ ...common, forwarding: null, request }]);
  const decision = {
    requestId,
    agentName: null,
    result: "allow",
    resolution: "user_approved_for_session",
    origin: "global",
    matchedPattern: "*",
  };
  expect(received(world, "decision")).toEqual([
    { ...decision, surface, value, matchedPattern: null },
    { ...decision, surface: "bash", value: "cat ../shelf/a" },
  ]);
});

test("the bus knows a path as written and a tool by its name, and hears nothing of a path that passes", async () => {
  const world = scratch({
    extensions,
    config: { permission: { read: "allow", bash: "allow", path: { "*": "allow", "*.env": "deny" } } },
  });
  await runPi(world, [
    ["read", { path: "a" }],
    ["read", { path: "./a.env" }],
    bash("cat b.env"),
    ["look", {}],
  ]);

  expect(
    received(world, "decision").map(({ surface, value, matchedPattern }) => [surface, value, matchedPattern]),
  ).toEqual([
    ["read", "a", "*"],
    ["path_read", "./a.env", "*.env"],
    ["path_read", "b.env", "*.env"],
    ["look", "look", null],
  ]);
  expect(finals(world).map(({ path }) => path)).toEqual(["a", "./a.env", "b.env", undefined]);
});

test("an extractor brings a tool under the path rules, and a formatter previews it", async () => {
  const world = scratch({ extensions, config: { permission } });
  const pi = rpcPi(world);
  const results = await pi.play(
    [
      ["notebook", { title: "secret" }],
      ["notebook", { title: "plans" }],
      ["notebook", {}],
    ],
    () => "Yes",
  );

  expect(texts(world, results).map((text) => text.split(": Cannot")[0])).toEqual([
    'Denied by policy: using `~/project/secret.ipynb` (path rule "secret.*").',
    "ran",
    "Blocked, because the permission check failed",
  ]);
  expect(pi.dialogs.map(({ title }) => title.includes("the notebook plans"))).toEqual([true]);
  expect(received(world, "decision").map(({ surface, resolution }) => [surface, resolution])).toEqual([
    ["path", "policy_deny"],
    ["notebook", "user_approved"],
    ["notebook", "gate_error"],
  ]);
});

test("the service applies a rule on a symbolic link to the directory that it leads to", async () => {
  const world = scratch({
    extensions,
    files: { "~/vault/key.txt": "" },
    config: { permission: { path: { "~/shortcut/*": "deny" } } },
  });
  symlinkSync(join(world.home, "vault"), join(world.home, "shortcut"));
  const [answer] = await rpcPi(world).command('/service ["checkPermission", "path", "~/vault/key.txt"]');
  expect(JSON.parse(answer).state).toEqual("deny");
});
