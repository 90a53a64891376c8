import { examples } from "../../../test/programs/notation.ts";

examples([
  ["strings -n 8 a.txt", "read-only, read a.txt"],
  ["strings @.env", "read .env, read <any>"],
  ["nm -gC a.txt", "read-only, read a.txt"],
  ["nm --plugin x.so a.txt", "read x.so, read a.txt"],
  ["xxd a.txt -p", "read a.txt, overwrite -p"],
  ["file -m src:out a.txt", "read-only, read a.txt, read src tree, read out tree"],
  ["sha256sum -c a.txt", "read-only, read a.txt, read <any>"],
]);
