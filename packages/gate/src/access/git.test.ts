import { spawnSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createWorld } from "../../../../testkit/world.ts";
import { openGate } from "../index.ts";

const hasGit = spawnSync("git", ["--version"]).status === 0;
const bash = (command) => ({ toolName: "bash", input: { command } });

/** A world in which `script` has run, with a gate that filters output and one that does not. */
function repository(permission, script) {
  const made = {};
  beforeAll(async () => {
    const world = createWorld({ config: { permission } });
    const run = (line) =>
      spawnSync("bash", ["-c", line], { cwd: world.project, env: world.env, encoding: "utf8" });
    expect(run(`set -e; exec 2>&1; ${script}`)).toMatchObject({ status: 0 });
    const options = { cwd: world.project, home: world.home, env: world.env };
    const gate = await openGate({ ...options, filtersOutput: true });
    const action = async (line, by = gate) => (await by.assess(bash(line))).verdict.action;
    Object.assign(made, { world, run, gate, action, unfiltered: await openGate(options) });
  }, 60_000);
  afterAll(() => made.world.remove());
  return made;
}

describe.skipIf(!hasGit)("a repository that the agent could have configured", () => {
  const permission = {
    "*": "allow",
    bash: {
      "*": "ask",
      "@read-only": "allow",
      "mkdir *": "allow",
      "cp *": "allow",
      "echo *": "allow",
      "make *": "allow",
    },
  };
  const made = repository(
    permission,
    `printf '#!/bin/sh\\ntouch ~/ran\\n' > ~/hook; chmod +x ~/hook
    git init -q ~/origin; (cd ~/origin; touch a; git add a; git commit -qm a)
    git init -q; mkdir src; touch src/a; git add src; git commit -qm a
    git -c protocol.file.allow=always submodule -q add ~/origin module; git worktree add -q ~/tree
    git config core.editor vi; git -C module config core.editor vi
    for name in clone monitor included inline continued hooked moved husky; do git clone -q ~/origin $name; done
    git -C monitor config core.fsmonitor ~/hook; mkdir monitor/deep
    printf '[core]\\nfsmonitor = ~/hook\\n' > ~/more; git -C included config include.path ~/more
    echo '[core] fsmonitor = ~/hook' >> inline/.git/config
    printf '[core]\\neol = lf \\\\\\n[user]\\nfsmonitor = ~/hook\\n' >> continued/.git/config
    sed -i.old 's/^eol/whitespace/' continued/.git/config
    mkdir -p hooked/.git/hooks moved/h; cp ~/hook hooked/.git/hooks/post-index-change; cp ~/hook moved/h/post-index-change
    git -C moved config core.hooksPath h; git -C husky config core.hooksPath .husky/_; touch -t 200001010000 hooked/a moved/a
    mkdir -p plain/objects plain/refs plain/deep pointer; echo 'ref: refs/heads/x' > plain/HEAD
    printf '[core]\\nrepositoryformatversion = 0\\nbare = false\\nworktree = .\\nfsmonitor = ~/hook\\n' > plain/config
    echo 'gitdir: ../monitor/.git' > pointer/.git`,
  );
  const outcome = async (line) => {
    const action = await made.action(line);
    rmSync(made.world.path("~/ran"), { force: true });
    made.run(line);
    return [action, existsSync(made.world.path("~/ran"))];
  };

  test.each([
    ...[
      "monitor",
      "monitor/deep",
      "included",
      "inline",
      "continued",
      "hooked",
      "moved",
      "plain",
      "plain/deep",
      "pointer",
    ].map((name) => `git -C ${name} status`),
    "cd plain && timeout 5 git status",
    "git --git-dir=plain status",
    "GIT_DIR=plain git status",
    "cp -r plain copy && git -C copy status",
    "mkdir -p later/x; cp -r plain/. later; cd later/x; git status",
    "cp monitor/.git/config husky/.git/config; git -C husky status; cp clone/.git/config husky/.git/config",
  ])("%s runs its code, and is not proven", async (line) => {
    expect(await outcome(line)).toEqual(["ask", true]);
  });

  test.each([
    "git status",
    "cd src && git status",
    "git -C module status",
    "git -C ~/tree status",
    "git -C .git log",
    "git -C clone status",
    "git -C ~/origin log",
    "cd src && make -v; echo x > notes; git status",
  ])("%s stays proven", async (line) => {
    expect(await outcome(line)).toEqual(["allow", false]);
  });

  test("a hooks directory matters only if a query would run a hook in it", async () => {
    made.run("git -C clone config core.hooksPath .husky/_");
    expect(await outcome("git -C clone status")).toEqual(["allow", false]);
  });

  test("git is proven in only so many directories of one line", async () => {
    const line = (count: number) => `for n in {1..${count}}; do git -C "src/$n" status; done`;
    expect([await made.action(line(250)), await made.action(line(251))]).toEqual(["allow", "ask"]);
  });

  test("a line that completes a repository is not proven", async () => {
    expect(await made.action("echo 'ref: refs/heads/x' > src/HEAD; git -C src status")).toBe("ask");
  });

  test("git config writes the config, in a linked work tree and a submodule too", async () => {
    made.world.configure({ permission: { "*": "allow", path_write: { "*/.git/config": "ask" } } });
    const writes = ["git config a.b c", "git -C ~/tree config a.b c", "cd module && git config unset a.b"];
    const others = [
      "git config a.b",
      "git checkout -b x",
      "git push -u origin x",
      "git remote add x ~/origin",
    ];
    const actions = await Promise.all([...writes, ...others].map((line) => made.action(line)));
    expect(actions).toEqual([...writes.map(() => "ask"), ...others.map(() => "allow")]);
  });

  test("listing the tracked files runs nothing", async () => {
    made.world.configure({ permission: { "*": "allow", path: { "*/a": "deny" } } });
    rmSync(made.world.path("~/ran"), { force: true });
    const action = await made.action("git -C monitor diff | wc -l");
    expect([action, existsSync(made.world.path("~/ran"))]).toEqual(["ask", false]);
  });
});

const SECRETS = { "*": "allow", path: { "*.env": "deny", "vault/*": "deny" } };

describe.skipIf(!hasGit)("a denied file that git tracks", () => {
  const made = repository(
    SECRETS,
    `git init -q; git checkout -qb main; mkdir app vault docs
    fill() { for f in .env 'app/a b.env' 'app/é".env' vault/key; do printf 'SECRET\\n\\n-- SECRET\\nSECRET=%s' $1 > "$f"; done
      for f in app/z.txt docs/a.txt zz; do echo plain $1 > $f; done; }
    fill 1; seq -f 'SECRET %g' 20 > old.env; echo SECRET > gone.env; git add .; git commit -qm one
    git checkout -qb side; fill 2; git commit -qam two; git checkout -q main
    fill 3; git mv old.env renamed; echo SECRET >> renamed; git rm -q gone.env; git commit -qam three
    git merge -q side || true; fill 4; git commit -qam merge
    fill 5; git stash -q; fill 6; git add .; fill 7`,
  );

  test.each([
    "git diff",
    "git diff --cached -R",
    "git diff -U0 HEAD~ | head -200 | cat",
    "git diff --word-diff",
    "git diff --color-words",
    "git diff --word-diff=porcelain",
    "git diff --color=always",
    "git diff --no-prefix",
    "git diff --src-prefix=old- --dst-prefix=x/y/",
    "git diff -z --raw -p",
    "git diff --relative=vault",
    "git -C app diff",
    "cd app && git diff --relative",
    "git -c diff.noprefix=true -c core.quotepath=false diff",
    "git -c diff.mnemonicPrefix=true diff",
    "printf x; git diff 2>&1",
    "git show --cc",
    "git log -p -m",
    "git log -p -z --oneline",
    "git stash show -p",
    "git stash show -w",
    "git diff-tree -p HEAD~ HEAD",
    "git diff-index -p HEAD",
    "git format-patch --stdout -M HEAD~2..HEAD~",
    "git status -vv",
  ])("%s is filtered", async (line) => {
    const { verdict, createLineFilter } = await made.gate.assess(bash(line));
    const isWithheld = createLineFilter();
    const printed = made.run(line).stdout.split("\n");
    const kept = printed.filter((each) => !isWithheld(each));
    const having = (lines, word) => lines.filter((each) => each.includes(word));
    expect(having(printed, "SECRET")).not.toEqual([]);
    expect([verdict.action, having(kept, "SECRET"), having(kept, "plain")]).toEqual([
      "allow",
      [],
      having(printed, "plain"),
    ]);
    expect(await made.action(line, made.unfiltered)).toBe("ask");
  });

  test("what follows a withheld hunk is kept", async () => {
    const line = "git diff vault; git status -s zz";
    const isWithheld = (await made.gate.assess(bash("git diff"))).createLineFilter();
    expect(
      made
        .run(line)
        .stdout.split("\n")
        .filter((each) => !isWithheld(each)),
    ).toEqual(["diff --git a/vault/key b/vault/key", "--- a/vault/key", "+++ b/vault/key", "MM zz", ""]);
  });

  test.each([
    "git diff | grep SECRET",
    "git diff | tail -n +5",
    "git diff | head -50 | tail -45",
    "git diff > ~/out; cat ~/out",
    'echo "$(git diff)"',
    "git diff --output=$HOME/out; cat ~/out",
    "git diff --line-prefix=x",
    "git diff --output-indicator-new=x",
    "git log -p --graph",
    "git -C docs diff | sort",
    "git diff HEAD~:app HEAD:app",
    "git range-diff --creation-factor=999 side~..side HEAD~2..HEAD~",
    "git archive HEAD",
    "git grep -h SECRET",
    "git grep -p SECRET=",
    "git grep -W SECRET",
    "git grep --heading SECRET",
    "git grep SECRET HEAD",
    "git grep --no-index -p SECRET=",
    "git cat-file --batch --batch-all-objects",
    "git show $(git rev-parse --verify HEAD:.env)",
    "git add -p </dev/null",
  ])("%s shows it in a form that cannot be filtered, and asks", async (line) => {
    expect([await made.action(line), made.run(line).stdout.includes("SECRET")]).toEqual(["ask", true]);
  });

  test("so does the id of its content", async () => {
    const [file, commit] = made
      .run("git rev-parse --short :.env; git rev-parse --short HEAD")
      .stdout.split("\n");
    const lines = [`git show ${file}`, `git cat-file -p ${file}`, `git show ${commit}`];
    expect(await Promise.all(lines.map((line) => made.action(line)))).toEqual(["ask", "ask", "allow"]);
  });

  test.each(["git show HEAD:.env", "git cat-file -p :.env", "git blame .env", "git log -p -- .env"])(
    "%s is denied",
    async (line) => {
      expect(await made.action(line)).toBe("deny");
    },
  );

  test.each([
    "git diff docs | grep plain",
    "git diff -- '*.txt' | wc -l",
    "git diff --stat | tail -1",
    "git show --name-only | sort",
    "git log --oneline | wc -l",
    "git show HEAD:zz | wc -l",
    "git stash show --stat | tail",
    "git grep -h plain docs",
    "git archive HEAD docs | wc -c",
    "git check-ignore -v .env",
    "git ls-files .env",
    "git status .env",
    "git log --oneline -- .env",
  ])("%s shows none of it, and is allowed", async (line) => {
    expect([await made.action(line), made.run(line).stdout.includes("SECRET")]).toEqual(["allow", false]);
  });
});

describe.skipIf(!hasGit)("a denied file that git does not track", () => {
  const made = repository(
    SECRETS,
    "git init -q; echo .env > .gitignore; git add .; git commit -qm one; echo SECRET | tee .env > new.env",
  );

  test.each([
    "git diff | wc -l",
    "git log -p | head",
    "git show > ~/out",
    "git grep -h x",
    "git archive HEAD",
  ])("%s is allowed", async (line) => {
    expect([await made.action(line), await made.action(line, made.unfiltered)]).toEqual(["allow", "allow"]);
  });

  test("asks if the line may add it first", async () => {
    expect(await made.action("git add -A; git diff --cached | wc -l")).toBe("ask");
  });

  test("is unresolved for a caller that cannot wait, unless it has earlier evidence", async () => {
    const call = bash("git diff | wc -l");
    const earlier = await made.gate.assess(call);
    const assessments = [
      made.gate.assessSync(call),
      made.gate.assessSync(call, { earlier }),
      made.gate.assessSync(bash("git diff --stat | wc -l")),
    ];
    expect(assessments.map(({ verdict }) => verdict.action)).toEqual(["ask", "allow", "allow"]);
  });
});
