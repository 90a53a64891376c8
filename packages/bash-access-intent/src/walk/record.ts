import type { Command } from "../analysis.ts";
import type { Call } from "./context.ts";

/** What a command costs, besides its words. */
const STEPS = 3;

/** Reports a call as a command, and returns its index. What `facts` leaves out is that of a plain command. */
export function record(
  call: Call,
  facts: Pick<Command, "readOnly"> & Partial<Command>,
  passesLines = false,
): number {
  const { context, span, typed, words, directory } = call;
  const { report, budget } = context.walk;
  budget.steps -= STEPS + typed.length / 256;
  if (!passesLines) report.transformers++;
  return report.addCommand({
    span,
    typed,
    words,
    aliases: facts.aliases ?? [],
    cwd: directory.real,
    readOnly: facts.readOnly && !context.writes && facts.hijack === undefined,
    hijack: facts.hijack,
    role: facts.role ?? "plain",
    wrapper: context.wrapper,
    context: context.construct,
    hazards: facts.hazards ?? [],
  });
}
