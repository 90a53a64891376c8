/** Everyday work in projects that are laid out in other ways, in the real pi and the real sandbox. */
import { describe, expect, test } from "vitest";
import { HAS_SANDBOX } from "../../../testkit/sandbox.ts";
import { startRegistry, startWork } from "./everyday-world.ts";

const COMMIT_ALL = "git init -qb main; git add -A; git commit -qm first";

describe.skipIf(!HAS_SANDBOX)("everyday layouts", () => {
  test("in one package of a monorepo, git switches the whole tree and the others' secrets are hidden", async () => {
    const { world, agent, user } = startWork(
      {
        "package.json": JSON.stringify({ workspaces: ["app", "lib"] }),
        "app/package.json": '{ "name": "app" }',
        "app/peek.sh": "cat ../lib/.env",
        "lib/package.json": '{ "name": "lib" }',
        "lib/version": "1\n",
      },
      { cwd: "app" },
    );
    user(
      `cd ..; ${COMMIT_ALL}; git switch -qc topic; echo 2 > lib/version; git commit -qam second; echo S > lib/.env`,
    );
    await agent("git switch -q main && cat ../lib/version", "1");
    await agent("git cherry-pick topic > /dev/null");
    await agent("git status -s && cat ../lib/version", "?? ../lib/.env\n2");
    await agent("sh peek.sh", /Permission denied.*"load":\["~\/project\/lib\/.env"\]/s, { fails: true });
    await agent("npm install --offline", /"write":\["~\/project"\]/, { fails: true });
    await agent("npm install --offline", /added 1 package/, {
      access: { write: [world.project] },
      asks: "~/project",
    });
  });

  test("in one package of a monorepo, a write beside a checkout cannot follow a link into another", async () => {
    const { agent, user } = startWork({ "app/a": "", "lib/a": "" }, { cwd: "app" });
    user(`cd ..; ${COMMIT_ALL}; git switch -qc linked; ln -s ../lib/a app/link; git add -A; git commit -qm second
      git switch -q main; echo draft > lib/a`);
    await agent("git switch -q linked; echo new > link", /Read-only file system/, { fails: true });
    expect(user("cat ../lib/a")).toBe("draft\n");
  });

  test("a worktree that holds a tracked secret can be removed outside", async () => {
    const { agent, user } = startWork({ ".env.test": "A=1" });
    user(`${COMMIT_ALL}; git worktree add -q ~/other`);
    const line = "git worktree remove ~/other";
    await agent(line, /"unsandboxed":true} and without --force/, { asks: ".env.test", fails: true });
    await agent(line, "", { asks: "outside the sandbox", access: { unsandboxed: true } });
  });

  test("submodules are added and updated after one question each", async () => {
    const { agent, user } = startWork({
      a: "",
      "~/lib/b": "",
      "~/.gitconfig": '[protocol "file"]\nallow = always',
    });
    user(`${COMMIT_ALL}; cd ~/lib; ${COMMIT_ALL}`);
    const outside = { asks: "outside the sandbox" };
    await agent("git submodule -q add ~/lib lib", "", outside);
    user("git commit -qm second; git submodule -q deinit lib");
    await agent("git submodule -q update --init --recursive", "", outside);
    await agent("git submodule -q sync", "", outside);
    await agent("ls lib", "b");
  });

  test("a script of npm does not ask about npm's own check for updates", async () => {
    const { agent } = startWork({
      "package.json": JSON.stringify({ scripts: { test: "sleep 1" } }),
      "~/.npmrc": `registry=http://${await startRegistry()}/\n`,
    });
    await agent("npm test", /> sleep 1$/);
    await agent("npm install --offline greet", /caches, which start empty/, { fails: true });
  });

  test("the sandbox's stand-in for .pi is no change to undo, and an error about it is explained", async () => {
    const { pi, agent, user } = startWork({ a: "", "tidy.sh": "rm draft" });
    user(`${COMMIT_ALL}; touch draft`);
    await agent("git clean -fdx -e draft", /empty .pi exists only there.*handled.\s+Command exited/s, {
      fails: true,
    });
    await agent("sh tidy.sh");
    await agent("sleep 600 > /dev/null 2>&1 &");
    await pi.command("/permission-system undo --yes");
    expect(user("ls")).toBe("a\ndraft\ntidy.sh\n");
  });
});
