import { examples, outputs } from "../../../test/programs/notation.ts";

examples([
  ["fd /api", "read-only, inspect . tree"],
  ["fd -e ts x src", "read-only, inspect src tree"],
  ["fd -e ts -x rm -f", "wrapper, read-only, inspect . tree, run [rm -f ./<listing>.ts]"],
  ["fd x src -HX cat {} ; -e ts", "wrapper, read-only, inspect src tree, run [cat src/<listing>.ts]"],
  ["fd x --exec mv {} {.}.old", "wrapper, read-only, inspect . tree, run [mv ./<listing> ./<name>.old]"],
  ["fd -tf -x rm", "wrapper, read-only, inspect . tree, run [rm ./<listing>]"],
]);

outputs([
  ["fd -e ts . src", "src/<listing>.ts"],
  ["fd -g '*.md'", "<listing>.md"],
]);
