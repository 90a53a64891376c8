import { examples } from "../../../test/programs/notation.ts";

examples([
  ["tree -L 2 src", "read-only, inspect src tree"],
  ["tree -aL2 src", "read-only, inspect src tree"],
  ["tree -LP 1 '*.ts' src", "read-only, inspect src tree"],
  ["tree -Lo 1 a.txt", "overwrite a.txt, inspect . tree"],
  ["tree --fromfile .env", "read-only, read .env tree"],
  ["tree --novel .env", "read .env tree"],
  ["ls -lT src", "read-only, inspect ., inspect src"],
  ["stat -f %z a.txt", "read-only, inspect a.txt"],
]);
