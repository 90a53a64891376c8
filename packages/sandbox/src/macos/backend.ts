import { randomUUID } from "node:crypto";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Backend, BackendOptions } from "../backend.ts";
import { programFiles } from "../child/start.ts";
import { realPath } from "../disk.ts";
import { createProxy } from "../network/proxy.ts";
import { createPausedServer, listen } from "../network/sockets.ts";
import { levelIn } from "../plan.ts";
import { runPrepared } from "../run.ts";
import { excerptOf, type Unavailable, unavailable } from "../status.ts";
import { seatbeltProfile } from "./profile.ts";

/**
 * Starts a call. macOS has no process namespace, so a watcher in a group of its own kills the call's process group
 * once the owner or the call's profile has gone. It ends when that group is empty.
 */
const LAUNCH = `owner=$1 profile=$2
cd -- "$3" || exit
shift 3
set -m
while kill -0 -- -$$; do
  kill -0 "$owner" && [ -e "$profile" ] || kill -KILL -- -$$
  /bin/sleep 0.2
done </dev/null >/dev/null 2>&1 &
set +m
exec "$@"`;

export async function startMacos(
  { directory, env }: BackendOptions,
  sandboxExec = "/usr/bin/sandbox-exec",
): Promise<Backend | Unavailable> {
  const ownFiles = programFiles();
  const proxy = createProxy(directory, env);
  const server = await listen(createPausedServer(proxy.accept), "127.0.0.1", 0);
  const { port } = server.address() as AddressInfo;
  // The name is short because the path of a Unix socket in it may have only 104 bytes.
  const temp = mkdtempSync(join(realPath(tmpdir()), "pi-"));

  const backend: Backend = {
    kind: "ready",
    isAlive: () => server.listening,
    async prepare(plan, { allowHost = () => false, env: inherited }) {
      const readOnly = [
        ...(plan.readOnly ?? []),
        ...ownFiles.filter((path) => levelIn(plan, path) === "write"),
      ];
      // A profile in a file can be longer than a command line.
      const profile = join(directory, `${randomUUID()}.sb`);
      writeFileSync(profile, await seatbeltProfile(proxy.runtime(), { ...plan, readOnly }, temp));
      // Nothing here says whether a finished call has left a process, unless it was killed.
      const call = proxy.forCall(allowHost, () => existsSync(profile));
      const variables = {
        ...inherited,
        TMPDIR: temp,
        ...plan.env,
        ...call.env(port, "localhost,127.0.0.1,::1"),
      };
      return {
        // This bash runs outside. -p keeps it from taking code from the environment, and --norc from ~/.bashrc.
        wrap: (argv, cwd) => [
          ...["/bin/bash", "--norc", "-p", "-c", LAUNCH, "sandbox", String(process.pid), profile, cwd],
          ...[sandboxExec, "-f", profile, "--", ...argv],
        ],
        env: Object.fromEntries(Object.entries(variables).filter(([, value]) => value !== undefined)),
        async finish({ kill } = {}) {
          if (kill) rmSync(profile, { force: true });
          return { refusedHosts: call.refused() };
        },
      };
    },
    async close() {
      server.close();
      await proxy.close();
      for (const path of [directory, temp]) rmSync(path, { recursive: true, force: true });
    },
  };

  const fault = await probe(backend, directory).catch((error: Error) => error.message);
  if (fault === undefined) return backend;
  await backend.close();
  return unavailable(
    `Seatbelt could not run a command (${excerptOf(fault)}).`,
    "macOS allows no sandbox inside another. If this program runs in one, start it outside.",
  );
}

/** Runs a real command, and says what went wrong. */
async function probe(backend: Backend, directory: string): Promise<string | undefined> {
  const prepared = await backend.prepare({ hidden: [directory] }, { env: {} });
  const { exitCode, stderr } = await runPrepared(prepared, ["/usr/bin/true"], { cwd: "/" });
  return exitCode === 0 ? undefined : stderr || `exit code ${exitCode}`;
}
