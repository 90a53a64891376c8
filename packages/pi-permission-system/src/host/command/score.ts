import type { Score } from "@pi-permissions/judge";
import { cut, type Line, quiet, type Report, section } from "../../cli/report.ts";
import { scoreJudgeModel } from "../judge.ts";
import type { SessionIo } from "./io.ts";

export async function score(io: SessionIo, given: string | undefined): Promise<Report> {
  const { context, session } = io;
  const { model, timeoutMs } = session.gate.config.current().settings.judge;
  const result = await scoreJudgeModel(context, {
    model: given ?? model,
    timeoutMs,
    signal: context.signal,
    onProgress: (done, total) => io.progress(`Scoring the Judge: ${done} of ${total}`),
  }).finally(() => io.progress(undefined));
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
      ...misses(result.needlessHolds, "Not allowed, although it could have been"),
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
