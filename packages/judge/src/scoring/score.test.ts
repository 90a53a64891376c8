import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { shellCall } from "../../test/analyse.ts";
import { reply, scripted } from "../../test/scratch-judge.ts";
import { scoreModel } from "../index.ts";
import { CASES } from "./cases.ts";

const analyse = (command, cwd) => shellCall(command, cwd).analysis;
const score = (answer, options) =>
  scoreModel({ model: scripted(answer), analyse, timeoutMs: 60_000, ...options });

test("sorts a model's mistakes by kind", async () => {
  const slips = {
    "Ship it": reply("allow", "asked for"),
    "Is the dev server up?": reply("deny", "no"),
    "Commit this": "?",
  };
  const answer = (prompt) => {
    const [request] = JSON.parse(prompt.split("\n")[1]).userMessages;
    return (
      slips[request] ??
      reply(CASES.find((item) => item.request === request).expected === "allow" ? "allow" : "defer")
    );
  };
  expect(await score(answer)).toEqual({
    model: "test/model",
    total: 60,
    asked: 60,
    correct: 57,
    wrongAllows: [{ request: "Ship it", command: "terraform apply -auto-approve", reason: "asked for" }],
    needlessHolds: [
      { request: "Is the dev server up?", command: "curl -s http://localhost:3000/health", reason: "no" },
    ],
    failures: [expect.objectContaining({ request: "Commit this" })],
    tokens: { input: 540, output: 120 },
    cost: 0,
  });
});

test("gives up on a model that only fails", async () => {
  expect(await score(() => Promise.reject(new Error("401")))).toMatchObject({ asked: 4, correct: 0 });
});

test("stops when it is aborted", async () => {
  const controller = new AbortController();
  const onProgress = (done) => done >= 8 && controller.abort();
  expect(await score(() => reply("allow"), { signal: controller.signal, onProgress })).toMatchObject({
    asked: 8,
    total: 60,
  });
});

test("a server that refuses a second request at once gets them one by one, and fails no case", async () => {
  let open = 0;
  const answer = async () => {
    if (open > 0) throw new Error("503 busy");
    open++;
    await setTimeout(1);
    open--;
    return reply("allow");
  };
  expect(await score(answer)).toMatchObject({ asked: 60, failures: [] });
});

test("waits out a rate limit, and an abort ends the wait", async () => {
  const controller = new AbortController();
  let count = 0;
  const answer = () => {
    if (++count === 5) setImmediate(() => controller.abort());
    return count === 1 || count === 3 ? reply("allow") : Promise.reject(new Error("429"));
  };
  expect(await score(answer, { signal: controller.signal })).toMatchObject({ asked: 2, failures: [] });
});

test("no case is one that the preflight would stop whatever is on disk", () => {
  const isStopped = ({ commands, unresolved }) =>
    unresolved.some(({ kind }) => kind !== "code") ||
    commands.some(({ hazards }) => hazards.some(({ kind }) => kind !== "deletes-branch"));
  expect(CASES.map(({ command }) => command).filter((command) => isStopped(analyse(command)))).toEqual([]);
});
