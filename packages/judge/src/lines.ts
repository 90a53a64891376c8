/** The parts that the Judge's reports are made of. */
import { maskAndCut } from "@pi-permissions/review-log";
import type { Tokens } from "./model.ts";

/** One line of a report. It may quote the agent or the model, so escape it before it reaches a terminal. */
export interface ReportLine {
  /** `deny` marks what is wrong, `strong` a heading and `quiet` a detail. */
  readonly tone: "plain" | "strong" | "quiet" | "deny";
  readonly text: string;
}

const QUOTE_WIDTH = 300;

export const line = (text: string, tone: ReportLine["tone"] = "plain"): ReportLine => ({ tone, text });

export const detail = (text: string): ReportLine => line(`    ${quoted(text)}`, "quiet");

export const quoted = (text: string): string => maskAndCut(text, QUOTE_WIDTH);

/** The lines under a heading, or nothing if there are none. */
export function titled(title: string, lines: readonly ReportLine[]): ReportLine[] {
  return lines.length === 0 ? [] : [line(""), line(title, "strong"), ...lines];
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function describeUsage({ input, output }: Tokens, cost: number): string {
  const dollars = cost === 0 ? "none reported" : `$${cost.toFixed(cost < 1 ? 4 : 2)}`;
  return `Tokens: ${input} in, ${output} out. Cost: ${dollars}.`;
}
