/** Works out which entries reach each test or action of a `find` expression. */
import type { EntryTest, Word } from "../../analysis.ts";
import { isKnown } from "../words.ts";

/** A test or an action, with the word that follows it. */
export interface Primary {
  readonly name: string;
  readonly value: Word;
}

/** A string is an operator. */
export type Token = string | Primary;

export interface Conditions {
  /** The test that an entry has passed when find gets to each primary. */
  readonly before: ReadonlyMap<Primary, EntryTest>;
  readonly whole: EntryTest;
}

/** The conditions repeat one another, so a longer expression is taken to select every entry. */
const MAX_TOKENS = 100;
const ALWAYS: EntryTest = { kind: "all", tests: [] };
const TYPES: Readonly<Record<string, EntryTest>> = {
  f: { kind: "type", type: "file" },
  d: { kind: "type", type: "directory" },
  l: { kind: "type", type: "link" },
};

function testOf({ name, value }: Primary): EntryTest {
  if (/^-(?:prune|print0?|true|m(?:ax|in)depth|depth|xdev)$/.test(name)) return ALWAYS;
  const [, caseless, subject] = /^-(i?)(name|path|wholename)$/.exec(name) ?? [];
  if (subject && isKnown(value))
    return { kind: subject === "name" ? "name" : "path", glob: value, ignoresCase: caseless === "i" };
  const isType = name === "-type" && isKnown(value) && Object.hasOwn(TYPES, value);
  return (isType && TYPES[value]) || { kind: "unknown" };
}

/** Undefined if the expression is too long, or is not understood. */
export function conditionsOf(tokens: readonly Token[]): Conditions | undefined {
  if (tokens.length > MAX_TOKENS || tokens.includes(",")) return undefined;
  const before = new Map<Primary, EntryTest>();
  const rest = [...tokens];
  const takes = (...operators: Token[]): boolean =>
    operators.includes(rest[0] ?? "") && rest.shift() !== undefined;

  const operand = (passed: readonly EntryTest[]): EntryTest => {
    if (takes("!", "-not")) return { kind: "not", test: operand(passed) };
    if (takes("(")) {
      const inner = alternatives(passed);
      takes(")");
      return inner;
    }
    const primary = rest.shift();
    if (typeof primary !== "object") return { kind: "unknown" };
    before.set(primary, { kind: "all", tests: passed });
    return testOf(primary);
  };
  const sequence = (passed: readonly EntryTest[]): EntryTest => {
    const tests: EntryTest[] = [];
    while (rest.length > 0 && !["-o", "-or", ")"].some((end) => end === rest[0]))
      tests.push(operand([...passed, ...tests]));
    return { kind: "all", tests };
  };
  const alternatives = (passed: readonly EntryTest[]): EntryTest => {
    const tests = [sequence(passed)];
    while (takes("-o", "-or"))
      tests.push(sequence([...passed, { kind: "not", test: { kind: "any", tests: [...tests] } }]));
    return { kind: "any", tests };
  };

  const whole = alternatives([]);
  return rest.length === 0 ? { before, whole } : undefined;
}
