import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { attempt } from "../disk.ts";
import { isMapping } from "./document.ts";

/** A version of a policy file. `text` is null for "no such file". */
export interface Version {
  readonly text: string | null;
  /** The text that was there at the start, if nobody was asked to trust it. Only its restrictions apply. */
  readonly unaccepted?: string | undefined;
  /** Identifies the acceptance by a human that this version comes from. It is empty if there was none. */
  readonly revision: string;
}

export type VersionKind =
  /** The last version that loaded without a fault. */
  | "good"
  /** The last version that a human accepted or saved. */
  | "accepted"
  /** The version that stays in force, because a change to it waits for a human. */
  | "held";

/**
 * What is remembered across processes about the files of one scope, by their names.
 * Nothing here throws: without a disk to write to, the gate still has its memory of this process.
 */
export interface State {
  read(name: string, kind: VersionKind): Version | undefined;
  write(name: string, kind: VersionKind, version: Version): void;
  remove(name: string, kind: VersionKind): void;
  held(): string[];
}

export function openState(stateDir: string, scopeDir: string, writable: boolean): State {
  const directory = join(stateDir, createHash("sha256").update(scopeDir).digest("hex").slice(0, 16));
  const fileOf = (name: string, kind: VersionKind): string =>
    join(directory, `${encodeURIComponent(name)}.${kind}`);

  return {
    read: (name, kind) =>
      attempt(() => {
        const value: unknown = JSON.parse(readFileSync(fileOf(name, kind), "utf8"));
        if (!isMapping(value) || typeof value.revision !== "string") return undefined;
        const [text = null, unaccepted] = [value.text, value.unaccepted].map((field) =>
          typeof field === "string" ? field : undefined,
        );
        return { text, unaccepted, revision: value.revision };
      }),
    write(name, kind, version) {
      if (!writable) return;
      const staged = join(directory, `${randomUUID()}.tmp`);
      attempt(() => {
        mkdirSync(directory, { recursive: true, mode: 0o700 });
        writeFileSync(staged, JSON.stringify({ scope: scopeDir, ...version }), { mode: 0o600 });
        renameSync(staged, fileOf(name, kind));
      });
      attempt(() => rmSync(staged, { force: true }));
    },
    remove(name, kind) {
      if (writable) attempt(() => rmSync(fileOf(name, kind), { force: true }));
    },
    held: () =>
      attempt(() =>
        readdirSync(directory)
          .filter((entry) => entry.endsWith(".held"))
          .map((entry) => decodeURIComponent(entry.slice(0, -".held".length))),
      ) ?? [],
  };
}
