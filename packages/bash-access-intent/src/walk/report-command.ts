import type { Command } from "../analysis.ts";
import type { Proof } from "../programs/behaviour.ts";
import { distinctHosts } from "../programs/hosts.ts";
import type { Call, Context } from "./context.ts";

type Fields<K extends keyof Command> = Pick<Command, K | "readOnly"> &
  Partial<Command> & { readonly proof?: Proof | undefined };

/** The budget steps that a command costs, apart from its words. */
const STEPS = 3;

/** Reports a command, and returns its index. The fields that are left out default to a plain command's. */
export function reportCommand(context: Context, fields: Fields<"span" | "typed" | "words" | "cwd">): number {
  const { span, typed, words, aliases = [], cwd, hijack, role = "plain", hazards = [] } = fields;
  const { walk, wrapper, construct, writes, connections } = context;
  const readOnly = fields.readOnly && !writes && hijack === undefined;
  // A redirect adds only a change of its file to what the program does.
  const claimed = fields.readOnly ? "changesOnlyFiles" : fields.proof;
  const proof = readOnly || hijack !== undefined || connections.length > 0 ? undefined : claimed;
  const hosts = fields.hosts ? [...fields.hosts, ...connections] : connections;
  return walk.report.addCommand({
    span,
    typed,
    words,
    aliases,
    ...(fields.simplest && { simplest: fields.simplest }),
    cwd,
    readOnly,
    hijack,
    role,
    wrapper,
    context: construct,
    hazards,
    ...(fields.destructive && { destructive: true }),
    ...(fields.repository && { repository: fields.repository }),
    ...(proof && { [proof]: true }),
    ...(hosts.length > 0 && { hosts: distinctHosts(hosts) }),
    ...(fields.needsMachine && { needsMachine: fields.needsMachine }),
    ...(fields.alsoRuns && { alsoRuns: fields.alsoRuns }),
  });
}

/** Reports a call as a command, charges it to the budget, and returns its index. */
export function reportCall(call: Call, facts: Fields<"readOnly">, passesLines = false): number {
  const { context, span, typed, words, directory } = call;
  context.walk.budget.steps -= STEPS + typed.length / 256;
  if (!passesLines) context.walk.report.lineChangers++;
  return reportCommand(context, { span, typed, words, cwd: directory.real, ...facts });
}
