import { maskAndCut } from "@pi-permissions/review-log";
import { withDeadline } from "./deadline.ts";

export interface Prompt {
  readonly system: string;
  readonly user: string;
}

export interface Tokens {
  readonly input: number;
  readonly output: number;
}

export interface Model {
  /** Such as `provider/id`. */
  readonly name: string;
  /** Rejects if the provider fails or the reply is cut short. */
  complete(prompt: Prompt, signal: AbortSignal): Promise<{ text: string; tokens?: Tokens | undefined }>;
}

export type Verdict = "allow" | "deny" | "defer";

/** What came of putting a call to the Judge. Only a judgment has a verdict. */
export type Result = { readonly reason: string; readonly tokens?: Tokens | undefined } & (
  | { readonly kind: "judgment"; readonly verdict: Verdict }
  | { readonly kind: "preflight_stop" | "failure" | "withdrawn" | "not_asked"; readonly verdict: null }
);

const REASON_WIDTH = 400;
const MAX_REPLY = 20_000;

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
      const { text, tokens } = await model.complete(prompt, inner);
      return { ...readReply(text), tokens };
    },
    timeoutMs,
    signal,
  );
  if (settled.kind === "aborted")
    return noJudgment("withdrawn", "the request ended before the model answered");
  return settled.kind === "done" ? settled.value : noJudgment("failure", `the model failed: ${settled.why}`);
}

/** Nothing is fished out of a longer reply, which could be quoting a verdict that the command planted. */
function readReply(text: string): Result {
  const { verdict, reason } = Object(twoFields(text)) as Record<string, unknown>;
  if ((verdict === "allow" || verdict === "deny" || verdict === "defer") && typeof reason === "string") {
    return { kind: "judgment", verdict, reason: maskAndCut(reason.trim(), REASON_WIDTH) };
  }
  return noJudgment("failure", "the model's reply was not one JSON object with a verdict and a reason");
}

function twoFields(text: string): unknown {
  if (text.length > MAX_REPLY) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    // JSON.parse keeps the last of two verdicts without a word, so the strings are counted.
    return text.match(/"(?:[^"\\]|\\.)*"/g)?.length === 4 ? value : undefined;
  } catch {
    return undefined;
  }
}
