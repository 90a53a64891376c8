import type { CommandIo } from "./io.ts";
import { EXIT, type Line, type Report, section } from "./report.ts";

interface Proposal {
  readonly question: string;
  readonly details: readonly Line[];
  /** What is said if the change is not made. `hint` follows it if nobody could be asked. */
  readonly refusal: string;
  readonly hint: string;
  /** Makes the change, and says so. */
  apply(): Promise<string>;
  json(isApplied: boolean): object;
}

/** Shows a change, and makes it if the user agrees. With `yes`, nobody is asked. */
export async function propose(io: CommandIo, yes: boolean, proposal: Proposal): Promise<Report> {
  const { question, details, refusal, hint, apply, json } = proposal;
  const confirm = yes ? undefined : io.confirm;
  const isAgreed = confirm ? await confirm(question, details) : yes;
  const outcome = [[isAgreed ? await apply() : refusal + (confirm ? "" : hint)]];
  const lines = confirm ? outcome : [...details, ...section(outcome)];
  return { code: isAgreed ? EXIT.ok : EXIT.failed, json: json(isAgreed), lines };
}
