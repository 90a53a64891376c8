import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, rpcPi, runPi, scratch, script } from "../../../testkit/index.ts";

const EXTENSION = join(import.meta.dirname, "../src/index.ts");

/** Writes an extension and returns the arguments that load it, ahead of those that are installed. */
function extension(world, name, body) {
  const source = `import { createBashToolDefinition } from "@earendil-works/pi-coding-agent";
    import { enableBashCwd } from ${JSON.stringify(EXTENSION)};
    export default (pi) => { ${body} };`;
  return ["-e", world.write(`~/${name}.ts`, source)];
}

const texts = (results) => results.map(({ text }) => text.trim());

test("a command runs in its cwd, and the next one does not", async () => {
  const world = scratch({
    files: { "packages/app/package.json": "{}", "~/my notes/$(x);'a/keep": "" },
    links: { link: "packages/app" },
    extensions: [EXTENSION],
  });
  const { git } = world;
  git("init", "-b", "main");
  git("commit", "--allow-empty", "-m", "Start");
  git("worktree", "add", "-b", "feature", ".worktrees/feature");
  const app = world.path("packages/app");

  const { results } = await runPi(world, [
    bash("git branch --show-current", { cwd: ".worktrees/feature" }),
    bash("git branch --show-current"),
    bash('ls; echo "$PWD"', { cwd: "packages/app" }),
    { calls: [app, "link", "", "..", "~/my notes/$(x);'a"].map((cwd) => bash("pwd", { cwd })) },
  ]);

  expect(texts(results)).toEqual([
    "feature",
    "main",
    `package.json\n${app}`,
    app,
    app,
    world.project,
    world.home,
    world.path("~/my notes/$(x);'a"),
  ]);
});

test("nothing runs when cwd is not a directory, not even the command prefix", async () => {
  const world = scratch({
    files: { file: "" },
    links: { loop: "loop" },
    extensions: [EXTENSION],
    settings: { shellCommandPrefix: "touch ~/sentinel" },
  });
  const { results } = await runPi(
    world,
    ["missing", "file", "loop", "a\u001B[2J\0"].map((cwd) => bash("touch ~/sentinel", { cwd })),
  );

  expect(results).toEqual(
    [
      `${world.path("missing")} as cwd: it does not exist`,
      `${world.path("file")} as cwd: it is not a directory`,
      `${world.path("loop")} as cwd: its links form a loop, or too long a chain`,
      "a\\u{1b}[2J\\u{0} as cwd: it holds a NUL character",
    ].map((cause) => ({ tool: "bash", isError: true, text: `Cannot use ${cause}. Nothing was run.` })),
  );
  expect(existsSync(world.path("~/sentinel"))).toBe(false);
});

test("settings, environment, exit codes, time-outs, truncation and streaming are as in pi's own bash", async () => {
  const play = async (extensions, more) => {
    const world = scratch({
      files: { "sub/keep": "" },
      extensions,
      settings: { shellCommandPrefix: "prefix=set", shellPath: "~/bin/shell" },
    });
    world.write("~/bin/shell", '#!/bin/sh\nSHELL_PATH=used exec bash "$@"\n', 0o755);
    const { results, events } = await runPi(world, [
      bash('echo "$prefix $SHELL_PATH $PI_MODEL ${PI_SESSION_ID:+id}"', more),
      bash("echo out; exit 3", more),
      bash("sleep 60", { ...more, timeout: 0.2 }),
      bash("seq 3000", more),
      bash("echo early; sleep 0.4; echo late", more),
    ]);
    return {
      results: results.map(({ text, isError }) => [text.replace(/Full output: .*/, ""), isError]),
      streamed: events.some(({ partialResult }) => partialResult?.content[0]?.text === "early\n"),
    };
  };
  const [stock, ours] = await Promise.all([play([], {}), play([EXTENSION], { cwd: "sub" })]);

  expect(ours.results).toEqual(stock.results);
  expect(ours.results.map(([text]) => text.trim().split("\n").at(-1))).toEqual([
    "set used agent id",
    "Command exited with code 3",
    "Command timed out after 0.2 seconds",
    "[Showing lines 1001-3000 of 3000.",
    "late",
  ]);
  expect(ours.streamed).toBe(true);
});

test("installed and also switched on, it works once, after a reload too, and a call can be aborted", async () => {
  const world = scratch({ files: { "sub/keep": "" }, extensions: [EXTENSION] });
  const args = extension(
    world,
    "other",
    `pi.on("session_start", () => enableBashCwd(pi));
     pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });`,
  );
  const pi = rpcPi(world, { args });
  const where = async () => texts(await pi.play([bash("pwd", { cwd: "sub" })]));

  expect(await where()).toEqual([world.path("sub")]);
  await pi.command("/again");
  expect(await where()).toEqual([world.path("sub")]);

  const aborted = pi.prompt(script(world, [bash("echo started; sleep 60", { cwd: "sub" })]));
  await pi.until(({ partialResult }) => partialResult?.content[0]?.text === "started\n");
  pi.send({ type: "abort" });
  expect(texts(await aborted)).toEqual(["started\n\n\nCommand aborted"]);
  expect([pi.notices(), pi.stderr()]).toEqual([[], ""]);
});

test("another extension's bash stays, even one that is loaded and registered later", async () => {
  const world = scratch({ files: { "sub/keep": "" }, extensions: [] });
  const sandbox = extension(
    world,
    "sandbox",
    `pi.on("session_start", () => pi.registerTool({
       ...createBashToolDefinition("/"),
       execute: async () => ({ content: [{ type: "text", text: "sandboxed" }] }),
     }));`,
  );
  const pi = rpcPi(world, { args: ["-e", EXTENSION, ...sandbox] });

  expect(texts(await pi.play([bash("pwd", { cwd: "sub" })]))).toEqual(["sandboxed"]);
  expect(pi.notices()).toEqual([`bash has no cwd argument, because ${sandbox[1]} provides it.`]);
});

test("a bash that the user switched off stays off", async () => {
  const world = scratch({ extensions: [EXTENSION], settings: { defaultTools: ["-bash"] } });
  const { results } = await runPi(world, [bash("touch sentinel", { cwd: "." })]);
  expect([results[0].isError, existsSync(world.path("sentinel"))]).toEqual([true, false]);
});
