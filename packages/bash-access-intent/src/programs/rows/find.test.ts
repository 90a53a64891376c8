import { examples, outputs } from "../../../test/programs/notation.ts";

examples([
  ["find", "read-only, inspect . tree"],
  ["find src /etc -name '*.env' -not -path '/x/*'", "read-only, inspect src tree, inspect /etc tree"],
  ["find . -newer a.txt -fprint out.txt", "inspect . tree, inspect a.txt, overwrite out.txt"],
  ["find . -name -delete", "read-only, inspect . tree"],
  ["find . -novel /srv/x", "inspect . tree, unknown /srv/x"],
  ['find "$X"', "inspect <any> tree"],
  ['find . -name "$X"', "read-only, inspect . tree"],
  ["find out -delete", "inspect out tree, delete out tree"],
  ["find . -name '*.log' -delete", "inspect . tree, delete ./<listing>.log"],
  ["find . -delete -name '*.log'", "inspect . tree, delete . tree"],
  [
    "find src -name '*.ts' -exec wc -l {} +",
    "wrapper, read-only, inspect src tree, run [wc -l src/<listing>.ts]",
  ],
  [
    "find src -type f -ok mv {} {}.old ;",
    "wrapper, read-only, inspect src tree, run [mv src/<listing> src/<name>.old]",
  ],
  [
    "find src -type f -execdir rm ../x ;",
    "wrapper, read-only, inspect src tree, run [rm ../x] in src/<listing>",
  ],
  [
    "find src -name '*.ts' -execdir cat {} +",
    "wrapper, read-only, inspect src tree, run [cat $PWD/src/<listing>.ts] in src/<listing>",
  ],
  ["find -L . -exec cat {} ;", "wrapper, read-only, inspect . tree, run [cat <any>]"],
]);

outputs([
  ["find src", "src src/<listing>"],
  ["find a.txt", "a.txt"],
  ["find src -name '*.ts' -o -name '*.js'", "src/<listing>.ts src/<listing>.js"],
  ["find src -type f ( -name '*.ts' -o -name '*.js' ) -print0", "src/<listing>.ts src/<listing>.js"],
  ["find src -type f ! -name '*.ts'", "src/<listing>"],
  ["find src -type f ! ( -name '*.ts' )", "src/<listing>"],
  ["find src -name '*.ts' -o -type f", "src/<listing>.ts src/<listing>"],
  ["find . -name out -prune -o -name '*.ts' -print", "./<listing>.ts"],
  ["find src -iname '*.ts'", "src/<listing>"],
  ["find src -printf %f", ""],
]);
