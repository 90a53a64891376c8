import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { loadAnalyser } from "@pi-permissions/bash-access-intent";
import { createPaths } from "@pi-permissions/path-canon";
import { afterAll, expect, test } from "vitest";
import { createWorld } from "../../../../testkit/world.ts";
import { gitProgramsIn } from "./programs.ts";
import { findRepository } from "./repository.ts";
import { readGitConfig } from "./settings.ts";

const analyse = await loadAnalyser();
const world = createWorld({ files: { "~/hook": '#!/bin/sh\nbasename "$0" >> ~/ran\n' } });
afterAll(world.remove);

const env = { ...world.env, GIT_CONFIG_NOSYSTEM: "1", GIT_EDITOR: "true" };
const run = (line, cwd = world.project) => spawnSync("bash", ["-c", line], { cwd, env, encoding: "utf8" });
const succeed = (line, cwd) => expect(run(`set -e; exec 2>&1; ${line}`, cwd)).toMatchObject({ status: 0 });

succeed(`chmod +x ~/hook; git init -q -b main ~/start; cd ~/start; echo a > a; git add a; git commit -qm a
  git switch -qc side; echo b > b; git add b; git commit -qm b; git switch -q main; echo c > c; git add c; git commit -qm c`);

let count = 0;
/** A new copy of the repository, in which `setup` has run. */
function repository(setup) {
  const directory = `${world.project}/${count++}`;
  succeed(`cp -R ~/start ${directory}; cd ${directory}; mkdir -p .git/hooks; ${setup}`);
  return directory;
}

function lastGit(line, cwd, more = {}) {
  const where = { paths: createPaths({ cwd, home: world.home }), env: { ...env, ...more } };
  const analysis = analyse(line, where);
  const command = analysis.commands.findLast(({ repository }) => repository);
  return { command, programs: gitProgramsIn(analysis, where)(command) };
}

const found = (line, cwd, more) =>
  Object.values(lastGit(line, cwd, more).programs)
    .filter(Boolean)
    .join(", ");

const EVERY_HOOK = `for name in pre-commit prepare-commit-msg commit-msg post-commit pre-merge-commit post-merge pre-rebase \\
  post-rewrite post-checkout pre-push applypatch-msg pre-applypatch post-applypatch reference-transaction post-index-change \\
  pre-auto-gc; do cp ~/hook .git/hooks/$name; done`;
const CONFLICT = "git switch -qc other main~; echo x > c; git add c; git commit -qm x";

test.each([
  ["git add -A", "touch new"],
  ["git mv a z", ":"],
  ["git commit -qam x", "echo x > a"],
  ["git commit -n --amend --no-edit", ":"],
  ["git switch side", ":"],
  ["git checkout -b new", ":"],
  ["git branch new", ":"],
  ["git tag -a v1 -m x", ":"],
  ["git stash -u", "touch new"],
  ["git stash pop", "echo x > a; git stash -q"],
  ["git stash branch new", "echo x > a; git stash -q"],
  ["git restore --staged a", "echo x > a; git add a"],
  ["git reset", "echo x > a; git add a"],
  ["git merge side", ":"],
  ["git merge --no-verify side", ":"],
  ["git merge --continue", `${CONFLICT}; git merge main || git add c`],
  ["git rebase side", ":"],
  ["git rebase side", "git config rebase.backend apply"],
  ["git rebase --continue", `${CONFLICT}; git rebase main || git add c`],
  ["git cherry-pick side", ":"],
  ["git cherry-pick --continue", `${CONFLICT}; git cherry-pick main || git add c`],
  ["git revert HEAD", ":"],
  ["git worktree add tree", ":"],
])("%s runs no hook that its row leaves out", (line, setup) => {
  const directory = repository(`${setup}; ${EVERY_HOOK}`);
  const { command } = lastGit(line, directory);
  rmSync(world.path("~/ran"), { force: true });
  succeed(line, directory);
  const ran = readFileSync(world.path("~/ran"), "utf8").trim().split("\n");
  expect([command.gitLocal, ran.filter((name) => !command.repository.hooks.includes(name))]).toEqual([
    true,
    [],
  ]);
});

const COMMIT = "git commit -q --allow-empty -m x";
const PRE_COMMIT = "the pre-commit hook";
const WRITTEN = "a hook or a setting that this line writes";
const HOOKED = "cp ~/hook .git/hooks/pre-commit";
const ELSEWHERE = "mkdir h; cp ~/hook h/pre-commit";

test.each([
  [":", COMMIT, ""],
  [HOOKED, COMMIT, PRE_COMMIT],
  [HOOKED, `${COMMIT} --no-verify`, ""],
  [HOOKED, `${COMMIT} --no-verify --verify`, PRE_COMMIT],
  [HOOKED, "git -c core.hooksPath=/dev/null commit -q --allow-empty -m x", ""],
  [HOOKED, "git switch -c new", ""],
  [`${HOOKED}; chmod -x .git/hooks/pre-commit`, COMMIT, ""],
  [`${HOOKED}; git config core.hooksPath none`, COMMIT, ""],
  [`${HOOKED}; git worktree add -q tree`, `cd tree && ${COMMIT}`, PRE_COMMIT],
  [
    HOOKED,
    `git worktree add -q ../tree && cd ../tree && ${COMMIT}`,
    "the hooks of a repository that this line may create",
  ],
  ["cp ~/hook .git/hooks/post-commit", `${COMMIT} -n`, "the post-commit hook"],
  [
    "mkdir -p .husky/_ d; cp ~/hook .husky/_/pre-commit; git config core.hooksPath .husky/_",
    `cd d && ${COMMIT}`,
    PRE_COMMIT,
  ],
  [
    `${ELSEWHERE}; echo '[CORE] hooksPath = "h" # ours' > .git/more; git config include.path more`,
    COMMIT,
    PRE_COMMIT,
  ],
  [
    `${ELSEWHERE}; git config -f .git/more core.hooksPath h; git config includeIf.onbranch:main.path more`,
    COMMIT,
    PRE_COMMIT,
  ],
  [
    `${ELSEWHERE}; git config extensions.worktreeConfig true; git config --worktree core.hooksPath h`,
    COMMIT,
    PRE_COMMIT,
  ],
  [
    ELSEWHERE,
    "git -c core.hooksPath=h commit -q --allow-empty -m x",
    "the hooks that its options or variables may name",
  ],
  [ELSEWHERE, `git config core.hooksPath h && ${COMMIT}`, WRITTEN],
  [":", `${HOOKED} && ${COMMIT}`, WRITTEN],
  [`${ELSEWHERE}; git config core.hooksPath link`, `ln -s h link && ${COMMIT}`, WRITTEN],
  ["ln -s ../../check .git/hooks/pre-commit", `cp ~/hook check && ${COMMIT}`, WRITTEN],
  [":", `mkdir d && echo x > d/x && git add . && ${COMMIT}`, ""],
  [
    "git switch -q side; mkdir h; cp ~/hook h/post-checkout; git add h; git commit -qm h; git switch -q main; git config core.hooksPath h",
    "git switch side",
    "a hook that this line may check out",
  ],
  [
    "git config filter.x.clean ~/hook; echo '* filter=x' > .gitattributes",
    "git add .",
    "the setting filter.x.clean",
  ],
  ["git config filter.lfs.process 'git-lfs filter-process'", "git add .", ""],
])("after %s, %s runs a program only if one is found", (setup, line, expected) => {
  const directory = repository(setup);
  const programs = found(line, directory);
  rmSync(world.path("~/ran"), { force: true });
  succeed(line, directory);
  expect([programs, existsSync(world.path("~/ran"))]).toEqual([expected, expected !== ""]);
});

test.each([
  ["", ""],
  ["[init] templateDir = ~/template", "the post-checkout hook"],
  ["[core] hooksPath = ~/template/hooks", "the post-checkout hook"],
  ["[core] hooksPath = hooks", "hooks that could not be looked up"],
])("with %j in the user's config, a clone runs a hook only if one is found", (settings, expected) => {
  const directory = repository(`${EVERY_HOOK}; mkdir -p hooks ~/template/hooks; cp ~/hook hooks/post-checkout
    cp ~/hook ~/template/hooks/post-checkout; git add hooks; git commit -qm hooks; echo '${settings}' > settings`);
  const line = "git clone -q . copy";
  const programs = found(line, directory, { GIT_CONFIG_GLOBAL: `${directory}/settings` });
  rmSync(world.path("~/ran"), { force: true });
  succeed(`GIT_CONFIG_GLOBAL=$PWD/settings ${line}`, directory);
  expect([programs, existsSync(world.path("~/ran"))]).toEqual([expected, expected !== ""]);
});

const SIGNED = "the user's signing key";
const REMOTES =
  "git remote add origin git@example.invalid:a/b; git remote add web https://example.invalid/a/b";

test.each([
  ["git config commit.gpgSign true", COMMIT, SIGNED],
  ["git config commit.gpgSign true", "git rebase side", SIGNED],
  ["git config commit.gpgSign true", `${COMMIT} --no-gpg-sign`, ""],
  ["git config commit.gpgSign true", "git -c commit.gpgsign=false commit -m x", ""],
  ["git config commit.gpgSign true", "git tag v1", ""],
  ["git config tag.gpgSign true", "git tag v1", SIGNED],
  ["git config tag.gpgSign true", "git tag -l", ""],
  ["git config merge.x.driver ./x", "git merge side", "the setting merge.x.driver"],
  ["git config hook.lint.command ./x; git config hook.lint.event pre-commit", COMMIT, PRE_COMMIT],
  ["git config core.hooksPath '~other/hooks'", COMMIT, "hooks that could not be looked up"],
  [HOOKED, "git status", ""],
  [HOOKED, "git some-alias", PRE_COMMIT],
  [":", 'git -C "$(cat x)" commit -m x', "the hooks of a repository that is not known"],
  [REMOTES, "git fetch", "the user's ssh keys"],
  [REMOTES, "git ls-remote origin", "the user's ssh keys"],
  [REMOTES, "git fetch web", ""],
  [
    `${REMOTES}; git config url.git@example.invalid:.insteadOf https://example.invalid/`,
    "git fetch web",
    "the user's ssh keys",
  ],
])("after %s, %s finds %j", (setup, line, expected) => {
  expect(found(line, repository(setup))).toBe(expected);
});

test("a new repository has only the hooks of the user's template", () => {
  succeed("mkdir -p ~/empty ~/template/hooks; cp ~/hook ~/template/hooks/pre-commit");
  const line = `git init && git add . && ${COMMIT}`;
  const withTemplate = {
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: "init.templateDir",
    GIT_CONFIG_VALUE_0: "~/template",
  };
  const empty = world.path("~/empty");
  expect([found(line, empty), found(line, empty, withTemplate)]).toEqual(["", PRE_COMMIT]);
});

test("a config that cannot be parsed may name any hook", () => {
  const directory = repository(`echo '[core' >> .git/config`);
  expect(found(COMMIT, directory)).toBe(`the hooks that ${directory}/.git/config may name`);
});

test("the settings are those that git lists", () => {
  const text = String.raw`[Alias] one = "!a; b # c" ; comment
    two = x \
y\tz "\"q\""
    [url "Git@Host:\"x"]
    insteadOf=https://host/
    [a.B]
    empty =
    [include] path = more`;
  const directory = repository(
    `cat >> .git/config <<'END'\n${text}\nEND\nprintf '[x]\\r\\ny = z\\r\\n' > .git/more`,
  );
  const { settings } = readGitConfig(findRepository(directory), world.home, env);
  const listed = run("git config --list", directory).stdout.trim().split("\n");
  expect(settings.map(({ name, value }) => `${name}=${value}`)).toEqual(listed);
});
