import { createPaths } from "@pi-permissions/path-canon";
import { expect, test } from "vitest";
import { analyse } from "../test/notation.ts";
import { inSweep, loadAnalyser, passesFilter, shellQuote } from "./index.ts";

test.each([
  ["a/b.ts", "a/b.ts"],
  ["--x=1,2", "--x=1,2"],
  ["", "''"],
  ["a b", "'a b'"],
  ["~", "'~'"],
  ["a\n", "'a\n'"],
  ["it's $x", "'it'\\''s $x'"],
])("shellQuote writes %j as %s", (word, quoted) => {
  expect(shellQuote(word)).toBe(quoted);
  expect(analyse(`show ${quoted}`).commands[0]?.words).toEqual(["show", word]);
});

test.each([
  ["echo a; echo b", undefined],
  ["grep -rn x .", false],
  ["cd src && grep -rn x . | grep y | head -5 | tail -1", false],
  ["echo start; grep -rn x .", true],
  ["head README.md; grep -rn x .", true],
  ["grep -rn x .; echo done", true],
  ["grep -rn x .; ./head", true],
])("%s shares its output: %s", (line, expected) => {
  expect(analyse(line).sharesOutput).toBe(expected);
});

test("the deprecated names still work", () => {
  const [search, partial] = analyse('grep -r --include="*.ts" x .; cat "/srv/$X"').paths;
  expect(search).toMatchObject({ filter: { include: ["*.ts"] }, sweep: { include: ["*.ts"] } });
  expect(partial?.target).toMatchObject({ apparentPath: "/srv", seeming: "/srv" });
  expect(inSweep).toBe(passesFilter);
});

const paths = createPaths({ cwd: "/" });

test.each([
  [undefined, undefined, "The command must be a string"],
  [["rm", "a"], { paths }, "The command must be a string"],
  ["rm a", undefined, '"paths" must be'],
  ["rm a", { cwd: "/" }, '"paths" must be'],
  ["rm a", { paths, cwd: "~/keys" }, '"cwd" must be'],
  ["rm a", { paths, cwd: ["/"] }, '"cwd" must be'],
  ["rm a", { paths, commandEffects: { rm: { effects: "delete" } } }, 'not "delete"'],
  ["rm a", { paths, commandEffects: { rm: { effects: ["Write"] } } }, 'not ["Write"]'],
])("a caller's slip is unresolved, and does not throw: %j, case %#", async (command, options, why) => {
  const { unresolved } = (await loadAnalyser())(command, options);
  expect(unresolved).toMatchObject([{ kind: "syntax", why: expect.stringContaining(why) }]);
});
