import { linkSync, mkdirSync, symlinkSync } from "node:fs";
import { afterEach, describe, expect, test, vi } from "vitest";
import { tree } from "../test/tree.ts";
import { createPaths } from "./index.ts";

const PLATFORM = process.platform;
const WORLD = ["Docs/.env", "Docs/Éa", "Docs/1-ßx", "Docs/2", "Link -> Docs"];

afterEach(() => {
  vi.doUnmock("node:fs");
  Object.defineProperty(process, "platform", { value: PLATFORM });
});

/** Loads the package as on `platform`, over the real disk with some of its calls changed. */
async function loadOn(platform, change) {
  const fs = await vi.importActual("node:fs");
  vi.resetModules();
  vi.doMock("node:fs", () => ({ ...fs, ...change(fs) }));
  Object.defineProperty(process, "platform", { value: platform });
  return import("./index.ts");
}

function ignoringCase(fs) {
  const held = (path) => {
    const at = path.lastIndexOf("/") + 1;
    const same = (name) => name.toLowerCase() === path.slice(at).toLowerCase();
    return path.slice(0, at) + (fs.readdirSync(path.slice(0, at)).find(same) ?? path.slice(at));
  };
  return {
    lstatSync: (path, options) => fs.lstatSync(held(path), options),
    readlinkSync: (path) => fs.readlinkSync(held(path)),
    // Linux's realpath repeats the case that it was given.
    realpathSync: {
      native: (path) => (process.platform === "linux" ? path : fs.realpathSync.native(held(path))),
    },
  };
}

const failing = (code) => () => {
  throw Object.assign(new Error(code), { code });
};

describe.each(["linux", "darwin"])("on %s, where the disk ignores case", (platform) => {
  test("a path has the case that is on disk, and a missing tail its own", async () => {
    const root = tree(...WORLD);
    const { resolve } = (await loadOn(platform, ignoringCase)).createPaths({ cwd: root });
    const spellings = ["docs/.ENV", "LINK/éa", "Docs/1-ßX", "dOCS/2", "DOCS/New"];
    expect(spellings.map((spelling) => resolve(spelling).path)).toEqual(
      ["Docs/.env", "Docs/Éa", "Docs/1-ßx", "Docs/2", "Docs/New"].map((path) => `${root}/${path}`),
    );
    expect(resolve("lINK", root, { follow: false }).path).toBe(`${root}/Link`);
  });
});

test.each(["darwin", "win32"])(
  "on %s the system names a file, unless it has several names",
  async (platform) => {
    const root = tree("one", "short/two");
    linkSync(`${root}/short/two`, `${root}/three`);
    const native = (path) => (path.startsWith(`${root}/`) ? `${path} in full` : path);
    const { createPaths, posix } = await loadOn(platform, () => ({ realpathSync: { native } }));
    const { resolve } = createPaths({ cwd: root, flavour: posix });
    expect(["short", "one", "three"].map((name) => resolve(name).path)).toEqual([
      `${root}/short in full`,
      `${root}/one in full`,
      `${root}/three`,
    ]);
  },
);

test("on Windows the host's flavour is Windows", async () => {
  const { hostFlavour } = await loadOn("win32", () => ({}));
  expect(hostFlavour.name).toBe("windows");
});

test("a volume that cannot name its files keeps the spelling", async () => {
  const root = tree("a");
  const { createPaths } = await loadOn("darwin", () => ({ realpathSync: { native: failing("EISDIR") } }));
  expect(createPaths({ cwd: root }).resolve("a")).toEqual({
    kind: "resolved",
    path: `${root}/a`,
    entry: "file",
  });
});

test("a failed lookup is unresolved, not missing", async () => {
  const { createPaths } = await loadOn(PLATFORM, () => ({ lstatSync: failing("EIO") }));
  expect(createPaths({ cwd: "/" }).resolve("a/b")).toEqual({
    kind: "unresolved",
    path: "/a/b",
    why: "/ cannot be read (EIO)",
  });
});

describe.runIf(PLATFORM === "linux")("where case matters", () => {
  test("names that differ only in case stay apart", () => {
    const root = tree("a", "A");
    const { resolve } = createPaths({ cwd: root });
    expect([resolve("a").path, resolve("A").path]).toEqual([`${root}/a`, `${root}/A`]);
  });

  test("a directory is not listed, since that is slow and may not be allowed", async () => {
    const root = tree("1.a", "2", "undefined");
    const { createPaths } = await loadOn("linux", () => ({ readdirSync: failing("EACCES") }));
    const { resolve } = createPaths({ cwd: root });
    expect([resolve("1.a").kind, resolve("2").kind]).toEqual(["resolved", "resolved"]);
  });

  test("a link is followed though its name would be too long in the other case", () => {
    const root = tree();
    const name = `${"ɐ".repeat(127)}1`;
    mkdirSync(`${root}/target`);
    symlinkSync("target", `${root}/${name}`);
    expect(createPaths({ cwd: root }).resolve(name).path).toBe(`${root}/target`);
  });
});
