/** Helpers for the rows of programs that do what nothing can take back. */
import type { Hazard, Word } from "../analysis.ts";
import { display } from "../partial.ts";
import { mayBeAnything } from "./destructive.ts";
import { type Facts, PATHLESS, type Row, type RowCall, UNKNOWN } from "./row.ts";

export type DropsData = Extract<Hazard, { kind: "drops-data" }>;

export function dropsData(what: string, more?: Pick<DropsData, "uncertain" | "fromInput">): Facts {
  return { hazards: [{ kind: "drops-data", what, ...more }] };
}

export function publishes(what: string): Facts {
  return { hazards: [{ kind: "publishes", what }] };
}

export const MERGES: Facts = { hazards: [{ kind: "merges-pull-request" }] };

function beforeDashes({ args }: RowCall): readonly Word[] {
  return args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
}

export function printsUsage(call: RowCall): boolean {
  return beforeDashes(call).some((word) => word === "--help" || word === "-help");
}

/**
 * Whether the call only prints its usage, or what it would do. Of several dry-run options the last counts, and a
 * later word that is only known at run time may be one.
 */
export function onlyPrints(call: RowCall): boolean {
  const words = beforeDashes(call);
  const options = words.map(display);
  const at = options.findLastIndex((option) => /^--(?:no-)?dry-?run\b/.test(option));
  const isDry =
    /^--dry-?run(?:=(?:true|client|server))?$/.test(options[at] ?? "") && options[at + 1] !== "false";
  return (isDry && !words.slice(at).some(mayEndDryRun)) || printsUsage(call);
}

/** The value of another option, as in `--tag="$TAG"`, cannot end a dry run unless it splits into words. */
function mayEndDryRun(word: Word): boolean {
  return mayBeAnything(word) && (word.splits || !/^--(?!dry)[\w-]+=/.test(word.prefix));
}

/** Adds a loss to a row, for the calls whose arguments, joined by spaces, match the pattern. */
export function withLoss(row: Row, loss: Facts, pattern = /^/): Row {
  return {
    ...row,
    facts: (call) => {
      const facts = row.facts?.(call) ?? {};
      // A space inside an argument is replaced, so that no part of a message passes for an option.
      const text = call.args.map((word) => display(word).replace(/\s/g, "_")).join(" ");
      const loses = pattern.test(text) && !onlyPrints(call);
      return loses ? { ...facts, ...loss } : facts;
    },
  };
}

export function alwaysDrops(what: string): Row {
  return withLoss(PATHLESS, dropsData(what));
}

/** A program or subcommand of which nothing is known but that its first operands name what it does. */
export const ACTION: Row = { ...UNKNOWN, operandsNameAction: true };

export function publishesPackage(row: Row = ACTION, pattern?: RegExp): Row {
  return withLoss(row, publishes("a package"), pattern);
}
