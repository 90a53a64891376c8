import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { suggestGrants } from "@pi-permissions/policy-core";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { configWorld } from "../../../../testkit/config-world.ts";
import { createWorld, scratch } from "../../../../testkit/index.ts";
import { blockingFindings, isClearedByYolo, openGate } from "../index.ts";

const PERMISSION = { "*": "allow", unresolved: "allow", irreversible: "ask" };

/** A clean repository with a submodule. The branch `other` tracks `local.cfg`, which `main` ignores. */
const SET_UP = `
  put() { for file; do mkdir -p "$(dirname "$file")"; echo "text of $file" > "$file"; done; }
  start() { git init -q --template= "$1" && cd "$1" && git symbolic-ref HEAD refs/heads/main; }
  (start ../library && put code.c && echo '*.cfg' > .gitignore && git add -A && git commit -qm first)
  start . && printf '%s\\n' '*.cfg' dist/ tmp/ node_modules/ > .gitignore
  put a.txt src/b.txt src/c.txt docs/d.txt
  git -c protocol.file.allow=always submodule -q add ../library lib && git add -A && git commit -qm first
  git branch merged && git checkout -qb other && put extra.txt local.cfg && git add -f extra.txt local.cfg
  git commit -qm other && git remote add origin ../nowhere && git update-ref refs/remotes/origin/theirs HEAD
  git commit -qm second --allow-empty && git checkout -q main
`;

function sh(world, script: string): void {
  execFileSync("bash", ["-ec", script], { cwd: world.project, env: world.env, stdio: "pipe" });
}

const template = createWorld();
afterAll(template.remove);
sh(template, SET_UP);

async function open(setUp = "", config = {}, options = {}) {
  const world = scratch();
  cpSync(template.project, world.project, { recursive: true });
  world.configure({ permission: PERMISSION, ...config });
  sh(world, setUp);
  const gate = await openGate({ cwd: world.project, home: world.home, env: world.env, ...options });
  const lost = async (call, more = {}) => {
    const { verdict } = await gate.assess(typeof call === "string" ? bash(call) : call, more);
    const notes = blockingFindings(verdict).flatMap(({ surface, note }) =>
      surface === "irreversible" ? note : [],
    );
    return notes.join("; ").replaceAll(world.home, "~");
  };
  return { world, gate, lost };
}

const bash = (command: string) => ({ toolName: "bash", input: { command } });
const write = (path: string, content = "new") => ({ toolName: "write", input: { path, content } });

describe("from the rows alone", () => {
  const KINDS: Record<string, [loses: string, harmless: string][]> = {
    "it rewrites or deletes published history": [
      ["git push -f origin main", "git push origin main"],
      ["git push --mirror", "git push --mirror --dry-run"],
      ["git push origin :old", "git push origin main:new"],
    ],
    "it may rewrite or delete published history": [
      ["git push origin $BRANCH", "BRANCH=main; git push origin $BRANCH"],
      ["git push -nf $X", "git push -nf origin main"],
    ],
    "it publishes a package": [
      ["npm publish", "npm publish --dry-run"],
      ["npm publish --dry-run=false", "npm publish --help"],
      ["npm publish --dry-run $X", "npm publish --tag $X --dry-run"],
      ['npm publish --dry-run "$X"', 'npm publish --dry-run --tag="$X"'],
      ["yarn publish --dry-run", "pnpm publish --dry-run"],
      ["yarn workspace app publish --dry-run", "yarn publish --help"],
      ["pnpm -r publish", "pnpm pack"],
      ["yarn npm publish", "yarn npm info x"],
      ["cargo +stable publish -p x", "cargo publish -n"],
      ["python -m twine upload dist/*", "twine check dist/*"],
      ["uv publish", "uv build"],
      ["poetry publish --build", "poetry publish --dry-run"],
      ["gem push x.gem", "gem build x.gemspec"],
      ["./gradlew :app:publish", "./gradlew publishToMavenLocal"],
      ["mvn clean deploy", "mvn clean install"],
      ["dotnet nuget push x.nupkg", "dotnet pack"],
      ["npx changeset publish", "npx changeset status"],
    ],
    "it publishes an image": [
      ["docker push app:1", "docker pull app:1"],
      ["docker buildx build --push .", "docker buildx build --cache-from type=registry,ref=app ."],
    ],
    "it publishes a release": [
      ["gh release create v1 --notes 'adds the -d flag'", "gh release create v1 --draft"],
      ["goreleaser release", "goreleaser release --snapshot"],
    ],
    "it merges a pull request": [
      ["gh pr merge 3 --squash", "gh pr merge 3 --disable-auto"],
      ["gh api -X PUT repos/o/r/pulls/3/merge", "gh api repos/o/r/pulls/3/merge"],
      ["glab mr merge 3", "glab mr view 3"],
    ],
    "it destroys infrastructure": [
      ["terraform destroy", "terraform plan -destroy"],
      ["tofu -chdir=infra apply -destroy", "tofu apply destroy.tfplan"],
      ["pulumi destroy -y", "pulumi destroy --preview-only"],
      ["npx cdk destroy", "npx cdk destroy --help"],
    ],
    "it destroys resources in a cluster": [
      ["kubectl delete namespace shop", "kubectl delete namespace shop --dry-run=client"],
      ["kubectl delete pvc data", "kubectl delete pod web-1"],
    ],
    "it destroys resources in a cloud or a cluster": [
      ["aws s3 rb s3://media --force", "aws s3 ls s3://media"],
      ["aws s3 rm s3://media --recursive", "aws s3 rm s3://media --recursive --dryrun"],
    ],
    "it destroys a volume": [["docker volume rm data", "docker volume ls"]],
    "it destroys a project's volumes": [["docker compose down -v", "docker compose down"]],
    "it destroys what the SQL DROP removes": [
      ["psql -c 'DROP TABLE users'", `psql -c "SELECT 'DROP TABLE users'"`],
      ["psql -f seed.sql -c 'drop schema app'", "psql -f schema.sql"],
      ["mysql -e 'update t set a=1 where b; drop table u'", "mysql -e 'update t set a=1 where b'"],
      ["sqlite3 app.db 'drop table t'", "sqlite3 :memory: 'create table t(a); drop table t'"],
    ],
    "it destroys a database": [
      ["npx prisma migrate reset --force", "npx prisma migrate dev"],
      ["pnpm exec prisma db push --force-reset", "pnpm exec prisma db push"],
      ["yarn sequelize-cli db:drop", "yarn sequelize-cli db:migrate"],
      ["bundle exec rails db:migrate:reset", "bin/rails db:migrate"],
      ["uv run python manage.py flush", "python manage.py sqlflush"],
      ["php artisan migrate:fresh --seed", "php artisan migrate"],
      ["mix ecto.reset", "mix ecto.migrate"],
      ["alembic downgrade base", "alembic upgrade head"],
    ],
    "it destroys repos/o/r": [["gh api -X DELETE repos/o/r", "gh api repos/o/r"]],
    "it drops stashed work": [["git stash clear", "git stash pop"]],
    "it destroys the reflog": [["git reflog expire --expire=now --all", "git reflog expire -n --all"]],
  };

  test.each(Object.entries(KINDS))("%s", async (why, pairs) => {
    const { lost } = await open();
    const found = [];
    for (const [loses, harmless] of pairs) found.push([loses, await lost(loses), await lost(harmless)]);
    expect(found).toEqual(pairs.map(([loses]) => [loses, why, ""]));
  });
});

describe("with git's evidence", () => {
  const DRAFTS = "mkdir drafts; for n in 1 2 3; do echo MINE > drafts/$n; done";
  const IN_SUBMODULE = "echo MINE > lib/code.c";
  const WORKTREE = "git worktree add -q ../side merged";

  test.each([
    [DRAFTS, "rm -r drafts", "it deletes 3 untracked files in drafts/", "rm -r src"],
    [DRAFTS, "git clean -fd", "it deletes 3 untracked files in drafts/", "git clean -f"],
    [DRAFTS, "git clean -fdx", "it deletes 3 untracked files in drafts/", "git clean -fd -e drafts"],
    [DRAFTS, "git clean -f drafts", "it deletes 3 untracked files in drafts/", "git clean -fdX"],
    [
      DRAFTS,
      "find drafts -type f -delete",
      "it may delete 3 untracked files in drafts/",
      "find . -name '*.pyc' -delete",
    ],
    [
      DRAFTS,
      "mv drafts old && rm -r old",
      "it moves and then destroys 3 untracked files in drafts/",
      "mv drafts old && rm a.txt",
    ],
    [
      DRAFTS,
      "find drafts -name '[1-9]*' -delete",
      "it may delete 3 untracked files in drafts/",
      "find . -name 'core*' -delete",
    ],
    [
      DRAFTS,
      "find drafts -type f ! -empty -delete",
      "it may delete 3 untracked files in drafts/",
      "find . -type d -empty -delete",
    ],
    [
      DRAFTS,
      "find drafts -empty -o -type f -delete",
      "it may delete 3 untracked files in drafts/",
      "find . -type f -empty -delete",
    ],
    [
      "echo MINE > a.txt",
      "git checkout :/",
      "it discards uncommitted changes to a.txt",
      "git checkout 'src/?.txt'",
    ],
    ["echo MINE | tee m n", "rm n m", "it deletes 2 untracked files in the project (such as m)", "rm a.txt"],
    ["echo MINE > n", "echo x > n", "it overwrites the untracked file n", "mv n n.old && echo x > n"],
    ["echo MINE > n", "{ echo x; } > n", "it overwrites the untracked file n", "echo x >> n"],
    [
      "mkdir -p new; echo x > new/b.txt; echo MINE > src/b.txt",
      "cp -r new/. src",
      "it overwrites uncommitted changes to src/b.txt",
      "cp -r docs/. src",
    ],
    ["echo MINE > a.txt", "git reset --hard", "it discards uncommitted changes to a.txt", "git reset --soft"],
    [
      "echo MINE | tee src/b.txt src/c.txt",
      "git checkout .",
      "it discards uncommitted changes to 2 files in src/",
      "git checkout docs",
    ],
    [
      "echo MINE > a.txt; git add a.txt",
      "git restore -SW .",
      "it discards uncommitted changes to a.txt",
      "git restore .",
    ],
    [
      "mkdir tmp dist; echo MINE > tmp/ideas.md; echo x > dist/a.js",
      "rm -rf tmp",
      "it deletes the ignored file tmp/ideas.md",
      "rm -rf dist",
    ],
    [
      "echo MINE > my.cfg; mkdir node_modules; echo x > node_modules/a.md",
      "git clean -fdX",
      "it deletes the ignored file my.cfg",
      "rm -rf node_modules",
    ],
    [
      "git init -q inner; echo MINE > inner/f",
      "git clean -ffd",
      "it deletes a repository's history in inner/.git",
      "git clean -fd",
    ],
    [
      IN_SUBMODULE,
      "git submodule update --force",
      "it discards uncommitted changes to lib/code.c",
      "git submodule update",
    ],
    [
      IN_SUBMODULE,
      "git submodule foreach git reset --hard",
      "it discards uncommitted changes to lib/code.c",
      "git submodule foreach git status",
    ],
    [
      IN_SUBMODULE,
      "git reset --hard --recurse-submodules",
      "it discards uncommitted changes to lib/code.c",
      "git reset --hard",
    ],
    [
      `${IN_SUBMODULE}; git config submodule.recurse true`,
      "git reset --hard",
      "it discards uncommitted changes to lib/code.c",
      "git reset --hard --no-recurse-submodules",
    ],
    [
      IN_SUBMODULE,
      "git -c submodule.recurse=1 checkout -f",
      "it discards uncommitted changes to lib/code.c",
      "git checkout -f",
    ],
    [IN_SUBMODULE, "rm -rf lib", "it deletes uncommitted changes to lib/code.c", "rm lib/.gitignore"],
    [
      "echo MINE > lib/new.c",
      "git submodule deinit -f lib",
      "it deletes the untracked file lib/new.c",
      "git submodule update -f",
    ],
    [
      "echo MINE > lib/new.c",
      "git submodule foreach 'git clean -f'",
      "it deletes the untracked file lib/new.c",
      "git clean -fd",
    ],
    ...[
      ["rm my.cfg", "delete", "rm -f code.c"],
      ['rm "$PWD/my.cfg"', "delete", "tar xf a.tar"],
      ["rm -f *.cfg", "delete", "rm -rf node_modules"],
      ["find . -name \\*.cfg -delete", "delete", "find . -name \\*.o -delete"],
      ["echo x > my.cfg", "overwrite", "echo x >> my.cfg"],
    ].map(([loses, verb, harmless]) => [
      "echo MINE > lib/my.cfg",
      `git submodule foreach '${loses}'`,
      `it may ${verb} the ignored file lib/my.cfg`,
      `git submodule foreach '${harmless}'`,
    ]),
    ["echo MINE > lib/new.c", "git rm -f lib", "it deletes the untracked file lib/new.c", "git rm -f a.txt"],
    [
      `${WORKTREE}; echo MINE > ../side/a.txt`,
      "git worktree remove -f ../side",
      "it discards uncommitted changes to ~/side/a.txt",
      "git reset --hard",
    ],
    [
      `${WORKTREE}; echo MINE > ../side/a.txt`,
      "git -C ../side restore .",
      "it discards uncommitted changes to ~/side/a.txt",
      "rm -r ../side/src",
    ],
    [
      `${WORKTREE}; echo MINE > ../side/my.cfg`,
      "git worktree remove side",
      "it deletes the ignored file ~/side/my.cfg",
      "git worktree prune",
    ],
    [
      "echo MINE > extra.txt",
      "git checkout -f -",
      "it discards the untracked file extra.txt",
      "git checkout -f merged",
    ],
    [
      "echo MINE > extra.txt",
      "git switch -f theirs",
      "it discards the untracked file extra.txt",
      "git checkout -f",
    ],
    [
      "echo MINE > local.cfg",
      "git checkout other",
      "it overwrites the ignored file local.cfg",
      "git checkout merged",
    ],
    [
      "echo MINE > local.cfg",
      "git merge other",
      "it overwrites the ignored file local.cfg",
      "git checkout -b topic",
    ],
    [
      "echo MINE > docs/my.cfg; git update-index -q --refresh",
      "git sparse-checkout set --cone src",
      "it deletes the ignored file docs/my.cfg",
      "git sparse-checkout set --cone docs",
    ],
    [
      "echo MINE > ../loose.txt",
      "rm ../loose.txt",
      "it deletes ~/loose.txt, which is in no git repository",
      "rm -f ../missing.txt",
    ],
  ])("after `%s`, `%s` asks", async (setUp, loses, why, harmless) => {
    const { world, lost } = await open(setUp);
    expect([await lost(loses), await lost(harmless)]).toEqual([why, ""]);
    sh(world, loses);
    expect(() => sh(world, "grep -rq MINE ~ --exclude-dir=.git --exclude-dir=.pi")).toThrow();
  });

  test.each([
    [
      "git branch -D other",
      "it deletes the branch other, with 1 commit that no other branch has",
      "git branch -D merged",
    ],
    [
      "git checkout -B other",
      "it replaces the branch other, with 1 commit that no other branch has",
      "git checkout -B other other",
    ],
    ["rm -rf .git", "it deletes a repository's history in .git", "rm -f .git/index.lock"],
    ["mv .git ../old", "it takes a repository's history away from it, in .git", "cp -r .git ../old"],
    [
      'git -C "$X" reset --hard',
      "it is not known in which repository it discards work",
      "git clone x y && git -C y reset --hard",
    ],
  ])("`%s` asks", async (loses, why, harmless) => {
    const { lost } = await open(": > .git/index.lock");
    expect([await lost(loses), await lost(harmless)]).toEqual([why, ""]);
  });

  test("a push asks if the config makes it a forced one", async () => {
    const { lost } = await open("git remote add --mirror=push copy ../copy");
    expect([await lost("git push copy"), await lost("git push origin")]).toEqual([
      "git is set up to force or mirror what it pushes",
      "",
    ]);
  });

  test.skipIf(process.platform !== "linux")("names that are not UTF-8 are seen", async () => {
    const { lost } = await open(
      "echo x > src/$'\\xe9'; git add -A; git commit -qm odd; mkdir docs/$'\\xe9'; echo x > docs/$'\\xe9'/f",
    );
    expect([await lost("rm -r src"), await lost("rm -r docs")]).toEqual([
      "",
      "it deletes the untracked file docs/\udce9/f",
    ]);
  });

  test("files in the temp directory are no loss, unless they are the project's", async () => {
    const temp = realpathSync(mkdtempSync("/tmp/pi-losses-"));
    onTestFinished(() => rmSync(temp, { recursive: true }));
    const { world, lost } = await open(
      `echo x > ${temp}/loose; git worktree add -q ${temp}/side merged; echo x > ${temp}/side/new; mkdir ~/t; echo x > ~/t/f`,
    );
    const worktree = `it deletes the untracked file ${temp}/side/new`;
    expect([await lost(`rm ${temp}/loose`), await lost(`rm -r ${temp}`)]).toEqual(["", worktree]);

    const actionIn = async (cwd: string, TMPDIR: string, command: string) => {
      const gate = await openGate({ cwd, home: world.home, env: { ...world.env, TMPDIR } });
      return (await gate.assess(bash(command))).verdict.action;
    };
    expect([
      await actionIn(temp, "/tmp", "rm loose"),
      await actionIn(world.project, world.path("~/t"), "rm ~/t/f"),
      await actionIn(world.project, world.home, "rm ~/t/f"),
    ]).toEqual(["ask", "allow", "ask"]);
  });

  test("the write tool asks over content that nothing holds, and the edit tool never does", async () => {
    const { lost } = await open("echo mine > n; echo mine > a.txt");
    const edit = { toolName: "edit", input: { path: "n", edits: [{ oldText: "mine", newText: "" }] } };
    const calls = [
      write("n"),
      write("a.txt"),
      write("src/b.txt"),
      write("new"),
      write("n", "mine\nmore"),
      edit,
    ];
    expect(await Promise.all(calls.map((call) => lost(call)))).toEqual([
      "it overwrites the untracked file n",
      "it overwrites uncommitted changes to a.txt",
      ...["", "", "", ""],
    ]);
  });

  test("a repository that git cannot read asks, and says why", async () => {
    const { lost } = await open("echo broken > .git/index");
    expect(await lost("rm a.txt")).toMatch(/^what it would destroy could not be checked: git failed in /);
  });
});

describe("a checkpoint", () => {
  const WORK = "echo mine | tee n a.txt my.cfg secret ../loose; head -c 10485761 /dev/zero > big";
  const config = { checkpoints: true, permission: { ...PERMISSION, path_read: { "*/secret": "deny" } } };

  test("excuses what it will hold, and nothing else", async () => {
    const { world, gate, lost } = await open(WORK, config, { takesCheckpoints: true });
    const { verdict, reliesOnCheckpoint } = await gate.assess(bash("rm n src/b.txt; git restore a.txt"));
    expect([verdict.action, reliesOnCheckpoint]).toEqual(["allow", [world.path("a.txt"), world.path("n")]]);
    expect((await gate.assess(write("n"))).reliesOnCheckpoint).toEqual([world.path("n")]);
    const commands = ["rm my.cfg", "rm secret", "rm big", "rm ../loose", "git restore .", "git clean -f n"];
    expect(await Promise.all(commands.map((command) => lost(command)))).toEqual([
      "it deletes the ignored file my.cfg",
      "it deletes the untracked file secret",
      "it deletes the untracked file big",
      "it deletes ~/loose, which is in no git repository",
      "it discards uncommitted changes to a.txt",
      "it deletes the untracked file n",
    ]);
  });

  test.each([
    ["the setting is off", { checkpoints: false }, { takesCheckpoints: true }, {}],
    ["the caller takes none", {}, {}, {}],
    ["it has failed", {}, { takesCheckpoints: true }, { withoutCheckpoint: true }],
  ])("excuses nothing if %s", async (_, settings, options, more) => {
    const { lost } = await open("echo mine > n", { ...config, ...settings }, options);
    expect(await lost("rm n", more)).toBe("it deletes the untracked file n");
  });
});

describe("who clears a finding", () => {
  test("a loss from the rows can be granted for that exact command, and no other is granted", async () => {
    const { gate, lost } = await open("echo mine > n");
    const suggested = async (command: string) =>
      suggestGrants((await gate.assess(bash(command))).verdict.findings);
    const grants = await suggested("npm publish");
    expect(grants).toEqual([{ surface: "irreversible", pattern: "npm publish" }]);
    expect([await lost("npm publish", { grants }), await lost("npm publish --tag x", { grants })]).toEqual([
      "",
      "it publishes a package",
    ]);
    const once = ["rm n", 'git push -f origin "$(cat a.txt | rev)"', "echo 'drop table t' | psql"];
    expect(await Promise.all(once.map(suggested))).toEqual([[], [], []]);
    const wide = ["*", "npm *", "rm n"].map((pattern) => ({ surface: "irreversible", pattern }));
    expect(await lost("npm publish; rm n", { grants: wide })).toBe(
      "it publishes a package; it deletes the untracked file n",
    );
  });

  test("a saved grant is for one exact command, and clears no loss that git finds", async () => {
    const world = configWorld({ config: { permission: PERMISSION }, files: { n: "mine" } });
    const config = world.open();
    const save = (pattern: string) => config.saveGrants("global", [{ surface: "irreversible", pattern }]);
    await expect(save("npm *")).rejects.toThrow("must name one exact command");
    await save("npm publish");
    const gate = await openGate({ cwd: world.project, home: world.home, env: world.env });
    const commands = ["npm publish", "npm publish > n", "npm publish x"];
    const actionOf = async (command: string) => (await gate.assess(bash(command))).verdict.action;
    expect(await Promise.all(commands.map(actionOf))).toEqual(["allow", "ask", "ask"]);
  });

  test("yolo mode does not", async () => {
    const { gate } = await open("echo mine > n", { yoloMode: true });
    for (const [command, clearedBy] of [
      ["npm publish", "human"],
      ["rm n", "human-once"],
    ]) {
      const { verdict, config } = await gate.assess(bash(command));
      expect([
        blockingFindings(verdict).map((one) => one.clearedBy),
        isClearedByYolo(verdict, config.settings),
      ]).toEqual([[clearedBy], false]);
    }
  });

  test("a rule on the surface does, by the command or the tool's path", async () => {
    const irreversible = { "*": "ask", "rm n": "allow", "src/*": "allow", "git push *": "deny" };
    const { gate } = await open("echo mine | tee n m src/b.txt", {
      permission: { ...PERMISSION, irreversible },
    });
    const calls = [
      bash("rm n"),
      bash("rm m"),
      write("src/b.txt"),
      write("m"),
      bash("git -C src push -f"),
      bash("git push"),
    ];
    const verdicts = await Promise.all(calls.map(async (call) => (await gate.assess(call)).verdict.action));
    expect(verdicts).toEqual(["allow", "ask", "allow", "ask", "deny", "allow"]);
  });

  test("the synchronous core asks where it lacks evidence, unless an earlier assessment has it", async () => {
    const { gate } = await open();
    const earlier = await gate.assess(bash("rm a.txt"));
    const actionOf = (command: string, options = {}) =>
      gate.assessSync(bash(command), options).verdict.action;
    expect([
      actionOf("rm a.txt"),
      actionOf("rm a.txt", { earlier }),
      actionOf("rm src/b.txt", { earlier }),
      actionOf("rm -f missing"),
      actionOf("npm publish"),
    ]).toEqual(["ask", "allow", "ask", "allow", "ask"]);
  });
});

describe("cost", () => {
  async function watchingGit(config = {}) {
    const { world, gate } = await open("echo mine > n; : > empty", config);
    world.write("~/bin/git", '#!/bin/sh\n: > "$HOME/started"; exit 1\n', 0o755);
    return { gate, startedGit: () => existsSync(join(world.home, "started")) };
  }

  test("a call that cannot lose anything starts no git process", async () => {
    const { gate, startedGit } = await watchingGit();
    const commands = `cat n; npm test; git status; git add -A; git commit -m x; git push; git checkout -b topic; git stash
      echo x >> n; echo x > new; echo x > empty; rm -f missing; mv n m; cp n m; mkdir d; tar xf a.tar; npm publish`;
    for (const call of [...commands.split(/[;\n] */).map(bash), write("new")]) await gate.assess(call);
    expect(startedGit()).toBe(false);
    await gate.assess(bash("rm n"));
    expect(startedGit()).toBe(true);
  });

  test("with no rule on the surface there is no finding and no git process, whatever * says", async () => {
    const { gate, startedGit } = await watchingGit({
      permission: { "*": "deny", "i*": "deny", bash: "allow" },
    });
    const { verdict } = await gate.assess(bash("rm n; git reset --hard; npm publish"));
    expect([verdict.action, startedGit()]).toEqual(["allow", false]);
  });
});
