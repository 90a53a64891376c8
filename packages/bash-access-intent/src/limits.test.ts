/** Inputs that would hang or exhaust a naive analysis. Nothing is timed: a blow-up would never finish. */
import { describe, expect, test } from "vitest";
import { analyse, reads, scratch, shown } from "../test/notation.ts";
import { loadGrammar } from "./syntax/grammar.ts";

const times = (count: number, piece: (index: number) => string, separator = "") =>
  Array.from({ length: count }, (_, index) => piece(index)).join(separator);
const nest = (depth: number, open: string, close: string) =>
  `${open.repeat(depth)}rm x${close.repeat(depth)}`;

describe("past a limit, only the limit is reported", () => {
  test.each([
    ["2 MB", "é".repeat(1024 * 1024 + 1)],
    ["200 levels", nest(201, "( ", " )")],
    ["200 levels", nest(100_000, "$(", ")")],
    ["200 levels", `x='eval "$x"'; eval "$x"`],
    ["75,000 words", `echo ${"a ".repeat(75_000)}`],
    ["12,000 paths", `cat ${times(12_001, String, " ")}`],
    ["100,000 directories", `cat ${times(5001, (index) => `${"a/".repeat(20)}${index}`, " ")}`],
    ["120,000 keywords", `${nest(100, "( ", " )")};`.repeat(500)],
    ["20,000 commands", "a;".repeat(20_001)],
  ])("%s", (limit, line) => {
    expect(analyse(line)).toMatchObject({
      commands: [],
      paths: [],
      unresolved: [{ kind: "limit", why: expect.stringContaining(limit) }],
    });
  });
});

describe("below the limits, the last command is seen and nothing is unresolved", () => {
  test.each(
    Object.entries({
      "a 1 MB heredoc": `cat <<E\n${"some $text here\n".repeat(65_536)}E\nrm x`,
      "a 1 MB quoted word": `echo "${'a \\" '.repeat(200_000)}"; rm x`,
      "10,000 chained commands": `${"true && ".repeat(10_000)}rm x`,
      "10,000 stages": `${"{ cat; } | ".repeat(10_000)}rm x`,
      "10,000 assignments that may not happen": `${times(10_000, (index) => `v${index}=1 ${index % 2 ? "&&" : "||"} `)}rm x`,
      "200 subshells": nest(200, "( ", " )"),
      "150 substitutions": nest(150, 'echo "$(', ')"'),
      "150 conditions": nest(150, "if a; then ", "; fi"),
      "150 loops": nest(150, "for i in a b; do ", "; done"),
      "a million open brackets": `echo ${"a[".repeat(1_000_000)}; rm x`,
      "forty brace pairs": `echo ${"{a,b}".repeat(40)}; rm x`,
      "a variable doubled sixty times": `x=a; ${"x=$x$x; ".repeat(60)}echo $x; rm x`,
      "an array doubled sixty times": `x=(a); ${'x=("${x[@]}" "${x[@]}"); '.repeat(60)}rm x`,
      "a recursive function": "f() { local d=$1; f $d/a; f $d/b; }; f .; rm x",
      "a pattern with many stars": `x=${"a".repeat(200)}; echo \${x#${"*a".repeat(50)}b}; rm x`,
      "forty variables with two values": `${times(40, (index) => `a && v${index}=1; `)}echo ${times(40, (index) => `$v${index}`)}; rm x`,
    }),
  )("%s", (_, line) => {
    const { commands, unresolved } = analyse(line);
    expect(commands.filter(({ words }) => words[0] === "rm").map(({ words }) => words)).toEqual([
      ["rm", "x"],
    ]);
    expect(unresolved).toEqual([]);
  });
});

describe("invalid text of any shape is rejected, its commands are seen, and the parser still works", () => {
  test.each(
    Object.entries({
      "a Markdown table": "| a | b |\n".repeat(1600),
      "32,000 pipes": `echo ${"|".repeat(32_000)}`,
      "a long pipeline in an open group": `{ ${"a | ".repeat(10_000)}`,
      "a long pipeline before a stray keyword": `${"(a) | ".repeat(10_000)} done`,
      "a million separators": "; ".repeat(1_000_000),
      "closing keywords": "fi; done; esac; }\n".repeat(50_000),
    }).flatMap(([name, text]) => [
      [name, `rm x\n${text}`],
      [`${name} in eval`, `eval 'rm x\n${text}'`],
    ]),
  )("%s", (_, line) => {
    const { commands, unresolved } = analyse(line);
    expect([commands.some(({ typed }) => typed === "rm x"), unresolved.map(({ kind }) => kind)]).toEqual([
      true,
      ["syntax"],
    ]);
    expect(shown("if true; then show a; fi")).toEqual(["a"]);
  });
});

test("a parse that an exception cuts short does not affect the next one", async () => {
  const parser = await loadGrammar();
  const progressCallback = () => {
    throw new Error("stop");
  };
  expect(() => parser.parse(`{ ${"c | ".repeat(1000)}`, null, { progressCallback })).toThrow("stop");
  expect(analyse("if true; then show a; fi").unresolved).toEqual([]);
});

test("an analysis that fails says so, and does not throw", () => {
  const { unresolved } = analyse(undefined as unknown as string);
  expect(unresolved.map(({ kind, why }) => [kind, why.split(":")[0]])).toEqual([
    ["syntax", "the analysis failed"],
  ]);
});

test("forty cds that may fail stay inside the project", () => {
  const paths = reads(`${times(40, (index) => `cd d${index}; `)}cat x`);
  expect(paths.filter((path) => !/^\.\/(…\/)?d\d/.test(path))).toEqual(["./x", "./…/x"]);
});

test("past the budget of steps the rest is unresolved, and plain commands are still seen", () => {
  const { commands, unresolved } = analyse(
    `${times(60, (index) => `f${index}() { f${index + 1}; f${index + 1}; }; `)}f0; rm x`,
  );
  expect(commands.some(({ typed }) => typed === "rm x")).toBe(true);
  expect(unresolved.map(({ kind, skipped, why }) => [kind, skipped, why])).toEqual([
    ["code", true, "the command line is too complex to analyse completely"],
  ]);
});

test("past the budget, a glob is unknown however few files it looks at", () => {
  const words = analyse(`show ${"src/*.none ".repeat(11_000)}`).commands[0]?.words ?? [];
  expect([words[1], words.at(-1)]).toMatchObject(["src/*.none", { gap: "any", sources: ["src/*.none"] }]);
});

test("a glob over too many files is summed up by their endings, and the odd file stays known", () => {
  for (let index = 0; index < 1100; index++) scratch.write(`many/f${index}.txt`, "");
  scratch.write("many/z.env", "");
  expect(shown("show many/*")).toEqual(["many/z.env|many/f‹listing*›.txt"]);
});
