import { execSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  chownSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:net";
import { encodePath } from "@pi-permissions/path-canon";
import { expect, onTestFinished, test } from "vitest";
import { asEachUser, ON_LINUX, PATIENT, scratchSession } from "../test/session.ts";
import { createSandbox, levelIn } from "./index.ts";

const onLinux = test.skipIf(!ON_LINUX);
const waitFor = (file) => `until [ -e ${file} ]; do sleep 0.02; done`;

asEachUser(() => {
  test("the longest path decides, and the stricter list where two name it", async () => {
    const expected = {
      "../outside": "read",
      top: "write",
      "ro/file": "read",
      "ro/rw/file": "write",
      "ro/rw/secret": "none",
      "ro-sibling/file": "write",
      "hid/file": "none",
      "hid/deep/ro/file": "read",
      "hid/deep/rw": "write",
      "hid/deep/ro/hid/file": "none",
      both: "read",
      all: "none",
    };
    const names = Object.keys(expected);
    const { world, paths, succeeding } = scratchSession({
      files: Object.fromEntries(names.map((name) => [name, "x"])),
    });
    const plan = {
      writable: paths(".", "ro/rw", "hid/deep/rw", "both", "all"),
      readOnly: paths("ro", "hid/deep/ro", "both", "all"),
      hidden: paths("ro/rw/secret", "hid", "hid/deep/ro/hid", "all"),
    };
    const done = await succeeding(
      names.flatMap((name) => [`cat ${name}`, `echo y >> ${name}`]),
      plan,
    );
    const observed = (name) => {
      if (done.includes(`echo y >> ${name}`)) return "write";
      return done.includes(`cat ${name}`) ? "read" : "none";
    };
    expect(names.map(observed)).toEqual(Object.values(expected));
    expect(names.map((name) => levelIn(plan, world.path(name)))).toEqual(Object.values(expected));
    expect(names.filter((name) => world.read(name) !== "x")).toEqual(
      names.filter((name) => expected[name] === "write"),
    );
  });

  test("nothing uncovers, moves or replaces a protected path", async () => {
    const { world, directory, paths, succeeding } = scratchSession({
      files: { "a/b/secret": "s", "a/b/plain": "p", "keys/key": "k", "c/config": "c", "~/token": "t" },
      links: { "to-secret": "a/b/secret", "to-home": "~/" },
    });
    const plan = { hidden: paths("a/b/secret", "keys", "~/token"), readOnly: paths("c/config") };
    const allowed = ["ln a/b/plain moved", "rm a/b/plain", "mkdir a/new && mv a/new a/newer"];
    const refused = [
      ...["mv a z", "mv a/b a/z", "mv a/b/secret z", "rm a/b/secret", "ln a/b/secret z", "cp a/b/secret z"],
      ...[
        "cat to-secret",
        "cat to-home/token",
        "touch to-home/new",
        "ln -s keys/key l && cat l",
        "ln ~/token z",
      ],
      ...["mv keys z", "touch keys/new", "mkdir keys/new", "rm -r keys"],
      ...["mv c z", "mv moved c/config", "rm c/config", "chmod 600 c/config", "ln c/config z"],
      `ls -d ${directory}/*/*`,
    ];
    expect(await succeeding([...allowed, ...refused], plan)).toEqual(allowed);
    expect(["a/b/secret", "keys/key", "c/config"].map(world.read)).toEqual(["s", "k", "c"]);
  });

  test("a directory that an earlier call closed cannot be opened to reach what it hides", async () => {
    const { world, paths, run } = scratchSession({ files: { "a/secret": "s" } });
    const plan = { hidden: paths("a/secret") };
    await run("chmod 0 a", plan);
    const { stdout } = await run("chmod 700 a; cat a/secret; echo end", plan);
    chmodSync(world.path("a"), 0o700);
    expect(stdout).toEqual("end\n");
  });

  onLinux("a hidden path in another user's private directory does not stop a call", async ({ skip }) => {
    if (process.getuid() !== 0) skip("only root can give a directory away");
    const { world, paths, run } = scratchSession({ files: { "~/theirs/secret": "s" } });
    chownSync(world.path("~/theirs"), 65_534, 65_534);
    chmodSync(world.path("~/theirs"), 0o700);
    expect((await run("cat ~/theirs/secret; echo end", { hidden: paths("~/theirs/secret") })).stdout).toEqual(
      "end\n",
    );
  });

  onLinux("a substitute shows another file's content, and cannot be changed", async () => {
    const { world, paths, run } = scratchSession({
      files: { "a/env": "real\n", "~/private/copy": "public\n" },
    });
    const substitutes = [{ path: world.path("a/env"), source: world.path("~/private/copy") }];
    const plan = { substitutes, hidden: paths("~/private") };
    const { stdout } = await run("cat a/env; echo x > a/env || mv a b || echo kept", plan);
    expect([stdout, world.read("a/env"), world.read("~/private/copy")]).toEqual([
      "public\nkept\n",
      "real\n",
      "public\n",
    ]);
    const missing = [{ ...substitutes[0], path: world.path("none") }];
    await expect(run("true", { substitutes: missing })).rejects.toThrow("is not a file");
  });

  onLinux("a link in a plan protects its target, and widens nothing", async () => {
    const { paths, run, succeeding } = scratchSession({
      files: { real: "x", "keys/key": "k" },
      links: { link: "real", key: "keys/key", dangling: "later", loop: "loop", out: "~/" },
    });
    const plan = { hidden: paths("link", "keys", "loop"), readOnly: paths("key", "dangling") };
    expect(await succeeding(["cat real", "cat key", "echo x > dangling", "touch new"], plan)).toEqual([
      "touch new",
    ]);
    await expect(run("true", { writable: paths("out") })).rejects.toThrow("it has a link in it");
  });

  test("a protected path that does not exist cannot be made, and git sees no trace of it", async () => {
    const { world, env, paths, run, succeeding } = scratchSession({ files: { file: "", "sub/file": "" } });
    execSync("git init -q --template= && git add -A && git commit -qm first", { cwd: world.project, env });
    const plan = {
      readOnly: paths(".pi", ".git/hooks", "x/y/z", "file/hooks"),
      hidden: paths("sub/.env", "~/.ssh"),
    };
    const refused = [
      ...[
        "mkdir -p .pi && touch .pi/a",
        "mkdir -p .git/hooks && touch .git/hooks/pre-commit",
        "echo > sub/.env",
      ],
      ...["rm -rf .pi && ln -s sub .pi", "mv x moved", "mkdir -p x/y/z/a", "rm file && mkdir -p file/hooks"],
    ];
    expect(await succeeding(refused, plan)).toEqual([]);
    const line =
      "git status -s; git clean -nd; touch new; git stash -qu && git stash pop >/dev/null && git add -A && git status -s";
    expect(await run(line, { readOnly: paths(".pi", ".git/hooks") })).toMatchObject({
      stdout: "A  new\n",
      stderr: "",
    });
    expect(paths(".pi", ".git/hooks", "x", "sub/.env", "~/.ssh").filter(existsSync)).toEqual([]);
  });

  onLinux("what a command writes beside a path that does not exist is kept", async () => {
    const { world, paths, run } = scratchSession();
    await run("echo kept > a/file", { readOnly: paths("a/b") });
    expect([readdirSync(world.path("a")), statSync(world.path("a")).mode & 0o7777]).toEqual([
      ["file"],
      0o755,
    ]);
  });

  onLinux(
    "a background process cannot make such a path after its call, or another session's, has ended",
    async () => {
      const { world, env, directory, paths, run } = scratchSession();
      const plan = { writable: [world.project], readOnly: paths(".pi") };
      const other = createSandbox({ env, directory });
      onTestFinished(other.close);
      const first = await other.prepare(plan);
      await run(`(${waitFor("go")}; mkdir -p .pi/made; touch tried) >/dev/null 2>&1 &`, plan);
      await first.finish();
      await run(`touch go; ${waitFor("tried")}`, plan);
      expect(existsSync(world.path(".pi/made"))).toBe(false);
      const afterAnotherCall = () => run("true").then(() => readdirSync(world.project).sort());
      await expect.poll(afterAnotherCall, PATIENT).toEqual(["go", "tried"]);
    },
  );

  onLinux("a plan may hold a thousand paths, with any names", async () => {
    const { world, paths, run } = scratchSession({ files: { plain: "plain\n" } });
    const odd = ["--bind", "a b", "new\nline", "'\"$(x)`*", "back\\040slash", "é\t", "byte\udcff"];
    const names = [...odd, ...Array.from({ length: 1000 }, (_, index) => `${"long".repeat(40)}${index}`)];
    for (const name of names) writeFileSync(encodePath(world.path(name)), "secret\n");
    expect((await run("cat ./*", { hidden: paths(...names) })).stdout).toEqual("plain\n");
  });

  onLinux("a plan with more mounts than bubblewrap can make is refused", async () => {
    const { world, run } = scratchSession();
    const hidden = Array.from({ length: 3000 }, (_, index) => world.write(`${index}`, ""));
    await expect(run("touch ran", { hidden, readOnly: [world.path(".pi")] })).rejects.toThrow(
      "more mounts than",
    );
    expect(readdirSync(world.project).length).toEqual(3000);
  });

  onLinux("the whole disk can be writable, or hidden", async () => {
    const { world, paths, succeeding } = scratchSession({ files: { "~/file": "" } });
    const lines = [
      "cat ~/file",
      "touch ~/file",
      "touch new",
      "echo > /dev/null",
      "test -w /proc/sys/kernel/hostname",
    ];
    expect(await succeeding(lines, { writable: ["/", "/proc", "/dev"] })).toEqual(lines.slice(0, 4));
    const system = ["/usr", "/etc", "/nix"];
    const plan = { hidden: ["/"], readOnly: [...system, "/bin", "/lib", "/lib64"], writable: paths(".") };
    expect(await succeeding(lines, plan)).toEqual(["touch new", "echo > /dev/null"]);
    expect(existsSync(world.path("new"))).toBe(true);
  });

  test("the machine's unix sockets are closed, and a program's own work", async () => {
    const client = `const net = require("net");
      const reach = (path) => new Promise((end) => net.connect(path, () => end(path)).on("error", () => end([])));
      net.createServer().listen("own", async () => {
        console.log((await Promise.all(process.argv.slice(2).map(reach))).flat().join());
        process.exit();
      });`;
    const { world, run } = scratchSession({ files: { "client.cjs": client } });
    const listen = async (path) => {
      const server = createServer((socket) => socket.destroy()).listen(path);
      onTestFinished(() => void server.close());
      await once(server, "listening");
    };
    for (const name of ["~/run", "moved", "relative"]) mkdirSync(world.path(name));
    await Promise.all(["~/run/a b", "in-project", "moved/first"].map((name) => listen(world.path(name))));
    renameSync(world.path("moved/first"), world.path("moved/second"));
    const before = process.cwd();
    process.chdir(world.path("relative"));
    onTestFinished(() => process.chdir(before));
    await listen("socket");
    // After a change of user the kernel shows this process's files to root only.
    const relative = existsSync("/proc/self/fd/0") ? "relative/socket" : "";
    const { stdout } = await run(`node client.cjs own ~/run/'a b' in-project moved/second ${relative}`);
    expect(stdout).toEqual("own\n");
  });

  test("temporary files, shared memory and Python's multiprocessing work", async () => {
    const python = `import multiprocessing as m
if __name__ == "__main__":
    with m.Manager() as manager, m.Pool(1) as pool:
        print(manager.list(pool.map(abs, [-1])))`;
    const { world, run } = scratchSession({ files: { "work.py": python, "tmp/keep": "" } });
    const line =
      'rm "$(mktemp)" && if [ -x /usr/bin/python3 ]; then /usr/bin/python3 work.py; else echo [1]; fi';
    expect(await run(line, { env: { TMPDIR: world.path("tmp") } })).toMatchObject({
      stdout: "[1]\n",
      stderr: "",
    });
  });
});
