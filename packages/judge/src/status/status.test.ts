import { expect, test } from "vitest";
import { scratch } from "../../../../testkit/index.ts";
import { describeStatus, judgeStatus } from "../index.ts";

/** A record as the first release wrote it, with no `cost` and no `reply`. */
const RECORD = {
  ...{ timestamp: "2025-01-01T00:00:00.000Z", event: "judge.consulted", requestId: "r", sessionId: "s" },
  ...{ cwd: "/app", call: "make", mode: "enforce", model: "a/b", promptVersion: 1, result: "judgment" },
  ...{ verdict: "allow", reason: "ok", latencyMs: 1000, tokens: { input: 9, output: 2 }, blockedBy: null },
};
const failure = (reason, more) => ({
  result: "failure",
  verdict: null,
  reason,
  tokens: null,
  blockedBy: "judgment",
  ...more,
});

function statusOf(records, options = {}) {
  const lines = records.map((record) => `${JSON.stringify({ ...RECORD, ...record })}\n`);
  const world = scratch({ files: { "audit.jsonl": lines.join("") } });
  const files = { auditFile: world.path("audit.jsonl"), reviewFile: world.path("review.jsonl") };
  return judgeStatus({ ...files, enabled: true, mode: "enforce", ...options });
}

test("sums up a log of the first release, with newer records after it", async () => {
  const status = await statusOf([
    {},
    { requestId: "late", latencyMs: 2000 },
    { requestId: "late", event: "judge.lapsed", blockedBy: "current" },
    { ...failure("may be irreversible"), result: "preflight_stop", latencyMs: 5 },
    failure("the model failed: 429 Too Many Requests", { latencyMs: 100 }),
    failure("the model failed: no answer within 4290 ms", { latencyMs: 4290 }),
    failure("the model's reply reached the token limit", { reply: "Hm, 429", cost: 0.25, latencyMs: 3000 }),
    failure("the model failed: Rate limit reached", { latencyMs: 200 }),
    { mode: "shadow", verdict: "defer", blockedBy: "mode", cost: 9 },
  ]);
  expect(describeStatus(status).map(({ text }) => text.replace(/[\d-]{10} [\d:]{8}/, "T"))).toEqual([
    "The Judge is in enforce mode, on the session's model.",
    "Its audit log is healthy.",
    "",
    "Failures",
    "  rate limit: 2, last on a/b at T",
    "    the model failed: Rate limit reached",
    "  time-out: 1, last on a/b at T",
    "    the model failed: no answer within 4290 ms",
    "  token limit: 1, last on a/b at T",
    "    the model's reply reached the token limit. It began: Hm, 429",
    "",
    "Enforce mode",
    "  7 calls evaluated, 1 dialog spared. The median wait was 1.5 s.",
    "  Tokens: 18 in, 4 out. Cost: $0.2500.",
    "",
    "Shadow report",
    "  1 call evaluated: 0 stopped before the model, 0 failed.",
    "  a/b: agreed with you on 0 of 0, and would have spared 0 dialogs.",
    "",
    "Calls that it would have allowed and you refused",
    "  None.",
    "",
    "Calls that it deferred to you: 1",
    "  T  make",
    "    the Judge: ok",
  ]);
});

test("a pause is read from the log only while it lasts, for the last session and the configured model", async () => {
  const old = Array(3).fill(failure("503"));
  const recent = Array(3).fill(failure("503", { timestamp: new Date().toISOString() }));
  const statuses = await Promise.all([
    statusOf(recent),
    statusOf(old),
    statusOf(recent, { model: "a/other" }),
    statusOf([...recent, { ...recent[0], sessionId: "next" }]),
  ]);
  expect(statuses.map(({ pause }) => pause)).toEqual([
    { model: "a/b", failures: 3, reason: "503", until: expect.any(Number) },
    ...[null, null, null],
  ]);
});
