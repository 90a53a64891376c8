import { examples, outputs } from "../../../test/programs/notation.ts";

examples([
  ['kill "$X"', ""],
  ["ps aux", "read-only"],
  ["which /usr/bin/x", "read-only"],
  ["date -u +%F", "read-only"],
  ["date -r a.txt +%s", "read-only, read a.txt"],
  ["date -s now", ""],
  ["date 01010000", ""],
  ["hostname", "read-only"],
  ["hostname new", ""],
  ["lsof -ti :3000", "read-only"],
  ["findmnt -no FSTYPE -T src", "read-only, inspect src"],
  ["findmnt -F a.txt", "read-only, read a.txt"],
  ["vmstat -S M 1 5", "read-only"],
  ["lslocks -p 12", "read-only"],
  ["pwdx 12", "read-only"],
  ["mount", "read-only"],
  ["mount /dev/x /mnt", "unknown /dev/x, unknown /mnt"],
  ["crontab -r", "drops-data"],
  ["tmux capture-pane -pt x -S -80", "read-only"],
  ["tmux ls ; kill-server", ""],
  ["tmux new -d -s x 'rm y'", "wrapper, script [rm y]"],
  ["tmux send-keys -t x /review Enter", ""],
]);

outputs([
  ["date +%s", "<name>\n"],
  ["date +../%s", ""],
]);
