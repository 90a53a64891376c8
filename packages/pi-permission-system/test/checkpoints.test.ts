import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, GATE, PI, PROGRAM, REPOSITORY, rpcPi, runPi, script } from "../../../testkit/index.ts";
import { filesIn, listed, repositoryWorld, storeOf, withoutIds } from "./checkpoint-world.ts";
import { run } from "./program.ts";
import { existing, finals, fixture, OPEN, texts } from "./support.ts";
import { HAS_TMUX, terminal } from "./terminal.ts";

const TIDY = "rm -r drafts README.md\necho generated > src/app.js\necho log > out.log\n";
const UNDO = "/permission-system undo";
const ON = { checkpoints: true, permission: OPEN };

const toldAgent = (events) =>
  events
    .filter(({ type, message }) => type === "message_end" && message.role === "custom")
    .map(({ message }) => message.content.split("\n").slice(1, -1));

test("under open, a script destroys uncommitted work unasked, and undo brings everything back", async () => {
  const world = repositoryWorld({ files: { "tidy.sh": TIDY } });
  const before = filesIn(world.project);
  const pi = rpcPi(world);
  await pi.play([bash("sh tidy.sh"), bash("sh -c true; make --version")]);
  const after = { "tidy.sh": TIDY, "src/app.js": "generated\n", "out.log": "log\n" };
  expect([pi.dialogs, pi.notices(), filesIn(world.project)]).toEqual([[], [], after]);

  const [id] = finals(world).map(({ checkpoint }) => checkpoint);
  const logged = (await run(world, "log")).out.split("\n");
  expect(logged.map((line) => /checkpoint (\w+)$/.exec(line)?.[1])).toEqual([id, undefined]);

  expect(await pi.command(UNDO, () => "No")).toEqual(["Nothing was undone."]);
  expect(withoutIds(pi.dialogs[0]?.title ?? "").split("\n")).toEqual([
    "Undo these changes?",
    "ID  TIME  sh tidy.sh",
    "  restore  README.md",
    "  restore  drafts/",
    "  restore  drafts/idea.md",
    "  remove   out.log",
    "  restore  src/app.js",
  ]);
  expect(filesIn(world.project)).toEqual(after);

  const [report = ""] = await pi.command(UNDO, () => "Yes");
  expect(filesIn(world.project)).toEqual(before);
  await pi.play([bash("ls"), bash("ls")]);
  await pi.play([]);
  expect(toldAgent(pi.events)).toEqual([
    [
      "- restored README.md",
      "- restored drafts",
      "- restored drafts/idea.md",
      "- removed out.log",
      "- restored src/app.js",
    ],
  ]);

  await pi.command(`${report.split("To take the undo back: ")[1]} --yes`);
  expect(filesIn(world.project)).toEqual(after);
});

test.each([false, true])(
  "sibling calls take turns, and each has its own checkpoint (bashCwd: %s)",
  async (bashCwd) => {
    const world = repositoryWorld({
      config: { ...ON, bashCwd },
      settings: { shellCommandPrefix: "WORD=one" },
    });
    const edit = (oldText, newText) => ["edit", { path: "a.txt", edits: [{ oldText, newText }] }] as const;
    const { results, stderr } = await runPi(world, [
      { calls: [bash("echo $WORD > a.txt"), bash("cp a.txt b.txt; false")] },
      { calls: [edit("one", "two"), edit("two", "three")] },
      {
        calls: [
          ["write", { path: "c.txt", content: "1" }],
          ["write", { path: "c.txt", content: "2" }],
        ],
      },
    ]);
    expect([results.map(({ isError }) => isError), stderr]).toEqual([
      [false, true, false, false, false, false],
      "",
    ]);
    expect(await listed(world)).toEqual([
      ["echo $WORD > a.txt", "created a.txt"],
      ["cp a.txt b.txt; false", "created b.txt"],
      ["edit a.txt", "changed a.txt"],
      ["edit a.txt", "changed a.txt"],
      ["write c.txt", "created c.txt"],
      ["write c.txt", "changed c.txt"],
    ]);
  },
);

test("pi's tools are left as they are while the setting is off, and another extension's always", async () => {
  const sourcesUnder = async (config) => {
    const world = repositoryWorld({
      config,
      extensions: [GATE, fixture("writers.ts"), join(REPOSITORY, "packages/pi-bash-cwd/src/index.ts")],
      settings: { defaultTools: ["read", "bash", "sources"] },
    });
    const { results } = await runPi(world, [["sources", {}]]);
    return [JSON.parse(results[0]?.text ?? ""), existsSync(storeOf(world))];
  };
  const others = { bash: "pi-bash-cwd", read: "builtin", write: "fixtures (off)" };
  expect(await sourcesUnder({ permission: OPEN })).toEqual([{ ...others, edit: "builtin (off)" }, false]);
  expect(await sourcesUnder(ON)).toEqual([{ ...others, edit: "pi-permission-system (off)" }, true]);
});

test("other extensions' tools and codemode are covered", async () => {
  const world = repositoryWorld({
    extensions: [GATE, fixture("writers.ts")],
    settings: { defaultTools: ["bash", "codemode", "scribble"] },
  });
  const before = filesIn(world.project);
  const scribble = (file) => ["scribble", { file }] as const;
  const code = `await tools.scribble({ file: "c.txt" }); await tools.bash({ command: "cp c.txt d.txt" });`;
  await runPi(world, [{ calls: [scribble("drafts/idea.md"), scribble("b.txt")] }, ["codemode", { code }]]);
  expect(await listed(world)).toEqual([
    ["scribble, together with scribble", "created b.txt", "changed drafts/idea.md"],
    ["scribble", "created c.txt"],
    ["cp c.txt d.txt", "created d.txt"],
  ]);
  await run(world, "undo", "--turn", "--yes");
  expect(filesIn(world.project)).toEqual(before);
});

test("--turn takes back every call since the user's last message, a subagent's too", async () => {
  const world = repositoryWorld();
  const pi = rpcPi(world);
  await pi.play([bash("echo 1 > earlier.txt")]);
  const before = filesIn(world.project);
  const task = script(world, [bash("echo child > child.txt")]);
  world.write("~/bin/child", `#!/bin/sh\nnode ${PI} --no-session -p '${task}' < /dev/null\n`, 0o755);
  await pi.play([bash("echo 2 >> earlier.txt"), bash("child"), bash("echo 3 >> src/app.js")]);
  expect((await listed(world)).map(([label]) => label)).toEqual([
    "echo 1 > earlier.txt",
    "echo 2 >> earlier.txt",
    "echo child > child.txt",
    "echo 3 >> src/app.js",
  ]);
  await pi.command(`${UNDO} --turn --yes`);
  expect(filesIn(world.project)).toEqual(before);

  await pi.play([bash("ls")]);
  expect(await pi.command(`${UNDO} --turn --yes`)).toEqual([
    "There is nothing to undo since your last message.",
  ]);
});

test("two pi processes at once keep their own changes, and each agent hears of an undo made elsewhere", async () => {
  const world = repositoryWorld({ config: ON });
  execFileSync("mkfifo", [world.path("~/started"), world.path("~/go")]);
  world.write("~/bin/slow", "#!/bin/sh\necho > ~/started\ncat ~/go\necho slow > slow.txt\n", 0o755);
  const [slow, quick] = [rpcPi(world), rpcPi(world)];
  const running = slow.play([bash("slow")]);
  await quick.play([bash("cat ~/started"), bash("echo quick > quick.txt")]);
  await writeFile(world.path("~/go"), "\n");
  await running;
  expect(await listed(world)).toEqual([
    ["echo quick > quick.txt", "created quick.txt"],
    ["slow", "created slow.txt"],
  ]);

  await quick.command(`${UNDO} --turn --yes`);
  expect(existing(world, "slow.txt", "quick.txt")).toEqual(["slow.txt"]);
  await run(world, "undo", "--yes");
  await slow.play([]);
  expect(toldAgent(slow.events)).toEqual([["- removed quick.txt", "- removed slow.txt"]]);
});

test("a resumed session hears of an undo that was made while it was closed, once", async () => {
  const world = repositoryWorld({ config: ON });
  const prompt = (turns) => {
    const args = [PI, "--continue", "--mode", "json", script(world, turns)];
    const out = execFileSync(process.execPath, args, {
      cwd: world.project,
      env: world.env,
      input: "",
      encoding: "utf8",
    });
    return toldAgent(
      out
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    );
  };
  prompt([bash("echo x > new.txt")]);
  await run(world, "undo", "--yes");
  expect([prompt([]), prompt([])]).toEqual([[["- removed new.txt"]], []]);
});

test("what an aborted call did can be undone", async () => {
  const world = repositoryWorld({ config: ON });
  const before = filesIn(world.project);
  const pi = rpcPi(world);
  const playing = pi.play([bash("rm -r drafts; echo removed; sleep 600")]);
  await pi.until(
    (event) =>
      event.type === "tool_execution_update" && JSON.stringify(event.partialResult).includes("removed"),
  );
  pi.send({ type: "abort" });
  await Promise.all([playing, pi.until((event) => event.command === "abort")]);
  expect(existing(world, "drafts")).toEqual([]);
  await pi.command(`${UNDO} --yes`);
  expect(filesIn(world.project)).toEqual(before);
});

test("if the checkpoint fails, a call that relied on nothing runs, and the user is told once", async () => {
  const world = repositoryWorld();
  world.write(storeOf(world), "a file in the place of the store");
  const pi = rpcPi(world);
  await pi.play([bash("touch a.txt"), bash("touch b.txt")]);
  expect([existing(world, "a.txt", "b.txt"), pi.dialogs, pi.notices()]).toEqual([
    ["a.txt", "b.txt"],
    [],
    [expect.stringMatching(/Calls run without a checkpoint, so undo cannot take them back: .*ENOTDIR/)],
  ]);
  expect(finals(world).map(({ checkpoint }) => checkpoint)).toEqual([undefined, undefined]);
});

test("a read-only call starts no git and writes nothing, and a denied file is never stored", async () => {
  const world = repositoryWorld({
    files: { "prod.env": "TOP-SECRET\n", "wipe.sh": "rm -r prod.env drafts\n" },
  });
  const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
  world.write("~/bin/git", `#!/bin/sh\necho >> ${world.path("~/git-ran")}\nexec ${git} "$@"\n`, 0o755);
  const pi = rpcPi(world);
  await pi.play([bash("ls")]);
  // pi itself may run git when it starts.
  rmSync(world.path("~/git-ran"), { force: true });
  await pi.play([
    bash("cat README.md | wc -l"),
    ["read", { path: "README.md" }],
    ["ls", {}],
    ["grep", { pattern: "x", path: "src" }],
    ["find", { pattern: "*.js" }],
  ]);
  expect(existing(world, "~/git-ran", storeOf(world))).toEqual([]);

  await pi.play([bash("sh wipe.sh")]);
  const stored = Object.values(filesIn(storeOf(world))).join();
  expect([
    existing(world, "~/git-ran"),
    stored.includes("untracked\n"),
    stored.includes("TOP-SECRET"),
  ]).toEqual([["~/git-ran"], true, false]);
});

test("the agent cannot run undo, by its name or from a script", async () => {
  const world = repositoryWorld();
  world.write("~/bin/pi-permissions", `#!/bin/sh\nexec node ${PROGRAM} "$@"\n`, 0o755);
  world.write("~/bin/wrapper", "#!/bin/sh\npi-permissions undo --yes\n", 0o755);
  const { results } = await runPi(world, [
    bash("echo x > new.txt"),
    bash("pi-permissions undo --yes"),
    bash("wrapper"),
    bash("pi-permissions undo --list"),
  ]);
  expect(texts(world, results.slice(1)).map(withoutIds)).toEqual([
    expect.stringMatching(/^Approval is needed for .*state\/checkpoints/),
    expect.stringContaining("An agent cannot undo its own calls. Run this command yourself."),
    "ID  TIME  echo x > new.txt\n  created  new.txt\n",
  ]);
  expect(existing(world, "new.txt")).toEqual(["new.txt"]);
});

test("a running agent hears of an undo before its next reply", async () => {
  const world = repositoryWorld({
    config: { ...ON, permission: { ...OPEN, bash: { "*": "allow", ls: "ask" } } },
  });
  const pi = rpcPi(world);
  const results = await pi.play([bash("echo x > new.txt"), bash("ls"), bash("ls src")], async () => {
    await run(world, "undo", "--yes");
    return "Yes";
  });
  // The scripted model stops playing when it is sent a message that names no script.
  expect([toldAgent(pi.events), results.length]).toEqual([[["- removed new.txt"]], 2]);
});

test.skipIf(!HAS_TMUX)(
  "in a terminal, an edit is drawn as usual, and undo shows its plan and asks",
  async () => {
    const world = repositoryWorld();
    const pi = terminal(
      world,
      [["edit", { path: "src/app.js", edits: [{ oldText: "edited", newText: "mended" }] }]],
      100,
      50,
    );
    await pi.see(/\+\s*1 mended[\s\S]*Done\./);
    pi.type(`${UNDO} `);
    pi.press("Enter");
    await pi.see(/restore {2}src\/app\.js[\s\S]*Undo these changes\?/);
    pi.press("Down", "Enter");
    await pi.see("To take the undo back: /permission-system undo ");
    expect(world.read("src/app.js")).toBe("edited\n");
  },
);

test("if the checkpoint fails, a call that relied on it asks, and the cause is named", async () => {
  const world = repositoryWorld();
  const pi = rpcPi(world);
  await pi.play([bash("rm drafts/idea.md")]);
  await pi.command(`${UNDO} --yes`);
  expect(pi.dialogs).toEqual([]);

  rmSync(storeOf(world), { recursive: true });
  world.write(storeOf(world), "a file in the place of the store");
  const calls = [bash("rm drafts/idea.md"), ["write", { path: "src/app.js", content: "" }] as const];
  const results = await pi.play(calls, () => "No");
  const cause = expect.stringMatching(/the checkpoint failed: .*ENOTDIR/s);
  expect(pi.dialogs.map(({ title }) => title)).toEqual([cause, cause]);
  expect(texts(world, results)).toEqual([cause, cause]);
  expect([world.read("drafts/idea.md"), world.read("src/app.js")]).toEqual(["untracked\n", "edited\n"]);

  await pi.play([bash("rm drafts/idea.md")], () => "Yes");
  expect([existing(world, "drafts/idea.md"), finals(world).map(({ resolution }) => resolution)]).toEqual([
    [],
    ["policy_allow", "denied", "denied", "approved"],
  ]);
});
