/** Removes what a save leaves behind when its process is killed. Nothing here throws. */
import { rmdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { attempt, childrenOf } from "../disk.ts";
import { isAbandoned, TOKEN } from "./token.ts";

/** Removes the abandoned temporary entries in a directory whose names are `prefix`, a token and perhaps `.tmp`. */
export function removeTemporaries(directory: string, prefix: string): void {
  const rest = new RegExp(String.raw`^(?:lock\.)?(${TOKEN})(?:\.tmp)?$`);
  for (const { name } of childrenOf(directory)) {
    const token = name.startsWith(prefix) ? rest.exec(name.slice(prefix.length))?.[1] : undefined;
    const path = join(directory, name);
    if (token && isAbandoned(path, token)) attempt(() => rmSync(path, { recursive: true, force: true }));
  }
}

export function lockOf(file: string): string {
  return `${file}.lock`;
}

/** Takes tokens out of a lock, and removes the lock unless another process has taken it by now. */
export function release(lock: string, tokens: readonly string[]): void {
  for (const token of tokens) attempt(() => rmSync(join(lock, token), { force: true }));
  attempt(() => rmdirSync(lock));
}

/** Releases the lock if its holder has died. Otherwise returns the holder's token. */
export function liveHolder(lock: string): string | undefined {
  const tokens = childrenOf(lock).map(({ name }) => name);
  const dead = tokens.filter((token) => isAbandoned(join(lock, token), token));
  release(lock, dead);
  return tokens.find((token) => !dead.includes(token));
}

/** `file` is the real path of a config. */
export function removeLeftovers(file: string): void {
  liveHolder(lockOf(file));
  removeTemporaries(dirname(file), `${basename(file)}.`);
}
