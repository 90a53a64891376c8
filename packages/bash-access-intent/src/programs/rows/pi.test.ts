import { examples } from "../../../test/programs/notation.ts";

examples([
  ["pi -p /review @a.txt", "read a.txt"],
  ["pi --no-extensions -p x", "wrapper, script [<any>]"],
  ["pi install npm:x", "write ~/.pi/agent/settings.json"],
  ["pi remove npm:x -l", "write .pi/settings.json"],
  ["pi mcp add x", "write ~/.pi/agent/mcp.json"],
  ["pi-permissions explain 'cat /etc/x'", "read-only"],
  ["pi-permissions undo --list -n 3", "read-only"],
  [
    "pi-permissions undo 1a2b3c4d --yes",
    "write ~/.pi/agent/extensions/pi-permission-system/state/checkpoints",
  ],
  ["pi-permissions log --stats --here", "read-only"],
  ["pi-permissions log --stats --apply", "write ~/.pi/agent/extensions/pi-permission-system/config.json"],
  ["pi-permissions log --here -y", "write .pi/extensions/pi-permission-system/config.local.json"],
  ['pi-permissions log --stats "$X"', "write ~/.pi/agent/extensions/pi-permission-system/config.json"],
  ["pi-permissions init open", "write ~/.pi/agent/extensions/pi-permission-system/config.json"],
  ["npx pi-permissions init open --project", "write .pi/extensions/pi-permission-system/config.json"],
]);
