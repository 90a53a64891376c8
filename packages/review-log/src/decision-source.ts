/** Who or what made a final decision. Each variant is self-contained, so it survives a forwarding hop. */
export type DecisionSource =
  | { readonly kind: "user"; readonly via: "dialog" | "select" }
  | {
      readonly kind: "authorizer";
      readonly name: string;
      readonly verdict: "allow" | "deny";
      readonly reason: string | null;
    }
  | {
      readonly kind: "rule";
      readonly surface: string;
      readonly pattern: string | null;
      readonly origin: string;
      readonly file?: string | undefined;
      readonly line?: number | undefined;
    }
  /** `pattern` is null when several grants covered the call. */
  | { readonly kind: "session_approval"; readonly surface: string; readonly pattern: string | null }
  | { readonly kind: "yolo"; readonly pattern: string | null }
  | { readonly kind: "infrastructure_read" }
  /** Nobody could be asked, or the call was withdrawn before anybody answered. */
  | { readonly kind: "unavailable"; readonly reason: string }
  | { readonly kind: "unanswered"; readonly timeoutMs: number }
  | { readonly kind: "gate_error"; readonly reason: string }
  | {
      readonly kind: "forwarded";
      readonly responderSessionId: string;
      readonly decision: DecisionSource | null;
    };

const MAX_HOPS = 4;

type Fields = Readonly<Record<string, unknown>>;
type Check = (value: unknown) => boolean;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const text: Check = (value) => typeof value === "string";
const textOrNull: Check = (value) => value === null || text(value);

/** The fields of each variant, except the nested `decision`. */
const SHAPES: Record<DecisionSource["kind"], Readonly<Record<string, Check>>> = {
  user: { via: (value) => value === "dialog" || value === "select" },
  authorizer: { name: text, verdict: (value) => value === "allow" || value === "deny", reason: textOrNull },
  rule: {
    surface: text,
    pattern: textOrNull,
    origin: text,
    file: (value) => value === undefined || text(value),
    line: (value) => value === undefined || Number.isInteger(value),
  },
  session_approval: { surface: text, pattern: textOrNull },
  yolo: { pattern: textOrNull },
  infrastructure_read: {},
  unavailable: { reason: text },
  unanswered: { timeoutMs: Number.isFinite },
  gate_error: { reason: text },
  forwarded: { responderSessionId: text },
};

/**
 * Reads a `decidedBy` that came from disk, keeping only the known fields. One that is malformed anywhere, or
 * forwarded more than four times, is dropped whole: half of an attribution would mislead.
 */
export function parseDecisionSource(value: unknown): DecisionSource | undefined {
  return parseWithin(value, MAX_HOPS);
}

function parseWithin(value: unknown, hops: number): DecisionSource | undefined {
  if (!isFields(value) || typeof value.kind !== "string" || !Object.hasOwn(SHAPES, value.kind))
    return undefined;
  const source: Record<string, unknown> = { kind: value.kind };
  for (const [name, holds] of Object.entries(SHAPES[value.kind as DecisionSource["kind"]])) {
    if (!holds(value[name])) return undefined;
    if (value[name] !== undefined) source[name] = value[name];
  }
  if (value.kind === "forwarded") {
    if (hops === 0) return undefined;
    source.decision = value.decision === null ? null : parseWithin(value.decision, hops - 1);
    if (source.decision === undefined) return undefined;
  }
  return source as DecisionSource;
}

/** The decider at the far end of any forwarding, or null if the parent did not say who that was. */
export function finalDecider(source: DecisionSource): Exclude<DecisionSource, { kind: "forwarded" }> | null {
  let decider: DecisionSource | null = source;
  while (decider?.kind === "forwarded") decider = decider.decision;
  return decider;
}

/** Whether a human answered this very call, here or in a parent session. An earlier grant does not count. */
export function isHumanDecision(source: DecisionSource): boolean {
  return finalDecider(source)?.kind === "user";
}
