import { expect, test } from "vitest";
import { reads, shown, unresolved, uses } from "../../test/notation.ts";

test.each([
  ["cat >s <<'E'\nshow a\nE\nbash s", ["a"]],
  ["echo 'show $0 $1' >src/s; cd src; ./s a", ["./s|a"]],
  ["echo 'if :; then' >s; echo 'show a; fi' >>s; sh -e s", ["a"]],
  ["{ echo 'x=a'; echo 'show $x'; } >s; bash s", ["a"]],
  ["echo 'show a' | tee s; source s", ["a"]],
  ["echo 'show a' | /usr/bin/tee s; bash s", ["a"]],
  ["echo 'show a' >s; echo 'show b' >s; bash s", ["a", "b"]],
  ["echo 'show a; [ $1 ] || sh s again' >s; sh s", ["a"]],
  ["echo 'show a' >s; cat s; bash -n s; bash t", []],
  ["printf '#!/usr/bin/env python\\nshow a' >s; ./s", []],
  ["{ x=$(echo show a); } >s; bash s", []],
])("a script that the line writes is followed: %j", (line, expected) => {
  expect([shown(line), unresolved(line)]).toEqual([expected, []]);
});

test("what is not known of a written script stays out of sight", () => {
  const line = "cat >s <<E\nshow a\nshow $X\nE\nbash s";
  expect([shown(line), unresolved(line)]).toEqual([["a", "‹any*›"], []]);
});

test.each([
  ["mv alias x; cat x", ["./.env"]],
  ["mv README.md x; cat x", ["./x"]],
  ["ln --symbolic conf z; cat z/prod.env", ["./conf/prod.env"]],
  ["ln conf z -s; cat z/prod.env", ["./conf/prod.env"]],
  ["ln -s --target-directory=src ../conf; cat src/conf/prod.env", ["./conf/prod.env"]],
  ["ln -s .env z; cat z*", ["./.env"]],
])("a link that the line makes or moves is followed: %j", (line, expected) => {
  expect(reads(line)).toEqual(expected);
});

test("a copy lands in a directory that the line has made", () => {
  expect(uses("mkdir d && cp README.md d")).toEqual([
    "write ./d",
    "read ./README.md",
    "overwrite ./d/README.md",
  ]);
});

test("a glob matches what the line has created before it", () => {
  expect(shown("show z*; touch zz; show z*")).toEqual(["z*", "zz"]);
});

test.each(["git", "/usr/bin/git"])("%s writes to the directory that the line has entered", (git) => {
  expect(uses(`cd ~/notes && ${git} reset --hard`)).toEqual(["inspect ~/notes", "write ~/notes"]);
});
