import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { bash, GATE, REPOSITORY, rpcPi, runPi, scratch, script } from "../../../testkit/index.ts";
import { spawnPi } from "../../../testkit/pi.ts";

const EXAMPLE = join(
  REPOSITORY,
  "node_modules/@earendil-works/pi-coding-agent/examples/extensions/subagent/index.ts",
);
const SDK_SPAWNER = join(import.meta.dirname, "fixtures/sdk-spawner.ts");
const USER = { kind: "user", via: "select" };

const until = (check) => vi.waitUntil(check, { timeout: 110_000 });
const never = () => new Promise(() => {});
const namesIn = (directory) =>
  (existsSync(directory) ? readdirSync(directory) : []).filter((name) => name.endsWith(".json"));

/** A pi with a human, in a world where every command asks. */
async function parentSession(spawners = []) {
  const world = scratch({
    config: { permission: { "*": "allow", bash: "ask" } },
    files: {
      "~/.pi/agent/agents/scout.md": "---\nname: scout\ndescription: Looks around\n---\nLook around.\n",
    },
    extensions: [GATE, ...spawners],
  });
  const pi = rpcPi(world);
  const wire = join(world.agentDir, "sessions/permission-forwarding");
  const id = (await until(() => namesIn(join(wire, "serving"))[0])).replace(".json", "");
  const logged = (pattern) => world.log().filter(({ event }) => pattern.test(event));
  const asChild = { env: { PI_SUBAGENT_PARENT_SESSION: id } };
  return {
    world,
    pi,
    id,
    logged,
    asChild,
    /** Sets who answers the dialogs of children that the test starts itself. */
    attend: (human) => pi.play([], human),
    child: async (...turns) => (await runPi(world, turns, asChild)).results,
    made: () => readdirSync(world.project).sort(),
    waiting: () => namesIn(join(wire, "sessions", id, "requests")).length,
    finals: () => logged(/^permission_request\.(?!waiting)/).filter(({ toolName }) => toolName === "bash"),
    forwarded: (decision) => ({ kind: "forwarded", responderSessionId: id, decision }),
  };
}

test("pi's own subagent example reaches the human with no set-up, and both sides log it", async () => {
  const { world, pi, id, logged, made, finals, forwarded } = await parentSession([EXAMPLE]);
  const task = script(world, [bash("touch yes"), bash("touch no")]);
  const replies = ["Yes", "No, provide reason", "not that one"];
  await pi.play([["subagent", { agent: "scout", task }]], () => replies.shift());

  expect(made()).toEqual(["yes"]);
  expect(pi.dialogs[0].title).toMatch(/subagent "scout"[\s\S]*touch yes/);
  expect(finals()).toMatchObject([
    { event: "permission_request.approved", decidedBy: forwarded(USER), cwd: world.project },
    { event: "permission_request.denied", decidedBy: forwarded(USER), denialReason: "not that one" },
  ]);
  const [{ requestId, sessionId: childId }] = finals();
  const story = logged(/^(forwarded_permission|permission_request)/).filter(
    (entry) => entry.requestId === requestId,
  );
  const toldBy = (session) => story.filter((entry) => entry.sessionId === session).map(({ event }) => event);
  expect(toldBy(childId)).toEqual([
    "permission_request.waiting",
    "forwarded_permission.request_created",
    "forwarded_permission.response_received",
    "permission_request.approved",
  ]);
  expect(toldBy(id)).toEqual(["forwarded_permission.prompted", "forwarded_permission.approved"]);
  expect(logged(/^forwarded_permission.approved/)).toMatchObject([
    { decidedBy: USER, requesterSessionId: childId },
  ]);
});

test("a subagent's subagent reaches the same human", async () => {
  const { world, pi, made, finals, forwarded } = await parentSession([EXAMPLE]);
  const delegate = (turns) => [["subagent", { agent: "scout", task: script(world, turns) }]];
  const results = await pi.play(delegate(delegate([bash("touch deep")])), () => "Yes");

  expect(results).toEqual([{ tool: "subagent", text: "Done.", isError: false }]);
  expect(finals()).toMatchObject([{ decidedBy: forwarded(USER) }]);
  expect([made(), pi.dialogs.length]).toEqual([["deep"], 1]);
});

test("subagents in the parent's process reach the human: announced, nested or unannounced", async () => {
  const { world, pi, made, finals, forwarded } = await parentSession([SDK_SPAWNER]);
  const delegate = (announce, ...turns) => ["delegate", { announce, task: script(world, turns) }];
  await pi.play(
    [
      delegate(true, bash("touch announced"), delegate(true, bash("touch nested"))),
      delegate(false, bash("touch unannounced")),
      bash("touch own"),
      ["delegate", { announce: true, ungated: true }],
    ],
    () => "Yes",
  );

  expect(made()).toEqual(["announced", "nested", "own", "unannounced"]);
  expect(finals().map(({ decidedBy }) => decidedBy)).toEqual([...Array(3).fill(forwarded(USER)), USER]);
  expect(new Set(finals().map(({ sessionId }) => sessionId)).size).toBe(4);
  expect(pi.notices().filter((notice) => notice.includes("has no permission gate")).length).toEqual(1);
});

test("twenty children wait at once, and each gets its own answer", async () => {
  const { pi, attend, child, made, waiting, finals } = await parentSession();
  const names = Array.from({ length: 20 }, (_, n) => `${n % 2 ? "no" : "yes"}-${n}`);
  const everybodyWaits = until(() => waiting() === 20);
  await attend(({ title }) => everybodyWaits.then(() => (title.includes("touch yes-") ? "Yes" : "No")));
  await Promise.all(names.map((name) => child(bash(`touch ${name}`))));

  expect(made()).toEqual(names.filter((name) => name.startsWith("yes")).sort());
  expect([pi.dialogs.length, finals().length, waiting()]).toEqual([20, 20, 0]);
  expect(finals().map(({ decidedBy }) => decidedBy.decision)).toEqual(Array(20).fill(USER));
});

test("a parent killed mid-dialog is unavailable, not a refusal", async () => {
  const { pi, attend, child, made, finals } = await parentSession();
  await attend(() => never(pi.child.kill("SIGKILL")));
  const results = await child(bash("touch first"), bash("touch second"));

  const reasons = [
    "the parent session stopped before it answered",
    "the parent session is not running, or has no UI",
  ];
  expect(made()).toEqual([]);
  expect(results.map(({ text }) => text)).toEqual(reasons.map((reason) => expect.stringContaining(reason)));
  expect(finals()).toMatchObject(
    reasons.map((reason) => ({
      resolution: "confirmation_unavailable",
      decidedBy: { kind: "unavailable", reason },
    })),
  );
});

test("a child killed while it waits frees the dialog for the next", async () => {
  const { world, attend, asChild, child, made, logged, waiting } = await parentSession();
  await attend(({ title }) => (title.includes("doomed") ? never(doomed.child.kill("SIGKILL")) : "Yes"));
  const doomed = spawnPi(world, {
    ...asChild,
    args: ["--mode", "json", script(world, [bash("touch doomed")])],
  });
  onTestFinished(() => void doomed.child.kill("SIGKILL"));
  doomed.child.stdin.end();
  await doomed.closed;
  await child(bash("touch next"));

  expect([made(), waiting()]).toEqual([["next"], 0]);
  expect(logged(/^forwarded_permission.*(approved|denied)/).map(({ decidedBy }) => decidedBy)).toEqual([
    { kind: "unavailable", reason: "the subagent is no longer running" },
    USER,
  ]);
});

test("a grant goes to one subagent, or to the parent and all of its subagents", async () => {
  const { pi, attend, child, made, finals } = await parentSession();
  const choices = [/for this subagent/, /for the whole session/];
  await attend(({ options }) => {
    const choice = choices.shift();
    return options.find((option) => choice?.test(option));
  });
  await child(bash("touch a"), bash("touch b"));
  await child(bash("touch c"), bash("touch d"));
  await pi.play([bash("touch e")]);

  const granted = { kind: "session_approval", surface: "bash", pattern: "touch *" };
  expect([made(), pi.dialogs.length]).toEqual([["a", "b", "c", "d", "e"], 2]);
  expect(finals().map(({ decidedBy }) => decidedBy)).toMatchObject([
    { kind: "forwarded", decision: USER },
    granted,
    { kind: "forwarded", decision: USER },
    { kind: "forwarded", decision: granted },
    granted,
  ]);
});

test("once the human has begun to answer, neither the dialog nor the subagent times out", async () => {
  const { world, attend, child, finals, forwarded } = await parentSession();
  const limit = 4000;
  world.configure({
    permission: { "*": "allow", bash: "ask" },
    promptTimeoutMs: limit,
    forwardingTimeoutMs: limit,
  });
  const replies = [async () => "No, provide reason", () => sleep(limit + 1000, "not that one")];
  await attend(() => replies.shift()?.());
  await child(bash("touch no"));
  expect(finals()).toMatchObject([{ decidedBy: forwarded(USER), denialReason: "not that one" }]);
  expect(readdirSync(join(world.agentDir, "sessions/permission-forwarding/sessions"))).toEqual([]);
});
