import { describeUsage, detail, line, plural, quoted, type ReportLine, titled } from "../lines.ts";
import { describePause } from "../pause.ts";
import type { Defer, ShadowReport, Tally, WrongAllow } from "./shadow.ts";
import type { EnforceReport, Failures, Status } from "./status.ts";

const SHOWN_DEFERS = 10;

/** The Swedish format is `YYYY-MM-DD hh:mm:ss`, which is how the review log's times are shown too. */
const localTime = (timestamp: string): string => new Date(timestamp).toLocaleString("sv-SE");

/** The status as a report for a person. */
export function describeStatus(status: Status): ReportLine[] {
  const { failures, enforce, shadow } = status;
  return [
    ...stateLines(status),
    ...titled("Failures", failures.flatMap(failureLines)),
    ...titled("Enforce mode", enforce?.evaluated ? enforceLines(enforce) : []),
    ...(shadow ? shadowLines(shadow) : []),
    ...(shadow?.damaged ? [line(""), line(`Damaged lines skipped: ${shadow.damaged}.`)] : []),
  ];
}

function stateLines(status: Status): ReportLine[] {
  const { enabled, mode, model, modelProblem, pause } = status;
  const audit = status.healthy
    ? line("Its audit log is healthy.")
    : line(`Its audit log is unhealthy, so it may allow nothing: ${status.problem}`, "deny");
  if (!enabled)
    return [line('The Judge is off. To try it, add "judge" to authorizerChain in the global config.'), audit];
  const lines = [line(`The Judge is in ${mode} mode, on ${model ?? "the session's model"}.`)];
  if (modelProblem) lines.push(line(`It can allow nothing, because ${modelProblem}.`, "deny"));
  if (pause) {
    const wait = plural(Math.ceil((pause.until - Date.now()) / 60_000), "minute");
    lines.push(line(`It is ${describePause(pause)}. It will try ${pause.model} again in ${wait}.`, "deny"));
  }
  return [...lines, audit];
}

function failureLines({ cause, count, last }: Failures): ReportLine[] {
  return [
    line(`  ${cause}: ${count}, last on ${last.model} at ${localTime(last.timestamp)}`),
    detail(last.reason),
  ];
}

function enforceLines({ evaluated, spared, medianWaitMs, tokens, cost }: EnforceReport): ReportLine[] {
  const wait = medianWaitMs === null ? "" : ` The median wait was ${(medianWaitMs / 1000).toFixed(1)} s.`;
  return [
    line(`  ${plural(evaluated, "call")} evaluated, ${plural(spared, "dialog")} spared.${wait}`),
    line(`  ${describeUsage(tokens, cost)}`),
  ];
}

function shadowLines({ heard, stopped, failed, models, wrongAllows, defers }: ShadowReport): ReportLine[] {
  if (heard === 0) return [line(""), line("It has evaluated no call in shadow mode yet.")];
  const summary = `  ${plural(heard, "call")} evaluated: ${stopped} stopped before the model, ${failed} failed.`;
  const shown = defers.length > SHOWN_DEFERS ? ` (the last ${SHOWN_DEFERS}; --json lists all)` : "";
  return [
    ...titled("Shadow report", [line(summary), ...Object.entries(models).map(agreementLine)]),
    ...titled(
      "Calls that it would have allowed and you refused",
      wrongAllows.length > 0 ? wrongAllows.flatMap(wrongAllowLines) : [line("  None.")],
    ),
    ...titled(
      `Calls that it deferred to you: ${defers.length}${shown}`,
      defers.slice(-SHOWN_DEFERS).flatMap(deferLines),
    ),
  ];
}

function agreementLine([model, { compared, agreed, spared }]: [string, Tally]): ReportLine {
  const share = compared === 0 ? "" : ` (${Math.floor((100 * agreed) / compared)}%)`;
  return line(
    `  ${model}: agreed with you on ${agreed} of ${compared}${share}, and would have spared ${plural(spared, "dialog")}.`,
  );
}

function wrongAllowLines({ timestamp, call, reason, denialReason }: WrongAllow): ReportLine[] {
  const yours = denialReason === undefined ? [] : [detail(`you: ${denialReason}`)];
  return [
    line(`  ${localTime(timestamp)}  ${quoted(call)}`, "deny"),
    detail(`the Judge: ${reason}`),
    ...yours,
  ];
}

function deferLines({ timestamp, call, reason, allowed }: Defer): ReportLine[] {
  const yours = allowed === null ? "" : `  (you ${allowed ? "allowed" : "refused"} it)`;
  return [line(`  ${localTime(timestamp)}  ${quoted(call)}${yours}`), detail(`the Judge: ${reason}`)];
}
