/**
 * The holder is the process that keeps a session's namespaces. It is the first of its process namespace, so no command
 * can signal it, and the kernel ends every command when it ends. Each call runs in a user namespace of its own below
 * the holder's, which keeps it from the holder's and other calls' files in /proc.
 */
import { type ChildProcessWithoutNullStreams, execFile, spawn } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { commandFor } from "../child/start.ts";
import type { Programs } from "./requirements.ts";

export interface Holder {
  /** A directory in memory that exists only in the holder's view of the files. */
  readonly memory: string;
  /** The path by which this process reaches a path in the holder's view. */
  reach(path: string): string;
  isAlive(): boolean;
  /** The command line that runs a trusted program in the session's user and network namespaces only. */
  enter(argv: readonly string[]): string[];
  /** The command line that runs bubblewrap in all the session's namespaces, with options from a file in `memory`. */
  contain(optionsFile: string, args: readonly string[]): string[];
  close(): Promise<void>;
}

/** The file in a session's directory that lists the empty directories to remove if the owner is killed. */
export const LEFTOVERS = "leftovers";

/** Each file of this ending in a session's directory holds guards to put back if the owner is killed. */
export const GUARDS = ".guards";

/** Only catches a hang. */
export const PATIENCE_MS = 15_000;

/** Waits for the end of the owner's pipe. A shell that waits for a child also reaps every orphan. */
const HOLD = `trap '' INT; echo ready; until (read -r _; exit 0); do :; done`;

/**
 * Runs outside the sandbox and in a session of its own, so that it cleans up however the owner ends. bubblewrap ends
 * once the holder and every command have. It is killed if it takes a second, as when a command has stopped the holder's
 * child. It is known by its input, since its id may have been used again.
 */
const SUPERVISE = `directory=$1 node=$2 flag=$3 restore=$4; shift 4
exec 4<&0
"$@" <&4 3>&1 4<&- &
exec >/dev/null 2>&1
read -r _
while [ /proc/$!/fd/0 -ef /proc/$$/fd/0 ]; do
  [ $((rounds += 1)) = 100 ] && kill -9 $! && sleep 1
  sleep 0.01
done
set -- "$directory"/*${GUARDS}
[ -e "$1" ] && "$node" "$flag" "$restore" "$@"
xargs -0 rmdir <"$directory/${LEFTOVERS}"
rm -rf "$directory"`;

/**
 * `cd` ties the shell to one process, even if its id is used again. Only the holder has the file, so no other process
 * is ever joined. An empty input is opened again in the holder's view, in which root cannot change the device's mode.
 */
const JOIN = `cd "$1" 2>/dev/null && [ -r "root$2" ] || { echo "The sandbox has ended, so the command did not run." >&2; exit 126; }
[ /proc/self/fd/0 -ef /dev/null ] && exec <root/dev/null
file=root$2; shift 2
exec "$@" 9<"$file"`;

/**
 * A call's devices are the machine's, so root could change their modes for everybody. A read-only mount stops that, and
 * each call inherits it from the holder. bubblewrap cannot make one without also closing the devices.
 */
const PROTECT_DEVICES = ["mount", "-n", "-o", "remount,bind,ro", "/dev"];

const SYSTEM_PATH = "/usr/bin:/bin:/run/current-system/sw/bin";

/** Resolves to the holder's process id, or to what bubblewrap said when it failed. */
function waitForHolder(supervisor: ChildProcessWithoutNullStreams): Promise<number | string> {
  return new Promise((resolve) => {
    let output = "";
    let errors = "";
    supervisor.stdout.setEncoding("utf8").on("data", (text) => {
      output += text;
      const pid = /"child-pid": *(\d+)/.exec(output)?.[1];
      if (pid && output.includes("ready\n")) resolve(Number(pid));
    });
    supervisor.stderr.setEncoding("utf8").on("data", (text) => {
      errors += text;
    });
    supervisor.stderr.on("close", () => resolve(errors));
    supervisor.on("error", (error) => resolve(error.message));
    void setTimeout(PATIENCE_MS, "It did not answer.", { ref: false }).then(resolve);
  });
}

/** Resolves to the holder, or to what bubblewrap said when it failed. */
export async function startHolder({ bwrap, nsenter }: Programs, directory: string): Promise<Holder | string> {
  const memory = join(directory, "memory");
  const marker = join(memory, "held");
  mkdirSync(memory);
  // With `--dev`, bubblewrap would put the holder in a second user namespace, which does not own the others.
  const holder = [
    [
      bwrap,
      "--unshare-user",
      "--unshare-net",
      "--unshare-pid",
      "--unshare-ipc",
      "--as-pid-1",
      "--cap-drop",
      "ALL",
    ],
    ["--dev-bind", "/", "/", "--proc", "/proc", "--tmpfs", memory, "--dir", marker],
    ["--die-with-parent", "--info-fd", "3", "--", "/bin/sh", "-c", HOLD],
  ].flat();
  const args = [directory, ...commandFor("restore"), ...holder];
  const supervisor = spawn("/bin/sh", ["-c", SUPERVISE, "pi-sandbox", ...args], {
    cwd: "/",
    env: { PATH: SYSTEM_PATH },
    detached: true,
  });
  const ended = new Promise((resolve) => supervisor.on("exit", resolve).on("error", resolve));
  const close = async (): Promise<void> => {
    supervisor.ref();
    supervisor.stdin.destroy();
    await Promise.race([ended, setTimeout(PATIENCE_MS, undefined, { ref: false })]);
    supervisor.unref();
  };

  const pid = await waitForHolder(supervisor);
  if (typeof pid === "string") return close().then(() => pid);
  // An idle session must not keep its owner running.
  supervisor.unref();
  for (const pipe of [supervisor.stdin, supervisor.stdout, supervisor.stderr]) (pipe as Socket).unref();

  const reach = (path: string): string => `/proc/${pid}/root${path}`;
  const joining = (file: string, namespaces: readonly string[]): string[] => [
    ...["/bin/sh", "-c", JOIN, "pi-sandbox", `/proc/${pid}`, file],
    ...[nsenter, "--preserve-credentials", "--user=ns/user", "--net=ns/net", ...namespaces, "--"],
  ];
  if (process.getuid?.() === 0) {
    const [shell = "", ...words] = [...joining(marker, ["--mount=ns/mnt"]), ...PROTECT_DEVICES];
    // The sandbox still holds everything else if this fails.
    await new Promise((resolve) =>
      execFile(shell, words, { env: { PATH: SYSTEM_PATH }, timeout: PATIENCE_MS }, resolve),
    );
  }
  return {
    memory,
    reach,
    isAlive: () => existsSync(reach(marker)),
    enter: (argv) => [...joining(marker, ["--wd=/"]), ...argv],
    contain: (optionsFile, args) => [
      ...joining(optionsFile, ["--pid=ns/pid", "--ipc=ns/ipc", "--mount=ns/mnt"]),
      ...[bwrap, "--args", "9", ...args],
    ],
    close,
  };
}
