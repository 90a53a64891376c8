import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { COMMIT, createProject, describeTree, hasGit } from "../../test/project.ts";
import { openCheckpoints } from "./index.ts";

const WORK = `mkdir -p src/deep; echo one > src/a; echo two > src/deep/b; echo run > run.sh; chmod 755 run.sh
  ln -s src/a link; printf 'ignored/\\n*.log\\n' > .gitignore; ${COMMIT}
  echo edited > src/a; mkdir -p drafts/empty ignored; echo draft > drafts/one; chmod 600 drafts/one
  echo staged > staged; git add staged; echo cache > ignored/cache; ln -s nowhere drafts/dangling`;

describe.skipIf(!hasGit)("undo brings back", () => {
  test.each([
    ["deleted files", "rm -r src drafts staged link"],
    ["overwritten files", "for f in src/a src/deep/b drafts/one staged; do echo lost > $f; done"],
    [
      "a file of the same size and time",
      "cp -p src/deep/b ~/b; echo TWO > src/deep/b; touch -r ~/b src/deep/b",
    ],
    ["the tree without new files", "mkdir -p new/deeper/empty; touch new/deeper/x src/deep/y; ln -s x z"],
    ["modes", "chmod 644 run.sh; chmod 700 src/a drafts; chmod 400 src/deep/b; chmod 500 src/deep"],
    ["links", "ln -sfn run.sh link; rm drafts/dangling; echo file > drafts/dangling; ln -sf ../link src/a"],
    ["empty directories", "rmdir drafts/empty"],
    ["renames", "mv src source; mv drafts/one uno; mv -f staged run.sh"],
    ["swapped files", "mv src/a x; mv src/deep/b src/a; mv x src/deep/b"],
    ["a file that became a directory", "rm src/a run.sh; mkdir src/a run.sh; touch src/a/x run.sh/y"],
    ["a directory that became a file", "rm -r src drafts; touch src drafts"],
    ["what git discarded", "git reset -q --hard; git clean -qfd"],
    ["what git stashed", "git stash -qu"],
    ["a file that the call began to ignore", "echo drafts >> .gitignore; echo lost > drafts/one"],
    [
      "the files of a call that commits",
      "echo new > src/deep/b; rm run.sh; git add -A; git commit -qm second",
    ],
    ["the files of a call that amends", "git rm -q src/deep/b; git commit -q --amend -m other"],
    ["the files of a call that switches branch", "git stash -q; git switch -q --orphan empty"],
  ])("%s", async (_, script) => {
    const project = createProject(WORK);
    const before = project.tree();
    await project.call(script);
    const after = project.tree();
    expect(after).not.toEqual(before);
    expect(await project.undo()).toEqual({});
    expect(project.tree()).toEqual(before);

    const { checkpoints } = await project.checkpoints.list();
    expect(await project.undo({ id: checkpoints.at(-1).id })).toEqual({});
    expect(project.tree()).toEqual(after);
  });

  test("files with odd names", async () => {
    const names = `' a b' -rf $'new\\nline' $'\\xff\\xfe' ':(top)x' '*' é $'e\\xcc\\x81' '"q"' 'back\\slash'`;
    const write = (folder) => `mkdir -p ${folder}; for n in ${names}; do echo "$n" > ${folder}/"$n"; done`;
    const project = createProject(`${write("tracked")}; ${write(".")}; ${COMMIT}; ${write("$'un\\xe9'")}`);
    const before = project.tree();
    await project.call(`rm -r -- tracked un* ${names}; ${write("new")}`);
    expect(await project.undo()).toEqual({});
    expect(project.tree()).toEqual(before);
  });

  test.each([
    ["a repository with no commit", "git init -q; mkdir d; echo a > d/a; echo b > b; git add b", "."],
    [
      "a folder of a repository",
      `mkdir -p in/d; echo a > in/d/a; echo o > o; ${COMMIT}; echo b > in/b`,
      "in",
    ],
    [
      "a linked worktree",
      `mkdir d; echo a > d/a; ${COMMIT}; git worktree add -q ~/other; echo b > ~/other/b`,
      "~/other",
    ],
    [
      "a submodule",
      `git init -q ~/module; (cd ~/module; echo a > a; echo c > c; ${COMMIT}); git init -q
      git -c protocol.file.allow=always submodule -q add ~/module d; ${COMMIT}; echo b > b; echo new | tee d/c d/e`,
      ".",
    ],
    [
      "a repository with SHA-256 ids",
      `git init -q --object-format=sha256; mkdir d; echo a > d/a; git add d; git commit -qm a; echo b > b`,
      ".",
    ],
    [
      "a file that git is told not to check",
      `mkdir d; echo a > d/a; echo b > b; ${COMMIT}; git update-index --assume-unchanged b
      git update-index --skip-worktree d/a; echo local | tee b d/a`,
      ".",
    ],
    [
      "a merge with conflicts",
      `mkdir d; echo a > d/a; echo b > b; ${COMMIT}; git switch -qc topic; echo x > b; git commit -qam x
      git switch -q main; echo y > b; git commit -qam y; git merge -q topic || true`,
      ".",
    ],
  ])("the files of %s", async (_, setup, at) => {
    const project = createProject(setup, { at });
    const before = project.tree();
    await project.call("rm -r d; echo lost > b; touch made");
    expect(await project.undo()).toEqual({});
    expect(project.tree()).toEqual(before);
  });

  test("the line ends that were on disk", async () => {
    const project = createProject(`printf '*.bat eol=crlf\\n*.txt text\\n' > .gitattributes
      printf 'a\\r\\nb\\r\\n' | tee crlf.bat crlf.txt; printf 'a\\nb\\n' | tee lf.bat lf.txt; ${COMMIT}`);
    const before = project.tree();
    await project.call("rm *.bat *.txt");
    expect(await project.undo()).toEqual({});
    expect(project.tree()).toEqual(before);
  });

  test("an edited file under a filter, and names the command for a clean one", async () => {
    const project = createProject(`git init -q; echo '*.bin filter=up' > .gitattributes
      git config filter.up.clean 'tr a-z A-Z'; git config filter.up.smudge 'tr A-Z a-z'
      echo clean > clean.bin; echo old > edited.bin; touch -d '1 hour ago' *.bin; ${COMMIT}; echo newer > edited.bin`);
    const before = project.tree();
    await project.call("rm *.bin");
    const leftAlone = await project.undo();
    expect(Object.keys(leftAlone)).toEqual(["clean.bin"]);
    project.run(leftAlone["clean.bin"].replace(/^.*?: /, ""));
    expect(project.tree()).toEqual(before);
  });

  test("the files of a call that is past the age limit but still listed", async () => {
    const project = createProject(WORK);
    const before = project.tree();
    await project.call("rm -r drafts");
    project.run("find ~/store -exec touch -t 202001010000 {} +");
    const later = openCheckpoints(project.settings);
    await later.undo(await later.planUndo());
    expect(project.tree()).toEqual(before);
  });

  test("only the named files, outside a repository", async () => {
    const project = createProject("mkdir d; echo a > d/a; echo b > b; echo c > c");
    const { c: _, ...expected } = project.tree();
    await project.call("rm -r d b c; mkdir -p x/y; touch x/y/z", { paths: ["d", "b", "x/y/z"] });
    expect(await project.undo()).toEqual({});
    expect(project.tree()).toEqual(expected);
    expect(project.stored()).toEqual(["", "a\n", "b\n"]);
  });

  test("the tree after any script of file operations", async () => {
    const path = fc.constantFrom(
      ...["src", "src/a", "src/deep", "src/deep/b", "run.sh", "link", "drafts", "drafts/one"],
      ...["drafts/empty", "drafts/dangling", "staged", "new", "new/x", "src/new"],
    );
    const operation = fc
      .tuple(path, path, fc.constantFrom("700", "755", "744"), fc.nat(11))
      .map(
        ([a, b, mode, kind]) =>
          [
            `echo ${b} > ${a}`,
            `echo more >> ${a}`,
            `rm -rf ${a}`,
            `mkdir -p ${a}`,
            `mv ${a} ${b}`,
            `cp -a ${a} ${b}`,
            `ln -sfn ${b} ${a}`,
            `ln -f ${a} ${b}`,
            `chmod ${mode} ${a}`,
            `git add -A; git commit -qm step`,
            `git checkout -q -- ${a}`,
            `git stash -qu`,
          ][kind],
      );
    const script = fc
      .array(operation, { minLength: 1, maxLength: 8 })
      .map((steps) => `{ ${steps.join("; ")}; } 2> /dev/null || true`);
    await fc.assert(
      fc.asyncProperty(script, script, async (setup, line) => {
        const project = createProject(`${WORK}; ${setup}`);
        const before = project.tree();
        await project.call(line);
        expect([await project.undo(), project.tree()]).toEqual([{}, before]);
      }),
      { seed: 1, numRuns: Number(process.env.UNDO_RUNS ?? 30) },
    );
  });
});

describe.skipIf(!hasGit)("undo keeps", () => {
  test("what the user has changed or made since, unless it is forced", async () => {
    const project = createProject(WORK);
    const before = project.tree();
    await project.call("echo agent | tee src/a staged made; mkdir new; touch new/x; rm run.sh");
    project.run("echo user | tee src/a made new/mine run.sh drafts/one");
    const since = "it has changed since";
    expect(await project.undo()).toEqual({ made: since, "run.sh": since, "src/a": since });
    const kept = { ...before, "drafts/one": "600 user\n", "new/": "755", "new/mine": "644 user\n" };
    const usersTree = { ...kept, made: "644 user\n", "run.sh": "644 user\n", "src/a": "644 user\n" };
    expect(project.tree()).toEqual(usersTree);

    expect(await project.undo({ force: true })).toEqual({});
    expect(project.tree()).toEqual(kept);
    await project.undo({ id: (await project.checkpoints.list()).checkpoints.at(-1).id });
    expect(project.tree()).toEqual(usersTree);
  });

  test("a file that changed after the plan was shown", async () => {
    const project = createProject(WORK);
    await project.call("echo agent > src/a");
    const plan = await project.checkpoints.planUndo();
    project.run("echo user > src/a");
    expect((await project.checkpoints.undo(plan)).done).toEqual([]);
    expect(project.world.read("src/a")).toEqual("user\n");
  });

  test.each([
    ["content", "echo later > src/a"],
    ["mode", "chmod 600 src/a"],
    ["size, past the limit", "seq 100 > src/a"],
  ])("a file whose %s changed after a forced plan was shown", async (_, edit) => {
    const project = createProject(WORK, { limits: { fileBytes: 100 } });
    await project.call("echo agent | tee src/a staged");
    project.run("echo user | tee src/a staged");
    const plan = await project.checkpoints.planUndo({ force: true });
    project.run(edit);
    const expected = { ...project.tree(), staged: "644 staged\n" };
    expect((await project.checkpoints.undo(plan)).leftAlone).toEqual([
      { path: "src/a", why: "it changed after the plan was shown", forceable: true },
    ]);
    expect(project.tree()).toEqual(expected);
  });

  test("what a call made from a file that cannot be brought back, unless it is forced", async () => {
    const project = createProject(`${WORK}; seq 100 > large`, { limits: { fileBytes: 100 } });
    const { large: _, ...others } = project.tree();
    await project.call("head -1 large > packed; rm large staged");
    const large = "it is over the size limit for one file";
    expect(await project.undo()).toEqual({
      large,
      packed: "it may be all that is left of large, which cannot be brought back",
    });
    expect(project.tree()).toEqual({ ...others, packed: "644 1\n" });
    expect([await project.undo({ force: true }), project.tree()]).toEqual([{ large }, others]);
  });

  test("what a call made from an ignored file that it deleted", async () => {
    const project = createProject(`${WORK}; echo one > one.log; echo two > two.log`);
    expect(await project.call("rm one.log")).toEqual(undefined);
    await project.call("cat two.log > packed; rm two.log");
    expect(await project.undo()).toEqual({
      "two.log": "git ignores it",
      packed: "it may be all that is left of two.log, which cannot be brought back",
    });
    expect(project.world.read("packed")).toEqual("two\n");
  });

  test("a new file past the limit, and does not claim that it has changed", async () => {
    const project = createProject(COMMIT, { limits: { checkpointFiles: 1 } });
    await project.call("touch a b");
    expect(await project.undo()).toEqual({
      b: "it may have changed since, and was not recorded because there are too many uncommitted files",
    });
  });

  test("the files whose old content git has dropped, also under a new name", async () => {
    const project = createProject(`echo a > a; echo b > b; ${COMMIT}; echo c > c`);
    await project.call("echo new > a; mv b moved; rm c");
    project.run("git commit -qa --amend -m other; git reflog expire --expire=now --all");
    project.run("git gc -q --prune=now");
    expect(await project.undo()).toEqual({
      a: "git no longer has its content",
      b: "git no longer has its content",
      moved: "it may be all that is left of b, which cannot be brought back",
    });
    expect(project.tree()).toEqual({ a: "644 new\n", c: "644 c\n", moved: "644 b\n" });
  });

  test("a changed file that it could not save, and says so before it is forced", async () => {
    const project = createProject(COMMIT, { limits: { fileBytes: 100 } });
    await project.call("touch data");
    project.run("seq 100 > data");
    expect(await project.undo()).toEqual({
      data: "it has changed since, and what it holds now would be lost for good, because it is over the size limit for one file",
    });
  });

  test("a new directory that holds other files, and does not say that it removed it", async () => {
    const project = createProject(WORK);
    await project.call("mkdir new; touch new/x new/run.log");
    const { done } = await project.checkpoints.undo(await project.checkpoints.planUndo());
    expect(done).toEqual([{ path: "new/x", action: "remove", directory: false }]);
    expect(project.run("ls new")).toEqual("run.log\n");
  });

  test("files that the call did not make: ignored before, moved in, or in a new repository", async () => {
    const project = createProject(`${WORK}; echo only > ~/outside; echo old > old.log; sleep 0.05`);
    await project.call("rm .gitignore; mv ~/outside inside; git init -q clone; touch clone/x");
    expect(await project.undo()).toEqual({
      inside: "it was moved here, and may be the only copy",
      clone: "it is a repository",
    });
    expect(project.run("cat inside old.log ignored/cache clone/x")).toEqual("only\nold\ncache\n");
  });

  test("what lies behind a link that has taken a directory's place", async () => {
    const project = createProject(`${WORK}; mkdir ~/outside; echo safe | tee ~/outside/one ~/outside/made`);
    const outside = describeTree(project.world.path("~/outside"));
    await project.call("rm drafts/one; touch drafts/made");
    project.run("rm -r drafts; ln -s ~/outside drafts");
    expect(await project.undo({ force: true })).toEqual({ "drafts/one": "drafts is no longer a directory" });
    expect(describeTree(project.world.path("~/outside"))).toEqual(outside);
  });

  test("the repository byte for byte, and runs nothing that it configures", async () => {
    const project = createProject(`${WORK}; git stash -q; git stash apply -q; touch src/deep/b
      printf '#!/bin/sh\\ntouch ~/ran; cat\\n' > ~/program; chmod +x ~/program; echo '*.sh filter=x' > .gitattributes
      for key in core.fsmonitor core.pager filter.x.{clean,smudge,process}; do git config $key ~/program; done
      ln -s ~/program .git/hooks/post-index-change; touch run.sh`);
    const history = describeTree(project.world.path(".git"));
    await project.call("rm -r src drafts; touch new");
    expect(await project.undo()).toEqual({});
    expect(describeTree(project.world.path(".git"))).toEqual(history);
    expect(project.run("ls ~")).not.toContain("ran");
  });

  test("the commits and the branch that the call made", async () => {
    const project = createProject(WORK);
    await project.call("git switch -qc topic; echo new > run.sh; git commit -qam second");
    await project.undo();
    expect(project.run("git log --format='%s%d'; cat run.sh")).toEqual(
      "second (HEAD -> topic)\nfirst (main)\nrun\n",
    );
  });
});

describe.skipIf(!hasGit)("which calls an undo is about", () => {
  const labels = async ({ checkpoints }, target) =>
    (await checkpoints.planUndo(target)).checkpoints.map(({ label }) => label);

  test("the last one that changed files, then the one before it", async () => {
    const project = createProject(COMMIT);
    await project.call("echo 1 > a");
    await project.call("echo 2 > a");
    expect(await project.call("touch a; git add a; git commit -qm a")).toEqual(undefined);
    await project.undo();
    expect(project.tree()).toEqual({ a: "644 1\n" });
    await project.undo();
    expect([project.tree(), await labels(project)]).toEqual([{}, []]);
  });

  test("one by its id, or all of a turn", async () => {
    const project = createProject(COMMIT);
    const { id } = await project.call("touch a", { turn: "first" });
    await project.call("echo 1 > b", { turn: "first" });
    await project.call("echo 2 > b; touch c", { turn: "second" });
    await project.call("echo 3 > b; rm c", { turn: "second" });
    await project.undo({ turn: true });
    expect(project.tree()).toEqual({ a: "644 ", b: "644 1\n" });
    await project.undo({ id });
    expect(project.tree()).toEqual({ b: "644 1\n" });
    await expect(project.undo({ id: "nothing" })).rejects.toThrow(
      'This project has no checkpoint "nothing".',
    );
  });

  test("a call is not blamed for what another one did meanwhile", async () => {
    const project = createProject(WORK);
    const long = await project.checkpoints.start({ label: "long" });
    project.run("touch by-long");
    const paths = async (finishing) => (await finishing).changes.map(({ path }) => path);
    expect(await paths(project.call("echo short > src/a"))).toEqual(["src/a"]);
    expect(await paths(long.finish())).toEqual(["by-long"]);
  });
});

describe.skipIf(!hasGit)("a checkpoint does not hold", () => {
  test("a directory with a repository's history in it", async () => {
    const project = createProject(
      `${COMMIT}; mkdir -p plain outer/inner; cd outer/inner; touch a; ${COMMIT}`,
    );
    const { holds } = await project.checkpoints.start({ label: "call" });
    const paths = ["plain", "outer/inner/a", "outer/inner", "outer", "."];
    expect(paths.filter((path) => holds(project.world.path(path)))).toEqual(["plain", "outer/inner/a"]);
  });

  test("the untracked files of a home directory whose path has a link in it", async () => {
    const { world, settings, stored } = createProject(
      `${COMMIT}; echo private > notes; ln -s "$PWD" ~/linked`,
    );
    const env = { ...world.env, HOME: world.path("~/linked") };
    await openCheckpoints({ ...settings, env }).start({ label: "call" });
    expect(stored()).toEqual([]);
  });
});
