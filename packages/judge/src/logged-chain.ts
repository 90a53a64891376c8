import type { Log } from "@pi-permissions/review-log";
import { type Ask, needsHuman } from "./ask.ts";
import { type Chain, type ChainResult, runChain } from "./chain.ts";

interface ChainSession {
  readonly id: string;
  readonly log: Pick<Log, "review">;
  warn(message: string): void;
}

/** Runs the chain on the findings of an ask. The chain and each authorizer that it skips go to the review log. */
export function runLoggedChain<Request extends Ask, Final extends ChainResult>(
  ask: Request,
  chain: Omit<Chain<Request, Final>, "parts" | "onSkip">,
  { id: sessionId, log, warn }: ChainSession,
): Promise<Final | ChainResult> {
  const about = { requestId: ask.id, sessionId };
  log.review({ event: "authorizer_chain_resolved", ...about, links: chain.names });
  return runChain(ask, {
    ...chain,
    parts: ask.findings.map((finding) => ({ unit: finding.value, needsHuman: needsHuman(finding) })),
    onSkip({ name, cause, message }) {
      const event =
        cause === "failed" ? "authorizer_chain_link_failed" : "authorizer_chain_unregistered_link";
      log.review({ event, ...about, name, reason: message });
      warn(message);
    },
  });
}
