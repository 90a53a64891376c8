/** What the sandbox costs, beside plain bash and sandbox-runtime: `npm run bench:sandbox`. */
import { createLocalBashOperations, getShellConfig } from "@earendil-works/pi-coding-agent";
import { shellQuote } from "../../packages/bash-access-intent/src/index.ts";
import { createShellSandbox, openGate } from "../../packages/gate/src/index.ts";
import { PRESETS, presetConfig } from "../../packages/policy-core/src/index.ts";
import { startPi } from "../../testkit/rpc.ts";
import { bash } from "../../testkit/script.ts";
import { GATE, REPOSITORY, type ScratchWorld } from "../../testkit/world.ts";
import { createProject, type ProjectSize } from "./large-project.ts";
import { startSandboxRuntime } from "./sandbox-runtime.ts";
import { interleaved, longestStallIn, median, rounded, timeOf } from "./timing.ts";

const PROJECTS: Readonly<Record<string, ProjectSize>> = {
  "A small project": { tracked: 100, dependencies: 100 },
  "120,000 tracked files": { tracked: 120_000, dependencies: 100 },
};
const ROUNDS = { calls: 101, peer: 11, work: 11, sessions: 11 };
const TEST_FILES = 40;
const BUILD = `cd ${shellQuote(REPOSITORY)} && node_modules/.bin/tsc --noEmit -p packages/pi-permission-system`;

type Work = () => Promise<unknown>;

interface Session {
  /** Assesses a command, and gives the work of running it in the sandbox. */
  contained(command: string): Promise<Work>;
  close(): Promise<void>;
}

async function compare(rounds: number, plain: Work, other: Work): Promise<Record<string, number>> {
  const [base = 0, ms = 0] = (await interleaved(rounds, [plain, other], timeOf)).map(median);
  return {
    "plain bash, ms": rounded(base, 1),
    "contained, ms": rounded(ms, 1),
    ratio: rounded(ms / base, 2),
  };
}

/** Every command starts as pi's bash tool starts it. */
async function exec(
  command: string,
  { project, env }: { project: string; env: NodeJS.ProcessEnv },
  shellPath?: string,
): Promise<void> {
  let output = "";
  const shell = createLocalBashOperations(shellPath ? { shellPath } : {});
  const { exitCode } = await shell.exec(command, project, { env, onData: (data) => (output += data) });
  if (exitCode !== 0) throw new Error(`A command of the benchmark failed with ${exitCode}.\n${output}`);
}

/** The assessment is not timed, because a call has one with or without a sandbox. */
async function openSession(world: ScratchWorld): Promise<Session> {
  const { project: cwd, home, env } = world;
  const gate = await openGate({ cwd, home, env, sandboxStatus: () => sandbox.start() });
  const sandbox = createShellSandbox(gate);
  const { shell, args } = getShellConfig();
  async function contained(command: string): Promise<Work> {
    const assessment = await gate.assess({ toolName: "bash", input: { command } });
    if (assessment.containment?.kind !== "contained")
      throw new Error(`There is no sandbox to measure: ${JSON.stringify(assessment.containment)}`);
    return async () => {
      const call = await sandbox.prepare(assessment, { argv: [shell, ...args, command], cwd, env });
      await exec(call.command, { project: cwd, env: call.env }, "/bin/sh");
      await call.finish(0);
    };
  }
  return { contained, close: sandbox.close };
}

async function measureCalls(world: ScratchWorld): Promise<void> {
  const session = await openSession(world);
  const against = async (rounds: number, command: string): Promise<object> =>
    compare(rounds, () => exec(command, world), await session.contained(command));
  try {
    const stall = await longestStallIn(await session.contained("true"));
    console.table({
      true: await against(ROUNDS.calls, "true"),
      "an empty script": await against(ROUNDS.calls, "./empty.sh"),
      "a build": await against(ROUNDS.work, BUILD),
      "a test run": await against(ROUNDS.work, "cd checks && node --test --test-isolation=none"),
      "a test run of many processes": await against(ROUNDS.work, "cd checks && FILES=100 node --test"),
      "true, in sandbox-runtime": await measurePeer(world),
    });
    console.log(`The longest stall of the event loop in the first call was ${stall} ms.`);
  } finally {
    await session.close();
  }
}

async function measurePeer(world: ScratchWorld): Promise<Record<string, number>> {
  const peer = await startSandboxRuntime(world);
  const contained = async (): Promise<void> => {
    await exec(await peer.wrapWithSandbox("true"), world);
    peer.cleanupAfterCommand();
  };
  try {
    return await compare(ROUNDS.peer, () => exec("true", world), contained);
  } finally {
    await peer.reset();
    process.chdir(REPOSITORY);
  }
}

/** The steps of one session of the real pi, in milliseconds. */
async function timeSession(world: ScratchWorld, sandbox: string): Promise<Record<string, number>> {
  world.configure({ ...presetConfig("auto"), sandbox });
  const pi = startPi(world, { args: ["-e", GATE] });
  // Only a contained command gets this variable.
  const command = bash(`test ${sandbox === "off" ? "-z" : "-n"} "$GIT_HTTP_PROXY_AUTHMETHOD"`);
  const play = async (...turns: Parameters<typeof pi.play>[0]): Promise<void> => {
    const failed = (await pi.play(turns)).find(({ isError }) => isError);
    if (failed) throw new Error(failed.text);
  };
  try {
    pi.send({ type: "get_state" });
    return {
      start: await timeOf(() => pi.until(({ type }) => type === "response")),
      "a turn with no command": await timeOf(() => play(["read", { path: "README.md" }])),
      "a turn with the first command": await timeOf(() => play(command)),
      "a turn with the second command": await timeOf(() => play(command)),
    };
  } finally {
    await pi.stop();
  }
}

async function measureSessions(world: ScratchWorld): Promise<void> {
  // This fills pi's cache of compiled extensions.
  await timeSession(world, "auto");
  const both = await interleaved(ROUNDS.sessions, ["off", "auto"], (setting) => timeSession(world, setting));
  const rows = Object.keys(both[0]?.[0] ?? {}).map((step) => {
    const [off = 0, on = 0] = both.map((sessions) => median(sessions.map((times) => times[step] ?? 0)));
    return [
      step,
      { "off, ms": rounded(off, 1), "on, ms": rounded(on, 1), "added, ms": Math.round(on - off) },
    ];
  });
  console.table(Object.fromEntries(rows));
}

function addPrograms(world: ScratchWorld): void {
  world.write("empty.sh", "#!/bin/sh\n", 0o755);
  const test = `import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
    import { test } from "node:test";
    test("files", () => {
      const directory = mkdtempSync("out-");
      for (let index = 0; index < (process.env.FILES ?? 1500); index++) writeFileSync(directory + "/" + index, readFileSync("../README.md"));
      rmSync(directory, { recursive: true });
    });`;
  for (let index = 0; index < TEST_FILES; index++) world.write(`checks/${index}.test.mjs`, test);
}

for (const [name, size] of Object.entries(PROJECTS)) {
  console.log(`\n${name}`);
  const world = await createProject(size);
  try {
    addPrograms(world);
    world.configure(PRESETS.auto);
    await measureCalls(world);
    await measureSessions(world);
  } finally {
    world.remove();
  }
}
