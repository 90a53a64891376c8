import { join } from "node:path";
import { scratch } from "../../../testkit/index.ts";
import { createJudge, type Judge, type JudgeRequest, type Model } from "../src/index.ts";

export const reply = (verdict: string, reason = "routine") => JSON.stringify({ verdict, reason });

/** A model whose text comes from a function. */
export function scripted(answer: (prompt: string, signal: AbortSignal) => string | Promise<string>): Model {
  return {
    name: "test/model",
    complete: async ({ user }, signal) => ({
      text: await answer(user, signal),
      tokens: { input: 9, output: 2 },
    }),
  };
}

/** A Judge in a scratch world. By default it enforces, with a model that allows everything. */
export function scratchJudge() {
  const world = scratch();
  const auditFile = join(world.logDir, "judge-audit.jsonl");
  const warnings: string[] = [];
  const judge: Judge = createJudge({ auditFile, warn: (message) => warnings.push(message) });
  const evaluate = (request: Partial<JudgeRequest> = {}) =>
    judge.evaluate({
      requestId: "r1",
      sessionId: "s1",
      call: { kind: "other", tool: "search", cwd: world.project, input: "cats" },
      userMessages: [],
      mode: "enforce",
      model: scripted(() => reply("allow")),
      timeoutMs: 60_000,
      isCurrent: () => true,
      ...request,
    });
  return { world, judge, evaluate, auditFile, warnings, records: () => world.log("judge-audit.jsonl") };
}
