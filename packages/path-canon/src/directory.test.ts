import { realpathSync } from "node:fs";
import { expect, test } from "vitest";
import { contains, createPaths, toolPath, windows, workingDirectory } from "./index.ts";

test("a relative directory starts from that of the process", () => {
  const { cwd, realCwd, home } = createPaths({ cwd: ".", home: "me" });
  expect([cwd, realCwd, home]).toEqual([process.cwd(), realpathSync("."), `${process.cwd()}/me`]);
});

test.each([[""], ["~"], ["~/app"], ["$HOME/app"], ["file:///app"], ["/a\0"], [null], [7], [["/app"]]])(
  "%j is no directory",
  (given) => {
    expect(() => createPaths({ cwd: given })).toThrow('"cwd" must be the absolute path of a directory');
    expect(() => createPaths({ cwd: "/", home: given })).toThrow('"home" must be the absolute path');
  },
);

test("other slips are errors too, or find nothing", () => {
  const paths = createPaths({ cwd: "/" });
  expect(() => createPaths()).toThrow('"cwd" must be');
  expect(() => createPaths({ cwd: "app", flavour: windows })).toThrow('"cwd" must be');
  expect(() => createPaths({ cwd: "/", flavour: "posix" })).toThrow('"flavour" must be');
  expect(() => paths.resolve(["a"])).toThrow("must be strings");
  expect([toolPath(paths, ["a"]).kind, workingDirectory(paths, []).kind]).toEqual(["invalid", "invalid"]);
  expect(contains("", "/etc")).toBe(false);
});
