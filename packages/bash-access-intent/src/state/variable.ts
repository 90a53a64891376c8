import type { Word } from "../analysis.ts";
import { BUDGETS } from "../limits.ts";
import { keyOf, unknownWords } from "../partial.ts";

/** Every value is a list: a scalar has one element, and an unset variable has none. */
export type List = readonly Word[];

export interface Variable {
  /** Each value that it may have. `undefined` is the one that the shell inherited. */
  readonly values: readonly (List | undefined)[];
  /** The letters of `declare` that it may have, and `?` if it is exported in some branches only. */
  readonly attributes: string;
  /** Set once its values include "anything", which no other value adds to. */
  readonly saturated?: boolean | undefined;
  /** The assignment, as typed, by which it changes which code runs. */
  readonly hijack?: string | undefined;
  readonly hides?: Hidden | undefined;
}

/** What a variable hides while it is local to the scope at `depth`. */
interface Hidden {
  readonly depth: number;
  readonly variable: Variable;
  /** In some branch it is not local, so an assignment reaches the hidden one. */
  readonly inDoubt?: boolean | undefined;
}

export const INHERITED: Variable = { values: [undefined], attributes: "" };

/** The variable as it is once the scope at `depth` has been left. */
export function outside(variable: Variable, depth: number): Variable {
  let outer = variable;
  while (outer.hides && outer.hides.depth >= depth) outer = outer.hides.variable;
  return outer;
}

/**
 * The variable where two branches meet. Returns `left` itself if `right` adds nothing.
 * With `widens`, any new value saturates it, so that a loop comes to rest.
 */
export function joinVariables(left: Variable, right: Variable, name: string, widens = false): Variable {
  if (left === right) return left;
  const added = left.saturated ? [] : newValues(left, right);
  const saturates = added.length > 0 && (widens || left.values.length + added.length > BUDGETS.alternatives);
  const attributes = joinAttributes(left.attributes, right.attributes);
  const hijack = left.hijack ?? right.hijack;
  const hides = joinHidden(left, right, name, widens);
  const isSame = attributes === left.attributes && hijack === left.hijack && hides === left.hides;
  if (isSame && added.length === 0) return left;
  const values = [...left.values, ...(saturates ? [[unknownWords(`$${name}`)]] : added)];
  return { values, attributes, saturated: left.saturated || saturates, hijack, hides };
}

function newValues(left: Variable, right: Variable): (List | undefined)[] {
  return right.values.filter((theirs) => !left.values.some((ours) => sameList(ours, theirs)));
}

function sameList(left: List | undefined, right: List | undefined): boolean {
  if (left === right) return true;
  if (left === undefined || left.length !== right?.length) return false;
  return left.every((word, index) => word === right[index] || keyOf(word) === keyOf(right[index] ?? ""));
}

function joinAttributes(left: string, right: string): string {
  if (left === right) return left;
  const doubt = left.includes("x") === right.includes("x") ? "" : "?";
  return [...new Set(left + right + doubt)].join("");
}

function joinHidden(left: Variable, right: Variable, name: string, widens: boolean): Hidden | undefined {
  const [ours, theirs] = [left.hides, right.hides];
  if (ours === theirs) return ours;
  const depth = Math.max(ours?.depth ?? 0, theirs?.depth ?? 0);
  const variable = joinVariables(outside(left, depth), outside(right, depth), name, widens);
  const inDoubt = [ours, theirs].some((hidden) => hidden?.depth !== depth || hidden.inDoubt);
  const isSame = ours?.depth === depth && ours.variable === variable && Boolean(ours.inDoubt) === inDoubt;
  return isSame ? ours : { depth, variable, inDoubt };
}

/** Lets a new value reach what its variable hides: where that is in doubt or, for `declare -g`, everywhere. */
export function seepThrough(variable: Variable, name: string, isGlobal = false): Variable {
  const { hides } = variable;
  if (!hides || !(hides.inDoubt || isGlobal)) return variable;
  const reached = seepThrough({ ...variable, hides: hides.variable.hides }, name, isGlobal);
  return { ...variable, hides: { ...hides, variable: joinVariables(hides.variable, reached, name) } };
}
