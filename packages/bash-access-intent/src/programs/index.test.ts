import { expect, test } from "vitest";
import { behaviour, examples, showAll } from "../../test/programs/notation.ts";

examples([
  ["tool a.txt missing.txt src", "unknown a.txt, unknown src"],
  [
    "tool /etc/x ../y ./z new/file .secret",
    "unknown /etc/x, unknown ../y, unknown ./z, unknown new/file, unknown .secret",
  ],
  [
    "tool --in=/etc/x OUT=../y @a.txt -I/usr/include",
    "unknown ../y, unknown a.txt, unknown /etc/x, unknown /usr/include",
  ],
  ["tool --config /etc/x", "unknown /etc/x"],
  ["tool file:///etc/x", "unknown /etc/x"],
  ["tool https://example.com/a host:/srv/x @scope/name process.env", ""],
  ["tool 'see src/a.ts for more' '/review the code' 'my notes.txt'", "unknown my notes.txt"],
  ["tool '/etc/new file'", "unknown /etc/new file"],
  ['tool "$X" $X --name="$X" \'fixes \'"$X"', ""],
  ['tool "$X"/file /etc/"$X"', "unknown <any>/file, unknown /etc/<any>"],
  ['"$X" a.txt', "unknown a.txt"],
  ["tool --version", ""],
  ["node --version", "read-only"],
  ["rm --help", "read-only"],
  ["constructor a.txt", "unknown a.txt"],
  ["/usr/bin/grep /api a.txt", "read-only, read a.txt"],
  ["/bin/rm a.txt", "delete a.txt"],
  ["/usr/bin/timeout 5 ls", "transparent, read-only, run [ls]"],
  ["/usr/bin/../../tmp/ls", "read /usr/bin/../../tmp/ls, inspect ."],
  ["/usr/local/go/bin/go version", ""],
  ["./ls src", "read ./ls, inspect src"],
  ["./echo /etc/x", "read ./echo, unknown /etc/x"],
  ["./timeout 5 ls", "wrapper, read ./timeout, run [ls]"],
  ["../tools/check a.txt", "read ../tools/check, unknown a.txt"],
  ["rm.exe a.txt", "delete a.txt"],
  ["python3.12 x.py", "read x.py"],
]);

test.each([
  ["rm x", []],
  ["/usr/bin/rm x", ["rm x"]],
  ["git -C src -c a=b commit -m x", ["git commit -m x"]],
  ["/usr/bin/git --no-pager push", ["git --no-pager push", "/usr/bin/git push", "git push"]],
  ["docker compose -f c.yml down", ["docker compose down"]],
  ["pnpm --filter app publish", ["pnpm publish"]],
  ["npx -y prettier@3 .", ["prettier ."]],
  ["python3 -m pip install x", ["pip install x"]],
])("%s is also spelt %j", (line, aliases) => {
  expect(behaviour(line).aliases.map(showAll)).toEqual(aliases);
});
