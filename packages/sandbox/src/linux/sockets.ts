/** Finds the machine's unix sockets. A read-only mount does not stop a connection, so each has to be hidden. */
import { readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { decodePath, encodePath } from "@pi-permissions/path-canon";
import type { Environment } from "../backend.ts";
import { attempt } from "../disk.ts";

const rowsOf = (file: string, row: RegExp): string[][] =>
  [...decodePath(readFileSync(file)).matchAll(row)].map((match) => match.slice(1));

const isSocket = (path: string): boolean =>
  attempt(() => statSync(encodePath(path), { throwIfNoEntry: false })?.isSocket()) ?? false;

function socketsIn(directory: string): string[] {
  const entries = attempt(() =>
    readdirSync(encodePath(directory), { withFileTypes: true, encoding: "buffer" }),
  );
  return (entries ?? [])
    .filter((entry) => entry.isSocket())
    .map(({ name }) => join(directory, decodePath(name)));
}

/** A socket that was mounted into a container, as Docker's often is, belongs to a network that we cannot list. */
function mountedFiles(): string[] {
  return rowsOf("/proc/self/mountinfo", /^\S+ \S+ \S+ \/\S+ (\S+)/gm).map(([path = ""]) =>
    path.replace(/\\([0-7]{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8))),
  );
}

/** The working directory of each process that has a socket open, by the socket's inode. */
function ownersDirectories(): Map<string, string> {
  const directories = new Map<string, string>();
  for (const pid of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    const cwd = attempt(() => decodePath(readlinkSync(`/proc/${pid}/cwd`, "buffer")));
    if (!cwd) continue;
    for (const fd of attempt(() => readdirSync(`/proc/${pid}/fd`)) ?? []) {
      const inode = attempt(() => readlinkSync(`/proc/${pid}/fd/${fd}`))?.match(/^socket:\[(\d+)/)?.[1];
      if (inode) directories.set(inode, cwd);
    }
  }
  return directories;
}

/** Gives a function that lists the real paths of the sockets as they are now. Those of commands are not among them. */
export function createSocketFinder(env: Environment): () => string[] {
  // Searching every process is slow, so it is done only when a new socket has a relative name.
  let directories = new Map<string, string | undefined>();
  const boundPaths = (): string[] => {
    const rows = rowsOf("/proc/net/unix", /^\S+: (?:\S+ +){5}(\d+) ([^@\n][^\n]*)/gm);
    const relative = rows.filter(([, name = ""]) => !isAbsolute(name)).map(([inode = ""]) => inode);
    if (!relative.every((inode) => directories.has(inode))) {
      const found = ownersDirectories();
      directories = new Map(relative.map((inode) => [inode, found.get(inode)]));
    }
    return rows.flatMap(([inode = "", name = ""]) => {
      const directory = isAbsolute(name) ? "/" : directories.get(inode);
      return directory ? [join(directory, name)] : [];
    });
  };

  return () => {
    const bound = [...new Set(boundPaths())];
    // A server may bind one name and then move to another beside it, as ssh does for a shared connection.
    const searched = new Set(["/run", ...bound.filter((path) => !isSocket(path)).map(dirname)]);
    const named = [...bound, ...mountedFiles(), env.SSH_AUTH_SOCK ?? ""].filter(isSocket);
    return [...named, ...[...searched].flatMap(socketsIn)].flatMap(
      (path) => attempt(() => decodePath(realpathSync.native(encodePath(path), "buffer"))) ?? [],
    );
  };
}
