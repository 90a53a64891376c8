import type { Word } from "../analysis.ts";
import { BUDGETS } from "../limits.ts";
import { keyOf, unknownWords } from "../partial.ts";

/** Every value is a list: a scalar has one element, and an unset variable has none. */
export type List = readonly Word[];

export interface Variable {
  /** Each value that the variable may have. `undefined` stands for the inherited value. */
  readonly values: readonly (List | undefined)[];
  /** The `declare` letters that may apply. `#` marks a sparse array, and `?` an uncertain export. */
  readonly attributes: string;
  /** Set once `values` includes a wholly unknown value, after which no more are added. */
  readonly saturated?: boolean | undefined;
  /** If the variable changes which code runs: the assignment that set it, as typed. */
  readonly hijack?: string | undefined;
  readonly shadows?: Shadowed | undefined;
}

/** The outer variable that a local one shadows in the scope at `depth`. */
interface Shadowed {
  readonly depth: number;
  readonly variable: Variable;
  /** Set if the variable is not local in some branch, so that an assignment may reach the outer one. */
  readonly isUncertain?: boolean | undefined;
}

export const INHERITED: Variable = { values: [undefined], attributes: "" };

/** The variable as it is once the scope at `depth` has been left. */
export function outerVariable(variable: Variable, depth: number): Variable {
  let outer = variable;
  while (outer.shadows && outer.shadows.depth >= depth) outer = outer.shadows.variable;
  return outer;
}

/**
 * Merges a variable's values from two branches. Returns `left` itself if `right` adds nothing. With `widens`,
 * any new value makes the variable unknown, so that the analysis of a loop ends.
 */
export function joinVariables(left: Variable, right: Variable, name: string, widens = false): Variable {
  if (left === right) return left;
  const added = left.saturated ? [] : newValues(left, right);
  const saturates = added.length > 0 && (widens || left.values.length + added.length > BUDGETS.alternatives);
  const attributes = joinAttributes(left.attributes, right.attributes);
  const hijack = left.hijack ?? right.hijack;
  const shadows = joinShadowed(left, right, name, widens);
  const isSame = attributes === left.attributes && hijack === left.hijack && shadows === left.shadows;
  if (isSame && added.length === 0) return left;
  const values = [...left.values, ...(saturates ? [[unknownWords(`$${name}`)]] : added)];
  return { values, attributes, saturated: left.saturated || saturates, hijack, shadows };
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
  const uncertain = left.includes("x") === right.includes("x") ? "" : "?";
  return [...new Set(left + right + uncertain)].join("");
}

function joinShadowed(left: Variable, right: Variable, name: string, widens: boolean): Shadowed | undefined {
  const [ours, theirs] = [left.shadows, right.shadows];
  if (ours === theirs) return ours;
  const depth = Math.max(ours?.depth ?? 0, theirs?.depth ?? 0);
  const variable = joinVariables(outerVariable(left, depth), outerVariable(right, depth), name, widens);
  const isUncertain = [ours, theirs].some((shadowed) => shadowed?.depth !== depth || shadowed.isUncertain);
  const isSame =
    ours?.depth === depth && ours.variable === variable && Boolean(ours.isUncertain) === isUncertain;
  return isSame ? ours : { depth, variable, isUncertain };
}

/**
 * After `declare -g`, or if the variable may not be local, an assignment may also reach the variables that it
 * shadows. This adds the new value to them.
 */
export function assignShadowed(variable: Variable, name: string, isGlobal = false): Variable {
  const { shadows } = variable;
  if (!shadows || !(shadows.isUncertain || isGlobal)) return variable;
  const reached = assignShadowed({ ...variable, shadows: shadows.variable.shadows }, name, isGlobal);
  return { ...variable, shadows: { ...shadows, variable: joinVariables(shadows.variable, reached, name) } };
}
