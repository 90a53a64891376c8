import { examples } from "../../../test/programs/notation.ts";

examples([
  ["rtk git status", "transparent, read-only, run [git status]"],
  ["rtk proxy rm a.txt", "transparent, read-only, run [rm a.txt]"],
  ["rtk grep x src", "wrapper, read-only, run [grep -r x src]"],
  ["rtk test 'rm x'", "wrapper, script [rm x]"],
  ["rtk json .env", "wrapper, run [json .env]"],
  ["rtk env", ""],
]);
