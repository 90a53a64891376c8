/** The ports of the machine's own loopback that a call may reach. */
import { decide, type Grant, isLoopback, parseHost } from "@pi-permissions/policy-core";
import type { CallContext } from "../access/context.ts";
import type { Assessment } from "../assessment.ts";

/** A port is forwarded only if its number is named, because the sandbox's own servers need the others. */
export function hostPortsFor(
  { verdict }: Assessment,
  { policy }: CallContext,
  grants: readonly Grant[],
): number[] {
  const onNetwork = ({ surface }: { readonly surface: string }): boolean => surface === "network";
  const isAllowed = ({ host, port }: Loopback): boolean =>
    decide(policy, [{ kind: "network", host, port, contained: true, forwarded: true }], grants).action ===
    "allow";
  const named = [...policy.rules, ...grants].filter(onNetwork).flatMap(({ pattern }) => loopbackIn(pattern));
  const approved = verdict.findings
    .filter((finding) => onNetwork(finding) && (finding.action === "ask" || isRequested(finding.access)))
    .flatMap(({ value }) => loopbackIn(value));
  const ports = [...named.filter(isAllowed), ...approved].map(({ port }) => port);
  return [...new Set(ports)].sort((a, b) => a - b);
}

interface Loopback {
  readonly host: string;
  readonly port: number;
}

function isRequested(access: Assessment["accesses"][number]): boolean {
  return access.kind === "network" && access.forwarded === true;
}

function loopbackIn(text: string): Loopback[] {
  const { host, port } = parseHost(text) ?? {};
  return host !== undefined && port !== undefined && isLoopback(host) ? [{ host, port }] : [];
}
