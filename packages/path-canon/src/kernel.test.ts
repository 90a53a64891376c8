import {
  closeSync,
  lstatSync,
  mkdirSync,
  openSync,
  realpathSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { tree } from "../test/tree.ts";
import { contains, createPaths } from "./index.ts";

const name = fc.constantFrom("a", "b", "c");
const spelling = fc
  .array(fc.oneof({ arbitrary: name, weight: 3 }, fc.constantFrom("..", ".", "")), {
    minLength: 1,
    maxLength: 4,
  })
  .map((names) => `./${names.join("/")}`);
const entry = fc.record({
  at: fc.array(name, { minLength: 1, maxLength: 3 }),
  kind: fc.constantFrom("directory", "directory", "file", "link", "link", "absolute link"),
  target: spelling,
});
const world = fc.array(entry, { minLength: 6, maxLength: 14 });

function errorOf(action) {
  try {
    action();
    return undefined;
  } catch (error) {
    return error.code;
  }
}

/** Runs `check` on random spellings in random trees, and returns how often it gave each answer. */
async function inRandomTrees(check) {
  const scratch = tree();
  const tally = {};
  let count = 0;
  const property = fc.property(
    world,
    fc.array(spelling, { minLength: 20, maxLength: 20 }),
    (entries, spellings) => {
      const root = `${scratch}/${count++}`;
      const cwd = `${root}/a/b/c/a`;
      mkdirSync(cwd, { recursive: true });
      for (const { at, kind, target } of entries.toSorted((a, b) => a.at.length - b.at.length)) {
        const parents = at.slice(0, -1).map((_, depth) => [cwd, ...at.slice(0, depth + 1)].join("/"));
        const path = [cwd, ...at].join("/");
        if (!parents.every((parent) => lstatSync(parent, { throwIfNoEntry: false })?.isDirectory())) continue;
        if (kind === "directory") errorOf(() => mkdirSync(path));
        else if (kind === "file") errorOf(() => writeFileSync(path, "", { flag: "wx" }));
        else errorOf(() => symlinkSync(kind === "link" ? target : `${cwd}/${target}`, path));
      }
      for (const text of spellings) {
        const answer = check({ root, cwd, text, full: `${cwd}/${text}`, paths: createPaths({ cwd }) });
        tally[answer] = (tally[answer] ?? 0) + 1;
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 120 });
  return tally;
}

test("what the kernel opens is what was resolved, and its loops are unresolved", async () => {
  const tally = await inRandomTrees(({ text, full, paths }) => {
    const error = errorOf(() => statSync(full));
    if (error === "ELOOP") expect(paths.resolve(text).kind).toBe("unresolved");
    if (error) return error;
    const entry = statSync(full).isDirectory() ? "directory" : "file";
    expect(paths.resolve(text)).toEqual({ kind: "resolved", path: realpathSync.native(full), entry });
    return entry;
  });
  expect(Math.min(tally.ELOOP, tally.file, tally.directory)).toBeGreaterThan(30);
});

test("a file that the kernel creates appears where it was missing", async () => {
  const tally = await inRandomTrees(({ root, text, full, paths }) => {
    const predicted = paths.resolve(text);
    if (errorOf(() => statSync(full)) !== "ENOENT" || !contains(root, predicted.path)) return "skipped";
    if (errorOf(() => closeSync(openSync(full, "a")))) return "skipped";
    expect(predicted).toEqual({ kind: "resolved", path: realpathSync.native(full), entry: "missing" });
    return "created";
  });
  expect(tally.created).toBeGreaterThan(30);
});

test("without following, it names what lstat sees", async () => {
  const tally = await inRandomTrees(({ text, full, paths }) => {
    if (errorOf(() => lstatSync(full))) return "skipped";
    const { path } = paths.resolve(text, undefined, { follow: false });
    expect(lstatSync(path).ino).toBe(lstatSync(full).ino);
    return lstatSync(full).isSymbolicLink() ? "link" : "other";
  });
  expect(tally.link).toBeGreaterThan(30);
});

test("a resolved path resolves to itself", async () => {
  const tally = await inRandomTrees(({ text, paths }) => {
    const once = paths.resolve(text);
    if (once.kind === "resolved") expect(paths.resolve(once.path)).toEqual(once);
    return once.kind;
  });
  expect(tally.resolved).toBeGreaterThan(1000);
});

test("any text gives an absolute path", async () => {
  const { resolve } = createPaths({ cwd: tree() });
  await fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => resolve(text).path.startsWith("/")),
    { seed: 1 },
  );
});
