import { finalEventOf, matchesFilter, openLog, readLog } from "@pi-permissions/review-log";
import { expect, test } from "vitest";
import { scratch } from "../../../../testkit/index.ts";
import { loggedCall, openGate, outcomeByPolicy, rankPrompts, replayLog } from "../index.ts";

const rules = (bash) => ({ permission: { "*": "allow", bash: { "*": "ask", ...bash } } });

/** Logs the commands as another host would. Its human refuses only `printf`. */
async function logged(...commands) {
  const world = scratch({ config: rules({ "whoami *": "allow" }) });
  const options = { cwd: world.project, home: world.home, env: world.env };
  const gate = await openGate(options);
  const file = world.path("~/review.jsonl");
  const log = openLog({ reviewFile: file, warn: expect.unreachable });
  for (const [index, command] of commands.entries()) {
    const call = { id: `r${index}`, toolName: "bash", input: { command } };
    const assessment = await gate.assess(call);
    const byHuman = { approved: !command.startsWith("printf"), decidedBy: { kind: "user", via: "dialog" } };
    const outcome = assessment.verdict.action === "ask" ? byHuman : outcomeByPolicy(assessment.verdict);
    const origin = { decidedBy: outcome.decidedBy, sessionId: "s1", cwd: world.project };
    log.review({ ...finalEventOf(outcome), ...loggedCall(call, assessment), ...origin });
  }
  return { world, options, file };
}

test("a log that another host wrote can be replayed under a changed policy", async () => {
  const { world, options, file } = await logged("whoami", "echo a", "echo a", "printf b");
  world.write(world.configFile, JSON.stringify(rules({ "echo *": "allow", "whoami *": "deny" })));
  const { changes, ...totals } = await replayLog(readLog(file), options);
  expect(totals).toEqual({ replayed: 4, changed: 3, skipped: { altered: 0, incomplete: 0 } });
  expect(
    changes
      .flatMap(({ calls }) => calls)
      .map(({ from, to, call, count, rule }) => [from, to, call, count, rule.pattern]),
  ).toEqual([
    ["ask", "allow", "echo a", 2, "echo *"],
    ["allow", "deny", "whoami", 1, "whoami *"],
  ]);
});

test("prompts are grouped by their grants, and a refused group is not removable", async () => {
  const { options, file } = await logged("whoami", "printf b", "echo a", "echo b");
  const echo = { grants: [{ surface: "bash", pattern: "echo *" }], example: "echo a", count: 2, refused: 0 };
  const printf = {
    grants: [{ surface: "bash", pattern: "printf *" }],
    example: "printf b",
    count: 1,
    refused: 1,
  };
  expect(await rankPrompts(readLog(file), options)).toEqual({
    decisions: 4,
    prompts: 3,
    settled: 0,
    top: [echo, printf],
    removable: [echo],
  });
});

test("a command with and without arguments is one group", async () => {
  const { options, file } = await logged("npm test", "npm test -- a");
  expect((await rankPrompts(readLog(file), options)).removable).toEqual([
    { grants: [{ surface: "bash", pattern: "npm test*" }], example: "npm test", count: 2, refused: 0 },
  ]);
});

test.each([
  [{}, ["whoami", "printf b", "echo a"]],
  [{ allowed: false }, ["printf b"]],
  [{ decidedBy: "user", allowed: true }, ["echo a"]],
  [{ text: "WHO", sessionId: "s" }, ["whoami"]],
  [{ toolName: "read" }, []],
])("the filter %j keeps %j", async (filter, expected) => {
  const entries = await Array.fromAsync(readLog((await logged("whoami", "printf b", "echo a")).file));
  expect(entries.filter((entry) => matchesFilter(entry, filter)).map(({ command }) => command)).toEqual(
    expected,
  );
});
