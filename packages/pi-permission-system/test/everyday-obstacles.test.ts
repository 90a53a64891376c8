/** Everyday work that meets a hidden or protected file. It succeeds, or the agent is told what to do. */
import { mkdtempSync, rmSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { HAS_SANDBOX } from "../../../testkit/sandbox.ts";
import { needs, startRemote, startWork } from "./everyday-world.ts";

const COMMIT_ALL = "git init -qb main; git add -A; git commit -qm first";
const OUTSIDE = { asks: "outside the sandbox" };

describe.skipIf(!HAS_SANDBOX)("beside hidden and protected files", () => {
  test("git neither commits nor stashes a secret, whether it tracks the file or not", async () => {
    const { agent, user } = startWork({ a: "1\n", ".env": "SECRET\n" });
    await agent("git init -q && git add -A", /Run `git add` again/, { fails: true });
    await agent("git add -A && git commit -qm first");
    user("echo old > .env.test; git add .env.test; git commit -qm second; echo SECRET > .env.test");
    await agent(
      "touch b && git stash -qu && git stash apply > /dev/null && git add -A && git commit -qm third",
    );
    expect(user("git ls-files; git show HEAD:.env.test stash:.env.test; cat .env .env.test")).toBe(
      ".env.test\na\nb\nold\nold\nSECRET\nSECRET\n",
    );
  });

  test("git clones and tracks branches unasked, and changes its other settings after one question", async () => {
    const { world, agent, user } = startWork({ a: "1\n" });
    const remote = await startRemote(world);
    user(`${COMMIT_ALL}; git push -q ~/remote.git main main:one main:two`);
    await agent("git remote add origin ~/remote.git", "", OUTSIDE);
    await agent("git config pull.rebase true", "", OUTSIDE);
    await agent("git fetch -q && git checkout -qb one origin/one && git switch -q two");
    await agent("git branch -qd one && git branch -m renamed");
    expect(user("git config --get-regexp '^(branch|pull)'")).toBe(
      "pull.rebase true\nbranch.renamed.remote origin\nbranch.renamed.merge refs/heads/two\n",
    );

    world.write(".git/hooks/post-checkout", "#!/bin/sh\n", 0o755);
    await agent("git switch one", /Run `git branch -u <upstream>`/);
    await agent("git branch -qu origin/one && git status -sb", "## one...origin/one");
    await agent(`git clone -q ${remote} copy && ls copy`, "a", { asks: new URL(remote).host });
  });

  test("a checkout that would change a hook or pi's files says so, and can be finished outside", async () => {
    const { agent, user } = startWork({ ".husky/pre-commit": "", ".pi/notes.md": "" });
    user(`${COMMIT_ALL}; git config core.hooksPath .husky/_; git switch -qc other
      echo new | tee .husky/pre-commit .pi/notes.md; git commit -qam second; git switch -q main`);
    await agent(
      "git switch other",
      /half done.*not update "~\/project\/.husky\/pre-commit".*"unsandboxed":true/,
    );
    await agent("git restore .husky .pi/notes.md", "", { ...OUTSIDE, access: { unsandboxed: true } });
    expect(user("git status -sb")).toBe("## other\n");
  });

  test("a directory with a secret can be deleted after one question, and moved only outside", async () => {
    const { agent, user } = startWork({ "old/a.key": "", "config/secrets.yml": "" });
    await agent("rm -rf old", "", { asks: "old/a.key" });
    const note = /could not move or delete "~\/project\/config\/secrets.yml".*"unsandboxed":true/;
    await agent("mv config settings", note, { asks: "config/secrets.yml", fails: true });
    await agent("mv config settings", "", { ...OUTSIDE, access: { unsandboxed: true } });
    expect(user("ls -A")).toBe("settings\n");
  });

  test("a project in /tmp works, with a virtual environment that is named .env", async ({ skip }) => {
    needs("/usr/bin/python3 -m venv --help", skip);
    const cwd = mkdtempSync("/tmp/pi-project-");
    onTestFinished(() => rmSync(cwd, { recursive: true }));
    const { agent, user } = startWork({}, { cwd });
    user("/usr/bin/python3 -m venv --without-pip .env; echo .env > .gitignore; git init -q; touch a.key");
    await agent("source .env/bin/activate && python -c 'import sys; print(sys.prefix)'", `${cwd}/.env`);
    await agent("git add -A && git commit -qm first && git ls-files", ".gitignore");
  });

  test("git over ssh, a signed commit and docker run outside after one question each", async () => {
    const { world, agent, user } = startWork({ a: "" });
    for (const name of ["ssh", "gpg", "docker"])
      world.write(`~/bin/${name}`, `#!/bin/sh\necho ${name} >> ~/outside; exit 1`, 0o755);
    user(`${COMMIT_ALL}; git remote add origin git@localhost:shop; git config ssh.variant ssh`);
    user("git config commit.gpgSign true");
    for (const line of ["git fetch", "git commit --allow-empty -m signed", "docker run shop"])
      await agent(line, /exited with code/, { ...OUTSIDE, fails: true });
    expect(world.read("~/outside")).toBe("ssh\ngpg\ndocker\n");
  });
});
