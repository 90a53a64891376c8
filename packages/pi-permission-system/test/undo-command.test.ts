import { globSync, rmSync, writeFileSync } from "node:fs";
import { openGate } from "@pi-permissions/gate";
import { expect, test } from "vitest";
import { filesIn, repositoryWorld, storeOf, withoutIds } from "./checkpoint-world.ts";
import { run, runJson, spawnProgram } from "./program.ts";
import { existing } from "./support.ts";

/** Makes a change under a checkpoint, as a host would for a call. Returns the checkpoint's id. */
async function change(world, command: string, make: () => unknown, turn = "1") {
  const gate = await openGate({ cwd: world.project, home: world.home, env: world.env });
  const call = { toolName: "bash", input: { command } };
  const started = await gate.checkpoints.start(call, await gate.assess(call), { turn });
  make();
  return (await started?.finish())?.id ?? "";
}

async function undo(world, ...args: string[]) {
  const { out, error, code } = await run(world, "undo", ...args);
  return [code, ...withoutIds(out + error).split("\n")];
}

test("it shows its plan, does it with --yes, and then reaches the call before", async () => {
  const world = repositoryWorld();
  const before = filesIn(world.project);
  await change(world, "make first", () => rmSync(world.path("drafts/idea.md")));
  await change(world, "make second", () => world.write("new.txt", "x"));

  expect(await undo(world)).toEqual([
    1,
    "ID  TIME  make second",
    "  remove   new.txt",
    "",
    "Nothing was undone. To do it: pi-permissions undo --yes",
  ]);
  expect(await undo(world, "--yes")).toEqual([
    0,
    "ID  TIME  make second",
    "  removed  new.txt",
    "",
    "Undone. To take the undo back: pi-permissions undo ID",
  ]);
  await undo(world, "-y");
  expect([filesIn(world.project), await undo(world)]).toEqual([before, [1, "There is nothing to undo."]]);
  expect(await undo(world, "--list", "-n", "3")).toEqual([
    0,
    ...["ID  TIME  make second  · undone", "  created  new.txt"],
    ...["ID  TIME  undo ID", "  deleted  new.txt"],
    ...["ID  TIME  undo ID", "  created  drafts/idea.md"],
    ...["", "The last 3 of 4 checkpoints. --limit shows more."],
  ]);
});

test("it names a file that has changed since, and takes that back only with --force", async () => {
  const world = repositoryWorld();
  await change(world, "make", () => [world.write("src/app.js", "call"), world.write("new.txt", "call")]);
  world.write("src/app.js", "user");
  const leftAlone = [
    "",
    "Left alone",
    "  src/app.js: it has changed since",
    "To take back 1 such path all the same: pi-permissions undo --force",
    "",
  ];
  expect(await undo(world, "--yes")).toEqual([
    ...[1, "ID  TIME  make", "  removed  new.txt", ...leftAlone],
    "Undone. To take the undo back: pi-permissions undo ID",
  ]);
  expect(await undo(world, "--yes")).toEqual([1, "ID  TIME  make", ...leftAlone, "Nothing was undone."]);

  const forced = await runJson(world, "undo", "--force", "--yes");
  expect(world.read("src/app.js")).toBe("edited\n");
  await undo(world, forced.undo, "--yes");
  expect(world.read("src/app.js")).toBe("user");
});

test("its JSON gives a planned step in the same form as a step that was done", async () => {
  const world = repositoryWorld();
  await change(world, "make", () => world.write("new.txt", "x"));
  const steps = [{ path: "new.txt", action: "remove", directory: false }];
  expect((await runJson(world, "undo")).steps).toEqual(steps);
  expect((await runJson(world, "undo", "--yes")).steps).toEqual(steps);
});

test("an id picks one call, and --turn those of the last turn", async () => {
  const world = repositoryWorld();
  const ids: string[] = [];
  for (const [name, turn] of Object.entries({ a: "1", b: "1", c: "2", d: "2" }))
    ids.push(await change(world, "make", () => world.write(name, "x"), turn));
  await undo(world, "--turn", "--yes");
  expect(existing(world, "a", "b", "c", "d")).toEqual(["a", "b"]);
  await undo(world, ids[0] ?? "", "--yes");
  expect(existing(world, "a", "b")).toEqual(["b"]);
});

test("wrong arguments, an empty store and a damaged one each get a plain answer", async () => {
  const world = repositoryWorld({ config: {} });
  expect([
    await undo(world),
    await undo(world, "nope"),
    await undo(world, "--list", "nope"),
    await undo(world, "nope", "--turn"),
    await undo(world, "--list", "--yes"),
  ]).toEqual([
    [1, 'This project has no checkpoints. To take them, set "checkpoints": true in the config.'],
    [1, 'This project has no checkpoint "nope".'],
    [1, 'This project has no checkpoint "nope".'],
    [2, "Give either an id or --turn."],
    [2, "error: option '--list' cannot be used with option '-y, --yes'"],
  ]);

  world.configure({ checkpoints: true });
  await change(world, "make", () => world.write("new.txt", "x"));
  for (const file of globSync(`${storeOf(world)}/*/checkpoints/*`)) writeFileSync(file, "{");
  expect([await undo(world, "--yes"), existing(world, "new.txt")]).toEqual([
    [1, expect.stringMatching(/^The checkpoint store is damaged: /)],
    ["new.txt"],
  ]);
});

test("names and labels stay text, and a long list of files is cut unless it is asked for by id", async () => {
  const world = repositoryWorld();
  const names = ["\x1b[2J\nx", ...Array.from({ length: 11 }, (_, index) => `f${index}`)];
  const id = await change(world, "make \x1b[31m\nmake", () => names.map((name) => world.write(name, "x")));
  const list = await undo(world, "--list");
  expect([list[1], list[2], list.at(-1)]).toEqual([
    "ID  TIME  make ‹ESC›[31m↵make",
    "  created  ‹ESC›[2J↵x",
    "  and 2 more: pi-permissions undo --list ID",
  ]);
  expect(await undo(world, "--list", id)).toHaveLength(2 + names.length);
  expect((await undo(world, "--yes"))[2]).toBe("  removed  ‹ESC›[2J↵x");
});

test("the program finds the project from a subfolder, but not from another repository inside it", async () => {
  const world = repositoryWorld({ files: { "vendor/lib/.git/HEAD": "" } });
  await change(world, "make", () => world.write("new.txt", "x"));
  expect(spawnProgram(world, ["-C", "vendor/lib", "undo", "--yes"]).out).toBe(
    "This project has no checkpoints.\n",
  );
  const { out, code } = spawnProgram(world, ["-C", "src", "undo", "--yes"]);
  expect([code, out.split("\n")[0], existing(world, "new.txt")]).toEqual([
    0,
    "In the project ~/project:",
    [],
  ]);
});
