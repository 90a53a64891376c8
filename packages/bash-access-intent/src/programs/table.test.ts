import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { Word } from "../analysis.ts";
import { compileGrammar } from "./grammar.ts";
import { behaviourOf } from "./index.ts";
import type { Row, Table } from "./row.ts";
import { DEVELOPMENT, GENERAL } from "./table.ts";

/** Every row, with the words that lead to it. */
function rowsOf(table: Table, lead: readonly string[] = []): { words: string[]; row: Row }[] {
  return Object.entries(table).flatMap(([names, row]) => {
    const words = [...lead, names.split(/\s+/)[0] ?? ""];
    return [{ words, row }, ...rowsOf(row.subcommands ?? {}, words)];
  });
}

const rows = [...rowsOf(GENERAL), ...rowsOf(DEVELOPMENT)];
const MEANINGS =
  /^(?:text|name|guess|task|enter|inspect|read|load|write|overwrite|edit|move|delete|unknown)$/;

const run = (words: readonly Word[]) =>
  behaviourOf({ words, cwd: "/p", stdin: undefined, entryAt: () => "missing", commandEffects: undefined });

test("no program has two rows", () => {
  const names = [GENERAL, DEVELOPMENT].flatMap(Object.keys).flatMap((key) => key.split(/\s+/));
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});

test("every option and operand is spelt as the parser expects", () => {
  const faults = rows.flatMap(({ words, row }) => {
    const { options } = compileGrammar(row.options ?? "");
    const operands = typeof row.operands === "string" ? row.operands.replace("...", "").split(" ") : [];
    const meanings = [...operands, ...[...options.values()].flatMap(({ values }) => values)];
    const wrong = [
      ...meanings.filter((meaning) => !MEANINGS.test(meaning)),
      ...[...options.keys()].filter((name) => !/^--?[\w.@#-]+$/.test(name)),
    ];
    return wrong.map((fault) => `${words.join(" ")}: ${fault}`);
  });
  expect(faults).toEqual([]);
});

test("an option that no row knows hides no path", () => {
  const pathsOf = (words: readonly Word[]) => run(words).uses.map(({ word }) => word);
  const hidden = rows.flatMap(({ words }) =>
    ["--novel", "--novel=x"].flatMap((option) => {
      const { uses, runs } = run([...words, option, "/srv/a", "/srv/b"]);
      const lost = pathsOf([...words, "/srv/a", "/srv/b"]).filter(
        (path) => /^\/srv\/[ab]$/.test(String(path)) && !uses.some(({ word }) => word === path),
      );
      return lost.length > 0 && runs.length === 0 ? [[...words, option].join(" ")] : [];
    }),
  );
  expect(hidden).toEqual([]);
});

test("whatever its words, a row answers, and what it calls read-only writes and loses nothing", async () => {
  const text = fc.string({ unit: fc.constantFrom(..."-=/.:{}\\'\"[];|@!*w1ex \n"), maxLength: 6 });
  const partial = fc.record({
    sources: fc.constant(["$X"]),
    prefix: text,
    suffix: text,
    gap: fc.constantFrom("any", "name", "listing"),
    splits: fc.boolean(),
  });
  for (const { words, row } of rows) {
    const option = fc.constantFrom("--", "-", ...compileGrammar(row.options ?? "").options.keys());
    const property = fc.property(fc.array(fc.oneof(option, text, partial), { maxLength: 5 }), (args) => {
      const { readOnly, uses, hazards } = run([...words, ...args]);
      const changes = uses.filter(({ use }) => !/^(?:inspect|read|mention)$/.test(use));
      if (readOnly) expect([...changes, ...hazards]).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  }
});
