import { examples } from "../../../test/programs/notation.ts";

examples([
  ["curl -fsSL -H 'Accept: a/b' https://example.com/x", ""],
  ['curl -so out.txt "$X"', "overwrite out.txt"],
  ["curl -O https://example.com/a.txt?x=1", "overwrite a.txt"],
  ["curl -d @.env -F 'f=@a.txt;type=x' --data-urlencode k@b.txt x", "read .env, read b.txt, read a.txt"],
  ["curl -d /x --data-raw @y -b a=b x", ""],
  ["curl -T .env x", "read .env"],
  ["curl file:///etc/%78", "read /etc/x"],
  ["curl -X DELETE x", "drops-data"],
  ["wget -qO- https://example.com/x", ""],
  ["wget -P out https://example.com/x", "write out/x"],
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
