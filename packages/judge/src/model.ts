import { maskAndCut } from "@pi-permissions/review-log";
import { withDeadline } from "./deadline.ts";
import { readReply, type Verdict } from "./reply.ts";

export interface Prompt {
  readonly system: string;
  readonly user: string;
  /** The most tokens that the reply may have, its reasoning included. */
  readonly maxTokens?: number;
}

export interface Tokens {
  readonly input: number;
  readonly output: number;
}

interface Usage {
  readonly tokens?: Tokens | undefined;
  /** In US dollars. */
  readonly cost?: number | undefined;
}

/** A reply that has `error` or `reachedLimit` is never read as a verdict, however complete its text looks. */
export interface Reply extends Usage {
  readonly text: string;
  /** Why the provider failed. `text` holds whatever arrived before that. */
  readonly error?: string | undefined;
  /** Whether the reply stopped at the limit on its tokens. */
  readonly reachedLimit?: boolean | undefined;
}

export interface Model {
  /** Such as `provider/id`. */
  readonly name: string;
  /** If the provider fails or the reply is cut short, this either says so in the reply or rejects. */
  complete(prompt: Prompt, signal: AbortSignal): Promise<Reply>;
}

/** Stands in for a model that the host does not have, so that each request fails with the cause. */
export function missingModel(name: string | undefined): Model & { readonly problem: string } {
  const problem = name
    ? `pi has no model "${name}"; write it as provider/id`
    : 'the session has no model, and "judge.model" is not set';
  return { name: name ?? "none", problem, complete: () => Promise.reject(new Error(problem)) };
}

/** The outcome of one evaluation. There is a verdict only if the model gave a valid reply. */
export type Result = Usage & {
  readonly reason: string;
  /** The start of a reply that could not be used, masked. */
  readonly reply?: string | undefined;
} & (
    | { readonly kind: "judgment"; readonly verdict: Verdict }
    | { readonly kind: "preflight_stop" | "failure" | "withdrawn" | "not_asked"; readonly verdict: null }
  );

const REASON_WIDTH = 400;
const REPLY_WIDTH = 200;

export function noJudgment(kind: Exclude<Result["kind"], "judgment">, reason: string): Result {
  return { kind, verdict: null, reason: maskAndCut(reason, REASON_WIDTH) };
}

/** Never rejects. */
export async function askModel(
  model: Model,
  prompt: Prompt,
  timeoutMs: number,
  signal: AbortSignal | undefined,
): Promise<Result> {
  const settled = await withDeadline(
    async (inner) => {
      const reply = await model.complete(prompt, inner);
      return { ...resultOf(reply), tokens: reply.tokens, cost: reply.cost };
    },
    timeoutMs,
    signal,
  );
  if (settled.kind === "aborted")
    return noJudgment("withdrawn", "the request ended before the model answered");
  return settled.kind === "done" ? settled.value : noJudgment("failure", `the model failed: ${settled.why}`);
}

function resultOf({ text, error, reachedLimit }: Reply): Result {
  const reply = maskAndCut(text.trim(), REPLY_WIDTH) || undefined;
  const failure = (reason: string): Result => ({ ...noJudgment("failure", reason), reply });
  if (reachedLimit) return failure("the model's reply reached the token limit");
  if (error !== undefined)
    return failure(`the model failed: ${error}${reply ? " (its reply was cut off)" : ""}`);
  const read = readReply(text);
  if (!read) return failure("the model's reply was not one JSON object with a verdict and a reason");
  return { kind: "judgment", verdict: read.verdict, reason: maskAndCut(read.reason, REASON_WIDTH) };
}

/** The reason, followed by the start of the reply if that could not be used. */
export function reasonWithReply({ reason, reply }: Pick<Result, "reason" | "reply">): string {
  return reply ? `${reason}. It began: ${reply}` : reason;
}

const CAUSES = [
  ["unreadable reply", /^the model's reply was not one JSON/],
  ["token limit", /^the model's reply reached the token limit/],
  ["cut off", /\(its reply was cut off\)$/],
  ["time-out", /^the model failed: no answer within/],
  ["unknown model", /^the model failed: (pi|the session) has no model/],
  ["rate limit", /\b429\b|rate.?limit|too many requests/i],
] as const;

export type FailureCause = (typeof CAUSES)[number][0] | "provider error";

/** The cause is read from the reason, because that is all that a provider's error or an audit record gives. */
export function causeOf(reason: string): FailureCause {
  return CAUSES.find(([, pattern]) => pattern.test(reason))?.[0] ?? "provider error";
}
