import * as fc from "fast-check";
import { expect, test } from "vitest";
import { gap, SEEDED } from "../../test/build.ts";
import { naiveMatch } from "../../test/model.ts";
import type { Word } from "../access.ts";
import { templateOf } from "../surfaces/words.ts";
import {
  ANYTHING,
  compile,
  covers,
  literal,
  matches,
  overlaps,
  type Pattern,
  templatesOf,
} from "./pattern.ts";
import { searchByContent, searchByStart } from "./search.ts";

const textOf = (symbols: string[], maxLength: number) =>
  fc.string({ unit: fc.constantFrom(...symbols), maxLength });
const patterns = textOf(["a", "b", " ", "/", "-", "*", "*", "?", " *"], 6);
const MANY = { ...SEEDED, numRuns: 10_000 };

test.each([
  ["git *", "git", true],
  ["git *", "git status", true],
  ["git *", "gitk", false],
  ["git **", "git", true],
  ["git * main", "git main", false],
  ["a*b", "a/x\ny/b", true],
  ["a*a", "a", false],
  ["a?c", "a😀c", true],
  ["a?c", "ac", false],
  ["a.c", "abc", false],
  ["a\\*", "a\\b", true],
  ["[ab]", "a", false],
  ["README", "readme", false],
  ["", "", true],
])("%j against %j is %s", (pattern, value, expected) => {
  expect(matches(compile(pattern), value)).toBe(expected);
});

test("matching agrees with the naive model", async () => {
  const values = textOf(["a", "b", " ", "/", "*", "?", "😀", "\n"], 6);
  const agrees = (pattern: string, value: string) =>
    matches(compile(pattern), value) === naiveMatch(pattern, value);
  await fc.assert(fc.property(patterns, values, agrees), MANY);
  // Random values seldom match, so these are made from the pattern.
  const filled = (pattern: string, fill: string) => agrees(pattern, pattern.replace(/[*?]/g, fill));
  await fc.assert(fc.property(patterns, textOf(["a", " ", "😀"], 2), filled), MANY);
});

test.each(["*a*a*a*a*a*a*a*a*b", "*a*a*a*a*a*a*a*a?b*"])(
  "%s gives up on a megabyte without backtracking",
  (pattern) => {
    expect(matches(compile(pattern), "a".repeat(1_000_000))).toBe(false);
    expect(matches(compile(pattern), `${"a".repeat(1_000_000)}b`)).toBe(true);
  },
);

test("a narrow pattern made from a text takes its stars for stars", () => {
  const pattern = compile(literal("rm -r *"), true);
  expect(["rm -r *", "rm -r .", "rm -r a b", "rm -r"].filter((text) => matches(pattern, text))).toEqual([
    "rm -r *",
  ]);
});

test("overlaps and covers never contradict a value that the words can take", async () => {
  const plain = textOf(["a", "b", "/", "-"], 2);
  const name = textOf(["a", "b", "-"], 3).map((text) => `a${text}`.slice(text.startsWith("b") ? 1 : 0));
  const known = plain.map((text) => ({ word: text as Word, value: [text] }));
  const unknown = fc
    .record({ prefix: plain, suffix: plain, splits: fc.boolean(), isName: fc.boolean() })
    .chain(({ isName, ...ends }) =>
      fc
        .array(
          isName ? name : textOf(["a", "b", " ", "/", "-"], 3),
          ends.splits ? { maxLength: 2 } : { minLength: 1, maxLength: 1 },
        )
        .map((fill) => ({
          word: gap("$X", { ...ends, gap: isName ? "name" : "any" }),
          value:
            fill.length === 0 && ends.prefix + ends.suffix === ""
              ? []
              : [ends.prefix + fill.join(" ") + ends.suffix],
        })),
    );
  await fc.assert(
    fc.property(patterns, fc.array(fc.oneof(known, unknown), { maxLength: 2 }), (tail, parts) => {
      const pattern = compile(`a${tail}`);
      const template = templateOf(["a", ...parts.map((part) => part.word)]);
      const value = ["a", ...parts.flatMap((part) => part.value)].join(" ");
      return naiveMatch(`a${tail}`, value) ? overlaps(pattern, template) : !covers(pattern, template);
    }),
    MANY,
  );
});

test.each<[string, Word[], "none" | "some" | "all"]>([
  ["git push *", ["git", "commit", gap("$X")], "none"],
  ["git push *", ["git", gap("$X")], "some"],
  ["git push *", ["git", "push", gap("$X", { splits: true })], "all"],
  ["npm test", ["npm", "test", gap("$X", { splits: true })], "some"],
  ["npm test", ["npm", "test", gap("$X")], "none"],
  ["rm -rf *", ["rm", gap("$X")], "some"],
  ["rm -rf *", ["rm", gap("$X", { prefix: "src/" })], "none"],
  ["rm -rf *", ["rm", gap("$X", { gap: "name" })], "none"],
  ["rm a-b", ["rm", gap("$X", { gap: "name" })], "some"],
  ["rm a-b", ["rm", gap("$X", { gap: "name", prefix: "a" })], "some"],
  ["-a", [gap("$X", { gap: "name" })], "none"],
  ["rm a-b", ["rm", gap("$X", { gap: "name", prefix: "a" }), gap("$Y", { splits: true })], "some"],
  ["rm -f", ["rm", gap("$Y", { splits: true, gap: "name" }), gap("$X", { gap: "name" })], "none"],
  ["a b", ["a", gap("$X", { splits: true, prefix: "c" }), "b"], "none"],
  ["a b*", ["a", gap("$X", { splits: true, prefix: "b" })], "all"],
  ["a * *b", ["a", gap("$X", { splits: true }), "b"], "some"],
  ["rm a/b", ["rm", gap("$X", { gap: "name" })], "none"],
  ["rm a b", ["rm", gap("$X", { gap: "name" })], "none"],
  ["rm a b", ["rm", gap("$X", { gap: "name", splits: true })], "some"],
  ["rm a -b", ["rm", gap("$X", { gap: "name", splits: true })], "none"],
  ["cat *.env", ["cat", gap("$X", { suffix: ".ts" })], "none"],
  ["cat *.ts", ["cat", gap("$X", { suffix: ".ts" })], "all"],
  ["cat ?.ts", ["cat", gap("$X", { suffix: ".ts" })], "some"],
])("%s against %j reaches %s", (source, words, expected) => {
  const [pattern, template] = [compile(source), templateOf(words)];
  expect([overlaps(pattern, template), covers(pattern, template)]).toEqual([
    expected !== "none",
    expected === "all",
  ]);
});

test("the short cut for a single gap agrees with the long way", async () => {
  const ends = textOf(["a", "b", "/", " "], 3);
  const agrees = (text: string, start: string, end: string) =>
    overlaps(compile(text), [start, ANYTHING, end]) ===
    overlaps(compile(text), [start, { ...ANYTHING }, end]);
  await fc.assert(fc.property(patterns, ends, ends, agrees), MANY);
});

test("a pattern's templates hold every value that it matches", async () => {
  await fc.assert(
    fc.property(patterns, textOf(["a", " "], 2), fc.boolean(), (pattern, fill, bare) => {
      const value = (bare ? pattern.replace(/ \*+$/, "") : pattern)
        .replaceAll("*", fill)
        .replaceAll("?", "b");
      return templatesOf(compile(pattern)).some((template) => overlaps(compile(value), template));
    }),
    SEEDED,
  );
});

test("neither index misses a pattern that matches", async () => {
  const texts = textOf(["a", "b", " "], 6);
  const sources = fc.array(
    fc.tuple(texts, patterns).map((parts) => parts.join("")),
    { maxLength: 30 },
  );
  await fc.assert(
    fc.property(sources, texts, (sources, value) => {
      const filed = sources.map((item) => ({ item, pattern: compile(item) }));
      const missed = (found: string[], wanted: (pattern: Pattern) => boolean) =>
        sources.filter((source) => wanted(compile(source)) && !found.includes(source));
      expect(missed(searchByContent(filed)([value]), (pattern) => matches(pattern, value))).toEqual([]);
      expect(
        missed(searchByStart(filed)([value]), (pattern) => overlaps(pattern, [value, ANYTHING])),
      ).toEqual([]);
    }),
    SEEDED,
  );
});

test("of 5,000 patterns, either index leaves a handful to try", () => {
  const filed = Array.from({ length: 5000 }, (_, item) => ({ item, pattern: compile(`git task${item} *`) }));
  expect(searchByContent(filed)(["git task4321 now"]).length).toBeLessThan(30);
  expect(searchByStart(filed)(["git task4321 "]).sort()).toEqual([4, 43, 432, 4321]);
});
