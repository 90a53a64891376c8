import { expect, test } from "vitest";
import { behaviour, examples, outputs } from "../../../test/programs/notation.ts";

examples([
  ["ls", "read-only, inspect ."],
  ["ls -laR src", "read-only, inspect src tree"],
  ["ls -w /etc", "read-only, inspect ., inspect /etc"],
  ["stat -c %s a.txt", "read-only, inspect a.txt"],
  ["stat -f '%z %N' a.txt", "read-only, inspect a.txt"],
  ["du -sh", "read-only, inspect . tree"],
  ["tree -L 2 src", "read-only, inspect src tree"],
  ["tree -o out.txt", "overwrite out.txt, inspect . tree"],
  ["file -C -m magic", "read magic tree"],
  ["mkdir -p -m 700 x/y", "write x/y"],
  ["touch -r a.txt x", "inspect a.txt, write x"],
  ["mktemp -d", ""],
  ["mktemp -p /srv", "write /srv/tmp.XXXXXXXXXX"],
  ["rm a.txt", "delete a.txt"],
  ["rm -fr src", "delete src tree"],
  ["rm --rec src", "delete src tree"],
  ["truncate -s 0 a.txt", "overwrite a.txt"],
  ["shred -n 3 a.txt", "overwrite a.txt"],
  ["cp a.txt b.txt", "read a.txt, overwrite b.txt"],
  ["cp src/a.ts out", "read src/a.ts, overwrite out/a.ts"],
  ["cp a.txt b.txt new", "read a.txt, read b.txt, overwrite new/a.txt, overwrite new/b.txt"],
  ["cp -t out a.txt", "read a.txt, overwrite out/a.txt"],
  ["cp -n a.txt b.txt", "read a.txt, write b.txt"],
  ["cp -r src out", "read src tree, overwrite out/src tree"],
  ["cp -r src/. out", "read src/. tree, overwrite out tree"],
  ["cp -rT src out", "read src tree, overwrite out tree"],
  ["cp --parents src/a.ts out", "read src/a.ts, overwrite out/src/a.ts"],
  ['cp "$X".ts out', "read <any>.ts, overwrite out/<name>.ts"],
  ["cp $X", "read <any>, overwrite <any>"],
  ["mv a.txt out/", "move a.txt tree, overwrite out/a.txt"],
  ["mv src new", "move src tree, overwrite new tree"],
  ["install -m 755 a.txt out", "read a.txt, overwrite out/a.txt"],
  ["install -d x y", "write x, write y"],
  ["ln -s ../a.txt out/link", "inspect ../a.txt in out/, write out/link"],
  ["ln -sf /etc/x", "inspect /etc/x, overwrite ./x"],
  ["ln .env copy", "unknown .env, write copy"],
  ["chmod -x a.txt", "write a.txt"],
  ["chmod -R u+w src", "write src tree"],
  ["chown --reference=a.txt b.txt", "inspect a.txt, write b.txt"],
  ["patch -p1 -i fix.diff", "read fix.diff"],
]);

outputs([
  ["ls", "<listing>"],
  ["ls a.txt src/a.ts", "a.txt src/a.ts"],
  ["ls -d src", "src"],
  ["ls src", "<name>"],
  ["ls -l", ""],
]);

test.each([
  ["rm a.txt", [true]],
  ["mv a.txt b.txt", [true, true]],
  ["cp a.txt b.txt", [false, false]],
  ["ln -sf a.txt b.txt", [false, true]],
])("%s acts on links themselves: %j", (line, expected) => {
  expect(behaviour(line).uses.map((use) => use.noFollow === true)).toEqual(expected);
});
