import type { Problem } from "@pi-permissions/gate";
import type { Action, Rule } from "@pi-permissions/policy-core";
import { visible } from "../common/visible.ts";
import { describeProblem, tilde } from "../common/wording.ts";

export const EXIT = { ok: 0, failed: 1, usage: 2, ask: 3, deny: 4 } as const;

export type Tone = Action | "strong" | "quiet" | "plain";
export type Piece = string | { readonly tone: Tone; readonly text: string };
export type Line = readonly Piece[];

/** What a command has to say, to a person and to a program. */
export interface Report {
  readonly json: object;
  /** Raw text. It is escaped when it is rendered, so no command can forget to. */
  readonly lines: readonly Line[];
  readonly code?: number | undefined;
}

/** The command line was wrong, rather than what it asked about. */
export class UsageError extends Error {}

export type Paint = (tone: Tone, text: string) => string;

export function renderLines(lines: readonly Line[], paint: Paint = (_tone, text) => text): string {
  const render = (piece: Piece): string =>
    typeof piece === "string"
      ? render({ tone: "plain", text: piece })
      : piece.text && paint(piece.tone, visible(piece.text));
  return lines.map((line) => line.map(render).join("").trimEnd()).join("\n");
}

/** Parses back to the same value, but holds nothing that a terminal would obey or hide. */
export function renderJson(value: object): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, 2).replace(/[^\n -~]/gu, (character) =>
    visible(character) === character ? character : character.split("").map(escaped).join(""),
  );
}

export const strong = (text: string): Piece => ({ tone: "strong", text });
export const quiet = (text: string): Piece => ({ tone: "quiet", text });

/** Padded, so that what follows lines up. */
export const badge = (action: Action): Piece => ({ tone: action, text: action.padEnd(5) });

/** Shortens a text to fit a column. Unlike `abridge`, it does not say how much is missing. */
export function cut(text: string, width = 120): string {
  return text.length > width ? `${text.slice(0, width - 1).toWellFormed()}…` : text;
}

export function located({ file, line }: Pick<Rule, "file" | "line">, home: string): string | undefined {
  return file === undefined ? undefined : `${tilde(file, home)}${line === undefined ? "" : `:${line}`}`;
}

const PROBLEM_TONES: Readonly<Record<Problem["severity"], Tone>> = {
  fault: "deny",
  warning: "ask",
  notice: "quiet",
};

export function problemLine(problem: Problem, home: string): Line {
  const text = describeProblem({ ...problem, file: tilde(problem.file, home) });
  return [{ tone: PROBLEM_TONES[problem.severity], text }];
}

/** The lines after a blank one, or nothing if there are none. */
export function section(lines: readonly Line[], title?: string): Line[] {
  return lines.length === 0 ? [] : [[], ...(title === undefined ? [] : [[strong(title)]]), ...lines];
}

export function localTime(timestamp: string | number): string {
  const time = new Date(timestamp);
  if (Number.isNaN(time.getTime())) return cut(String(timestamp), 19);
  const shifted = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 19).replace("T", " ");
}

export const NO_CONFIG = 'There is no config yet, so everything asks. "init" writes one.';
