import { examples } from "../../../test/programs/notation.ts";

examples([
  ["workmux status", "read-only"],
  ["workmux status --json fix/login src", "read-only"],
  ["workmux status --git", ""],
  ['workmux status "$X"', ""],
  ["workmux capture login -n 50", "read-only"],
  ["workmux capture login --novel", ""],
  ["workmux wait login search --status done --timeout 60 --any", "read-only"],
  ["workmux path login", "read-only"],
  ["workmux list", ""],
  ["workmux add --help", "read-only"],
  ["workmux add login -P a.txt", "unknown a.txt"],
  ["workmux run login -- make --help", ""],
  ["workmux send login hello", ""],
]);
