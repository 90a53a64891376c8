import { examples } from "../../../test/programs/notation.ts";

examples([
  ["ssh -i key host cat /etc/x -i y", "read key"],
  ["ssh host -F cfg ls", "read cfg"],
  ["ssh -o 'ProxyCommand=rm x' host", "wrapper, script [rm x]"],
  ["scp -P 22 .env host:/srv", "read .env"],
  ["scp -r host:/srv/x out", "overwrite out/x tree"],
  ["rsync -a src out", "read src tree, overwrite out/src tree"],
  ["rsync -a --delete src/ out", "read src/ tree, delete out tree"],
  ["rsync -an --delete src/ out", "inspect src/ tree, inspect out tree"],
  ["rsync -a --del -e 'ssh -i key' src host:/x", "wrapper, read src tree, script [ssh -i key], drops-data"],
  ["nc -z localhost 80", ""],
]);
