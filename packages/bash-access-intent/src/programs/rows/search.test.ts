import { expect, test } from "vitest";
import { behaviour, examples, outputs } from "../../../test/programs/notation.ts";

examples([
  ["grep -n process.env a.txt", "read-only, read a.txt"],
  ["grep -B 2 -e/api ../x", "read-only, read ../x"],
  ["grep -f patterns a.txt", "read-only, read patterns, read a.txt"],
  ['grep "$X" a.txt', "read a.txt"],
  ["grep $X a.txt", "read <any>, read a.txt"],
  ["grep /api", "read-only"],
  ["grep -rn x", "read-only, read . tree named"],
  ["grep -r x src a.txt", "read-only, read src tree named, read a.txt"],
  ["grep -d recurse x src", "read-only, read src tree named"],
  ["grep -rh x src", "read-only, read src tree"],
  ["grep -r --color=always x src", "read-only, read src tree"],
  ["grep -r --color=never x src", "read-only, read src tree named"],
  ["grep -rl x src", "read-only, inspect src tree"],
  ["grep -c x .env", "read-only, read .env"],
  ["rg /api", "read-only, read . tree named"],
  ["ls | rg /api", "read-only"],
  ["printf '' | rg x", "read-only, read . tree named"],
  ["rg -g '*.ts' -e x src", "read-only, read src tree named"],
  ["rg -I x src", "read-only, read src tree"],
  ["rg --json x src", "read-only, read src tree"],
  ["rg --heading x src", "read-only, read src tree"],
  ["rg --files src", "read-only, inspect src tree"],
  ["rg --pre ./run x a.txt", "wrapper, read a.txt, script [./run]"],
  ['rg "$X" a.txt', "read a.txt"],
  ['rg -e "$X" a.txt', "read-only, read a.txt"],
  ["ag x src", "read-only, read src tree"],
]);

outputs([
  ["grep -rl x src a.txt", "src/<listing> a.txt"],
  ["grep -rl --include=*.ts x .", "./<listing>.ts"],
  ["grep -Rl x src", ""],
  ["rg -l -t go x", "<listing>.go"],
  ["ls | grep -v x", "passes <listing>"],
  ["ls | grep -n x", ""],
  ["ls | grep -o x", ""],
  ["ls | rg x", "passes <listing>"],
]);

const ignoreFiles = [".rgignore", ".ignore", ".gitignore", ".git/info/exclude"];

test.each([
  ["grep -r x", undefined],
  ["grep -R x", { followsLinks: true }],
  [
    "grep -r --include=*.ts --exclude=a.ts --exclude-dir out x",
    { include: ["*.ts"], exclude: ["a.ts"], excludeDirectories: ["out"] },
  ],
  ["grep -r --exclude=*.env --include=.env x", undefined],
  ['grep -r --include=*.ts --include="$X" x', undefined],
  ["rg x", { skipsHidden: true, ignoreFiles }],
  ["rg -uu x", undefined],
  ["rg --hidden -t go x", { include: ["*.go"], ignoreFiles }],
  [
    "rg -g **/*.ts -g !out x",
    { include: ["*.ts"], exclude: ["out"], excludeDirectories: ["out"], skipsHidden: true, ignoreFiles },
  ],
  ["rg -g !*.env -g conf/* x", undefined],
  ["rg --iglob *.ENV x", undefined],
  ["git grep x -- *.ts", { include: ["*.ts"], git: { directory: expect.any(String) } }],
])("%s has the filter %j", (line, filter) => {
  expect(behaviour(line).uses.map((use) => use.filter)).toEqual([filter]);
});
