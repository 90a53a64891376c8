import {
  callText,
  type DecisionFilter,
  type DecisionSource,
  type LoggedDecision,
  type LoggedEntry,
  matchesFilter,
  readLog,
} from "@pi-permissions/review-log";
import { logFiles } from "../common/names.ts";
import { ruleText } from "../common/wording.ts";
import { openInput } from "./input.ts";
import type { CommandIo } from "./io.ts";
import { cut, UsageError } from "./report.ts";

export const DECIDERS = {
  user: "user",
  rule: "rule",
  grant: "session_approval",
  authorizer: "authorizer",
  link: "authorizer",
  yolo: "yolo",
  infrastructure: "infrastructure_read",
  nobody: "unavailable",
  timeout: "unanswered",
  error: "gate_error",
} as const satisfies Record<string, DecisionSource["kind"]>;

export interface LogOptions {
  /** The most lines in a list. */
  readonly limit: number;
  /** Another log than the gate's own. */
  readonly log?: string | undefined;
  readonly since?: string | undefined;
  readonly tool?: string | undefined;
  readonly session?: string | undefined;
  readonly from?: string | undefined;
  readonly grep?: string | undefined;
  readonly by?: keyof typeof DECIDERS | undefined;
  readonly here?: boolean | undefined;
  readonly allowed?: boolean | undefined;
  readonly denied?: boolean | undefined;
}

const PROGRESS_EVERY_MS = 250;

export interface History {
  /** The decisions that pass the filters, and all other events, oldest first. They can be read once. */
  readonly entries: AsyncIterable<LoggedEntry>;
  /** How many damaged lines have been skipped so far. */
  damaged(): number;
}

/** Opens the log that the options name. While it is read, the progress is shown. */
export async function openHistory(io: CommandIo, options: LogOptions): Promise<History> {
  const gate = await io.gate();
  const filter = filterOf(options, gate.cwd);
  const input = options.log === undefined ? undefined : openInput(io, gate, options.log);
  let damaged = 0;
  let shownAt = performance.now();
  const all = readLog(input?.stream ?? input?.file ?? logFiles(gate).review, (progress) => {
    damaged = progress.damaged;
    if (progress.totalBytes === 0 || performance.now() - shownAt < PROGRESS_EVERY_MS) return;
    shownAt = performance.now();
    const percent = Math.floor((100 * progress.bytes) / progress.totalBytes);
    io.progress(`Reading the log: ${percent}% of ${Math.ceil(progress.totalBytes / 2 ** 20)} MB`);
  });
  async function* filtered(): AsyncGenerator<LoggedEntry> {
    try {
      for await (const entry of all) if (entry.kind === "event" || matchesFilter(entry, filter)) yield entry;
    } finally {
      io.progress(undefined);
    }
  }
  return { entries: filtered(), damaged: () => damaged };
}

function filterOf(options: LogOptions, cwd: string): DecisionFilter {
  return {
    since: options.since === undefined ? undefined : parseSince(options.since),
    toolName: options.tool,
    sessionId: options.session,
    agentName: options.from,
    cwd: options.here ? cwd : undefined,
    text: options.grep,
    decidedBy: options.by && DECIDERS[options.by],
    allowed: options.denied ? false : options.allowed,
  };
}

const UNITS: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

function parseSince(text: string): number {
  const [, count, unit = ""] = /^(\d+)([smhdw])$/.exec(text) ?? [];
  if (count !== undefined) return Date.now() - Number(count) * (UNITS[unit] ?? 0) * 1000;
  // A date alone would be read as UTC, though the log is shown in local time.
  const time = /^\d{4}-\d\d-\d\d/.test(text)
    ? Date.parse(text.length > 10 ? text : `${text}T00:00`)
    : Number.NaN;
  if (Number.isNaN(time))
    throw new UsageError("--since takes an age such as 30m, 2h or 7d, or a date as YYYY-MM-DD.");
  return time;
}

const PLACES = { contained: "contained", unsandboxed: "outside the sandbox", unavailable: "no sandbox" };

/** The call on one line. A long command is cut to `width`, and its directory is still shown. */
export function describeCall(entry: LoggedDecision, width = 400): string {
  const directory = entry.commandCwd ? `  (in ${cut(entry.commandCwd, width)})` : "";
  const place = entry.containment ? `  (${PLACES[entry.containment]})` : "";
  return cut(callText(entry), width) + directory + place;
}

export function describeDecider(source: DecisionSource | null | undefined): string {
  switch (source?.kind) {
    case "user":
      return "you";
    case "rule":
      return `rule ${ruleText({ surface: source.surface, pattern: source.pattern ?? "…" })}`;
    case "session_approval":
      return `grant ${ruleText({ surface: source.surface, pattern: source.pattern ?? "…" })}`;
    case "authorizer":
      return `authorizer ${source.name}${source.reason ? `: ${source.reason}` : ""}`;
    case "yolo":
      return "yolo mode";
    case "infrastructure_read":
      return "one of pi's own files";
    case "unavailable":
      return `nobody: ${source.reason}`;
    case "unanswered":
      return `no answer in ${source.timeoutMs} ms`;
    case "gate_error":
      return `an error: ${source.reason}`;
    case "forwarded":
      return `${describeDecider(source.decision).replace(/\.$/, "")}, in the parent session`;
    default:
      return "not recorded";
  }
}

export function damageNote(damaged: number): string[][] {
  return damaged === 0 ? [] : [[`Damaged lines skipped: ${damaged}.`]];
}
