import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { attempt, childrenOf } from "../disk.ts";
import { isMapping, type Mapping } from "./document.ts";
import { removeTemporaries } from "./leftovers.ts";
import type { Problem } from "./problem.ts";
import { newToken } from "./token.ts";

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
  write(name: string, kind: "good" | "accepted", version: Version): void;
  /** `waiting` is the text that the file has been changed to. */
  hold(name: string, version: Version, waiting: string | null): void;
  remove(name: string, kind: VersionKind): void;
  held(): string[];
  /** Takes over the records of a project with a hold that has been moved here. `texts` are the files' texts by name. */
  followMove(texts: ReadonlyMap<string, string | null>): void;
  /** Says why the first write that failed did so. */
  failure(): Problem | undefined;
}

/** Has an empty file for each project with a hold, so that a start need not look at every project's records. */
const INDEX = "holds";

export function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

/** `scope` is a project's real directory, or `global`. `root` gives the state directory. */
export function openState(root: () => string, scope: string, writable: boolean): State {
  const key = digest(scope);
  const identity = isAbsolute(scope) ? identityOf(scope) : undefined;
  const fileOf = (name: string, kind: VersionKind, owner = key): string =>
    join(root(), owner, `${encodeURIComponent(name)}.${kind}`);
  const heldBy = (owner: string): string[] =>
    childrenOf(join(root(), owner))
      .filter(({ name }) => name.endsWith(".held"))
      .flatMap(({ name }) => attempt(() => decodeURIComponent(name.slice(0, -".held".length))) ?? []);

  let failure: Problem | undefined;
  const save = (file: string, text: string): boolean => {
    if (!writable) return false;
    try {
      writeAtomically(file, text);
      return true;
    } catch (error) {
      failure ??= unsaved(root(), error);
      return false;
    }
  };
  const saveRecord = (name: string, kind: VersionKind, record: object): boolean =>
    save(fileOf(name, kind), JSON.stringify({ ...record, scope, identity })) &&
    (kind !== "held" || identity === undefined || save(join(root(), INDEX, key), ""));

  /** A rename keeps a directory's identity. A move to another disk does not, but keeps the text that waits. */
  const hasMovedHere = (owner: string, texts: ReadonlyMap<string, string | null>): boolean =>
    heldBy(owner).some((name) => {
      const [record, text] = [recordIn(fileOf(name, "held", owner)), texts.get(name)];
      if (typeof record?.scope !== "string" || identityOf(record.scope) === record.identity) return false;
      return record.identity === identity || (typeof text === "string" && record.waiting === digest(text));
    });
  // A process that does not save reads the records where they are.
  let reader = key;
  const takeOver = (owner: string): void => {
    const copies = heldBy(owner).flatMap((name) =>
      (["good", "accepted", "held"] as const).map((kind) => {
        const record = recordIn(fileOf(name, kind, owner));
        return !record || saveRecord(name, kind, record);
      }),
    );
    if (copies.every(Boolean)) attempt(() => rmSync(join(root(), owner), { recursive: true, force: true }));
    else reader = owner;
  };

  if (writable) for (const directory of [key, INDEX]) removeTemporaries(join(root(), directory), "");
  return {
    read(name, kind) {
      const record = recordIn(fileOf(name, kind, reader));
      if (typeof record?.revision !== "string") return undefined;
      const [text = null, unaccepted] = [record.text, record.unaccepted].map((field) =>
        typeof field === "string" ? field : undefined,
      );
      return { text, unaccepted, revision: record.revision };
    },
    write: (name, kind, version) => void saveRecord(name, kind, version),
    hold: (name, version, waiting) =>
      void saveRecord(name, "held", { ...version, waiting: waiting && digest(waiting) }),
    remove(name, kind) {
      if (writable) attempt(() => rmSync(fileOf(name, kind), { force: true }));
    },
    held: () => heldBy(reader),
    followMove(texts) {
      if (identity === undefined) return;
      const owners = childrenOf(join(root(), INDEX)).filter(({ name }) => !name.endsWith(".tmp"));
      for (const { name: owner } of owners) {
        if (owner !== key && hasMovedHere(owner, texts)) takeOver(owner);
        if (writable && heldBy(owner).length === 0) attempt(() => rmSync(join(root(), INDEX, owner)));
      }
    },
    failure: () => failure,
  };
}

/** A disk may give a new directory the number of a deleted one, so the time of its creation is part of its identity. */
function identityOf(directory: string): string | undefined {
  const stats = attempt(() => statSync(directory, { bigint: true }));
  return stats && `${stats.dev}:${stats.ino}:${stats.birthtimeNs}`;
}

function recordIn(file: string): Mapping | undefined {
  const value: unknown = attempt(() => JSON.parse(readFileSync(file, "utf8")));
  return isMapping(value) ? value : undefined;
}

export function writeAtomically(file: string, text: string): void {
  const staged = join(dirname(file), `${newToken()}.tmp`);
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(staged, text, { mode: 0o600 });
    renameSync(staged, file);
  } finally {
    attempt(() => rmSync(staged, { force: true }));
  }
}

function unsaved(directory: string, error: unknown): Problem {
  const [cause] = (error instanceof Error ? error.message : String(error)).split(",", 1);
  const effect =
    "After a restart, a change that waits to be accepted may count in full, and a faulty file may lose its last good denies.";
  const message = `The gate cannot save its state here (${cause}). ${effect} Make this directory writable.`;
  return { severity: "warning", file: directory, message };
}
