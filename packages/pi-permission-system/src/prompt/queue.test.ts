import { expect, onTestFinished, test, vi } from "vitest";
import { outcomeOf, question } from "../../test/questions.ts";
import type { Choice } from "./question.ts";
import { createQueue, type Turn } from "./queue.ts";

const [ONCE, DENY, ALL, SESSION] = ["once", "deny", "all", "session"].map((option) => ({
  option,
  grants: [],
  via: "dialog",
}));
const withdrawn = (reason: string) => ({
  approved: false,
  decidedBy: { kind: "unavailable", reason: expect.stringContaining(reason) },
});

/** A queue whose human is the test. */
function staffed(timeoutMs?: number) {
  const turns: (Turn & { reply(choice: Choice): void })[] = [];
  const queue = createQueue(
    (turn) =>
      new Promise<Choice>((resolve) => {
        turn.markShown(timeoutMs);
        turns.push({ ...turn, reply: resolve });
      }),
  );
  const turn = (index: number) => vi.waitUntil(() => turns[index], { interval: 1, timeout: 60_000 });
  return { ...queue, turns, turn };
}

test("questions take turns in order, and the count starts again once the queue is empty", async () => {
  const { ask, turn, turns } = staffed();
  const answers = [ask(question("a")), ask(question("b"))];
  expect([(await turn(0)).position(), turns.length]).toEqual([{ index: 1, total: 2, calls: 1 }, 1]);
  answers.push(ask(question("c")));
  for (const [index, choice] of [ONCE, DENY, ONCE].entries()) {
    expect((await turn(index)).position()).toEqual({ index: index + 1, total: 3, calls: 1 });
    (await turn(index)).reply(choice);
  }
  expect(await Promise.all(answers)).toEqual([ONCE, DENY, ONCE].map(outcomeOf));
  await new Promise(setImmediate);
  void ask(question("d"));
  expect((await turn(3)).position()).toEqual({ index: 1, total: 1, calls: 1 });
});

test("identical calls share a turn, and each hears of it", async () => {
  const { ask, turn } = staffed();
  const events: string[] = [];
  const twin = (name: string) =>
    ask(
      question("a", {
        onShown: () => events.push(`${name} shown`),
        apply: async (choice) => events.push(`${name} chosen`) && outcomeOf(choice),
      }),
    );
  const first = twin("first");
  const shown = await turn(0);
  const second = twin("second");
  expect(shown.position()).toEqual({ index: 1, total: 1, calls: 2 });
  shown.reply(ONCE);
  expect(await Promise.all([first, second])).toEqual([ONCE, ONCE].map(outcomeOf));
  expect(events).toEqual(["first shown", "second shown", "first chosen", "second chosen"]);
});

test("calls that only look alike do not merge", async () => {
  const { ask, turn } = staffed();
  const subject = { kind: "other", preview: "send mail" } as const;
  const others = [
    {},
    { requester: { sessionId: "other", agentName: null, cwd: "/home/dev/project" } },
    { subject: { kind: "command", command: "a", cwd: "/" } as const },
    { subject: { ...subject, whole: "to ann" } },
    { subject: { ...subject, whole: "to bob" } },
  ];
  for (const changes of others) void ask(question("a", changes));
  expect((await turn(0)).position()).toEqual({ index: 1, total: others.length, calls: 1 });
});

test("a call that comes while a yes is being applied is asked for itself", async () => {
  const { ask, turn } = staffed();
  let late: Promise<unknown> | undefined;
  const apply = () => {
    late = ask(question("a"));
  };
  void ask(question("a", { apply }));
  (await turn(0)).reply(ONCE);
  (await turn(1)).reply(DENY);
  expect(await late).toEqual(outcomeOf(DENY));
});

test("a grant clears the questions that it covers, once it has been saved", async () => {
  const { ask, turn } = staffed();
  const byGrant = { approved: true, decidedBy: { kind: "session_approval", surface: "bash", pattern: "c" } };
  let isSaved = false;
  const apply = async () => {
    await new Promise(setImmediate);
    isSaved = true;
  };
  void ask(question("a", { apply }));
  const failing = () => {
    throw new Error("unreadable");
  };
  void ask(question("b", { outcomeByPolicy: failing }));
  const covered = ask(question("c", { outcomeByPolicy: () => (isSaved ? byGrant : undefined) }));
  (await turn(0)).reply(SESSION);
  expect(await covered).toEqual(byGrant);
  expect((await turn(1)).position()).toEqual({ index: 2, total: 2, calls: 1 });
});

test("no to all denies what waits, and not what comes later", async () => {
  const { ask, turn } = staffed();
  const answers = ["a", "b", "c"].map((command) => ask(question(command)));
  (await turn(0)).reply(ALL);
  expect(await Promise.all(answers)).toEqual([DENY, DENY, DENY].map(outcomeOf));
  const later = ask(question("b"));
  (await turn(1)).reply(ONCE);
  expect(await later).toEqual(outcomeOf(ONCE));
});

test("an abort withdraws one call, and ends the turn only if no twin is left", async () => {
  const { ask, turn } = staffed();
  const abortable = (command: string) => {
    const controller = new AbortController();
    const answer = ask(question(command, { signal: controller.signal }));
    return () => {
      controller.abort();
      return answer;
    };
  };
  const [first, twin, waiting] = [abortable("a"), abortable("a"), abortable("b")];
  const shown = await turn(0);
  expect([await waiting(), await first()]).toEqual([withdrawn("aborted"), withdrawn("aborted")]);
  expect([shown.ended.aborted, shown.position()]).toEqual([false, { index: 1, total: 1, calls: 1 }]);
  expect([await twin(), shown.ended.aborted]).toEqual([withdrawn("aborted"), true]);
  expect(await ask(question("c", { signal: AbortSignal.abort() }))).toEqual(withdrawn("aborted"));
});

test.each([1000, 2 ** 31 - 1])("each question has its %d ms from when it is shown", async (timeoutMs) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const { ask, turns } = staffed(timeoutMs);
  const answers = [ask(question("a")), ask(question("b"))];
  await vi.advanceTimersByTimeAsync(timeoutMs * 1.9);
  turns[0]?.reply(ONCE);
  turns[1]?.reply(ONCE);
  expect(await Promise.all(answers)).toEqual([
    { approved: false, decidedBy: { kind: "unanswered", timeoutMs } },
    outcomeOf(ONCE),
  ]);
  await vi.advanceTimersByTimeAsync(0);
  expect(vi.getTimerCount()).toBe(0);
});

test("a question that the human attends to has no time limit, and the next one has its own", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const { ask, turns } = staffed(1000);
  const told: string[] = [];
  const asking = (command: string, name: string) =>
    ask(question(command, { onAttended: () => told.push(name) }));
  const answers = [asking("a", "first"), asking("b", "next")];
  await vi.advanceTimersByTimeAsync(900);
  turns[0]?.markAttended();
  turns[0]?.markAttended();
  answers.push(asking("a", "late twin"));
  await vi.advanceTimersByTimeAsync(60_000);
  turns[0]?.reply(ONCE);
  await vi.advanceTimersByTimeAsync(1000);
  const unanswered = { approved: false, decidedBy: { kind: "unanswered", timeoutMs: 1000 } };
  expect(await Promise.all(answers)).toEqual([outcomeOf(ONCE), unanswered, outcomeOf(ONCE)]);
  expect(told).toEqual(["first", "late twin"]);
});

test("closing withdraws everything, now and later", async () => {
  const { ask, turn, close } = staffed();
  const answers = [ask(question("a")), ask(question("b"))];
  const shown = await turn(0);
  close();
  shown.reply(ONCE);
  expect(await Promise.all([...answers, ask(question("c"))])).toEqual(
    Array(3).fill(withdrawn("session ended")),
  );
  expect(shown.ended.aborted).toBe(true);
});

test("a failure approves nothing and stops nothing else", async () => {
  const { ask } = createQueue(async (turn) => {
    if (turn.position().index === 1) throw new Error("no screen");
    return ONCE;
  });
  const apply = () => Promise.reject(new Error("disk full"));
  expect(await Promise.all([question("a"), question("b", { apply }), question("c")].map(ask))).toEqual([
    withdrawn("could not be shown: no screen"),
    withdrawn("could not be applied: disk full"),
    outcomeOf(ONCE),
  ]);
});
