/** The forwarding directory. Whatever is found in it may be damaged, or be no plain file at all. */
import {
  chmodSync,
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";

const MOST_MEGABYTES = 64;
const MOST_BYTES = MOST_MEGABYTES * 2 ** 20;
const TOO_LARGE = `it is larger than ${MOST_MEGABYTES} MB`;
const STALE_MS = 60 * 60 * 1000;
const WRITE_ATTEMPTS = 10;

/** A directory, as the list of directories from the forwarding root down to it. None may be a symbolic link. */
export type DirectoryChain = readonly string[];

function chainTo(root: string, ...names: string[]): DirectoryChain {
  return [root, ...names.map((_, index) => join(root, ...names.slice(0, index + 1)))];
}

export function heartbeats(root: string): DirectoryChain {
  return chainTo(root, "serving");
}

/** Holds a file for each serving session that has yet to be told of a subagent whose agent is not known. */
export function unnamedChildren(root: string): DirectoryChain {
  return chainTo(root, "unnamed");
}

export interface Mailbox {
  readonly requests: DirectoryChain;
  readonly responses: DirectoryChain;
}

export function mailbox(root: string, sessionId: string): Mailbox {
  return mailboxNamed(root, sessionName(sessionId));
}

function mailboxNamed(root: string, name: string): Mailbox {
  return {
    requests: chainTo(root, "sessions", name, "requests"),
    responses: chainTo(root, "sessions", name, "responses"),
  };
}

export function heartbeatName(sessionId: string): string {
  return `${sessionName(sessionId)}.json`;
}

/** Encoding leaves dots alone, so `..` has to be refused. */
function sessionName(sessionId: string): string {
  const name = encodeURIComponent(sessionId);
  if (/^\.*$/.test(name) || name.length > 200)
    throw new Error("the session id cannot be used as a file name");
  return name;
}

/** Whether a name is that of a request or a response: a plain id and `.json`. */
export function isMessageName(name: string): boolean {
  return /^\w[\w.-]{0,127}\.json$/.test(name);
}

/** The file among the responses that says that a human is answering the request, whose file has this name. */
export function attendedName(name: string): string {
  return `${name}.attended`;
}

/** Removes a request with all that belongs to it. */
export function removeRequest(box: Mailbox, name: string): void {
  remove(box.requests, name);
  remove(box.responses, name);
  remove(box.responses, attendedName(name));
  prune(box);
}

export function pathIn(directory: DirectoryChain, name: string): string {
  return join(directory.at(-1) ?? "", name);
}

function statsAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function isFreeOfLinks(directory: DirectoryChain): boolean {
  return directory.every((path) => statsAt(path)?.isDirectory());
}

export function list(directory: DirectoryChain): string[] {
  try {
    return isFreeOfLinks(directory) ? readdirSync(pathIn(directory, "")) : [];
  } catch {
    // The last child to leave removes the directory.
    return [];
  }
}

export function modifiedAt(directory: DirectoryChain, name: string): number | undefined {
  return statsAt(pathIn(directory, name))?.mtimeMs;
}

/** Returns `undefined` if there is no such file, and throws if there is one that cannot be trusted. */
export function readJson(directory: DirectoryChain, name: string): unknown {
  const path = pathIn(directory, name);
  const found = isFreeOfLinks(directory) ? statsAt(path) : undefined;
  if (!found) return undefined;
  if (!found.isFile()) throw new Error("it is not a plain file");
  // It may have been swapped since for a link, or for a FIFO that would block the process.
  const file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(file);
    if (!stats.isFile() || stats.nlink > 1) throw new Error("it is not a plain file");
    if (stats.size > MOST_BYTES) throw new Error(TOO_LARGE);
    return parseJson(readFileSync(file, "utf8"));
  } finally {
    closeSync(file);
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which may hold a secret.
    throw new Error("it is not JSON");
  }
}

/** The file appears whole or not at all. */
export function writeJson(directory: DirectoryChain, name: string, value: object): void {
  const text = JSON.stringify(value);
  if (Buffer.byteLength(text) > MOST_BYTES) throw new Error(TOO_LARGE);
  const draft = pathIn(directory, `${name}.${process.pid}.tmp`);
  for (let attempt = 1; ; attempt++) {
    try {
      create(directory);
      writeFileSync(draft, text, { mode: 0o600, flag: "wx" });
      renameSync(draft, pathIn(directory, name));
      return;
    } catch (error) {
      remove(directory, `${name}.${process.pid}.tmp`);
      // Another child may have removed the directory between two of these steps.
      if (attempt === WRITE_ATTEMPTS) throw error;
    }
  }
}

function create(directory: DirectoryChain): void {
  for (const path of directory) {
    const stats = statsAt(path);
    if (!stats) mkdirSync(path, { mode: 0o700, recursive: true });
    else if (!stats.isDirectory()) throw new Error(`${path} is not a plain directory`);
    else if (stats.mode & 0o077) chmodSync(path, 0o700);
  }
}

export function remove(directory: DirectoryChain, name: string): void {
  try {
    if (isFreeOfLinks(directory)) rmSync(pathIn(directory, name), { force: true, recursive: true });
  } catch {
    // `removeLeftovers` tries again later.
  }
}

/** Removes a mailbox's directories if nobody is using them. */
export function prune({ requests, responses }: Mailbox): void {
  if (!isFreeOfLinks(requests.slice(0, -1))) return;
  for (const path of [pathIn(requests, ""), pathIn(responses, ""), dirname(pathIn(requests, ""))]) {
    try {
      rmdirSync(path);
    } catch {
      // It is in use, or already gone.
    }
  }
}

/** Removes what killed sessions left behind. A live session keeps touching its files. */
export function removeLeftovers(root: string): void {
  const removeStale = (directory: DirectoryChain): void => {
    for (const name of list(directory)) {
      if (Date.now() - (modifiedAt(directory, name) ?? Date.now()) > STALE_MS) remove(directory, name);
    }
  };
  removeStale(heartbeats(root));
  removeStale(unnamedChildren(root));
  for (const name of list(chainTo(root, "sessions"))) {
    const box = mailboxNamed(root, name);
    removeStale(box.requests);
    removeStale(box.responses);
    prune(box);
  }
}
