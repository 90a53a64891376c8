/** What a call would lose for good, as accesses on `irreversible`. */
import type { Analysis } from "@pi-permissions/bash-access-intent";
import type { Access, IrreversibleAccess } from "@pi-permissions/policy-core";
import {
  findLosses,
  findLossesSync,
  type Loss,
  type LossCall,
  type LossOptions,
  type LossReport,
} from "@pi-permissions/recovery";
import { checkpointExclusion } from "../checkpoints/excluded.ts";
import { createFilterCheck } from "../trees/trusted-filter.ts";
import type { AccessItem } from "./call.ts";
import type { CallContext } from "./context.ts";

/** The core's request for git's evidence of what a call would lose, and what to make of the answer. */
export interface LossCheck {
  readonly kind: "loss-check";
  /** Evidence for one call holds for another with the same key. */
  readonly key: string;
  /** It rejects if `signal` aborts. After `deadline`, whatever is not known yet is unchecked. */
  find(signal: AbortSignal | undefined, deadline: AbortSignal | undefined): Promise<LossReport>;
  /** Without a report, whatever needed one is unchecked. */
  accessesFor(report: LossReport | undefined): Access[];
}

/** What the rules on `irreversible` are matched against. */
type Target = Pick<IrreversibleAccess, "command" | "path">;

const TIME_LIMIT_MS = 30_000;

/** `subject` tells the call from others. This does nothing unless a rule on the surface could stop a call. */
export function lossAccesses(
  call: LossCall,
  subject: readonly unknown[],
  targetOf: (loss: Loss) => Target,
  context: CallContext,
): AccessItem[] {
  const { policy, env, hasCheckpoint } = context;
  if (!policy.rules.some(({ surface, action }) => surface === "irreversible" && action !== "allow"))
    return [];
  const known = findLossesSync(call, { env });
  const accessesFor = (report = known): Access[] =>
    report.losses.flatMap((loss) => {
      const { basis, why, span } = loss;
      return basis === "possible" ? [] : { kind: "irreversible", span, basis, why, ...targetOf(loss) };
    });
  if (!known.losses.some(({ basis }) => basis === "unchecked")) return accessesFor();

  const find: LossCheck["find"] = async (signal, deadline) => {
    const checkpoint = hasCheckpoint ? { isExcluded: checkpointExclusion(context) } : undefined;
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(), TIME_LIMIT_MS);
    try {
      const either = AbortSignal.any([limit.signal, signal ?? [], deadline ?? []].flat());
      const listSelected = call.kind === "command" ? listerFor(call.analysis, context, either) : undefined;
      return await findLosses(call, { env, checkpoint, listSelected, signal: either });
    } catch (error) {
      if (!limit.signal.aborted && !deadline?.aborted) throw error;
      const why = "it took too long to find out what it would destroy";
      return {
        ...known,
        losses: known.losses.map((loss) => (loss.basis === "unchecked" ? { ...loss, why } : loss)),
      };
    } finally {
      clearTimeout(timer);
    }
  };
  return [
    { kind: "loss-check", key: JSON.stringify([call.kind, hasCheckpoint, ...subject]), find, accessesFor },
  ];
}

function listerFor(
  analysis: Analysis,
  context: CallContext,
  signal: AbortSignal,
): LossOptions["listSelected"] {
  const withTrustedFilter = createFilterCheck(analysis, context.env);
  return async (use, search) => {
    const { selectedFiles } = await import("../trees/selected.ts");
    return selectedFiles(withTrustedFilter(use), search, context, signal);
  };
}
