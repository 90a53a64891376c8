import { type DecisionSource, maskAndCut } from "@pi-permissions/review-log";
import { withDeadline } from "./deadline.ts";

export type AuthorizerVerdict = { readonly reason?: string | undefined } & (
  | { readonly kind: "allow" | "deny" }
  | {
      readonly kind: "defer";
      /** A check of the disk that is still running. The chain goes on, but an approved call waits for it. */
      readonly pendingCheck?: Promise<unknown> | undefined;
      /** @deprecated Use `pendingCheck`. */
      readonly looking?: Promise<unknown> | undefined;
    }
  /** Allows only the parts whose `unit` is listed. The other parts still need approval. */
  | { readonly kind: "allow_units"; readonly units: readonly string[] }
);

export interface Authorizer<Request> {
  /** The signal aborts when the chain stops waiting. The returned value is validated at run time. */
  authorize(request: Request, signal: AbortSignal): AuthorizerVerdict | Promise<AuthorizerVerdict>;
  /** How long `authorize` may take. Defaults to 30 seconds. */
  readonly timeoutMs?: number | undefined;
}

/** One thing in a request that needs approval, such as one command of a command line. */
export interface RequestPart {
  /** The name by which an `allow_units` verdict refers to this part. */
  readonly unit: string;
  /** Whether only a human may allow this part. */
  readonly needsHuman: boolean;
}

/** @deprecated Use `RequestPart`, in which `beyondLinks` is called `needsHuman`. */
export interface Part {
  readonly unit: string;
  readonly beyondLinks: boolean;
}

/** The final answer to a request. Unlike a verdict, it cannot defer. */
export type ChainResult =
  | { readonly approved: true; readonly decidedBy: DecisionSource }
  | { readonly approved: false; readonly decidedBy: DecisionSource; readonly reason?: string | undefined };

export interface Skip {
  readonly name: string;
  readonly cause: "unregistered" | "failed";
  /** A whole sentence for the user. */
  readonly message: string;
}

export interface Chain<Request, Final extends ChainResult> {
  readonly names: readonly string[];
  /** Looks up an authorizer when its turn comes, because authorizers can be added and removed at any time. */
  find(name: string): Authorizer<Request> | undefined;
  readonly parts: readonly (RequestPart | Part)[];
  /** Decides if no authorizer did, usually by asking a human. The notes say why each one did not. */
  terminal(notes: readonly string[]): Promise<Final>;
  onSkip(skip: Skip): void;
  readonly signal?: AbortSignal | undefined;
}

const TIMEOUT_MS = 30_000;
const REASON_WIDTH = 500;

const ABORTED: ChainResult = {
  approved: false,
  decidedBy: { kind: "unavailable", reason: "the call was aborted before anybody decided" },
};

/** Asks each authorizer in turn, until one denies or every part is allowed. Otherwise it calls `terminal`. */
export async function runChain<Request, Final extends ChainResult>(
  request: Request,
  chain: Chain<Request, Final>,
): Promise<Final | ChainResult> {
  const pendingChecks: Promise<unknown>[] = [];
  const result = await askInTurn(request, chain, pendingChecks);
  if (result.approved) await withDeadline(() => Promise.all(pendingChecks), TIMEOUT_MS, chain.signal);
  return result;
}

async function askInTurn<Request, Final extends ChainResult>(
  request: Request,
  chain: Chain<Request, Final>,
  pendingChecks: Promise<unknown>[],
): Promise<Final | ChainResult> {
  const notes: string[] = [];
  const contributors: string[] = [];
  let pending = chain.parts;
  for (const name of new Set(chain.names)) {
    const verdict = await consult(name, request, chain);
    if (chain.signal?.aborted) return ABORTED;
    if (verdict.kind === "deny") {
      return { approved: false, decidedBy: sourceOf(name, "deny", verdict.reason), reason: verdict.reason };
    }
    if (verdict.kind === "defer" && verdict.pendingCheck) pendingChecks.push(verdict.pendingCheck);
    const remaining = pending.filter((part) => needsHuman(part) || !covers(verdict, part.unit));
    const cleared = remaining.length < pending.length;
    if (remaining.length === 0 && (cleared || verdict.kind === "allow")) {
      return { approved: true, decidedBy: sourceOf(name, "allow", withCredit(verdict.reason, contributors)) };
    }
    if (cleared) contributors.push(name);
    notes.push(...notesOn(name, verdict));
    pending = remaining;
  }
  return chain.signal?.aborted ? ABORTED : chain.terminal(notes);
}

/** A part that does not say needs a human, so that a misspelt field allows nothing. */
const needsHuman = ({ needsHuman, beyondLinks }: Partial<RequestPart & Part>): boolean =>
  Boolean(needsHuman || beyondLinks) || (needsHuman ?? beyondLinks) === undefined;

const covers = (verdict: AuthorizerVerdict, unit: string): boolean =>
  verdict.kind === "allow" || (verdict.kind === "allow_units" && verdict.units.includes(unit));

function sourceOf(name: string, verdict: "allow" | "deny", reason: string | undefined): DecisionSource {
  return { kind: "authorizer", name, verdict, reason: reason ?? null };
}

function withCredit(reason: string | undefined, contributors: readonly string[]): string | undefined {
  if (contributors.length === 0) return reason;
  const credit = `other parts were allowed by ${contributors.join(", ")}`;
  return reason ? `${reason} (${credit})` : credit;
}

function notesOn(name: string, verdict: AuthorizerVerdict): string[] {
  if (verdict.kind === "allow") return [`${name} would allow this, but only a human may allow part of it`];
  if (verdict.kind === "allow_units" && verdict.units.length > 0) {
    return [maskAndCut(`${name} would allow only: ${verdict.units.join("; ")}`, REASON_WIDTH)];
  }
  return verdict.reason ? [`${name}: ${verdict.reason}`] : [];
}

/** An authorizer that is missing, throws, times out or returns an invalid verdict counts as deferring. */
async function consult<Request>(
  name: string,
  request: Request,
  chain: Chain<Request, ChainResult>,
): Promise<AuthorizerVerdict> {
  const skip = (cause: Skip["cause"], why: string): AuthorizerVerdict => {
    const message = `The authorizer "${name}" was skipped: ${maskAndCut(why, REASON_WIDTH)}`;
    chain.onSkip({ name, cause, message });
    return { kind: "defer" };
  };
  const authorizer = chain.find(name);
  if (!authorizer) return skip("unregistered", "no extension has registered it");
  const settled = await withDeadline(
    async (signal) => parseVerdict(await authorizer.authorize(request, signal)),
    authorizer.timeoutMs ?? TIMEOUT_MS,
    chain.signal,
  );
  if (settled.kind === "failed") return skip("failed", settled.why);
  return settled.kind === "done" ? settled.value : { kind: "defer" };
}

function parseVerdict(answer: unknown): AuthorizerVerdict {
  const {
    kind,
    units,
    looking,
    pendingCheck = looking,
    reason: given,
  } = Object(answer) as Record<string, unknown>;
  const reason = typeof given === "string" && given.trim() ? maskAndCut(given, REASON_WIDTH) : undefined;
  if (kind === "defer" && pendingCheck instanceof Promise)
    return { kind, reason, pendingCheck: pendingCheck.catch(() => {}) };
  if (kind === "allow" || kind === "deny" || kind === "defer") return { kind, reason };
  if (kind === "allow_units" && Array.isArray(units) && units.every((unit) => typeof unit === "string")) {
    return { kind, units: [...units], reason };
  }
  throw new Error("its answer is not an allow, allow_units, deny or defer verdict");
}
