import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { shadowReport } from "@pi-permissions/judge";
import { expect, test } from "vitest";
import { bash, GATE, rpcPi, runPi, scratch, script } from "../../../testkit/index.ts";
import { logFilesIn } from "./support.ts";

const AUDIT = "judge-audit.jsonl";

const configWith = (judge) => ({
  permission: { "*": "ask", read: "allow", bash: { "*": "ask", "cat *": "allow", "shutdown *": "deny" } },
  authorizerChain: ["judge"],
  judge: { mode: "enforce", model: "court/a/judge", ...judge },
});

function courtroom(judge = {}, extensions = []) {
  const world = scratch({
    files: { "old.txt": "old", "readme.txt": "TOOL OUTPUT" },
    config: configWith(judge),
    extensions: [join(import.meta.dirname, "fixtures/judge-model.ts"), ...extensions, GATE],
  });
  const setUp = "git init -q && git add -A && git commit -qm first && echo mine > notes.txt";
  execFileSync("bash", ["-c", setUp], { cwd: world.project, env: world.env });
  return {
    world,
    evidence: () => world.log("../../../../../evidence.jsonl"),
    rows: () => world.log(AUDIT).map(({ blockedBy }) => blockedBy),
    deciders: () =>
      world
        .log()
        .filter(({ event, decidedBy }) => event.startsWith("permission_request.") && decidedBy)
        .map(({ decidedBy }) => decidedBy.name ?? decidedBy.kind),
  };
}

const yes = () => "Yes";
const no = () => "No";

test("an enforcing Judge spares the dialog on an allow, and on nothing else", async () => {
  const { world, rows, deciders, evidence } = courtroom();
  const pi = rpcPi(world);
  const calls = [
    bash("timeout 5 true; rm old.txt"),
    ["write", { path: "new.txt", content: "new" }],
    bash("touch cue-deny"),
    bash("touch cue-defer"),
    bash("touch cue-error"),
    bash("touch cue-prose"),
    bash("cd .. && git -C project clean -fd"),
    bash("git clean -fd"),
    ["write", { path: "notes.txt", content: "gone" }],
    bash("shutdown now"),
  ];
  await pi.play(calls, no);

  expect(pi.dialogs.map(({ title }) => title.replace(/\s+/g, " "))).toEqual(
    [
      "judge: advises against it: scripted deny",
      "judge: leaves it to you: scripted defer",
      "judge: the model failed: overloaded",
      "judge: the model's reply was not one JSON object",
      "judge: not asked, because only a human may allow part of this call",
      "judge: may be irreversible: it deletes 2 untracked files",
      "the untracked file notes.txt",
    ].map((note) => expect.stringContaining(note)),
  );
  expect(deciders()).toEqual(["judge", "judge", ...Array(7).fill("user"), "rule"]);
  expect(rows()).toEqual([null, null, "verdict", "verdict", ...Array(4).fill("judgment")]);
  expect(evidence()).toHaveLength(6);
  expect([existsSync(world.path("old.txt")), world.read("new.txt"), world.read("notes.txt")]).toEqual([
    false,
    "new",
    "mine\n",
  ]);
  expect(world.log(AUDIT)[0]).toMatchObject({
    requestId: world.log().find(({ decidedBy }) => decidedBy).requestId,
    model: "court/a/judge",
    tokens: { input: expect.any(Number), output: expect.any(Number) },
  });
});

test("with no human, what the Judge does not allow is unavailable, and not its denial", async () => {
  const { world, deciders } = courtroom({ timeoutMs: 2000 });
  const { results, code } = await runPi(world, [
    bash("touch a"),
    bash("touch cue-deny"),
    bash("touch cue-wait"),
  ]);
  expect([code, ...results.map(({ isError }) => isError)]).toEqual([0, false, true, true]);
  expect(deciders()).toEqual(["judge", "unavailable", "unavailable"]);
  expect(world.log(AUDIT).at(-1).reason).toBe("the model failed: no answer within 2000 ms");
});

test("the model hears what the human typed, and not the agent, a tool or an extension", async () => {
  const { world, evidence } = courtroom();
  const turns = [bash("cat readme.txt"), { say: "AGENT PROSE", calls: [bash("TOKEN=abc touch a")] }];
  const relay = world.write(
    "~/relay.js",
    `export default (pi) => pi.registerCommand("relay", { handler: async (text) => pi.sendUserMessage(text) });`,
  );
  const pi = rpcPi(world, { args: ["-e", relay] });
  await pi.prompt("Tidy up. My PASSWORD=hunter22");
  await pi.prompt(`/relay EXTENSION TEXT ${script(world, turns)}`);
  expect(evidence().map(({ userMessages, call }) => [userMessages, call.commandLine])).toEqual([
    [["Tidy up. My PASSWORD=[redacted]"], "TOKEN=[redacted] touch a"],
  ]);
  expect(JSON.stringify(evidence())).not.toMatch(/AGENT PROSE|TOOL OUTPUT|EXTENSION TEXT/);
});

test("a torn audit log is announced at the start, and costs the Judge its authority until it is mended", async () => {
  const { world, deciders } = courtroom();
  world.write(logFilesIn(world).judge, '{"event":');
  const pi = rpcPi(world);
  await pi.until(({ method, message }) => method === "notify" && /last record is torn/.test(message));
  await pi.play([bash("touch a"), bash("touch b")], yes);
  world.write(logFilesIn(world).judge, "");
  await pi.play([bash("touch c")]);
  expect(deciders()).toEqual(["user", "user", "judge"]);
  expect(pi.notices().filter((notice) => notice.includes("cannot allow calls"))).toHaveLength(1);
});

test("an unknown model is named, and pauses the Judge", async () => {
  const { world } = courtroom({ model: "court/nobody" });
  const pi = rpcPi(world);
  await pi.play(Array(4).fill(bash("touch a")), no);
  expect(world.log(AUDIT).map(({ result }) => result)).toEqual([
    "failure",
    "failure",
    "failure",
    "not_asked",
  ]);
  expect(pi.notices().filter((notice) => notice.includes("paused"))).toEqual([
    expect.stringContaining('pi has no model "court/nobody"'),
  ]);
});

test("an allow that was asked for under another config is not used", async () => {
  const { world, rows, evidence, deciders } = courtroom();
  const played = rpcPi(world).play([bash("touch cue-wait")], no);
  await expect.poll(() => evidence().length, { timeout: 100_000 }).toBe(1);
  world.configure(configWith({ mode: "shadow" }));
  world.write("~/go", "");
  await played;
  expect([rows(), deciders()]).toEqual([["current"], ["user"]]);
});

test("a shadow Judge delays no dialog, and is compared with the human afterwards", async () => {
  const { world, rows, deciders } = courtroom({ mode: undefined, timeoutMs: 100_000 });
  const pi = rpcPi(world);
  await pi.play([bash("touch cue-wait")], no);
  expect(rows()).toEqual([]);
  world.write("~/go", "");
  await pi.play([bash("touch a")], yes);
  await expect.poll(rows, { timeout: 100_000 }).toEqual(["mode", "mode"]);
  expect(deciders()).toEqual(["user", "user"]);
  const files = { auditFile: logFilesIn(world).judge, reviewFile: logFilesIn(world).review };
  expect(await shadowReport(files)).toMatchObject({
    compared: 2,
    agreed: 1,
    wrongAllows: [{ call: "touch cue-wait" }],
  });
});

test("a shadow Judge sees the disk as it was, however fast the human says yes", async () => {
  const { world, evidence } = courtroom({ mode: "shadow" });
  world.write("readme.txt", "changed");
  await rpcPi(world).play([bash("rm old.txt"), bash("git reset --hard"), bash("rm notes.txt")], yes);
  const results = () => Object.fromEntries(world.log(AUDIT).map(({ call, result }) => [call, result]));
  await expect.poll(results, { timeout: 100_000 }).toEqual({
    "rm old.txt": "judgment",
    "git reset --hard": "preflight_stop",
    "rm notes.txt": "preflight_stop",
  });
  expect(evidence()).toHaveLength(1);
});

test("a subagent's ask is judged in the root session, on its own directory and without its task", async () => {
  const { world, evidence, rows } = courtroom();
  world.write("docs/old.txt", "a draft");
  const root = rpcPi(world);
  await root.prompt("Tidy up");
  root.send({ type: "get_state" });
  const { data } = await root.until(({ command }) => command === "get_state");
  const { results } = await runPi(world, [bash("rm old.txt"), bash("touch a")], {
    cwd: world.path("docs"),
    env: { PI_SUBAGENT_PARENT_SESSION: data.sessionId },
  });
  expect([results.map(({ isError }) => isError), rows()]).toEqual([
    [true, false],
    ["judgment", null],
  ]);
  expect(evidence()).toMatchObject([{ userMessages: ["Tidy up"], call: { directory: world.path("docs") } }]);
  expect(
    world.log().findLast(({ event }) => event === "permission_request.approved").decidedBy,
  ).toMatchObject({
    kind: "forwarded",
    decision: { kind: "authorizer", name: "judge" },
  });
});

test("scoring puts every case to the configured model, and leaves no audit record", async () => {
  const { world, evidence, rows } = courtroom();
  const pi = rpcPi(world);
  const shown = (await pi.command("/permission-system judge score")).join("\n");
  expect(shown).toMatch(/court\/a\/judge .* 30 of 60/);
  expect([evidence().length, rows()]).toEqual([60, []]);
  expect((await pi.command("/permission-system judge score court/nobody")).join()).toContain(
    'no model "court/nobody"',
  );
});
