import { examples } from "../../../test/programs/notation.ts";

examples([
  ["printenv HOME PATH", "read-only"],
  ["printenv", ""],
  ["printenv NPM_TOKEN", ""],
  ["ps aux", "read-only"],
  ["ps -ef", "read-only"],
  ["ps -eo pid,etime --sort=-etime", "read-only"],
  ["ps axo pid,etime", "read-only"],
  ["ps -p 1 -o user=", "read-only"],
  ["ps e", ""],
  ["ps auxeww", ""],
  ["ps -auxe", ""],
  ["ps -ex", ""],
  ["ps -E", ""],
  ["ps -o environ", ""],
]);
