import * as v from "valibot";

const Text = v.string();
const TextOrNull = v.nullable(Text);

/** Each variant is complete in itself, so it keeps its meaning when a parent session sends it to a child. */
const DirectSource = v.variant("kind", [
  v.object({
    kind: v.literal("rule"),
    surface: Text,
    pattern: TextOrNull,
    origin: Text,
    file: v.optional(Text),
    line: v.optional(v.pipe(v.number(), v.integer())),
  }),
  v.object({ kind: v.literal("user"), via: v.picklist(["dialog", "select"]) }),
  // `pattern` is null when several grants covered the call.
  v.object({ kind: v.literal("session_approval"), surface: Text, pattern: TextOrNull }),
  v.object({ kind: v.literal("yolo"), pattern: TextOrNull }),
  v.object({
    kind: v.literal("authorizer"),
    name: Text,
    verdict: v.picklist(["allow", "deny"]),
    reason: TextOrNull,
  }),
  v.object({ kind: v.literal("infrastructure_read") }),
  // Nobody could be asked, or the call was withdrawn before anybody answered.
  v.object({ kind: v.literal("unavailable"), reason: Text }),
  v.object({ kind: v.literal("unanswered"), timeoutMs: v.pipe(v.number(), v.finite()) }),
  v.object({ kind: v.literal("gate_error"), reason: Text }),
]);

/** Who or what made a final decision. */
export type DecisionSource =
  | Readonly<v.InferOutput<typeof DirectSource>>
  | {
      readonly kind: "forwarded";
      readonly responderSessionId: string;
      readonly decision: DecisionSource | null;
    };

function forwardedAtMost(times: number): v.GenericSchema<DecisionSource> {
  if (times === 0) return DirectSource;
  const decision = v.nullable(forwardedAtMost(times - 1));
  return v.union([
    DirectSource,
    v.object({ kind: v.literal("forwarded"), responderSessionId: Text, decision }),
  ]);
}

const Source = forwardedAtMost(4);

/**
 * Reads a `decidedBy` that came from disk, keeping only the known fields. If any part is malformed, or it was
 * forwarded more than four times, the result is undefined, because a partial answer could name the wrong decider.
 */
export function parseDecisionSource(value: unknown): DecisionSource | undefined {
  const result = v.safeParse(Source, value);
  return result.success ? result.output : undefined;
}

/** The original decider behind any forwarding, or null if the parent session did not name one. */
export function finalDecider(source: DecisionSource): Exclude<DecisionSource, { kind: "forwarded" }> | null {
  let decider: DecisionSource | null = source;
  while (decider?.kind === "forwarded") decider = decider.decision;
  return decider;
}

/** Whether a human answered this very call, here or in a parent session. An earlier grant does not count. */
export function isHumanDecision(source: DecisionSource): boolean {
  return finalDecider(source)?.kind === "user";
}
