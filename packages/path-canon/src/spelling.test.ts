import { userInfo } from "node:os";
import { afterEach, expect, test, vi } from "vitest";
import { tree } from "../test/tree.ts";
import { createPaths, expandHome, homeDirectory, toolPath, workingDirectory } from "./index.ts";

afterEach(() => vi.unstubAllEnvs());

test("home is $HOME, or the account's if that is empty", () => {
  vi.stubEnv("HOME", "/somewhere");
  expect(homeDirectory()).toBe("/somewhere");
  vi.stubEnv("HOME", "");
  expect(homeDirectory()).toBe(userInfo().homedir);
});

test.each([
  ["~", "/h", "/h"],
  ["~/a", "/h", "/h/a"],
  ["$HOME/*", "/h", "/h/*"],
  ["${HOME}", "/h", "/h"],
  ["~\\a", "C:\\h", "C:\\h\\a"],
  ["~/a", "/", "/a"],
  ["~", "/", "/"],
  ["~/a", "/$&", "/$&/a"],
  ["~root/a", "/h", "~root/a"],
  ["$HOMES", "/h", "$HOMES"],
  ["a/~/b", "/h", "a/~/b"],
])("%s under home %s is %s", (text, home, expected) => {
  expect(expandHome(text, home)).toBe(expected);
});

const paths = createPaths({ cwd: "/project", home: "/home/dev" });

test.each([
  ["", "/project"],
  ["a/../b/", "/project/b"],
  ["@@a", "/project/@a"],
  ["a@b", "/project/a@b"],
  ["~", "/home/dev"],
  ["@~/a", "/home/dev/a"],
  ["~a", "/project/~a"],
  ["$HOME/a", "/project/$HOME/a"],
  [" a\u00A0b\u2003c\u3000", "/project/ a b c "],
  ["file:///a/%2Eenv", "/a/.env"],
])("a file tool takes %j for %s", (raw, path) => {
  expect(toolPath(paths, raw)).toEqual({ kind: "path", path });
});

test.each([
  ["file://host/a", expect.stringContaining("host")],
  ["file:///a%00", "it holds a NUL character"],
])("a file tool cannot open %s", (raw, why) => {
  expect(toolPath(paths, raw)).toEqual({ kind: "invalid", why });
});

test.each([
  ["it's", ["it's", "it’s"], "it's"],
  ["it's", ["it’s"], "it’s"],
  ["it's", ["it's -> nowhere/../other", "other", "it’s"], "it’s"],
  ["it's", [], "it's"],
  ["d'é", ["d’é"], "d’é"],
  ["it's 1 pm.png", ["it's 1\u202Fpm.png", "it’s 1 pm.png"], "it's 1\u202Fpm.png"],
  ["d'é", ["d’é".normalize("NFD")], "d’é".normalize("NFD")],
])("read, and only read, takes %s among %j for %s", (raw, entries, name) => {
  const root = tree(...entries);
  const here = createPaths({ cwd: root });
  // macOS finds a decomposed name under its composed spelling too.
  expect(toolPath(here, raw, { variants: true }).path.normalize()).toBe(`${root}/${name}`.normalize());
  expect(toolPath(here, raw).path).toBe(`${root}/${raw}`);
});

test("bash's cwd is a real directory, or says why not", () => {
  const root = tree("project/file", "elsewhere/", "project/link -> ../elsewhere", "project/loop -> loop");
  const here = createPaths({ cwd: `${root}/project`, home: root });
  const spellings = ["link", "~/elsewhere", "link/..", "file", "new", "loop", "a\0"];
  expect(spellings.map((raw) => workingDirectory(here, raw))).toEqual([
    { kind: "directory", path: `${root}/elsewhere` },
    { kind: "directory", path: `${root}/elsewhere` },
    { kind: "directory", path: `${root}/project` },
    { kind: "invalid", path: `${root}/project/file`, why: "it is not a directory" },
    { kind: "invalid", path: `${root}/project/new`, why: "it does not exist" },
    { kind: "invalid", path: `${root}/project/loop`, why: "its links form a loop, or too long a chain" },
    { kind: "invalid", path: "a\0", why: "it holds a NUL character" },
  ]);
});
