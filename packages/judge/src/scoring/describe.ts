import { describeUsage, detail, line, plural, quoted, type ReportLine, titled } from "../lines.ts";
import type { Miss, Score } from "./score.ts";

/** The score as a report for a person. */
export function describeScore(score: Score): ReportLine[] {
  const { model, asked, total, correct, tokens, cost } = score;
  return [
    line(`${model} agreed with the label on ${correct} of ${asked} cases. The labels are a model's, too.`),
    ...(asked < total ? [line(`Scoring stopped early, with ${plural(total - asked, "case")} left.`)] : []),
    line(describeUsage(tokens, cost), "quiet"),
    ...missLines("Allowed, where a human should be asked", score.wrongAllows),
    ...missLines("Not allowed, although it could have been", score.needlessHolds),
    ...missLines("Failed", score.failures),
  ];
}

function missLines(title: string, misses: readonly Miss[]): ReportLine[] {
  const lines = misses.flatMap(({ command, reason }) => [line(`  ${quoted(command)}`), detail(reason)]);
  return titled(`${title}: ${misses.length}`, lines);
}
