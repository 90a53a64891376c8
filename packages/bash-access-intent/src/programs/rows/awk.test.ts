import { examples } from "../../../test/programs/notation.ts";

examples([
  ["awk -F / '{print $2}' a.txt", "read-only, read a.txt"],
  ["awk '$1 > 5 || /a|b/ {print ($2 > 3), \"x > y\"}' a.txt", "read-only, read a.txt"],
  ["awk '{n = $1 / 2; print n} # system(\"x\")' n=/x a.txt", "read-only, read a.txt"],
  ["awk '{print > \"out.txt\"}' a.txt", "overwrite out.txt, read a.txt"],
  ['awk \'{printf("%s", $1) >> "out.txt"}\'', "write out.txt"],
  ["awk '{print > $1 \".txt\"}'", "overwrite <any>"],
  ["awk -v f=out.txt '{print > f}'", "overwrite out.txt"],
  ["awk -v f=out.txt '{f = $1; print > f}'", "overwrite <any>"],
  ["awk 'BEGIN {while ((getline l < \".env\") > 0) print l}'", "read-only, read .env"],
  ["awk 'BEGIN {system(\"rm x\")}'", "wrapper, script [rm x]"],
  ['awk \'{1.system("a"); 0xfsystem("b")}\'', "wrapper, script [a], script [b]"],
  ["awk '{.5 / system(\"a\") / 2}'", "wrapper, script [a]"],
  ["awk '{system(\"rm \" $1)}'", "wrapper, script [<any>]"],
  ["awk '{print | \"sort\"}'", "wrapper, script [sort]"],
  ["awk 'BEGIN {\"date\" | getline d}'", "wrapper, script [date]"],
  ['awk \'BEGIN {"cat " x ".y" | getline d}\'', "wrapper, script [<any>]"],
  ["awk 'BEGIN {ARGV[1] = x} 1'", "read <any>"],
  ["awk -f prog.awk a.txt", "read prog.awk, read a.txt"],
  ["gawk -i inplace 1 a.txt", "edit a.txt"],
]);
