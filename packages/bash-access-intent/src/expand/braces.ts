import { BUDGETS, LIMITS } from "../limits.ts";
import { addText } from "../syntax/parts.ts";
import type { WordPart } from "../syntax/tree.ts";

/** An element of a word during brace expansion: a brace, a comma, or any other part. */
type Unit = "{" | "," | "}" | WordPart;

type Words = Unit[][];

interface Group {
  /** The alternatives before the last comma. */
  readonly done: Words[];
  readonly current: Words;
}

const SEQUENCE = /^(?:([-+]?\d{1,15})\.\.([-+]?\d{1,15})|([A-Za-z])\.\.([A-Za-z]))(?:\.\.[-+]?(\d{1,15}))?$/;

/** The words that the braces in a word yield. Returns undefined if they are too many, or oddly paired. */
export function expandBraces(parts: readonly WordPart[]): (readonly WordPart[])[] | undefined {
  const units = parts.flatMap(unitsOf);
  const mayExpand =
    units.includes(",") || parts.some((part) => part.kind === "text" && part.text.includes(".."));
  if (!mayExpand) return [parts];
  const closed = units.length <= BUDGETS.words * 4 ? closedBraces(units) : undefined;
  const words = closed && wordsOf(units, closed);
  const isUnchanged = words?.length === 1 && words[0]?.length === units.length;
  return isUnchanged ? [parts] : words?.map(partsOf);
}

function wordsOf(units: readonly Unit[], closed: ReadonlySet<number>): Words | undefined {
  const outer: Group[] = [];
  let group: Group = { done: [], current: [[]] };
  for (const [index, unit] of units.entries()) {
    const parent = unit === "}" && closed.has(index) ? outer.pop() : undefined;
    const current = parent ? product(parent.current, alternativesOf(group)) : group.current;
    if (!current) return undefined;
    if (parent) group = { ...parent, current };
    else if (closed.has(index)) {
      outer.push(group);
      group = { done: [], current: [[]] };
    } else group = extended(group, unit, outer.length > 0);
  }
  return group.current;
}

function extended(group: Group, unit: Unit, isInBraces: boolean): Group {
  if (unit === "," && isInBraces) return { done: [...group.done, group.current], current: [[]] };
  for (const word of group.current) word.push(unit);
  return group;
}

function unitsOf(part: WordPart): Unit[] {
  if (part.kind !== "text" || part.quoted) return [part];
  const pieces = part.text.split(/([{,}])/).filter((text) => text !== "");
  return pieces.map((text) => (text === "{" || text === "," || text === "}" ? text : { ...part, text }));
}

function partsOf(units: readonly Unit[]): WordPart[] {
  const parts: WordPart[] = [];
  for (const unit of units) {
    if (typeof unit === "string") addText(parts, unit, false);
    else if (unit.kind === "text") addText(parts, unit.text, unit.quoted);
    else parts.push(unit);
  }
  return parts;
}

/** The positions of the braces that pair up. Undefined for `{a},b}`, where bash skips a closing brace. */
function closedBraces(units: readonly Unit[]): Set<number> | undefined {
  const closed = new Set<number>();
  const open: number[] = [];
  for (const [index, unit] of units.entries()) {
    if (unit === "{" && open.push(index) > LIMITS.nesting) return undefined;
    if (unit !== "}") continue;
    const start = open.pop();
    if (start !== undefined) closed.add(start).add(index);
    else if (closed.size > 0) return undefined;
  }
  return closed;
}

function alternativesOf({ done, current }: Group): Words | undefined {
  if (done.length > 0) return [...done.flat(), ...current];
  const [[only, ...more] = [], ...others] = current;
  const isBare =
    typeof only === "object" && only.kind === "text" && !only.quoted && more.length + others.length === 0;
  const range = isBare ? SEQUENCE.exec(only.text) : null;
  if (!range) return current.map((word) => ["{", ...word, "}"]);
  return sequenceOf(range)?.map((text) => [{ kind: "text", text, quoted: false }]);
}

function sequenceOf([, first, last, firstLetter = "", lastLetter = "", by]: RegExpExecArray):
  | string[]
  | undefined {
  const from = first ? Number(first) : firstLetter.charCodeAt(0);
  const to = last ? Number(last) : lastLetter.charCodeAt(0);
  const step = (Number(by) || 1) * (to < from ? -1 : 1);
  const length = Math.floor((to - from) / step) + 1;
  if (length > BUDGETS.words) return undefined;
  const ends = [first ?? "", last ?? ""];
  const width = ends.some((end) => /^-?0\d/.test(end)) ? Math.max(...ends.map((end) => end.length)) : 0;
  return Array.from({ length }, (_, index) => {
    const value = from + index * step;
    if (!first) return String.fromCharCode(value);
    return value < 0 ? `-${String(-value).padStart(width - 1, "0")}` : String(value).padStart(width, "0");
  });
}

function product(starts: Words, ends: Words | undefined): Words | undefined {
  if (!ends || starts.length * ends.length > BUDGETS.words) return undefined;
  const words = starts.flatMap((start) => ends.map((end) => [...start, ...end]));
  return words.reduce((size, word) => size + word.length, 0) > BUDGETS.characters ? undefined : words;
}
