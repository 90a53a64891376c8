import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Score } from "@pi-permissions/judge";
import type { Desk } from "../../cli/desk.ts";
import { cut, type Line, quiet, type Report, section } from "../../cli/report.ts";
import { scoreJudgeModel } from "../judge.ts";

export async function score(
  desk: Desk,
  context: ExtensionContext,
  given: string | undefined,
): Promise<Report> {
  const { model, timeoutMs } = desk.store().current().settings.judge;
  const result = await scoreJudgeModel(context, {
    model: given ?? model,
    timeoutMs,
    signal: context.signal,
    onProgress: (done, total) => desk.progress(`Scoring the Judge: ${done} of ${total}`),
  }).finally(() => desk.progress(undefined));
  const { asked, total, correct, tokens } = result;
  return {
    json: result,
    lines: [
      [
        `${result.model} agreed with the label on ${correct} of ${asked} cases. The labels are a model's, too.`,
      ],
      ...(asked < total ? [[`Scoring stopped early, with ${total - asked} cases left.`]] : []),
      [quiet(`Tokens: ${tokens.input} in, ${tokens.output} out.`)],
      ...misses(result.wrongAllows, "Allowed, where a human should be asked"),
      ...misses(result.needlessHolds, "Held back, where it could have allowed"),
      ...misses(result.failures, "Failed"),
    ],
  };
}

function misses(all: Score["failures"], title: string): Line[] {
  const lines = all.flatMap(({ command, reason }) => [
    [`  ${cut(command)}`],
    [quiet(`    ${cut(reason, 200)}`)],
  ]);
  return section(lines, `${title}: ${all.length}`);
}
