import { spawnSync } from "node:child_process";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { reads, scratch, shown } from "../../test/notation.ts";
import { compilePattern, matches } from "./pattern.ts";

/** Each row holds for the analysis and, word for word, for the bash on this machine. */
const EXACT = [
  ["show a\\ b 'c  d' \"e\\$\\x\" $'\\x41\\101\\t' ''", "a b|c  d|e$\\x|AA\t|"],
  ["show {a,b}{1..3} {x} {a,{b,c}d} {,e} '{a,b}'", "a1|a2|a3|b1|b2|b3|{x}|a|bd|cd|e|{a,b}"],
  ["show ~ ~/a '~' a~ ~+ x=~/a", "~|~/a|~|a~|.|x=~/a"],
  ["x=' a  b '; show $x \"$x\" c${x}d", "a|b| a  b |c|a|b|d"],
  ['x=; show $x "$x" ""$x', "|"],
  ["x='a::b :c'; IFS=': '; show $x", "a||b|c"],
  ['set -- "a b" c; show "$@" $* "$*" "x$@y"', "a b|c|a|b|c|a b c|xa b|cy"],
  ['set --; show "$@" "$*"', ""],
  ['set -- a b c; shift; show $1 "${@:2}"', "b|c"],
  ['a=(x "y z"); a+=(w); a[0]=v; show "${a[@]}" "${a[1]}" $a', "v|y z|w|y z|v"],
  ["x=a/b.c.d; show ${x#*/} ${x##*.} ${x%.*} ${x%%.*} ${x#'*'}", "b.c.d|d|a/b.c|a/b|a/b.c.d"],
  ["x=abab; show ${x/b/_} ${x//b/_} ${x/#a/_} ${x/%b} ${x:1:2} ${x: -1}", "a_ab|a_a_|_bab|aba|ba|b"],
  ["x=; unset y; show ${x:-a b} ${x-c} ${y-d} ${x+e} ${y:=f} $y", "a|b|d|e|f|f"],
  ["x=y; y=z; show ${!x}", "z"],
  ["show {a,b}=~ {~,b}/x {1..1}", "a=~|b=~|~/x|b/x|1"],
  [
    "show src/*.ts */*/*.ts 'src/*' none* .e[m-o]? */",
    "src/a.ts|src/b.ts|src/deep/c.ts|src/*|none*|.env|conf/|inner/|link/|src/",
  ],
  ["shopt -s dotglob nullglob; show *nv none*", ".env"],
  ["set -f; show *", "*"],
  ["show $(echo a b) \"$(printf '%s\\n' c d)\" `basename x/y.z .z` $(dirname x/y/)", "a|b|c\nd|y|x"],
  ['show "$(cat <<E\n$HOME is here\nE\n)"', "~ is here"],
  ["IFS=: read -r x y <<< 'a:b:c'; show $x $y", "a|b:c"],
];

describe("words expand as in bash", () => {
  test.each(EXACT)("%j", (line, expected) => {
    const script = `show() { local IFS='|'; printf %s "$*"; }\n${line}`;
    const { stdout } = spawnSync("bash", ["-c", script], {
      cwd: scratch.project,
      env: scratch.env,
      encoding: "utf8",
    });
    expect(shown(line)).toEqual([expected]);
    expect(stdout.replaceAll(scratch.project, ".").replaceAll(scratch.home, "~")).toEqual(expected);
  });
});

describe("what cannot be computed keeps all that is known of it", () => {
  test.each([
    ['show "a$(x)b" a$(x)b', ["a‹any›b|a‹any*›b"]],
    ["show f$$.log $((1 + 1)) $(date +%s)", ["f‹name›.log|‹name›|‹name›"]],
    ['show "$TOKEN" "$NOTES" "$USER" "$UNSET"', ["‹any›|~/notes|dev|‹any›"]],
    ['show "${UNSET:-a}"', ["‹any›", "a"]],
    ["x=a; y && x=b; show $x $x.bak", ["b|b.bak", "a|a.bak"]],
    [
      'for f in $(find src -name "*.ts"); do show $f ${f%.ts}.js ${f##*/}; done',
      ["src/‹listing›.ts|src/‹name›.js|‹name›.ts"],
    ],
    [
      "show $(mktemp -d)/a $(mktemp x.XXX) $(git rev-parse --show-toplevel)",
      ["~/tmp/tmp.XXXXXXXXXX/a|x.XXX|."],
    ],
    ['t=$(mktemp); show "${t#*X}"', ["‹any›"]],
    ["show a{1..5000}b {a},b}", ["a‹name*›b|‹name*›"]],
    ["show $(realpath link) $(cd inner && pwd) $(cd inner && pwd -P)", ["~/notes|./inner|~/notes/inner"]],
  ])("%j", (line, expected) => {
    expect(shown(line)).toEqual(expected);
  });
});

describe("a partly known path", () => {
  test.each([
    ['cat "src/$(x).ts"', ["?/….ts"]],
    ["cat src/$(x).ts", ["?/…"]],
    ['cat "$(x)/../a/./b"', ["?/…/a/b"]],
    ['cat "src/$(basename "$(x).md")"', ["./src/….md"]],
    ["cat src/run-$$.log", ["./src/run-0.log"]],
    ["cat src/$$/../../.env", ["?/…/.env"]],
    ["find src -name '*.ts' | while read f; do head -c 9 \"$f\"; done", ["./src/‹listed›.ts"]],
    ['cat "$(find src -name x)/y"', ["./src/…x/y", "/y"]],
    ["for d in $(find . -name link); do cat $d/todo.txt; done", ["./…link/todo.txt", "~/notes/todo.txt"]],
    ['cd "$(x)" && cat *.md', ["?/….md"]],
    ["cat loop", ["?/…"]],
    ["shopt -s extglob globstar\ncat conf/!(x) src/**/c.ts", ["./conf/prod.env", "./src/deep/c.ts"]],
  ])("%j", (line, expected) => {
    expect(reads(line)).toEqual(expected);
  });
});

test("patterns match what they match in bash", async () => {
  const atoms = fc.constantFrom(
    "a",
    "b",
    "*",
    "?",
    "[ab]",
    "[!a]",
    "[a-c]",
    "[]a]",
    "[[:digit:]]",
    "\\*",
    "[",
    "]",
    "-",
  );
  const texts = fc.string({ unit: fc.constantFrom(..."abc1*]-["), maxLength: 3 });
  const pairs = await fc.sample(fc.tuple(fc.string({ unit: atoms, maxLength: 3 }), texts), {
    seed: 1,
    numRuns: 3000,
  });
  const script = 'while IFS=, read -r p t; do case "$t" in $p) echo true;; *) echo false;; esac; done';
  const input = pairs.map((pair) => `${pair}\n`).join("");
  const verdicts = spawnSync("bash", ["-c", script], {
    input,
    env: { ...scratch.env, LC_ALL: "C" },
    encoding: "utf8",
  }).stdout.split("\n");
  expect(
    pairs.filter(
      ([pattern, text], index) => String(matches(compilePattern(pattern), text)) !== verdicts[index],
    ),
  ).toEqual([]);
});
