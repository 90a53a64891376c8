import { examples, outputs } from "../../../test/programs/notation.ts";

examples([
  ["git status --short", "read-only"],
  ["git log --oneline -5 --grep /api origin/main..HEAD", "read-only"],
  ["git log -p main a.txt", "read-only, read a.txt"],
  ["git log -- gone.txt :!out", "read-only, read gone.txt"],
  ["git log -L 1,5:.env", "read-only, read .env"],
  ["git log --output=x", "overwrite x"],
  ["git log --outp x", "overwrite x"],
  ['git log "$X"', ""],
  ["git diff --ext-diff", ""],
  ["git shortlog -n --output=x", "overwrite x"],
  ["git log --date --output=x", ""],
  ["git log --novel=.env --src-prefix=a/", "read-only, read .env"],
  ["git diff HEAD~1...HEAD", "read-only"],
  ["git diff --no-index src /etc/x", "read-only, read src tree, read /etc/x"],
  ["git diff a.txt ../x", "read-only, read a.txt, read ../x"],
  ["git show HEAD:.env", "read-only, read .env"],
  ["git show 'HEAD@{1 day ago 10:00}:a.txt' :2:b.txt", "read-only, read a.txt, read b.txt"],
  ['git show "$X":.env', "read .env"],
  ["git show :/fix", "read-only"],
  [
    "git -C src show HEAD:a.txt HEAD:./a.ts",
    "read-only, inspect src, read ../a.txt in src, read ./a.ts in src",
  ],
  ["git cat-file -p HEAD:.env", "read-only, read .env"],
  ["git blame --output=x a.txt", "overwrite x, read a.txt"],
  ["git blame -L 1,5 a.txt", "read-only, read a.txt"],
  ["git grep -n /api", "read-only, read . tree named"],
  ["git grep x main -- src", "read-only, read src tree"],
  ["git grep -Ovim x a.txt", "wrapper, read a.txt, script [vim]"],
  ["git check-ignore .env", "read-only, inspect .env"],
  ["git hash-object -w a.txt", "read a.txt"],
  ["git ls-remote origin", "read-only"],
  ["git ls-remote https://example.com/x", ""],
]);

outputs([
  ["git ls-files", "<listing>"],
  ["git ls-files src '*.ts' a.txt", "src/<listing> <listing>.ts a.txt"],
  ["git ls-files -s", ""],
]);
