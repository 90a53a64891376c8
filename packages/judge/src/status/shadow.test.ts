import { appendFileSync } from "node:fs";
import { openLog } from "@pi-permissions/review-log";
import { expect, test } from "vitest";
import { reply, scratchJudge, scripted } from "../../test/scratch-judge.ts";
import { shadowReport } from "../index.ts";

const USER = { kind: "user", via: "dialog" };
const PARENT = { kind: "forwarded", responderSessionId: "p", decision: USER };
const NOBODY = { kind: "unavailable", reason: "no UI" };

test("compares shadow verdicts with what a human answered, and with nothing else", async () => {
  const { world, judge, evaluate, auditFile } = scratchJudge();
  const reviewFile = world.path("~/review.jsonl");
  const log = openLog({ reviewFile });
  const overwrite = {
    kind: "write",
    tool: "write",
    cwd: world.project,
    path: world.write("a", "a"),
    content: "",
  };
  const rows = [
    ["allow", "approved", USER],
    ["allow", "denied", PARENT],
    ["defer", "approved", USER],
    ["deny", "denied", USER],
    ["allow", "denied", USER, { call: overwrite }],
    ["nonsense", "denied", USER],
    ["allow", "denied", NOBODY],
    ["deny", "approved", USER, { mode: "enforce" }],
    ["allow", "approved", USER, { model: { ...scripted(() => reply("allow")), name: "test/other" } }],
  ];
  for (const [index, [verdict, answer, decidedBy, more]] of rows.entries()) {
    const requestId = `r${index}`;
    await evaluate({ requestId, mode: "shadow", model: scripted(() => reply(verdict)), ...more });
    const entry = { event: `permission_request.${answer}`, requestId, sessionId: "s", cwd: "/", decidedBy };
    log.review({ ...entry, denialReason: "not now" });
  }
  await judge.close();
  appendFileSync(reviewFile, "damaged\n");

  expect(await shadowReport({ auditFile, reviewFile })).toEqual({
    ...{ heard: 8, stopped: 1, failed: 1, compared: 5, agreed: 3, spared: 2, damaged: 1 },
    models: {
      "test/model": { heard: 7, stopped: 1, failed: 1, compared: 4, agreed: 2, spared: 1 },
      "test/other": { heard: 1, stopped: 0, failed: 0, compared: 1, agreed: 1, spared: 1 },
    },
    defers: [
      {
        timestamp: expect.any(String),
        requestId: "r2",
        call: "search cats",
        model: "test/model",
        reason: "routine",
        allowed: true,
      },
    ],
    wrongAllows: [
      {
        timestamp: expect.any(String),
        requestId: "r1",
        call: "search cats",
        model: "test/model",
        reason: "routine",
        denialReason: "not now",
      },
    ],
  });
});
