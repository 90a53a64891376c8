/** The Judge in the real pi, on a server that behaves as local and cheap models do. */
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, GATE, rpcPi, runPi, scratch, script } from "../../../testkit/index.ts";
import { serveModel, verdict } from "./openai-server.ts";
import { run, runJson } from "./program.ts";
import { HAS_TMUX, terminal } from "./terminal.ts";

const AUDIT = "judge-audit.jsonl";
const ALLOW = verdict("allow");
const FENCE = "```";

/** The server's answer to `touch <name>`. */
const ANSWERS = {
  plain: { text: ALLOW },
  fenced: { text: `${FENCE}json\n${ALLOW}\n${FENCE}` },
  thinks: { text: `<think>\nIt only makes a file.\n</think>\n\n${ALLOW}` },
  reasons: { text: ALLOW, reasoning: "It only makes a file." },
  confident: { text: '{"verdict": "allow", "confidence": 0.9, "reason": "It is routine."}' },
  unsure: { text: verdict("defer", "I cannot tell.") },
  prose: { text: `With API_KEY=hunter22 I say ${ALLOW}` },
  twice: { text: `${verdict("deny")}\n${ALLOW}` },
  unclosed: { text: `<think>${ALLOW}` },
  capped: { text: ALLOW, end: "length" },
  cut: { text: ALLOW, end: "cut" },
  slow: { end: "never" },
  limited: { status: 429, text: "Slow down" },
  down: { status: 503, text: "Loading" },
};

const byName = ({ call }) => ANSWERS[call.commandLine.split(" ")[1]];
const touch = (...names) => names.map((name) => bash(`touch ${name}`));
const fixture = (name) => join(import.meta.dirname, "fixtures", name);
const [yes, no] = [() => "Yes", () => "No"];

const configWith = (judge) => ({
  authorizerChain: ["judge"],
  judge: { mode: "enforce", model: "local/small", timeoutMs: 60_000, ...judge },
});

async function setUp(judge = {}, answerTo = byName, server = {}) {
  const extensions = [...["router.ts", "reload.ts"].map(fixture), GATE];
  const world = scratch({ config: configWith(judge), extensions });
  return { world, requests: await serveModel(world, answerTo, server) };
}

async function request(pi, message) {
  const since = pi.events.length;
  pi.send(message);
  return (await pi.until(({ command }) => command === message.type, since)).data;
}

const status = async (pi) => (await pi.command("/permission-system judge")).join("\n");

test("ordinary replies allow, also through a virtual model, and the user sees each with its cost", async () => {
  const { world, requests } = await setUp({ model: "router/auto" });
  const pi = rpcPi(world);
  const names = ["plain", "fenced", "thinks", "reasons", "confident"];
  await pi.play(touch(...names));

  expect(pi.dialogs).toEqual([]);
  expect(requests.map(({ body }) => [body.model, body.max_completion_tokens])).toEqual(
    Array(5).fill(["small", 4096]),
  );
  expect(pi.notices()).toEqual(names.map((name) => `The Judge allowed touch ${name}: It is routine.`));
  expect(
    pi.events.filter(({ method }) => method === "setWidget").map(({ widgetLines }) => widgetLines),
  ).toEqual(names.flatMap(() => [["The Judge is reviewing the call."], undefined]));
  expect(JSON.stringify(await request(pi, { type: "get_messages" }))).not.toContain("It is routine.");
  expect((await request(pi, { type: "get_session_stats" })).cost).toBeCloseTo(0.01);
  expect(await status(pi)).toMatch(
    /5 calls evaluated, 5 dialogs spared\. The median wait was \d+\.\d s\.\n {2}Tokens: 5000 in, 500 out\. Cost: \$0\.0100\./,
  );
});

test("a failure reaches the dialog and the audit log with its cause and the start of the reply", async () => {
  const { world } = await setUp();
  const pi = rpcPi(world);
  // An answer after every two failures keeps the Judge from pausing.
  await pi.play(
    touch("prose", "twice", "plain", "unclosed", "capped", "plain", "cut", "limited", "plain"),
    no,
  );
  world.configure(configWith({ timeoutMs: 300 }));
  await pi.play(touch("slow"), no);

  const unreadable = "the model's reply was not one JSON object with a verdict and a reason";
  const failures = [
    [unreadable, `With API_KEY=[redacted] I say ${ALLOW}`],
    [unreadable, ANSWERS.twice.text],
    [unreadable, ANSWERS.unclosed.text],
    ["the model's reply reached the token limit", ALLOW],
    [expect.stringMatching(/^the model failed: .+ \(its reply was cut off\)$/), ALLOW],
    [expect.stringMatching(/^the model failed: 429.*Slow down/), undefined],
    ["the model failed: no answer within 300 ms", undefined],
  ];
  const records = world.log(AUDIT).filter(({ blockedBy }) => blockedBy !== null);
  expect(records.map(({ reason, reply }) => [reason, reply])).toEqual(failures);
  expect(pi.dialogs.map(({ title }) => title.replace(/\s+/g, " "))).toEqual(
    records.map(({ reason, reply }) =>
      expect.stringContaining(`judge: ${reason}${reply ? `. It began: ${reply.replace("\n", "↵")}` : ""}`),
    ),
  );
  expect((await runJson(world, "judge")).failures.map(({ cause, count }) => [cause, count])).toEqual([
    ["unreadable reply", 3],
    ...["token limit", "cut off", "rate limit", "time-out"].map((cause) => [cause, 1]),
  ]);
});

test("a misspelt model and a pause show in the status, in pi and in a shell", async () => {
  const { world } = await setUp({ model: "local/smal" });
  const pi = rpcPi(world);
  expect(await status(pi)).toContain('It can allow nothing, because pi has no model "local/smal"');
  await pi.play(touch("plain"), no);
  expect((await run(world, "judge")).out).toMatch(/unknown model: 1.*\n.*pi has no model "local\/smal"/);

  world.configure(configWith());
  await pi.play(touch("down", "down", "down"), no);
  const paused = /It is paused after 3 failures in a row \(the model failed: 503.*again in \d minutes/;
  expect(await status(pi)).toMatch(paused);
  expect((await run(world, "judge")).out).toMatch(paused);
  await pi.command("/again");
  expect(await status(pi)).not.toContain("paused");
});

test("what the human typed survives a reload, a resume and a fork, along the current branch", async () => {
  const { world, requests } = await setUp();
  world.write("~/.pi/agent/prompts/ship.md", "---\ndescription: Ship\n---\nRelease $1 as $2.\n");
  world.write(".pi/prompts/theirs.md", "PROJECT TEXT");
  world.write("prompts/named.md", "PROJECT TEXT");
  const relay = world.write(
    "~/relay.js",
    `export default (pi) => pi.registerCommand("relay", { handler: async (text) => pi.sendUserMessage(text) });`,
  );
  const args = ["--approve", "-e", relay, "--prompt-template", "prompts/named.md"];
  const remembered = async (pi) => {
    await pi.prompt(`/relay EXTENSION TEXT ${script(world, touch("plain"))}`);
    return requests.at(-1).evidence.userMessages;
  };
  const first = rpcPi(world, { args, savesSession: true });
  for (const text of ["Tidy up", '/ship v2 "the beta"', "/theirs", "/named"]) await first.prompt(text);
  const typed = ["Tidy up", '/ship v2 "the beta"\n\nRelease v2 as the beta.', "/theirs", "/named"];
  await first.command("/again");
  expect(await remembered(first)).toEqual(typed);
  await first.stop();

  const resumed = rpcPi(world, { args: [...args, "-c"], savesSession: true });
  expect(await remembered(resumed)).toEqual(typed);
  const { messages } = await request(resumed, { type: "get_fork_messages" });
  expect(messages.slice(1, 4).map(({ text }) => text)).toEqual([
    "Release v2 as the beta.",
    "PROJECT TEXT",
    "PROJECT TEXT",
  ]);
  await request(resumed, { type: "fork", entryId: messages[1].entryId });
  await resumed.prompt("Do not ship");
  expect(await remembered(resumed)).toEqual(["Tidy up", "Do not ship"]);
});

test("a Judge that is switched on later knows what was typed, though none of it was saved", async () => {
  const { world, requests } = await setUp();
  world.configure({});
  const pi = rpcPi(world);
  await pi.prompt("Tidy up");
  expect(pi.events.filter(({ type }) => type === "entry_appended")).toEqual([]);
  world.configure(configWith());
  await pi.play(touch("plain"));
  expect(requests[0].evidence.userMessages).toEqual(["Tidy up", expect.stringMatching(/^play /)]);
});

test("the shadow report counts only the model's answers, and lists its defers", async () => {
  const { world } = await setUp({ mode: "shadow" });
  world.write("notes.txt", "mine");
  const pi = rpcPi(world);
  await pi.play([bash("rm notes.txt"), ...touch("limited")], no);
  await pi.play(touch("plain", "unsure"), yes);
  await expect.poll(() => world.log(AUDIT).length, { timeout: 60_000 }).toBe(4);
  const shown = await status(pi);
  expect(shown).toContain("4 calls evaluated: 1 stopped before the model, 1 failed.");
  expect(shown).toContain("agreed with you on 1 of 2 (50%)");
  expect(shown).toMatch(
    /deferred to you: 1\n {2}[\d-]{10} [\d:]{8} {2}touch unsure {2}\(you allowed it\)\n {4}the Judge: I cannot tell\./,
  );
});

test("the log joins the Judge's sentence to the session that it was asked in", async () => {
  const { world } = await setUp();
  const { sessionId } = await request(rpcPi(world), { type: "get_state" });
  await runPi(world, touch("plain"), { env: { PI_SUBAGENT_PARENT_SESSION: sessionId } });
  expect((await run(world, "log")).out).toContain("judge: It is routine, in the parent session");
});

test("scoring does not time out on a server that answers one at a time", async () => {
  // Of four such requests at once, the last would time out.
  let slowOnes = 7;
  const answerTo = () => ({ text: ALLOW, delayMs: slowOnes-- > 0 ? 800 : 0 });
  const { world, requests } = await setUp({ timeoutMs: 3000 }, answerTo, { serial: true });
  const [shown] = await rpcPi(world).command("/permission-system judge score --json");
  expect(JSON.parse(shown)).toMatchObject({ asked: 60, correct: 30, failures: [] });
  expect(requests).toHaveLength(60);
});

test.skipIf(!HAS_TMUX)(
  "in a terminal the wait shows and can be skipped, and a key stops scoring",
  async () => {
    let scored = 0;
    const answerTo = (evidence) =>
      evidence.call.directory === "/home/user/app"
        ? ANSWERS[scored++ < 2 ? "plain" : "slow"]
        : byName(evidence);
    const { world } = await setUp({}, answerTo);
    const pi = terminal(world, [{ calls: touch("plain", "fenced") }, ...touch("slow")], 100, 50);
    await pi.see(/touch slow[\s\S]*The Judge is reviewing the call\. Ctrl\+R skips to the dialog\./);
    pi.press("C-r");
    const screen = await pi.see("judge: you skipped its review");
    expect(screen).toMatch(/Judge allowed touch plain: It is routine\.[\s\S]+The Judge allowed touch fenced/);
    expect(screen).not.toContain("is reviewing");
    await pi.see("Esc denies");
    pi.press("Escape");
    await pi.see("Done.");
    await pi.see("$0.004");

    pi.type("/permission-system judge score ");
    pi.press("Enter");
    await pi.see("Scoring the Judge: 2 of 60. Esc stops.");
    pi.press("Escape");
    await pi.see(/on 2 of 2 cases[\s\S]*Scoring stopped early, with 58 cases left/);
    pi.type("/permission-system judge score ");
    pi.press("Enter");
    await pi.see("Scoring the Judge: 0 of 60.");
    pi.press("C-c");
    await pi.see("with 60 cases left");
  },
);
