import { examples } from "../../../test/programs/notation.ts";

examples([
  ["find src -name '*.ts' | sort | xargs grep -l x", "wrapper, read-only, run [grep -l x src/<listing>.ts]"],
  ["tool | xargs -n 1 rm", "wrapper, read-only, run [rm <any>]"],
  ["xargs rm <<< a b", "wrapper, read-only, run [rm a b]"],
  ["xargs -n 2 cp <<< a b c d", "wrapper, read-only, run [cp a b], run [cp c d]"],
  ["xargs -I % cp % out <<< a b", "wrapper, read-only, run [cp a b out]"],
  ['xargs rm <<< "a b"', "wrapper, read-only, run [rm <any>]"],
  ["xargs -d , rm <<< a,b", "wrapper, read-only, run [rm <any>]"],
  ["xargs -a list rm", "wrapper, read-only, read list, run [rm <any>]"],
  ["ls | xargs", "wrapper, read-only, run [echo <listing>]"],
  ["ls | xargs -I {} sh -c 'cat {}'", "wrapper, read-only, run [sh -c cat <name>]"],
  ["ls | xargs --novel x rm", "wrapper, run [x rm <listing>], script [<any>]"],
  ["parallel gzip ::: a b", 'wrapper, script [gzip "$@"] with sh a b'],
  ["parallel rm {.} ::: a", "wrapper, script [<any>]"],
]);
