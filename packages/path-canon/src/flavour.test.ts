import { describe, expect, test } from "vitest";
import { contains, createPaths, hostFlavour, posix, toolPath, windows } from "./index.ts";

const w = String.raw;

test("the host's flavour is that of its system", () => {
  expect(hostFlavour).toBe(process.platform === "win32" ? windows : posix);
});

test.each([
  ["/a", "/a", posix, true],
  ["/a", "/a/b", posix, true],
  ["/", "/a", posix, true],
  ["/a", "/ab", posix, false],
  ["/a/b", "/a", posix, false],
  ["/a", "/A/b", posix, false],
  ["/a", w`/a\b`, posix, false],
  [w`C:\A`, "c:/a/b", windows, true],
  ["C:\\", w`C:\a`, windows, true],
  [w`C:\a`, w`C:\ab`, windows, false],
  [w`C:\a`, w`D:\a`, windows, false],
  [w`\\host\share`, w`\\HOST\share\a`, windows, true],
  [w`\\host\share`, w`\\host\shared`, windows, false],
])("%s contains %s", (directory, path, flavour, expected) => {
  expect(contains(directory, path, flavour)).toBe(expected);
});

test.each([
  ["/c/x/y", w`C:\x\y`],
  ["/C", "C:\\"],
  ["/mnt/d/x", w`D:\x`],
  ["/cygdrive/e/", "E:\\"],
  ["/cd/x", "/cd/x"],
  ["a/c/x", "a/c/x"],
  ["//c/x", "//c/x"],
  [w`/c/x\y`, w`/c/x\y`],
])("on Windows, and only there, %s is written %s", (spelling, native) => {
  expect([windows.native(spelling), posix.native(spelling)]).toEqual([native, spelling]);
});

describe("on a Windows disk", () => {
  const ENTRIES = [
    [w`C:\Work`, { kind: "directory" }],
    [w`C:\Work\.env`, { kind: "file" }],
    [w`C:\Work\Src`, { kind: "directory" }],
    [w`C:\Work\junction`, { kind: "link", target: w`\\?\D:\Data` }],
    [w`C:\Work\Src\up`, { kind: "link", target: w`..\.ENV` }],
    [w`C:\Work\remote`, { kind: "link", target: w`\\far\share` }],
    [w`D:\Data`, { kind: "directory" }],
    [w`\\nas\home\Notes`, { kind: "file" }],
  ];
  const disk = (path) => {
    const [held, entry] = ENTRIES.find(([name]) => name.toLowerCase() === path.toLowerCase()) ?? [];
    return held ? { ...entry, name: windows.path.basename(held) } : { kind: "missing" };
  };
  const paths = createPaths({ cwd: w`c:\work`, home: w`\\nas\home`, flavour: windows, disk });

  test.each([
    ".ENV",
    "src/../.env",
    w`SRC\UP`,
    w`junction\..\.env`,
    w`\work\.env`,
    "C:.env",
    "/c/work/.env",
    w`\\?\C:\work\.env`,
    w`\??\c:\work\.env`,
    "//./C:/work/.env",
    w`\\localhost\C$\work\.env`,
    w`\\?\UNC\127.0.0.1\c$\work\.env`,
    ".env. .",
    ".env:stream",
    ".env::$DATA",
    w`C:\work.\.env`,
  ])("%s is the one .env", (spelling) => {
    expect(paths.resolve(spelling)).toEqual({ kind: "resolved", path: w`C:\Work\.env`, entry: "file" });
  });

  test.each([
    [w`junction\New.txt`, w`D:\Data\New.txt`, "missing"],
    [w`a\\.\UNC\b`, w`C:\Work\a\UNC\b`, "missing"],
    [w`a\\localhost\d$`, w`C:\Work\a\localhost\d$`, "missing"],
    ["d:/data", w`D:\Data`, "directory"],
    [w`..\..`, "C:\\", "directory"],
    [w`\\localhost\d$`, "D:\\", "directory"],
    [w`\\nas\home\..\notes`, w`\\nas\home\Notes`, "file"],
    [w`\\?\unc\nas\home\notes`, w`\\nas\home\Notes`, "file"],
  ])("%s is %s", (spelling, path, entry) => {
    expect(paths.resolve(spelling)).toEqual({ kind: "resolved", path, entry });
  });

  test.each([
    ["D:x", "the current directory of drive D: is not known"],
    [w`\\.\PhysicalDrive0`, "it names a device, not a file"],
    [w`\\?\Volume{1}\x`, "it names a device, not a file"],
    ["//far/share/x", "\\\\far\\share\\ is on another machine"],
    [w`remote\x`, "\\\\far\\share\\ is on another machine"],
  ])("%s is unresolved", (spelling, why) => {
    expect(paths.resolve(spelling)).toMatchObject({ kind: "unresolved", why });
  });

  test("the working directory is canonical, and another may be a Git Bash path", () => {
    expect(paths.realCwd).toBe(w`C:\Work`);
    expect(paths.resolve("x", "/d/data").path).toBe(w`D:\Data\x`);
    expect(paths.resolve(w`..\.env`, "junction").path).toBe(w`C:\Work\.env`);
  });

  test.each([
    ["@/c/a/b", w`C:\a\b`],
    [w`~\notes`, w`\\nas\home\notes`],
    ["~/notes", w`\\nas\home\notes`],
    ["file:///D:/a%20b", w`D:\a b`],
    ["src/x", w`c:\work\src\x`],
  ])("a file tool takes %s for %s", (raw, path) => {
    expect(toolPath(paths, raw)).toEqual({ kind: "path", path });
  });
});
