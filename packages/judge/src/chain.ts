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
  /** Clears the parts with these units. The others go on asking. */
  | { readonly kind: "allow_units"; readonly units: readonly string[] }
);

export interface Authorizer<Request> {
  /** The signal aborts when its answer is no longer awaited. What it returns is checked, whatever its type says. */
  authorize(request: Request, signal: AbortSignal): AuthorizerVerdict | Promise<AuthorizerVerdict>;
  /** How long it may take. Defaults to 30 seconds. */
  readonly timeoutMs?: number | undefined;
}

/** One finding of the request. */
export interface ChainPart {
  /** What `allow_units` calls it. */
  readonly unit: string;
  /** Whether only a human may allow this part. */
  readonly needsHuman: boolean;
}

/** @deprecated Use `ChainPart`, in which `beyondLinks` is called `needsHuman`. */
export interface Part {
  readonly unit: string;
  readonly beyondLinks: boolean;
}

/** A final answer. It has no way to say "defer". */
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
  /** Asked when a link's turn comes, since links register and leave at any time. */
  find(name: string): Authorizer<Request> | undefined;
  readonly parts: readonly (ChainPart | Part)[];
  /** Decides what the links did not. The notes say why they passed it on. */
  terminal(notes: readonly string[]): Promise<Final>;
  onSkip(skip: Skip): void;
  readonly signal?: AbortSignal | undefined;
}

const LINK_TIMEOUT_MS = 30_000;
const REASON_WIDTH = 500;

const ABORTED: ChainResult = {
  approved: false,
  decidedBy: { kind: "unavailable", reason: "the call was aborted before anybody decided" },
};

/** Puts a request to each link in turn, and to the terminal if none denies it and some part is still open. */
export async function runChain<Request, Final extends ChainResult>(
  request: Request,
  chain: Chain<Request, Final>,
): Promise<Final | ChainResult> {
  const looks: Promise<unknown>[] = [];
  const ruling = await rule(request, chain, looks);
  if (ruling.approved) await withDeadline(() => Promise.all(looks), LINK_TIMEOUT_MS, chain.signal);
  return ruling;
}

async function rule<Request, Final extends ChainResult>(
  request: Request,
  chain: Chain<Request, Final>,
  looks: Promise<unknown>[],
): Promise<Final | ChainResult> {
  const notes: string[] = [];
  const helpers: string[] = [];
  let open = chain.parts;
  for (const name of new Set(chain.names)) {
    const verdict = await consult(name, request, chain);
    if (chain.signal?.aborted) return ABORTED;
    if (verdict.kind === "deny") {
      return { approved: false, decidedBy: by(name, "deny", verdict.reason), reason: verdict.reason };
    }
    if (verdict.kind === "defer" && verdict.pendingCheck) looks.push(verdict.pendingCheck);
    const left = open.filter((part) => needsHuman(part) || !covers(verdict, part.unit));
    const cleared = left.length < open.length;
    if (left.length === 0 && (cleared || verdict.kind === "allow")) {
      return { approved: true, decidedBy: by(name, "allow", withHelpers(verdict.reason, helpers)) };
    }
    if (cleared) helpers.push(name);
    notes.push(...notesOn(name, verdict));
    open = left;
  }
  return chain.signal?.aborted ? ABORTED : chain.terminal(notes);
}

const needsHuman = (part: Partial<ChainPart & Part>): boolean => Boolean(part.needsHuman || part.beyondLinks);

const covers = (verdict: AuthorizerVerdict, unit: string): boolean =>
  verdict.kind === "allow" || (verdict.kind === "allow_units" && verdict.units.includes(unit));

function by(name: string, verdict: "allow" | "deny", reason: string | undefined): DecisionSource {
  return { kind: "authorizer", name, verdict, reason: reason ?? null };
}

function withHelpers(reason: string | undefined, helpers: readonly string[]): string | undefined {
  if (helpers.length === 0) return reason;
  const credit = `other parts were allowed by ${helpers.join(", ")}`;
  return reason ? `${reason} (${credit})` : credit;
}

function notesOn(name: string, verdict: AuthorizerVerdict): string[] {
  if (verdict.kind === "allow") return [`${name} would allow this, but only a human may allow part of it`];
  if (verdict.kind === "allow_units" && verdict.units.length > 0) {
    return [maskAndCut(`${name} would allow only: ${verdict.units.join("; ")}`, REASON_WIDTH)];
  }
  return verdict.reason ? [`${name}: ${verdict.reason}`] : [];
}

/** A link that is missing or misbehaves counts as having deferred. */
async function consult<Request>(
  name: string,
  request: Request,
  chain: Chain<Request, ChainResult>,
): Promise<AuthorizerVerdict> {
  const skip = (cause: Skip["cause"], why: string): AuthorizerVerdict => {
    chain.onSkip({
      name,
      cause,
      message: `The link "${name}" was skipped: ${maskAndCut(why, REASON_WIDTH)}`,
    });
    return { kind: "defer" };
  };
  const link = chain.find(name);
  if (!link) return skip("unregistered", "no extension has registered it");
  const settled = await withDeadline(
    async (signal) => checked(await link.authorize(request, signal)),
    link.timeoutMs ?? LINK_TIMEOUT_MS,
    chain.signal,
  );
  if (settled.kind === "failed") return skip("failed", settled.why);
  return settled.kind === "done" ? settled.value : { kind: "defer" };
}

function checked(answer: unknown): AuthorizerVerdict {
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
