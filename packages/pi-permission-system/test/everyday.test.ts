/** Everyday work under the auto preset, in the real pi and the real sandbox. */
import { createServer } from "node:net";
import { expect, test } from "vitest";
import { asEachUser } from "../../../testkit/sandbox.ts";
import { listen, needs, startRegistry, startRemote, startWork } from "./everyday-world.ts";

const NODE_PROJECT = {
  "package.json": JSON.stringify({ name: "shop", scripts: { test: "node --test --test-reporter=tap" } }),
  "greet.test.js": 'require("node:assert").equal(require("greet"), "hello");',
};

const PYTHON_TEST = `import multiprocessing

def test_pool():
    with multiprocessing.Pool(2) as pool:
        assert pool.map(abs, [-1, -2]) == [1, 2]

def test_manager():
    with multiprocessing.Manager() as manager:
        assert list(manager.list([1])) == [1]
`;

const DEV_SERVER = `const server = require("node:http").createServer((_, response) => response.end("page"));
server.listen(0, "127.0.0.1", () => require("node:fs").writeFileSync("port", String(server.address().port)));`;

asEachUser(() => {
  test("npm installs after one question about the registry, and runs the tests", async () => {
    const registry = await startRegistry();
    const { agent } = startWork({
      ...NODE_PROJECT,
      "~/.npmrc": `registry=http://${registry}/\n//${registry}/:_authToken=secret\n`,
    });
    await agent("npm install greet", /^\nadded 1 package/, { asks: registry });
    await agent("npm test", /# pass 1\n# fail 0/);
    await agent("rm -rf node_modules && npm ci --offline", /^\nadded 1 package/);
  });

  test("pytest runs in a virtual environment, with multiprocessing", async ({ skip }) => {
    needs("/usr/bin/python3 -c 'import ensurepip, pytest'", skip);
    const { agent } = startWork({ "test_work.py": PYTHON_TEST });
    await agent("/usr/bin/python3 -m venv --system-site-packages .venv");
    await agent("source .venv/bin/activate && python -m pytest -q", /\n2 passed/);
  });

  test("cargo builds and runs a program", async ({ skip }) => {
    needs("cargo --version", skip);
    const { agent } = startWork(
      {},
      { env: { RUSTUP_HOME: process.env.RUSTUP_HOME ?? `${process.env.HOME}/.rustup` } },
    );
    await agent("cargo init -q --name shop");
    await agent("cargo build", /Finished/);
    await agent("cargo run -q", "Hello, world!");
  });

  test("git adds, commits with a hook, stashes, rebases and uses a worktree", async () => {
    const { world, agent, user } = startWork({ a: "1\n" });
    user("git init -qb main");
    world.write(".git/hooks/pre-commit", "#!/bin/sh\necho checked\n", 0o755);
    await agent("git add -A && git commit -qm first", "checked");
    await agent("git switch -qc topic && echo 2 > b && git stash -uq && ls", "a");
    await agent("git stash pop", /Dropped/);
    await agent("git add -A && git commit -qm second", "checked");
    await agent("git worktree add -q trees/main main");
    await agent("echo 3 > c && git add -A && git commit -qm third", "checked", { cwd: "trees/main" });
    await agent("git worktree remove trees/main");
    await agent("git rebase -q main");
    expect(user("git log --format=%s; git status --short; ls -A")).toBe(
      "second\nthird\nfirst\n.git\na\nb\nc\ntrees\n",
    );
  });

  test("git pushes after one question", async () => {
    const { world, agent, user } = startWork({ a: "1\n" });
    const remote = await startRemote(world);
    user(`git init -qb main && git add -A && git commit -qm first && git remote add origin ${remote}`);
    await agent("git push -qu origin main", "", { asks: "outside the sandbox" });
    expect(user("git -C ~/remote.git log --format=%s main")).toBe("first\n");
  });

  test("a dev server answers a later call and the browser, and a later call stops it", async () => {
    const { world, agent } = startWork({ "server.js": DEV_SERVER });
    await agent("node server.js > log 2>&1 & echo $! > pid; until [ -s port ]; do sleep 0.1; done");
    const url = `http://localhost:${world.read("port")}`;
    await agent(`curl -sS ${url}`, "page");
    expect(await (await fetch(url)).text()).toBe("page");
    const again = `node -e 'net.createServer().listen(${world.read("port")}, "127.0.0.1")'`;
    await agent(again, /EADDRINUSE.*Find its server with `ps`/s, { fails: true });
    await agent("kill $(cat pid); while kill -0 $(cat pid) 2> /dev/null; do sleep 0.1; done");
    await expect(fetch(url)).rejects.toThrow("fetch failed");
  });

  test("mktemp works, and .env and a database on the machine take one question each", async () => {
    const port = await listen(createServer((socket) => socket.end("rows")));
    const { agent } = startWork({
      ".env": "GREETING=hello\n",
      "app.js": "console.log(process.env.GREETING);",
      "query.js": `require("node:net").connect(${port}, "127.0.0.1").pipe(process.stdout);`,
    });
    await agent('file=$(mktemp) && echo kept > "$file" && cat "$file" && rm "$file"', "kept");
    await agent("node --env-file=.env app.js", "hello", { asks: ".env" });
    const hosts = [`localhost:${port}`];
    await agent("node query.js", new RegExp(`"access": {"hosts":\\["${hosts}"`), { fails: true });
    await agent("node query.js", "rows", { access: { hosts }, asks: hosts[0] });
  });
});
