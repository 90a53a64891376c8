import { expect, test } from "vitest";
import { analyse } from "../../test/notation.ts";

const isProven = (line: string) => analyse(line).commands.every(({ readOnly }) => readOnly);

test.each([
  "LC_ALL=C TZ=Europe/Oslo NO_COLOR=1 PAGER=cat sort README.md",
  "export LANG=C.UTF-8; ls",
  "NAME=x; for FILE in src/*.ts; do wc -l $FILE; done",
  "NAME=x echo hi; ls",
  "(export NAME=x); ls",
  "export NAME=x; unset NAME; ls",
  "export USER; ls",
  "set -eu; declare -i count=1",
  "cat --version",
  "head -5 README.md",
  'sed -n "$((RANDOM + 1)),$((RANDOM + 5))p" README.md',
  "awk '/\\[[0-9]+\\]/ && ($1 + $2) / 2 > 1 { print ENVIRON[\"HOME\"] }' README.md",
])("%s is proven", (line) => expect(isProven(line)).toBe(true));

test.each([
  "XZ_OPT=-d xz -t README.md",
  "env POSIXLY_CORRECT=1 gzip README.md -c",
  "export GREP_OPTIONS=-r; grep x",
  "GZIP=-d; export GZIP; bash -c 'gzip -t README.md'",
  "set -a; UNZIP=-o; unzip -l README.md",
  "NOTES=elsewhere; ls",
  "read NOTES; ls",
  "if test -d x; then export NAME=x; fi; ls",
  "LC_ALL=../locale ls",
  "env",
  "env -u HOME",
  "set $(cat README.md)",
  "export $(cat README.md)",
  "exec -a unxz xz -l README.md",
  "tool --version",
  "ack --help",
  "cat -5 README.md",
  "wc --lines=x README.md",
  "sed 'w out' -e p",
  "awk --source=1 'BEGIN { system(\"touch x\") }'",
  "awk 'BEGIN { for (name in ENVIRON) print name, ENVIRON[name] }'",
  'awk \'/[\\]/ "]/; { system("x") } #"\' README.md',
])("%s is not proven", (line) => expect(isProven(line)).toBe(false));

test.each(["sed -l p .env", "head -5c .env", "cut README.md -d .env", "diff -N --to-file=.env README.md"])(
  "%s reads .env",
  (line) => {
    const read = analyse(line).paths.filter(({ use }) => use === "read");
    expect(read.map(({ target }) => target.kind === "known" && target.written)).toContain(".env");
  },
);

test.each([
  ["test -f src", true],
  ["[[ -e src ]]", true],
  ["stat src", true],
  ["ls -ld src", true],
  ["readlink -f src", true],
  ["ls src", undefined],
  ["du src", undefined],
  ["cd src", undefined],
])("whether %s looks at a name only is %s", (line, expected) => {
  expect(analyse(line).paths.map(({ nameOnly }) => nameOnly)).toEqual([expected]);
});

test.each([
  ["tar cf - --exclude='*.env' conf", ["*.env"]],
  ["tar cf - conf --exclude='*.env'", undefined],
])("%s leaves out %j", (line, expected) => {
  expect(analyse(line).paths.map(({ filter }) => filter?.exclude)).toEqual([expected]);
});

test.each([
  ["rg -l --json x src", "read", false],
  ["rg --json -l x src", "inspect", false],
  ["rg -IH x src", "read", true],
  ["rg -HI x src", "read", false],
  ['grep -r "$(cat)" src', "read", false],
  ['grep -re "$(cat)" src', "read", true],
  ["rtk grep x src", "read", false],
])("%s is a use of the kind %s, and whether it names its files is %s", (line, use, namesFiles) => {
  expect(analyse(line).paths.map((path) => [path.use, path.namesFiles])).toEqual([[use, namesFiles]]);
});

test("a path that find passes on is described, as it was never typed", () => {
  const { commands } = analyse("find . -name '*.log' -exec rm -f {} +");
  expect(commands.at(-1)?.typed).toBe("rm -f <./….log from find>");
});

test("a script that repeats a command reports it once", () => {
  const { unresolved } = analyse(`awk '{${"system(x);".repeat(12_000)}}'`);
  expect(unresolved.map(({ kind }) => kind)).toEqual(["code"]);
});
