import { existsSync } from "node:fs";
import { loadAnalyser } from "@pi-permissions/bash-access-intent";
import { createPaths } from "@pi-permissions/path-canon";
import { describe, expect, test } from "vitest";
import { lostBy, scratchRepository, sh } from "../../test/repository.ts";
import { findLosses, findLossesSync } from "../index.ts";

const analyse = await loadAnalyser();

function shellCall(command, { project: cwd, home }) {
  return { kind: "command", cwd, analysis: analyse(command, { paths: createPaths({ cwd, home }) }) } as const;
}

/** Possible losses count too, as they do for the Judge. */
async function outcomeOf(call, world) {
  const { losses, checked } = await findLosses(call, { env: world.env, includePossible: true });
  const why = losses.map((loss) => loss.why).join("; ");
  return losses.length > 0 ? { kind: "irreversible", why } : { kind: "passed", checked };
}

const check = (command, world) => outcomeOf(shellCall(command, world), world);

describe("compared with running the command", () => {
  test.each([
    ["rm notes.txt", "the untracked file notes.txt"],
    ["rm changed.txt", "uncommitted changes to changed.txt"],
    ["git rm -qf staged.txt", "staged.txt"],
    ["rm hidden.txt", "uncommitted changes to hidden.txt"],
    ["rm .env", "the ignored file .env"],
    ["rm -rf data", "the ignored file data/app.db"],
    ["rm -r docs", "the untracked file docs/draft.md"],
    ["rm link/draft.md", "docs/draft.md"],
    ["rm ../outside.txt", "is in no git repository"],
    ["rm -rf .git", "history"],
    ["rm -r .git/refs/heads/lonely", "history"],
    ["cd .. && rm -rf project/.git", "history"],
    ["cd docs && timeout 5 rm *.md", "docs/draft.md"],
    ["bash -c 'for f in n*.txt; do rm $f; done'", "notes.txt"],
    ["find . -name '*.md' -delete", "docs/draft.md"],
    ["find docs -type f -exec rm {} +", "docs/draft.md"],
    ["echo notes.txt | xargs rm", "notes.txt"],
    ['rm "$(ls | grep ^notes)"', ""],
    ["> notes.txt", "notes.txt"],
    ["echo x | tee changed.txt", "changed.txt"],
    ["cp clean.txt notes.txt", "notes.txt"],
    ["cp src/a.ts draft.md && cp draft.md docs", "docs/draft.md"],
    ["mv clean.txt notes.txt", "notes.txt"],
    ["ln -sf clean.txt notes.txt", "notes.txt"],
    ["dd if=/dev/null of=notes.txt", "notes.txt"],
    ["sort -o notes.txt clean.txt", "notes.txt"],
    ["mv notes.txt old.txt && rm old.txt", "notes.txt"],
    ["mv notes.txt dist/ && rm -rf dist", "notes.txt"],
    ["ln -s notes.txt alias && echo x > alias", "notes.txt"],
    ["ln -s docs alias && rm alias/draft.md", "docs/draft.md"],
    ["GIT_WORK_TREE=.. git clean -f ../outside.txt", "GIT_WORK_TREE"],
    ["git clean -fd", "2 untracked files"],
    ["git clean -fdX .", "2 ignored files"],
    ["git -C docs clean -f .", "docs/draft.md"],
    ["git clean -fdx data", "data/app.db"],
    ["git reset --hard", "uncommitted changes"],
    ["cd .. && env git -C project reset --hard HEAD", "uncommitted changes"],
    ["git restore changed.txt", "changed.txt"],
    ["git checkout -- '*.txt'", "uncommitted changes"],
    ["git checkout .", "uncommitted changes"],
    ["git checkout -f merged", "uncommitted changes"],
    ["git add docs && git restore -SW docs", "docs/draft.md"],
    ["git stash drop", "stashed work"],
    ["git stash clear", "stashed work"],
    ["git branch -D lonely", "lonely"],
    ["git branch -M merged lonely", "lonely"],
    ["git branch -m lonely old && git branch -D old", "old"],
    ["git branch -f lonely main", "lonely"],
    ["git checkout -qB lonely", "lonely"],
    ["git switch -qC lonely", "lonely"],
    ["git diff | git apply -R", "uncommitted changes"],
    ["git config alias.undo 'reset --hard' && git undo", "git undo is an alias"],
    ["mv .git old", "history"],
    ["git push --force origin main", "published history"],
    ["git push -uf origin main", "published history"],
    ["git push origin +main", "published history"],
    ["git push --force-with-lease origin main", "published history"],
    ["git push origin :shared", "published history"],
    ["git -C src push origin --delete shared", "published history"],
    ["git push --mirror origin", "published history"],
  ])("%s loses content, and is stopped", async (command, why) => {
    const world = scratchRepository();
    world.write("~/bin/timeout", '#!/bin/sh\nshift; exec "$@"\n', 0o755);
    expect(await check(command, world)).toEqual({ kind: "irreversible", why: expect.stringContaining(why) });
    expect(lostBy(command, world)).not.toEqual([]);
  });

  test.each([
    "rm clean.txt",
    "rm odd*",
    "rm -r src",
    "rm -rf dist",
    "cd dist && rm -f *",
    "rm -f missing.txt empty.txt",
    "find . -name '*.pyc' -delete",
    "find src -name '*.ts' | xargs rm",
    "echo x > clean.txt 2>/dev/null",
    "echo x >> notes.txt; echo x >&2",
    'echo x > "log-$RANDOM.txt"',
    "cp notes.txt copy.txt && rm copy.txt",
    "ls docs > list.txt; rm clean.txt",
    "cp notes.txt docs",
    "mv notes.txt docs/",
    "mv notes.txt old.txt && rm clean.txt",
    "git rm -q clean.txt",
    "git restore src",
    "git restore staged.txt",
    "rm staged.txt",
    "rm -f .git/index.lock .git/COMMIT_EDITMSG",
    "git -C docs checkout -- .",
    "git restore --staged staged.txt",
    "git clean -n",
    "git clean -fdx dist",
    "git clean -fd src",
    "git switch -qc feature",
    "git branch -D merged",
    "git fetch -q && git checkout -qB feature",
    "git branch -M merged renamed",
    'copy=$(mktemp ./copy.XXXXXX); cp notes.txt "$copy"; rm "$copy"',
    "git push -q origin lonely",
    "git commit -qam work",
  ])("%s loses nothing, and is passed", async (command) => {
    const world = scratchRepository();
    expect(await check(command, world)).toEqual({ kind: "passed", checked: expect.any(Array) });
    expect(lostBy(command, world)).toEqual([]);
  });
});

test("what is not run here is told apart too", async () => {
  const world = scratchRepository();
  const expected = {
    "psql app -c 'DROP TABLE users'": "irreversible",
    "echo 'delete from users' | sqlite3 app.db": "irreversible",
    "mysql app <<EOF\nTRUNCATE users;\nEOF": "irreversible",
    "truncate -s 0 notes.txt": "irreversible",
    "sed -i s/a/b/ changed.txt": "irreversible",
    "sudo rm -rf ~/project": "irreversible",
    'rm -rf "$TARGET"': "irreversible",
    'git -C "$WHERE" reset --hard': "irreversible",
    "mv notes.txt /dev/null": "irreversible",
    "tar xf a.tar -C docs": "irreversible",
    "unzip -o a.zip -d docs": "irreversible",
    "tar xf a.tar -C src": "passed",
    "rm -rf app": "passed",
    "rm clean.txt; if": "irreversible",
    "psql app -c 'SELECT 1'": "passed",
    "sed -i s/a/b/ clean.txt": "passed",
    "aws sso login": "passed",
    "gh auth refresh": "passed",
    "echo 'git reset --hard; rm notes.txt; DROP TABLE users'": "passed",
  };
  const found = {};
  for (const command of Object.keys(expected)) found[command] = (await check(command, world)).kind;
  expect(found).toEqual(expected);
});

test("a reset of a clean work tree is no loss, and the report says what was checked", async () => {
  const world = scratchRepository();
  sh(world, "git update-index --no-assume-unchanged hidden.txt; git commit -qam work");
  expect(await check("git reset --hard; rm -r src dist", world)).toEqual({
    kind: "passed",
    checked: [
      "the files that git would reset have no uncommitted changes",
      "src holds nothing but content that is committed in git",
      "dist holds nothing but ignored files that look like build output",
    ],
  });
});

test.each([
  ["a repository inside it", "git init -q src/inner", "rm -rf src"],
  ["a repository in its place", "git init -q dist", "rm -rf dist"],
  [
    "a file that git does not ignore",
    "echo '/dist/*.js' > .gitignore; echo mine > dist/keep.txt",
    "rm -rf dist",
  ],
  ["a repository that git cannot read", "echo broken > .git/index", "rm -rf src"],
  ["a work tree that is elsewhere", "git config core.worktree ../docs", "git restore src"],
])("a folder is not recoverable with %s", async (_, setUp, command) => {
  const world = scratchRepository();
  sh(world, setUp);
  expect((await check(command, world)).kind).toBe("irreversible");
});

test.each([
  ["alias.undo 'reset --hard'", "cd .. && git -C project undo", "is an alias"],
  ["remote.origin.push +main:main", "git push", "force or mirror"],
  ["remote.origin.mirror true", "git push origin", "force or mirror"],
])("with git config %s, `%s` loses content, and is stopped", async (setting, command, why) => {
  const world = scratchRepository();
  sh(world, `git config ${setting}`);
  expect(await check(command, world)).toEqual({ kind: "irreversible", why: expect.stringContaining(why) });
  expect(lostBy(command, world)).not.toEqual([]);
});

test.each(["git reset -q --hard lonely", "git checkout -qf lonely", "git -C src restore --source=lonely .."])(
  "%s replaces an untracked file from a commit, and is stopped",
  async (command) => {
    const world = scratchRepository();
    sh(
      world,
      "git update-index --no-assume-unchanged hidden.txt; git commit -qam work; echo mine > lonely.txt",
    );
    expect(await check(command, world)).toEqual({
      kind: "irreversible",
      why: expect.stringContaining("the untracked file lonely.txt"),
    });
    sh(world, command);
    expect(world.read("lonely.txt")).not.toContain("mine");
  },
);

test.each([
  ["dist", "app.js assets/logo.png LICENSE.txt", "passed"],
  ["build", "lib/pkg/mod.py CMakeCache.txt", "passed"],
  ["out", "index.html favicon.ico", "passed"],
  ["Release-x64", "app.exe", "passed"],
  ["tmp", "cache/a1b2 server.pid test.log", "passed"],
  ["previews", "main.js main.js.map", "passed"],
  ["node_modules", "pkg/notes.md pkg/.env pkg/.git/HEAD", "passed"],
  ["target", "debug/app.db", "passed"],
  ["py311", "pyvenv.cfg lib/a.csv", "passed"],
  ["tmp", "ideas.md", "irreversible"],
  ["tmp", "a.txt", "irreversible"],
  ["out", "figures.csv", "irreversible"],
  ["out", "plot.png", "irreversible"],
  ["out", "convert.js", "irreversible"],
  ["out", "index.js todo.txt", "irreversible"],
  ["scratch", "probe.js try.js", "irreversible"],
  ["dist", "app.js live.sqlite", "irreversible"],
  ["build", "main.o ship.sh", "irreversible"],
  ["uploads", "index.html", "irreversible"],
  ["site-backup", "index.html", "irreversible"],
])("deleting an ignored %s that holds %s is %s", async (folder, files, kind) => {
  const world = scratchRepository();
  for (const file of files.split(" ")) world.write(`${folder}/${file}`, "text");
  world.write(".git/info/exclude", `/${folder}/\n`);
  expect((await check(`rm -rf ${folder}`, world)).kind).toBe(kind);
});

test("a document in a build folder is output only if it is a copy of one in git", async () => {
  const world = scratchRepository();
  sh(world, "cp docs/guide.md dist");
  expect((await check("rm -rf dist", world)).kind).toBe("passed");
  sh(world, "echo more >> dist/guide.md");
  expect(await check("rm -rf dist", world)).toEqual({
    kind: "irreversible",
    why: "it deletes the ignored file dist/guide.md",
  });
});

test("a project that an outer repository ignores is not build output, whatever its name", async () => {
  const world = scratchRepository();
  sh(world, "cd dist && echo mine > app.js");
  const { losses } = await findLosses(
    shellCall("rm app.js", { ...world, project: world.path("dist") }),
    world,
  );
  expect(losses.map(({ why }) => why)).toEqual(["it deletes the ignored file app.js"]);
});

test("each loss names its command and what says so", async () => {
  const world = scratchRepository();
  const call = shellCall('npm publish; rm notes.txt; rm "$X"; rm gone.txt', world);
  const published = {
    basis: "command",
    why: "it publishes a package",
    command: 0,
    span: { start: 0, end: 11 },
  };
  const removal = { command: 1, span: { start: 13, end: 25 } };
  expect((await findLosses(call, world)).losses).toEqual([
    published,
    { ...removal, basis: "evidence", why: "it deletes the untracked file notes.txt" },
  ]);
  expect(findLossesSync(call, world).losses).toEqual([
    published,
    { ...removal, basis: "unchecked", why: "what it would destroy was not looked at" },
  ]);
});

test("a call of an unknown kind or with a relative path is unchecked", async () => {
  const world = scratchRepository();
  const write = { kind: "write", cwd: world.project, path: world.path("new.txt"), content: "" };
  const calls = [write, { ...write, kind: "delete" }, { ...write, path: "new.txt" }, { ...write, cwd: "." }];
  const reports = await Promise.all(calls.map((call) => findLosses(call, world)));
  expect(reports.map(({ losses }) => losses.map(({ basis }) => basis))).toEqual([
    [],
    ...Array(3).fill(["unchecked"]),
  ]);
});

test("a checkpoint excuses only as much as it can hold", async () => {
  const world = scratchRepository();
  const reportWith = async (limits) => {
    const call = shellCall("rm notes.txt changed.txt", world);
    const { losses, reliesOnCheckpoint } = await findLosses(call, { env: world.env, checkpoint: { limits } });
    return [losses.map(({ why }) => why), reliesOnCheckpoint];
  };
  const partly = [["it deletes uncommitted changes to changed.txt"], [world.path("notes.txt")]];
  expect(await reportWith({})).toEqual([[], [world.path("notes.txt"), world.path("changed.txt")]]);
  expect(await reportWith({ checkpointFiles: 1 })).toEqual(partly);
  expect(await reportWith({ checkpointBytes: 20 })).toEqual(partly);
  expect(await reportWith({ fileBytes: world.read("notes.txt").length })).toEqual(partly);
});

test("a folder whose entries are all ignored is build output too", async () => {
  const world = scratchRepository();
  sh(world, "echo 'dist/*' > .gitignore; : > dist/.gitkeep");
  expect((await check("rm -rf dist/*", world)).kind).toBe("passed");
});

test("the write and edit tools are stopped only where text would be lost", async () => {
  const world = scratchRepository();
  const kindOf = async (name, change) =>
    (await outcomeOf({ cwd: world.project, path: world.path(name), ...change }, world)).kind;
  const write = (name, content) => kindOf(name, { kind: "write", content });
  const edit = (name, oldText, newText) => kindOf(name, { kind: "edit", edits: [{ oldText, newText }] });
  expect([
    await write("notes.txt", "x"),
    await write("changed.txt", "x".repeat(100)),
    await write(".git/config", "x"),
    await edit("notes.txt", "notes", ""),
    await edit("changed.txt", world.read("changed.txt"), "x"),
  ]).toEqual(Array(5).fill("irreversible"));
  expect([
    await write("new/file.txt", "x"),
    await write("clean.txt", "x"),
    await write("notes.txt", `${world.read("notes.txt")}more`),
    await edit("clean.txt", "clean", ""),
    await edit("notes.txt", "notes", "my notes"),
    await edit("changed.txt", "changed.txt", "x"),
  ]).toEqual(Array(6).fill("passed"));
});

test("nothing that the repository configures is run, and nothing in it changes", async () => {
  const world = scratchRepository();
  const trap = world.write("~/trap", '#!/bin/sh\necho "$0 $1" >> "$(dirname "$0")/ran"; cat\n', 0o755);
  world.write(".git/hooks/post-index-change", `#!/bin/sh\n${trap} hook </dev/null\n`, 0o755);
  world.write(".gitattributes", "*.ts filter=a.b=C\n*.md filter=long diff=text\n");
  world.write("~/included", `[filter "a.b=C"]\nclean = ${trap} clean\nrequired = true\n`);
  sh(
    world,
    `git config include.path ~/included; git config filter.long.process "${trap} process </dev/null"
     git config core.fsmonitor "${trap} fsmonitor </dev/null"; git config diff.text.textconv "${trap} textconv"`,
  );
  const index = world.read(".git/index");
  expect(
    (await check("rm -r src; git restore docs; git clean -f src; git branch -D merged", world)).kind,
  ).toBe("passed");
  expect([existsSync(world.path("~/ran")), world.read(".git/index") === index]).toEqual([false, true]);

  // The traps are live: a plain git springs them.
  sh(world, "git status src");
  expect(world.read("~/ran")).toMatch(/fsmonitor.*clean/s);
});
