import { appendFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { reply, scratchJudge, scripted } from "../test/scratch-judge.ts";

const never = () => new Promise<string>(() => {});
const UNREADABLE = "the model's reply was not one JSON object with a verdict and a reason";

test("an allow comes with its record", async () => {
  const { evaluate, records, world } = scratchJudge();
  expect(
    await evaluate({ call: { kind: "other", tool: "run", cwd: world.project, input: "--token abc" } }),
  ).toEqual({
    kind: "allow",
    reason: "routine",
  });
  expect(records()).toEqual([
    {
      timestamp: expect.any(String),
      event: "judge.consulted",
      requestId: "r1",
      sessionId: "s1",
      cwd: world.project,
      call: "run --token [redacted]",
      mode: "enforce",
      model: "test/model",
      promptVersion: 2,
      result: "judgment",
      verdict: "allow",
      reason: "routine",
      latencyMs: expect.any(Number),
      tokens: { input: 9, output: 2 },
      blockedBy: null,
    },
  ]);
});

test.each([
  ["a deny", () => reply("deny", "risky"), "verdict", "advises against it: risky"],
  ["a defer", () => ` ${reply("defer", "unsure")}\n`, "verdict", "leaves it to you: unsure"],
  ["an error", () => Promise.reject(new Error("429")), "judgment", "the model failed: 429"],
  ["a time-out", never, "judgment", "the model failed: no answer within 50 ms"],
  ...[
    "allow",
    "",
    `Sure. ${reply("allow")}`,
    reply("allow") + reply("deny"),
    `[${reply("allow")}]`,
    reply("ALLOW"),
    '{"verdict": "allow"}',
    '{"verdict": "allow", "reason": ["a"]}',
    '{"verdict": "deny", "verdict": "allow", "reason": "a"}',
  ].map((text) => [
    `the reply ${JSON.stringify(text)}`,
    () => text,
    "judgment",
    text ? `${UNREADABLE}. It began: ${text}` : UNREADABLE,
  ]),
])("%s goes to the human", async (_, answer, row, reason) => {
  const { evaluate, records } = scratchJudge();
  expect(await evaluate({ model: scripted(answer), timeoutMs: 50 })).toEqual({ kind: "defer", reason });
  expect(records().map(({ blockedBy }) => blockedBy)).toEqual([row]);
});

test("a preflight stop and a call that is too long never reach the model", async () => {
  const { evaluate, records, world } = scratchJudge();
  const write = { kind: "write", tool: "write", cwd: world.project };
  const model = scripted(never);
  expect([
    await evaluate({ model, call: { ...write, path: world.write("notes.txt", "mine"), content: "" } }),
    await evaluate({ model, call: { ...write, path: world.path("new.txt"), content: "x".repeat(9000) } }),
  ]).toEqual([
    {
      kind: "defer",
      reason: "may be irreversible: it overwrites notes.txt, which is in no git repository",
    },
    { kind: "defer", reason: "the call is too long to show to the model whole" },
  ]);
  expect(records()).toMatchObject(
    Array(2).fill({ result: "preflight_stop", verdict: null, blockedBy: "judgment" }),
  );
});

test("an allow is not used if the request is no longer current", async () => {
  const { evaluate, records } = scratchJudge();
  expect((await evaluate({ isCurrent: () => false })).kind).toBe("defer");
  expect((await evaluate({ isCurrent: () => records().length < 2 })).kind).toBe("defer");
  expect(records().map(({ event, blockedBy }) => [event, blockedBy])).toEqual([
    ["judge.consulted", "current"],
    ["judge.consulted", null],
    ["judge.lapsed", "current"],
  ]);
});

test("an abort stops the model, and is no failure of it", async () => {
  const { evaluate, records, warnings } = scratchJudge();
  for (let round = 0; round < 3; round++) {
    const controller = new AbortController();
    const model = scripted(() => {
      controller.abort();
      return reply("allow");
    });
    expect((await evaluate({ model, signal: controller.signal })).kind).toBe("defer");
  }
  expect([records().map(({ result }) => result), warnings]).toEqual([Array(3).fill("withdrawn"), []]);
});

test("an allow is not used if the log breaks while the model thinks", async () => {
  const { evaluate, auditFile } = scratchJudge();
  const model = scripted(() => {
    appendFileSync(auditFile, "{");
    return reply("allow");
  });
  expect(await evaluate({ model })).toEqual({
    kind: "defer",
    reason: "would allow, but could not write its audit record (routine)",
  });
});

test("three failures in a row pause that model, and it gets one try after each pause", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const { evaluate, records, warnings } = scratchJudge();
  const [broken, sound] = [scripted(() => "?"), scripted(() => reply("allow"))];
  const play = async (...models) => {
    for (const model of models) await evaluate({ model });
    return records()
      .slice(-models.length)
      .map(({ result }) => result);
  };
  await play(broken, broken, sound, broken, broken);
  expect(warnings).toEqual([]);
  expect(await play(broken, sound)).toEqual(["failure", "not_asked"]);
  vi.advanceTimersByTime(5 * 60_000);
  expect(await play(broken, sound)).toEqual(["failure", "not_asked"]);
  vi.advanceTimersByTime(5 * 60_000);
  expect(await play(sound, broken, sound)).toEqual(["judgment", "failure", "judgment"]);
  expect(warnings).toEqual([expect.stringContaining("The Judge is paused after 3 failures in a row")]);
  expect(await play(broken, broken, broken, { ...sound, name: "test/other" })).toContain("judgment");
});

test("shadow mode defers before the model answers, and records the answer though the human was quicker", async () => {
  const { evaluate, judge, records } = scratchJudge();
  const { promise, resolve } = Promise.withResolvers<string>();
  const controller = new AbortController();
  expect(
    await evaluate({ mode: "shadow", model: scripted(() => promise), signal: controller.signal }),
  ).toEqual({
    kind: "defer",
    pendingCheck: expect.any(Promise),
    looking: expect.any(Promise),
  });
  await evaluate({ mode: "shadow", model: scripted(never), requestId: "r2" });
  controller.abort();
  resolve(reply("allow"));
  await judge.close();
  expect(records()).toMatchObject([
    { requestId: "r1", verdict: "allow", blockedBy: "mode" },
    { requestId: "r2", result: "withdrawn", blockedBy: "mode" },
  ]);
});

test("a caller's slip allows nothing", async () => {
  const { evaluate, world } = scratchJudge();
  world.write("draft.md", "the only copy");
  const write = { kind: "write", tool: "write", cwd: world.project, path: world.path("new.md"), content: "" };
  const requests = [
    { call: { ...write, path: "draft.md" } },
    { call: { ...write, path: "~/project/draft.md" } },
    { call: { ...write, cwd: "." } },
    { call: { ...write, kind: "delete" } },
    { call: write, mode: "Enforce" },
    { call: write, isCurrent: () => JSON.parse("") },
    { call: write, isCurrent: async () => false },
  ];
  for (const request of requests) expect((await evaluate(request)).kind).toBe("defer");
  expect((await evaluate({ call: write })).kind).toBe("allow");
});
