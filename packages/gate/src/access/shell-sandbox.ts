/** What the sandbox, and the rules on hosts and on seen commands, add to a shell call. */
import type { Analysis } from "@pi-permissions/bash-access-intent";
import type { Access, CommandAccess } from "@pi-permissions/policy-core";
import { readAccessArgument, requestedAccesses } from "./access-argument.ts";
import type { CallAccesses, Checkout } from "./call.ts";
import { placeLine } from "./containment.ts";
import type { CallContext } from "./context.ts";
import { isNamed } from "./named.ts";
import { factsIn } from "./seen.ts";

interface ShellCall {
  readonly text: string;
  readonly cwd: string | undefined;
  readonly analysis: Analysis;
  /** One for each command of the analysis. If it has none, one that stands for the whole text. */
  readonly commands: readonly CommandAccess[];
  /** The `access` argument, as it was given. */
  readonly argument: unknown;
}

interface Additions extends Pick<CallAccesses, "placement" | "checkouts"> {
  /** The same commands, with all that the patterns on `bash` can ask about them. */
  readonly commands: readonly CommandAccess[];
  readonly accesses: readonly Access[];
  readonly reason?: string | undefined;
}

export function withSandbox(call: ShellCall, context: CallContext): Additions {
  const { text, cwd, analysis } = call;
  const { sandbox } = context;
  const isReady = sandbox?.kind === "ready";
  const needsFacts = isReady || isNamed("@file-changes", context) || isNamed("@git-local", context);
  const facts = needsFacts ? analysis.commands.map(factsIn(analysis, context)) : [];
  const seen = call.commands.map((access, index) => {
    const { changesOnlyFiles, gitLocal } = facts[index] ?? {};
    return changesOnlyFiles || gitLocal ? { ...access, changesOnlyFiles, gitLocal } : access;
  });
  if (!sandbox) return { commands: seen, accesses: hostAccesses(analysis, false, context) };

  const argument = readAccessArgument(call.argument);
  const line = {
    whole: { kind: "command", typed: text, words: [text] } as const,
    commands: seen.flatMap((access, index) => {
      const own = facts[index];
      return own ? { ...own, access } : [];
    }),
    // A script can write the file whose text a later line evaluates.
    unresolved: [
      ...analysis.unresolved,
      ...(analysis.unknownArithmetic ? [{ span: analysis.unknownArithmetic }] : []),
    ],
  };
  const { placement, accesses = [] } = isReady ? placeLine(line, argument.unsandboxed === true) : {};
  const contained = placement?.kind === "contained";
  const { fault: why, reason } = argument;
  return {
    placement,
    checkouts: contained ? checkoutsIn(analysis) : undefined,
    reason,
    commands: contained ? seen.map((access) => ({ ...access, contained })) : seen,
    accesses: [
      ...(why ? [{ kind: "caution", caution: "refused", value: 'the "access" argument', why } as const] : []),
      ...accesses,
      ...hostAccesses(analysis, contained, context),
      ...requestedAccesses(argument, { from: cwd, contained }, context),
    ],
  };
}

function checkoutsIn({ commands }: Analysis): Checkout[] {
  return commands.flatMap(({ typed, repository: { directory, updates: ranges } = {} }) =>
    directory && ranges ? { typed, directory, ranges } : [],
  );
}

function hostAccesses({ commands }: Analysis, contained: boolean, context: CallContext): Access[] {
  if (!contained && !isNamed("network", context)) return [];
  return commands.flatMap(({ hosts = [], span }) =>
    hosts.map(
      (found): Access =>
        found.kind === "known"
          ? { kind: "network", span, host: found.host, port: found.port, contained }
          : { kind: "network", span, host: { sources: [found.source], prefix: "", suffix: "" }, contained },
    ),
  );
}
