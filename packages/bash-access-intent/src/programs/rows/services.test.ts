import { examples } from "../../../test/programs/notation.ts";

examples([
  ["systemctl --user status web", "read-only"],
  ["systemctl -H host status", ""],
  ["systemctl show web", ""],
  ["systemctl restart web", ""],
]);
