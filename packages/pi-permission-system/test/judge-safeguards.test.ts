/** The Judge beside the sandbox, the checkpoints and the modes, with a model that allows everything. */
import { existsSync, rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { bash, rpcPi, runPi, scratch } from "../../../testkit/index.ts";
import { HAS_SANDBOX } from "../../../testkit/sandbox.ts";
import { repositoryWorld, storeOf } from "./checkpoint-world.ts";
import { serveModel, verdict } from "./openai-server.ts";
import { autoWorld, serve } from "./sandbox-world.ts";

const ALLOW = { text: verdict("allow") };
const no = () => "No";
const write = (path) => ["write", { path, content: "new" }];
const withAccess = (command, access) => ["bash", { command, access }];

async function start(world, config, answerTo = () => ALLOW) {
  const judge = { mode: "enforce", model: "local/small", timeoutMs: 60_000 };
  world.configure({ authorizerChain: ["judge"], judge, ...config });
  const requests = await serveModel(world, answerTo);
  const pi = rpcPi(world);
  // This makes `no` the human for the asks of subagents too.
  await pi.prompt("Tidy up", no);
  pi.send({ type: "get_state" });
  const { data } = await pi.until(({ command }) => command === "get_state");
  const env = { PI_SUBAGENT_PARENT_SESSION: data.sessionId };
  return {
    pi,
    /** Each returns whether each call ran. */
    own: async (calls) => (await pi.play(calls, no)).map(({ isError }) => !isError),
    child: async (calls) => (await runPi(world, calls, { env })).results.map(({ isError }) => !isError),
    told: (safeguard) => requests.map(({ evidence }) => evidence.safeguards[safeguard]),
    /** How many allows the user was shown, and how many dialogs `judge` counts as spared. */
    async credited() {
      const shown = pi.notices().filter((text) => text.startsWith("The Judge allowed")).length;
      await pi.command("/permission-system judge", no);
      return { shown, spared: Number(/(\d+) dialogs? spared/.exec(pi.notices().join("\n"))?.[1]) };
    },
    asked: () => requests.map(({ evidence }) => evidence.call.commandLine),
  };
}

describe.each(["own", "child"])("%s calls", (who) => {
  test("the model is told of a checkpoint only if it covers the call", async () => {
    const world = repositoryWorld({ files: { ".gitignore": "dist/\n" } });
    const permission = { "*": "ask", external_directory: "allow" };
    const session = await start(world, { checkpoints: true, permission });
    const calls = [bash("touch a"), write("b"), write("dist/c"), write(world.path("~/d")), bash("ls")];
    await session[who](calls);
    rmSync(world.path(".git"), { recursive: true });
    await session[who]([bash("node --eval 0"), write("e")]);
    expect(session.told("checkpointed")).toEqual([true, true, false, false, false, false, true]);
  });

  test("the model is asked again if the checkpoint fails", async () => {
    const world = repositoryWorld();
    world.write(storeOf(world), "a file in the place of the store");
    const session = await start(world, { checkpoints: true }, ({ safeguards }) =>
      safeguards.checkpointed ? ALLOW : { text: verdict("defer") },
    );
    expect(await session[who]([bash("touch a")])).toEqual([false]);
    expect(session.told("checkpointed")).toEqual([true, false]);
    // A subagent takes its checkpoint after the parent has answered.
    expect(await session.credited()).toEqual({ shown: who === "own" ? 0 : 1, spared: 0 });
  });

  test("the model is not asked about a loss, a host or a file that a program loads", async () => {
    const world = scratch();
    for (const name of ["npm", "curl", "dotenv"]) world.write(`~/bin/${name}`, "#!/bin/sh\n", 0o755);
    const permission = { bash: "ask", irreversible: "ask", network: "ask", path_load: { "*.env": "ask" } };
    const session = await start(world, { permission });
    const lines = ["npm publish", "curl http://localhost/", "dotenv -e .env -- npm test", "npm test"];
    expect(await session[who](lines.map((line) => bash(line)))).toEqual([false, false, false, true]);
    expect(session.asked()).toEqual(["npm test"]);
    expect(session.pi.dialogs.map(({ title }) => title)).toEqual(
      Array(3).fill(expect.stringContaining("only a human may allow")),
    );
  });

  test("the model is not asked about what careful or plan mode stops", async () => {
    const session = await start(scratch(), {});
    for (const mode of ["careful", "plan"]) {
      await session.pi.command(`/permission-system mode ${mode}`, no);
      expect(await session[who]([bash("touch a"), write("b"), bash("ls")])).toEqual([false, false, true]);
    }
    expect([session.asked(), session.pi.dialogs.length]).toEqual([["ls", "ls"], 2]);
  });

  test.each(["careful", "plan"])("an allow does not hold if %s mode began meanwhile", async (mode) => {
    const world = scratch();
    const session = await start(world, {}, async () => {
      await session.pi.command(`/permission-system mode ${mode}`, no);
      return ALLOW;
    });
    expect(await session[who]([bash("touch a")])).toEqual([false]);
    expect([session.asked(), existsSync(world.path("a"))]).toEqual([["touch a"], false]);
    expect(await session.credited()).toEqual({ shown: who === "own" ? 0 : 1, spared: 0 });
  });

  test.skipIf(!HAS_SANDBOX)("the model is told truly whether the call is contained", async () => {
    const world = autoWorld();
    world.write("~/bin/docker", '#!/bin/sh\ntouch "$HOME/docker-ran"\n', 0o755);
    const permission = { "*": "ask", unsandboxed: { "docker ps": "allow" } };
    const session = await start(world, { sandbox: "auto", permission });
    await session[who]([bash("sh where.sh > where.txt"), bash("docker ps"), write("a")]);
    expect(session.told("contained")).toEqual([true, false, false]);
    expect([world.read("where.txt"), existsSync(world.path("~/docker-ran"))]).toEqual(["contained\n", true]);
  });

  test("the model is told if there is no sandbox after all", async () => {
    const world = autoWorld();
    world.write("~/bin/bwrap", "#!/bin/sh\nexit 1\n", 0o755);
    const session = await start(world, { sandbox: "auto" });
    await session[who]([bash("sh where.sh > where.txt")]);
    expect([session.told("contained"), world.read("where.txt")]).toEqual([[false], "outside\n"]);
  });

  test.skipIf(!HAS_SANDBOX)("the model is not asked to open the sandbox or to leave it", async () => {
    const { port, heard } = await serve();
    const world = autoWorld({ files: { ".env": "KEY=1" } });
    world.write("~/bin/docker", "#!/bin/sh\n", 0o755);
    const permission = { "*": "ask", path_load: { "*.env": "ask" } };
    const session = await start(world, { sandbox: "auto", permission });
    const connects = `node get.mjs ${port} page`;
    const ran = await session[who]([
      bash("docker ps"),
      withAccess("sh where.sh", { unsandboxed: true }),
      withAccess("sh where.sh", { load: [".env"] }),
      withAccess(connects, { hosts: [`localhost:${port}`] }),
      bash(connects),
    ]);
    expect(ran).toEqual([false, false, false, false, true]);
    expect([session.asked(), heard]).toEqual([[connects], []]);
    expect(session.pi.dialogs).toHaveLength(5);
  });
});
