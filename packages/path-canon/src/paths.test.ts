import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { describe, expect, onTestFinished, test } from "vitest";
import { tree } from "../test/tree.ts";
import { contains, createPaths } from "./index.ts";

const WORLD = [
  "project/.env",
  "project/src/a.ts",
  "notes/inner/",
  "notes/todo.txt",
  "project/link -> <root>/notes",
  "project/inner -> ../notes/inner",
  "project/dangling -> ../notes/new.txt",
  "project/alias -> .env",
  "project/src/chain -> ../alias",
  "project/loop -> loop",
  "shortcut -> project",
];

const resolved = (path, entry) => ({ kind: "resolved", path, entry });
const unresolved = (path, why) => ({ kind: "unresolved", path, why });
const LOOP = "its links form a loop, or too long a chain";

describe("on the real disk", () => {
  test.each([
    ["", "project", "directory"],
    [".//src/./a.ts", "project/src/a.ts", "file"],
    ["src/", "project/src", "directory"],
    ["./link/todo.txt", "notes/todo.txt", "file"],
    ["inner/../todo.txt", "notes/todo.txt", "file"],
    ["src/chain", "project/.env", "file"],
    ["dangling", "notes/new.txt", "missing"],
    ["link/new/Deeper/x", "notes/new/Deeper/x", "missing"],
    ["missing/link", "project/missing/link", "missing"],
    ["missing/too/../../link/todo.txt", "notes/todo.txt", "file"],
    [".env/x", "project/.env/x", "missing"],
    ["~/x", "project/~/x", "missing"],
    ["back\\slash", "project/back\\slash", "missing"],
  ])("%j is %s, a %s", (spelling, path, entry) => {
    const root = tree(...WORLD);
    expect(createPaths({ cwd: `${root}/project` }).resolve(spelling)).toEqual(
      resolved(`${root}/${path}`, entry),
    );
  });

  test("the root is its own parent", () => {
    expect(createPaths({ cwd: "/" }).resolve("../..")).toEqual(resolved("/", "directory"));
  });

  test("a project reached through a link is inside itself, and a link out of it is not", () => {
    const root = tree(...WORLD);
    const paths = createPaths({ cwd: `${root}/shortcut` });
    const inside = (spelling) => contains(paths.realCwd, paths.resolve(spelling).path);
    expect(paths).toMatchObject({ cwd: `${root}/shortcut`, realCwd: `${root}/project`, home: homedir() });
    expect(["src", `${root}/shortcut/src`, "./link/x", "dangling"].filter(inside)).toEqual([
      "src",
      `${root}/shortcut/src`,
    ]);
  });

  test("the directory that a spelling starts from is resolved first", () => {
    const root = tree(...WORLD);
    const { resolve } = createPaths({ cwd: `${root}/project` });
    expect(resolve("../todo.txt", "inner")).toEqual(resolved(`${root}/notes/todo.txt`, "file"));
    expect(resolve("x", `${root}/shortcut/new`)).toEqual(resolved(`${root}/project/new/x`, "missing"));
    expect(resolve("x", "loop")).toEqual(unresolved(`${root}/project/loop/x`, LOOP));
    expect(resolve(root, "loop")).toEqual(resolved(root, "directory"));
  });

  test.each([
    ["link", "project/link", "file"],
    ["loop", "project/loop", "file"],
    ["link/", "notes", "directory"],
    ["link/.", "notes", "directory"],
    ["../shortcut/alias", "project/alias", "file"],
  ])("without following, %j is %s", (spelling, path, entry) => {
    const root = tree(...WORLD);
    const found = createPaths({ cwd: `${root}/project` }).resolve(spelling, undefined, { follow: false });
    expect(found).toEqual(resolved(`${root}/${path}`, entry));
  });

  test("what mkdir -p makes real is where it was predicted", () => {
    const root = tree(...WORLD);
    const { path } = createPaths({ cwd: `${root}/project` }).resolve("new/../link/made");
    execFileSync("mkdir", ["-p", "new/../link/made"], { cwd: `${root}/project` });
    expect([path, existsSync(path)]).toEqual([`${root}/notes/made`, true]);
  });

  test("a view remembers the disk, and a new one sees it afresh", () => {
    const root = tree("a", "b", "link -> a");
    const view = createPaths({ cwd: root });
    view.resolve("link");
    rmSync(`${root}/link`);
    symlinkSync("b", `${root}/link`);
    expect(view.resolve("./link").path).toBe(`${root}/a`);
    expect(createPaths({ cwd: root }).resolve("link").path).toBe(`${root}/b`);
  });
});

describe("what cannot be known is unresolved", () => {
  test("a chain is followed for 63 links and no further", () => {
    const root = tree("0", ...Array.from({ length: 64 }, (_, n) => `${n + 1} -> ${n}`));
    const { resolve } = createPaths({ cwd: root });
    expect([resolve("63"), resolve("64")]).toEqual([
      resolved(`${root}/0`, "file"),
      unresolved(`${root}/64`, LOOP),
    ]);
  });

  test("a working directory in a loop", () => {
    const root = tree("loop -> loop");
    const paths = createPaths({ cwd: `${root}/loop` });
    expect([paths.realCwd, paths.resolve("x")]).toEqual([`${root}/loop`, unresolved(`${root}/loop/x`, LOOP)]);
  });

  test.skipIf(process.getuid?.() === 0)("a directory that may not be searched", () => {
    const root = tree("locked/x");
    chmodSync(`${root}/locked`, 0);
    onTestFinished(() => chmodSync(`${root}/locked`, 0o700));
    expect(createPaths({ cwd: root }).resolve("locked/x/..")).toEqual(
      unresolved(`${root}/locked`, `${root}/locked cannot be read (EACCES)`),
    );
  });

  test("a NUL, even in a part that cancels out", () => {
    expect(createPaths({ cwd: "/" }).resolve("new/a\0b/..")).toEqual(
      unresolved("/new", "it holds a NUL character"),
    );
  });

  test.runIf(process.platform === "linux")("a link whose target is not UTF-8", () => {
    const root = tree();
    symlinkSync(Buffer.from([0xff]), `${root}/odd`);
    expect(createPaths({ cwd: root }).resolve("odd")).toEqual(
      unresolved(`${root}/odd`, `the target of ${root}/odd is not UTF-8`),
    );
  });

  test("a file that only links can reach, because its real path is too long", () => {
    const root = tree("hop0/");
    const name = "d".repeat(255);
    for (let depth = 0; depth < 17; depth++) {
      mkdirSync(`${root}/hop${depth}/${name}`);
      symlinkSync(`hop${depth}/${name}`, `${root}/hop${depth + 1}`);
    }
    onTestFinished(() => void execFileSync("rm", ["-rf", root]));
    writeFileSync(`${root}/hop17/secret`, "reachable");
    expect(readFileSync(`${root}/hop17/secret`, "utf8")).toBe("reachable");
    expect(createPaths({ cwd: root }).resolve("hop17/secret")).toEqual(
      unresolved(`${root}/hop17/secret`, "the real path is too long to look up"),
    );
  });
});

describe("huge spellings", () => {
  test.each([
    ["a name of 256 letters", "x".repeat(256)],
    ["a name of 600 bytes", "語".repeat(200)],
    ["a name of a megabyte", "x".repeat(1e6)],
    ["300,000 names", `${"x/".repeat(3e5)}y`],
  ])("%s is missing", (_, spelling) => {
    const root = tree();
    expect(createPaths({ cwd: root }).resolve(spelling)).toEqual(resolved(`${root}/${spelling}`, "missing"));
  });

  test("a name is looked up once, however often it is passed", () => {
    const asked: string[] = [];
    const disk = (path) =>
      asked.push(path) > 0 && path === "/a/new" ? { kind: "missing" } : { kind: "directory" };
    const { resolve } = createPaths({ cwd: "/a", disk });
    expect(resolve(`${"b/../".repeat(1e5)}new/x/y`)).toEqual(resolved("/a/new/x/y", "missing"));
    expect(asked).toEqual(["/a", "/a/b", "/a/new"]);
  });
});

describe("what depends on the process that opens it", () => {
  const { resolve } = createPaths({ cwd: "/" });
  const foreign = (path) => `${path} depends on the process that opens it`;

  test.each([
    ["/dev/stdin", "/dev/stdin"],
    ["/dev/fd/1", "/dev/stdout"],
    ["/dev/./fd/2", "/dev/stderr"],
    ["/dev/null", "/dev/null"],
  ])("%s is %s", (spelling, path) => {
    expect(resolve(spelling)).toEqual(resolved(path, "file"));
  });

  test("descriptors are known without a link into /proc, as on macOS, and only at the root", () => {
    const { resolve } = createPaths({ cwd: "/", disk: () => ({ kind: "directory" }) });
    const spellings = ["/dev/fd/1", "/dev/fd/10", "/dev/shm/dev/fd/1"];
    expect(spellings.map((spelling) => resolve(spelling))).toEqual([
      resolved("/dev/stdout", "file"),
      unresolved("/dev/fd/10", foreign("/dev/fd/10")),
      resolved("/dev/shm/dev/fd/1", "directory"),
    ]);
  });

  test.each(["/dev/fd/3", "/dev/fd/10", "/dev/stdin/.env"])("%s is unresolved", (path) => {
    expect(resolve(path)).toEqual(unresolved(path, expect.stringMatching(/depends on the process/)));
  });

  test.runIf(process.platform === "linux").each([
    ["/proc/self/environ", resolved("/proc/self/environ", "file")],
    ["/proc/mounts", resolved("/proc/self/mounts", "file")],
    ["/proc/self/fd/0", resolved("/dev/stdin", "file")],
    ["/proc/self/root/dev/null", resolved("/dev/null", "file")],
    ["/proc/self/cwd/.env", unresolved("/proc/self/cwd/.env", foreign("/proc/self/cwd"))],
    ["/proc/self/task/0/cwd", unresolved("/proc/self/task/0/cwd", foreign("/proc/self/task/0"))],
    ["/dev/fd/../cwd", unresolved("/dev/cwd", foreign("/proc/self/cwd"))],
    ["/proc/thread-self/cwd", unresolved("/proc/thread-self/cwd", foreign("/proc/thread-self"))],
    [`/proc/${process.pid}/cwd`, resolved(process.cwd(), "directory")],
  ])("on Linux, %s", (spelling, expected) => {
    expect(resolve(spelling)).toEqual(expected);
  });
});
