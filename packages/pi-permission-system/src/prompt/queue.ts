import { isDeepStrictEqual } from "node:util";
import { messageOf, type Outcome, unavailable } from "../common/request.ts";
import type { AskHuman, Choice, Question } from "./question.ts";

/** The period in which one question is shown to the human. */
export interface Turn {
  readonly question: Question;
  /** Aborts when the turn ends, for any reason. Whatever shows the question must then close. */
  readonly ended: AbortSignal;
  /** The question's current position. More questions may arrive while it is shown. */
  position(): QueuePosition;
  /** Reports that the question is on screen, and starts its time limit. */
  markShown(timeoutMs: number | undefined): void;
  /** Reports that the human is there, which stops the time limit for good. */
  markAttended(): void;
  /** Sets the listener that is called when the position changes. */
  watch(listener: () => void): void;
}

export interface QueuePosition {
  /** Counted from 1, since the queue was last empty. */
  readonly index: number;
  readonly total: number;
  /** How many identical calls share this turn. */
  readonly calls: number;
}

/** Shows a question. Its result is ignored if the turn has already ended. */
export type ShowQuestion = (turn: Turn) => Promise<Choice>;

export interface Queue {
  readonly ask: AskHuman;
  /** Withdraws every question, and all later ones. */
  close(): void;
}

interface Waiter {
  readonly question: Question;
  answer(outcome: Outcome): void;
}

/** Identical questions, which get one turn and one answer. */
interface Group {
  readonly question: Question;
  readonly waiters: Set<Waiter>;
  readonly ended: AbortController;
  isShown?: boolean;
  isAttended?: boolean;
}

const ABORTED: Outcome = unavailable("the call was aborted before anybody answered");
const CLOSED: Outcome = unavailable("the session ended before anybody answered");

/** Node fires a timer immediately if its delay is longer than this. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Puts questions to the human one at a time, in the order in which they came. */
export function createQueue(showQuestion: ShowQuestion): Queue {
  /** The unanswered groups. The first has the turn. */
  let groups: Group[] = [];
  let answered = 0;
  let isServing = false;
  let isClosed = false;
  let onPositionChange = (): void => {};

  const end = (group: Group, outcome: Outcome): void => {
    groups = groups.filter((other) => other !== group);
    for (const waiter of group.waiters) waiter.answer(outcome);
    group.ended.abort();
  };

  const join = (question: Question, resolve: (outcome: Outcome) => void): void => {
    const identical = groups.find((other) => areIdentical(other.question, question));
    const group: Group = identical ?? { question, waiters: new Set(), ended: new AbortController() };
    const onAbort = (): void => {
      waiter.answer(ABORTED);
      if (group.waiters.size === 0) end(group, ABORTED);
      onPositionChange();
    };
    const waiter: Waiter = {
      question,
      answer(outcome) {
        question.signal?.removeEventListener("abort", onAbort);
        group.waiters.delete(waiter);
        resolve(outcome);
      },
    };
    if (group.isShown) question.onShown();
    if (group.isAttended) question.onAttended();
    question.signal?.addEventListener("abort", onAbort);
    group.waiters.add(waiter);
    if (identical === undefined) groups.push(group);
    onPositionChange();
  };

  const turnOf = (group: Group): Turn => ({
    question: group.question,
    ended: group.ended.signal,
    position: () => ({ index: answered + 1, total: answered + groups.length, calls: group.waiters.size }),
    markShown(timeoutMs) {
      if (group.isShown || group.ended.signal.aborted) return;
      group.isShown = true;
      for (const { question } of group.waiters) question.onShown();
      if (timeoutMs === undefined) return;
      const expire = (): void => {
        if (groups.includes(group) && !group.isAttended)
          end(group, { approved: false, decidedBy: { kind: "unanswered", timeoutMs } });
      };
      const timer = setTimeout(expire, Math.min(timeoutMs, LONGEST_TIMER_MS));
      group.ended.signal.addEventListener("abort", () => clearTimeout(timer));
    },
    markAttended() {
      if (group.isAttended || group.ended.signal.aborted) return;
      group.isAttended = true;
      for (const { question } of group.waiters) question.onAttended();
    },
    watch(listener) {
      onPositionChange = listener;
    },
  });

  const giveTurn = async (group: Group): Promise<void> => {
    try {
      const choice = await unlessAborted(showQuestion(turnOf(group)), group.ended.signal);
      if (choice === undefined) return;
      // The group is removed first, so that no later call joins a question that has been answered.
      const chosen = choice.option === "all" ? groups : [group];
      groups = groups.filter((other) => !chosen.includes(other));
      for (const each of chosen) await apply(each, choice);
    } catch (error) {
      end(group, failure("the question could not be shown", error));
    } finally {
      onPositionChange = () => {};
      group.ended.abort();
    }
  };

  const dropDecided = (): void => {
    for (const group of groups) {
      for (const waiter of group.waiters) {
        const outcome = outcomeWithoutAsking(waiter.question);
        if (outcome) waiter.answer(outcome);
      }
    }
    groups = groups.filter((group) => group.waiters.size > 0);
  };

  const serve = async (): Promise<void> => {
    isServing = true;
    // Parallel calls arrive within one tick. Waiting for them lets the first question already say "1 of 5".
    await new Promise((resolve) => setImmediate(resolve));
    for (answered = 0; ; answered++) {
      dropDecided();
      if (groups[0] === undefined) break;
      await giveTurn(groups[0]);
    }
    isServing = false;
  };

  return {
    ask: (question) =>
      new Promise((resolve) => {
        if (isClosed) return resolve(CLOSED);
        if (question.signal?.aborted) return resolve(ABORTED);
        join(question, resolve);
        if (!isServing) void serve();
      }),
    close() {
      isClosed = true;
      for (const group of groups) end(group, CLOSED);
    },
  };
}

async function apply(group: Group, choice: Choice): Promise<void> {
  for (const waiter of group.waiters) {
    try {
      waiter.answer(await waiter.question.apply(choice));
    } catch (error) {
      waiter.answer(failure("the answer could not be applied", error));
    }
  }
}

function areIdentical(one: Question, other: Question): boolean {
  const noIds = { id: undefined, toolCallId: undefined };
  return isDeepStrictEqual({ ...one.request, ...noIds }, { ...other.request, ...noIds });
}

/** The answer that the current policy gives to a waiting question. Without one, or after an error, the human is asked. */
function outcomeWithoutAsking(question: Question): Outcome | undefined {
  try {
    return question.outcomeByPolicy();
  } catch {
    return undefined;
  }
}

function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) resolve(undefined);
    signal.addEventListener("abort", () => resolve(undefined));
    work.then(resolve, reject);
  });
}

function failure(what: string, error: unknown): Outcome {
  return unavailable(`${what}: ${messageOf(error)}`);
}
