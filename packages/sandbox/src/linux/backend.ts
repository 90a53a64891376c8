/** The Linux sandbox: one holder for the session, and one bubblewrap inside it for each call. */
import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { encodePath } from "@pi-permissions/path-canon";
import type { Backend, BackendOptions, Environment, Prepared, StartBackend } from "../backend.ts";
import { realPath } from "../disk.ts";
import { createNetwork } from "../network/network.ts";
import type { Plan } from "../plan.ts";
import { runPrepared } from "../run.ts";
import { GUARDS, type Holder, LEFTOVERS, PATIENCE_MS, startHolder } from "./holder.ts";
import { mountOptions } from "./mounts.ts";
import { createPlaceholders, type Placeholders } from "./placeholders.ts";
import { CALL_LINK, killCall, runningCalls } from "./processes.ts";
import { diagnose, findPrograms } from "./requirements.ts";
import { createSocketFinder } from "./sockets.ts";

interface Session {
  readonly holder: Holder;
  readonly placeholders: Placeholders;
  readonly findSockets: () => string[];
  /** The programs that run outside the sandbox. */
  readonly programs: readonly string[];
  /** The calls that have not finished. They may have no process yet. */
  readonly unfinished: Set<string>;
}

interface Call extends Prepared {
  /** If that cannot be told, the answer is yes. */
  hasProcesses(): boolean;
}

/** Without `--new-session` a command could type into the user's terminal, and signal the caller's process group. */
const ISOLATION = [
  "--unshare-user",
  "--disable-userns",
  "--cap-drop",
  "ALL",
  "--new-session",
  "--die-with-parent",
];

/** bubblewrap takes 9,000 arguments, and some are left for the command. */
const MAX_OPTIONS = 8900;
const TOO_MANY_MOUNTS =
  "The plan needs more mounts than the 2,900 that bubblewrap can make, so it has to name fewer paths.";

const blankIn = (holder: Holder): string => join(holder.memory, "blank");

function environmentOptions(env: Environment): string[] {
  return Object.entries(env).flatMap(([name, value]) => {
    if (value === undefined) return [];
    // A NUL would end the value, and the rest would be read as options.
    if (!/^[^=\0]+$/.test(name) || String(value).includes("\0"))
      throw new TypeError(`The variable ${JSON.stringify(name)} cannot be put in an environment.`);
    return ["--setenv", name, value];
  });
}

/** A background process keeps its call's mounts, so its placeholders stay until it has ended. */
function releasePlaceholders({ holder, placeholders, unfinished }: Session): void {
  const finished = placeholders.calls().filter((id) => !unfinished.has(id));
  const running = finished.length > 0 ? runningCalls(holder) : undefined;
  for (const id of finished) if (running?.has(id) === false) placeholders.release(id);
}

function prepareCall(session: Session, plan: Plan, env: Environment, trusted: readonly string[]): Call {
  const { holder, placeholders, unfinished } = session;
  const id = randomUUID();
  const optionsFile = join(holder.memory, id);
  try {
    const mounts = mountOptions(plan, {
      trusted: [...session.programs, ...trusted],
      sockets: session.findSockets(),
      claim: (path) => placeholders.claim(id, path),
      blank: blankIn(holder),
    });
    const options = [
      ...ISOLATION,
      ...mounts,
      ...["--symlink", id, CALL_LINK, "--remount-ro", "/dev"],
      ...["--clearenv", ...environmentOptions(env)],
    ];
    if (options.length > MAX_OPTIONS) throw Object.assign(new Error(TOO_MANY_MOUNTS), { code: "E2BIG" });
    writeFileSync(holder.reach(optionsFile), encodePath(`${options.join("\0")}\0`));
  } catch (error) {
    placeholders.release(id);
    throw error;
  }
  unfinished.add(id);
  return {
    wrap: (argv, cwd) => holder.contain(optionsFile, ["--chdir", resolve(cwd), "--", ...argv]),
    env: {},
    hasProcesses: () => runningCalls(holder)?.has(id) !== false,
    async finish({ kill } = {}) {
      if (holder.isAlive()) rmSync(holder.reach(optionsFile), { force: true });
      if (kill) await killCall(holder, id);
      unfinished.delete(id);
      releasePlaceholders(session);
      return { refusedHosts: [] };
    },
  };
}

/** Runs a real command. Resolves to what went wrong, if anything did. */
async function probe(session: Session, directory: string): Promise<string | undefined> {
  const argv = ["/bin/sh", "-c", '[ ! -e "$0" ] && echo contained', directory];
  try {
    // This command connects to nothing, and a socket that vanished meanwhile would make bubblewrap seem broken.
    const withoutSockets: Session = { ...session, findSockets: () => [] };
    const prepared = prepareCall(withoutSockets, { hidden: [dirname(directory)] }, {}, []);
    const { stdout, stderr } = await runPrepared(prepared, argv, {
      cwd: "/",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    return stdout === "contained\n" ? undefined : stderr;
  } catch (error) {
    return (error as Error).message;
  }
}

function createBackend(session: Session, { directory, env: userEnv }: BackendOptions): Backend {
  const { holder, placeholders } = session;
  // `git clean` and `git stash -u` fail on an empty directory that they cannot remove, but pass over ignored files.
  mkdirSync(holder.reach(blankIn(holder)));
  writeFileSync(holder.reach(join(blankIn(holder), ".gitignore")), "*\n");
  const network = createNetwork({ enter: holder.enter, directory, env: userEnv });
  return {
    kind: "ready",
    isAlive: () => holder.isAlive() && network.isAlive(),
    async prepare(plan, { allowHost = () => false, env, restoreIfKilled = [] }) {
      const connection = await network.forCall(plan, allowHost);
      const guardsFile = join(directory, randomUUID() + GUARDS);
      const endCall = (hasProcesses: () => boolean) =>
        connection.finish(hasProcesses).finally(() => rmSync(guardsFile, { force: true }));
      try {
        if (restoreIfKilled.length > 0) writeFileSync(guardsFile, JSON.stringify(restoreIfKilled));
        const { hasProcesses, ...call } = prepareCall(
          session,
          plan,
          { ...env, ...connection.env, ...plan.env },
          connection.readOnly,
        );
        const finish: Prepared["finish"] = async (options) => {
          await call.finish(options);
          const refusedHosts = await endCall(hasProcesses);
          return holder.isAlive() ? { refusedHosts } : { refusedHosts, sessionEnded: true };
        };
        return { ...call, finish };
      } catch (error) {
        await endCall(() => false);
        throw error;
      }
    },
    async close() {
      await Promise.allSettled([network.close(), holder.close()]);
      for (const id of placeholders.calls()) placeholders.release(id);
    },
  };
}

export const startLinux: StartBackend = async (options) => {
  const programs = findPrograms(options);
  if (programs.kind !== "ready") return programs;
  const holder = await startHolder(programs, options.directory);
  if (typeof holder === "string") return diagnose(programs, holder);
  const session: Session = {
    holder,
    placeholders: createPlaceholders(join(options.directory, LEFTOVERS)),
    findSockets: createSocketFinder(options.env),
    programs: [programs.bwrap, programs.nsenter, "/bin/sh"].map(realPath),
    unfinished: new Set(),
  };
  const failure = await probe(session, options.directory);
  if (failure === undefined) return createBackend(session, options);
  await holder.close();
  return diagnose(programs, failure);
};
