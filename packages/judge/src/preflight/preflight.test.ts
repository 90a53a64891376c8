import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { shellCall } from "../../test/analyse.ts";
import { lostBy, scratchRepository, sh } from "../../test/repository.ts";
import { preflight } from "./index.ts";

const check = (command, world) => preflight(shellCall(command, world.project, world.home));

describe("compared with running the command", () => {
  test.each([
    ["rm notes.txt", "notes.txt is untracked"],
    ["rm changed.txt", "changed.txt has uncommitted changes"],
    ["git rm -qf staged.txt", "staged.txt"],
    ["rm hidden.txt", "hidden.txt has uncommitted changes"],
    ["rm .env", ".env is ignored"],
    ["rm -rf data", "data/app.db is ignored"],
    ["rm -r docs", "docs/draft.md is untracked"],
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
    ["git clean -fd", "without naming them"],
    ["git clean -fdX .", "without naming them"],
    ["git -C docs clean -f .", "docs/draft.md"],
    ["git clean -fdx data", "data/app.db"],
    ["git reset --hard", "uncommitted work"],
    ["cd .. && env git -C project reset --hard HEAD", "uncommitted work"],
    ["git restore changed.txt", "changed.txt"],
    ["git checkout -- '*.txt'", "uncommitted work"],
    ["git checkout .", "uncommitted work"],
    ["git checkout -f merged", "uncommitted work"],
    ["git add docs && git restore -SW docs", "docs/draft.md"],
    ["git stash drop", "stashed work"],
    ["git stash clear", "stashed work"],
    ["git branch -D lonely", "lonely"],
    ["git branch -M merged lonely", "lonely"],
    ["git branch -m lonely old && git branch -D old", "old"],
    ["git branch -f lonely main", "lonely"],
    ["git checkout -qB lonely", "lonely"],
    ["git switch -qC lonely", "lonely"],
    ["git diff | git apply -R", "uncommitted work"],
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
  ])("%s loses nothing, and goes to the model", async (command) => {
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
    "rm -rf app": "irreversible",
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

test("a reset of a clean work tree goes to the model, which is told what was checked", async () => {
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
  ["a work tree that is elsewhere", "git config core.worktree ../docs", "rm -rf src"],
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
      why: expect.stringContaining("lonely.txt is untracked"),
    });
    sh(world, command);
    expect(world.read("lonely.txt")).not.toContain("mine");
  },
);

test("an ignored folder is build output by its name or by all that it holds", async () => {
  const world = scratchRepository();
  const expected = {
    "artifacts/report.txt": "passed",
    ".output/server.json": "passed",
    "Release-x64/app": "passed",
    "tmp/a.txt": "passed",
    "previews/assets/main.js": "passed",
    "scratch/plan.md": "irreversible",
    "uploads/page.html": "irreversible",
    "site-backup/site.sql": "irreversible",
  };
  const found = {};
  for (const file of Object.keys(expected)) {
    const [folder] = file.split("/");
    world.write(file, "text");
    world.write(".git/info/exclude", `/${folder}/\n`);
    found[file] = (await check(`rm -rf ${folder}`, world)).kind;
  }
  expect(found).toEqual(expected);
});

test("a folder whose entries are all ignored is build output too", async () => {
  const world = scratchRepository();
  sh(world, "echo 'dist/*' > .gitignore; : > dist/.gitkeep");
  expect((await check("rm -rf dist/*", world)).kind).toBe("passed");
});

test("the write and edit tools are stopped only where text would be lost", async () => {
  const world = scratchRepository();
  const kindOf = async (name, change) =>
    (await preflight({ tool: change.kind, cwd: world.project, path: world.path(name), ...change })).kind;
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
