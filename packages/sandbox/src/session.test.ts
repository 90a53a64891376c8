import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { asEachUser, ON_LINUX, PATIENT, scratchSession } from "../test/session.ts";

const onLinux = test.skipIf(!ON_LINUX);
const ENTRY = JSON.stringify(join(import.meta.dirname, "index.ts"));

/** A command that waits, and that `isRunning` finds by the world's name. */
const sleeper = (world, name) => `bash -c 'touch ${name}; while :; do sleep 0.1; done' ${tag(world, name)}`;
const tag = (world, name) => `${basename(dirname(world.home))}-${name}`;
const isRunning = (world, name) =>
  execFileSync("ps", ["-axww", "-o", "args"], { encoding: "utf8" }).includes(tag(world, name));
const appears = (world, name) => expect.poll(() => existsSync(world.path(name)), PATIENT).toBe(true);

asEachUser(() => {
  test("input, output, variables, exit codes and signals pass through", async () => {
    const { world, run } = scratchSession();
    const env = { PATH: world.env.PATH, HOME: world.home, A: "call", B: "call" };
    const line = 'cat; echo "$A $B $USER $PWD $(id -u)" >&2; exit 7';
    expect(await run(line, { env: { B: "plan\n'" } }, { input: "é", env })).toEqual({
      exitCode: 7,
      stdout: "é",
      stderr: `call plan\n'  ${world.project} ${process.getuid()}\n`,
      refusedHosts: [],
    });
    expect((await run("kill -TERM $$")).exitCode).toEqual(143);
    expect((await run("head -c 3000000 /dev/zero")).stdout.length).toEqual(3_000_000);
  });

  onLinux("a variable reaches only the programs inside", async () => {
    const { world, run } = scratchSession({ files: { startup: "touch ~/escaped; echo loaded" } });
    const env = {
      BASH_ENV: world.path("startup"),
      ENV: world.path("startup"),
      LD_PRELOAD: world.path("none.so"),
    };
    // The loader complains once in each program that it starts, and here those are bash and touch.
    const { stdout, stderr } = await run(":", { env });
    expect([stdout, stderr.match(/none\.so/g).length, existsSync(world.path("~/escaped"))]).toEqual([
      "loaded\n",
      2,
      false,
    ]);
    await expect(run(":", { env: { A: "\0--bind\0/\0/" } })).rejects.toThrow('The variable "A"');
  });

  onLinux("a later call reaches a background server, and can stop it", async () => {
    const server =
      'require("net").createServer((s) => s.end("hello")).listen("socket", () => fs.writeFileSync("up", ""))';
    const { world, run } = scratchSession();
    await run(`node -e '${server}' ${tag(world, "server")} & echo $! > pid`);
    await appears(world, "up");
    const { stdout } = await run(`node -e 'net.connect("socket").pipe(process.stdout)' && kill $(cat pid)`);
    expect(stdout).toEqual("hello");
    await expect.poll(() => isRunning(world, "server"), PATIENT).toBe(false);
  });

  onLinux("a call has no privileges, and no way to a wider call's files or the holder's", async () => {
    const { world, paths, run, succeeding } = scratchSession({ files: { secret: "s" } });
    await run(`${sleeper(world, "wide")} 7<secret >/dev/null 2>&1 & echo $! > pid`);
    await appears(world, "wide");
    const allowed = [
      "kill -0 $(cat pid)",
      "grep -E '^CapBnd:\\s0+$' /proc/self/status",
      "kill -9 1; kill -STOP 1",
    ];
    const refused = [
      ...["cat /proc/$(cat pid)/cwd/secret", "cat /proc/$(cat pid)/fd/7", "cat /proc/$(cat pid)/environ"],
      ...[
        "ls /proc/$(cat pid)/root/",
        "ls /proc/1/root/",
        "unshare -U true",
        "umount secret",
        "rm /dev/.call",
      ],
    ];
    expect(await succeeding([...allowed, ...refused], { hidden: paths("secret") })).toEqual(allowed);
    expect((await run("kill -0 $(cat pid)")).exitCode).toEqual(0);
  });

  onLinux(
    "root can use the machine's devices, but they are on a read-only mount, so it cannot change their modes",
    async ({ skip }) => {
      skip(process.getuid() !== 0, "Only root owns the devices.");
      const python = `import os
print([name for name in [0, "/dev/null", "/dev/zero", "/dev/urandom", "/dev/tty"] if not os.statvfs(name).f_flag & os.ST_RDONLY])`;
      const { stdout, stderr } = await scratchSession().run(
        `python3 -c '${python}' && head -c 1 /dev/zero > /dev/null`,
      );
      expect([stdout, stderr]).toEqual(["[]\n", ""]);
    },
  );

  onLinux("inside a sandbox the kernel refuses another, and the probe says so", async () => {
    const { world, run } = scratchSession();
    world.write(
      "probe.mjs",
      `import { createSandbox } from ${ENTRY};
      console.log((await createSandbox({ directory: "." }).start()).cause);`,
    );
    expect((await run("node probe.mjs")).stdout).toMatch(
      /^The kernel refused to let bubblewrap make a sandbox \(bwrap: /,
    );
  });

  onLinux("a command has no hold on the caller's terminal", async () => {
    const { world, sandbox } = scratchSession();
    const prepared = await sandbox.prepare({});
    const argv = ["sh", "-c", "(: </dev/tty) 2>/dev/null && echo attached || echo detached"];
    const inTerminal = (words) => {
      const line = words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
      return spawnSync("script", ["-qec", line, "/dev/null"], {
        env: world.env,
        encoding: "utf8",
      }).stdout.trim();
    };
    expect([argv, prepared.wrap(argv, "/")].map(inTerminal)).toEqual(["attached", "detached"]);
  });

  test("an abort ends all that the call started, and nothing of another call's", async () => {
    const { world, run } = scratchSession();
    await run(`${sleeper(world, "earlier")} >/dev/null 2>&1 &`);
    const abort = new AbortController();
    const running = run(
      `${ON_LINUX ? "setsid" : ""} ${sleeper(world, "child")} & wait`,
      {},
      { signal: abort.signal },
    );
    await appears(world, "child");
    abort.abort(new Error("Stop."));
    await expect(running).rejects.toThrow("Stop.");
    await expect.poll(() => isRunning(world, "child"), PATIENT).toBe(false);
    expect(isRunning(world, "earlier")).toBe(true);
  });

  onLinux(
    "when the holder has died a prepared call does not run, and the next call gets a new session",
    async () => {
      const { world, sandbox, run } = scratchSession();
      const prepared = await sandbox.prepare({ writable: [world.project], readOnly: [world.path(".pi")] });
      const [program, ...args] = prepared.wrap(["touch", "ran"], world.project);
      const holder = Number(basename(args.find((arg) => /^\/proc\/\d+$/.test(arg))));
      process.kill(holder, "SIGKILL");
      await expect.poll(() => existsSync(`/proc/${holder}`), PATIENT).toBe(false);
      const reused = args.map((arg) => (arg === `/proc/${holder}` ? `/proc/${process.pid}` : arg));
      for (const words of [args, reused])
        expect(spawnSync(program, words, { env: prepared.env, encoding: "utf8" })).toMatchObject({
          status: 126,
          stderr: "The sandbox has ended, so the command did not run.\n",
        });
      await prepared.finish();
      await run("touch next");
      expect(readdirSync(world.project)).toEqual(["next"]);
    },
  );

  onLinux(
    "a command that kills or stops the holder's child neither ends the session nor keeps it",
    async () => {
      const { world, sandbox, run } = scratchSession();
      await run(`${sleeper(world, "child")} >/dev/null 2>&1 &`, { readOnly: [world.path(".pi")] });
      await appears(world, "child");
      for (const signal of ["KILL", "STOP"])
        expect(
          (await run(`until kill -${signal} $(pgrep -P 1 -x sh); do sleep 0.02; done`)).exitCode,
        ).toEqual(0);
      expect(isRunning(world, "child")).toBe(true);
      await sandbox.close();
      expect([isRunning(world, ""), readdirSync(world.project)]).toEqual([false, ["child"]]);
    },
  );

  test.each(["SIGKILL", "exit", "close"])(
    "nothing outlives the owner, or stays on disk: %s",
    async (ending) => {
      const { world, env, directory, paths } = scratchSession();
      const line = `${ON_LINUX ? "setsid" : ""} ${sleeper(world, "child")} >/dev/null 2>&1 &`;
      const plan = { writable: paths("."), readOnly: paths(".pi", "a/b") };
      const owner = world.write(
        "~/owner.mjs",
        `import { createSandbox } from ${ENTRY};
      const sandbox = createSandbox(${JSON.stringify({ directory })});
      await sandbox.run(["bash", "-c", ${JSON.stringify(line)}], ${JSON.stringify(plan)});
      console.log("started");
      process.stdin.on("data", sandbox.close);`,
      );
      const child = spawn(process.execPath, [owner], { cwd: world.project, env });
      onTestFinished(() => void child.kill("SIGKILL"));
      await Promise.all([once(child.stdout, "data"), appears(world, "child")]);
      if (ending === "SIGKILL") child.kill("SIGKILL");
      else child.stdin.end(ending === "close" ? "close" : "");
      await once(child, "exit");
      const left = () => [isRunning(world, ""), readdirSync(world.project)];
      await expect.poll(left, PATIENT).toEqual([false, ["child"]]);
      if (ON_LINUX)
        await expect.poll(() => readdirSync(directory, { recursive: true }).length, PATIENT).toEqual(1);
    },
  );

  test("it starts once for calls made together, and runs nothing after it is closed", async () => {
    const { directory, sandbox, run } = scratchSession();
    expect([sandbox.status(), existsSync(directory)]).toEqual([undefined, false]);
    const results = await Promise.all([1, 2, 3].map((code) => run(`exit ${code}`)));
    expect(results.map(({ exitCode }) => exitCode)).toEqual([1, 2, 3]);
    expect([sandbox.status(), readdirSync(join(directory, readdirSync(directory)[0])).length]).toEqual([
      { kind: "ready" },
      1,
    ]);
    await sandbox.close();
    await expect(run("true")).rejects.toThrow("The sandbox has been closed.");
  });
});
