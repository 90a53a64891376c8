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

  test("a checkout that would change a protected file asks once before it starts, and no other asks", async () => {
    const { agent, user } = startWork({ a: "", ".env": "", ".husky/pre-commit": "", ".pi/notes.md": "" });
    user(`${COMMIT_ALL}; git config core.hooksPath .husky/_
      for file in a .env .husky/pre-commit .pi/notes.md; do
        name=\${file#.}; git switch -qc \${name%/*} main; echo new > $file; git commit -qam $file
      done
      git switch -q main; git clone -q --bare . ~/remote.git; git remote add origin ~/remote.git
      git fetch -q; git branch -qD pi`);
    const changes = (file) => ({ asks: `needs to change the protected file "${file}"` });
    await agent("git checkout -q a");
    await agent("git switch -q pi", "", changes(".pi/notes.md"));
    await agent("git merge -q --no-edit a");
    await agent("git checkout -q -", "", changes(".pi/notes.md"));
    await agent("git rebase -q husky", "", changes(".husky/pre-commit"));
    await agent("git pull -q --no-rebase --no-edit origin env", "", changes(".env"));
    await agent("git merge -q --no-edit pi", "", changes(".pi/notes.md"));
    expect(user("git status -sb; cat a .env .husky/pre-commit .pi/notes.md")).toBe(
      `## a\n${"new\n".repeat(4)}`,
    );
  });

  test("a checkout that could not be foreseen says that it is half done, and can be finished outside", async () => {
    const { agent, user } = startWork({ ".pi/notes.md": "" });
    user(
      `${COMMIT_ALL}; git switch -qc other; echo new > .pi/notes.md; git commit -qam second; git switch -q main`,
    );
    await agent(
      "git branch later other && git switch later",
      /half done.*not update "~\/project\/.pi\/notes.md".*"unsandboxed":true/,
    );
    await agent("git restore .pi/notes.md", "", { ...OUTSIDE, access: { unsandboxed: true } });
    expect(user("git status -sb")).toBe("## later\n");
  });

  test("a new project starts unasked, and its script can plant no hook", async () => {
    const { agent, user } = startWork({ "plant.sh": "echo x > .git/hooks/pre-commit" });
    await agent("git init -q && npm init -y > /dev/null && sh plant.sh", /pre-commit" was moved to/);
    expect(user("ls -A")).toBe(".git\npackage.json\nplant.sh\n");
    await agent("git add -A && npm init -y > /dev/null", "", { asks: "git writes in this line" });
  });

  test("git clones into an empty project after one question", async () => {
    const { world, agent, user } = startWork({ "~/source/a": "" });
    const remote = await startRemote(world);
    user(`cd ~/source; ${COMMIT_ALL}; git push -q ~/remote.git main`);
    await agent(`git clone -q ${remote} .`, "", { asks: "needs to find the project's directory empty" });
    expect(user("ls -A")).toBe(".git\na\n");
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
