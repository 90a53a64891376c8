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

/** The outcome of one evaluation. There is a verdict only if the model gave a valid reply. */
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

/** The whole reply must be the JSON object. A longer reply might be quoting a fake verdict from the command. */
function readReply(text: string): Result {
  const { verdict, reason } = Object(parseTwoFields(text)) as Record<string, unknown>;
  if ((verdict === "allow" || verdict === "deny" || verdict === "defer") && typeof reason === "string") {
    return { kind: "judgment", verdict, reason: maskAndCut(reason.trim(), REASON_WIDTH) };
  }
  return noJudgment("failure", "the model's reply was not one JSON object with a verdict and a reason");
}

function parseTwoFields(text: string): unknown {
  if (text.length > MAX_REPLY) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    // JSON.parse silently keeps the last of two equal keys. Exactly four strings means two keys and two values.
    return text.match(/"(?:[^"\\]|\\.)*"/g)?.length === 4 ? value : undefined;
  } catch {
    return undefined;
  }
}
