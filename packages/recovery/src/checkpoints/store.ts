/** One project's checkpoints on disk. Every file appears whole or not at all, so no lock is needed. */
import { randomUUID } from "node:crypto";
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import * as v from "valibot";
import { sha256 } from "./disk-view.ts";
import {
  type Checkpoint,
  CheckpointSchema,
  FORMAT_VERSION,
  type OpenCheckpoint,
  OpenCheckpointSchema,
} from "./format.ts";

export type Folder = "objects" | "checkpoints" | "open" | "tmp";

/** A file of the store, with its content or with what is wrong with it. */
export type Stored<T> = { readonly file: string } & ({ readonly value: T } | { readonly damage: string });

export interface Store {
  readonly directory: string;
  /** How many bytes of content this process has added. */
  bytesAdded(): number;
  /** Marks an object as in use, so that it is not pruned. Returns false if it is not there. */
  keepObject(hash: string): boolean;
  putObject(hash: string, content: Buffer): void;
  /** Throws if the object is missing or damaged. */
  readObject(hash: string): Buffer;
  /** Stores the checkpoint of a running call. Returns the time of the write, by the clock of the file system. */
  putOpen(open: OpenCheckpoint): number;
  removeOpen(id: string): void;
  putCheckpoint(checkpoint: Checkpoint): void;
  /** The paths of the files in a folder. Checkpoints are in the order in which their calls ended. */
  files(folder: Folder): string[];
  readCheckpoint(file: string): Stored<Checkpoint>;
  readOpen(file: string): Stored<OpenCheckpoint>;
}

export function openStore(root: string, project: string): Store {
  const directory = join(root, sha256(Buffer.from(project)).slice(0, 16));
  let bytesAdded = 0;

  const write = (file: string, content: Buffer | string): void => {
    const staged = join(directory, "tmp", randomUUID());
    try {
      for (const folder of [dirname(staged), dirname(file)])
        mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSync(staged, content, { mode: 0o600 });
      renameSync(staged, file);
    } catch (cause) {
      unlessMissing(() => rmSync(staged, { force: true }));
      throw new Error(`Could not write to ${directory} (${(cause as NodeJS.ErrnoException).code}).`, {
        cause,
      });
    }
  };
  const files: Store["files"] = (folder) =>
    (unlessMissing(() => readdirSync(join(directory, folder))) ?? [])
      .sort()
      .map((name) => join(directory, folder, name));
  const objectFile = (hash: string): string => join(directory, "objects", hash);
  const openFile = (id: string): string => join(directory, "open", `${id}.json`);
  const keepObject: Store["keepObject"] = (hash) =>
    unlessMissing(() => utimesSync(objectFile(hash), new Date(), new Date()) ?? true) ?? false;

  return {
    directory,
    files,
    keepObject,
    bytesAdded: () => bytesAdded,
    putObject(hash, content) {
      if (keepObject(hash) && statSync(objectFile(hash)).size === content.length) return;
      write(objectFile(hash), content);
      bytesAdded += content.length;
    },
    readObject(hash) {
      const content = unlessMissing(() => readFileSync(objectFile(hash)));
      if (content && sha256(content) === hash) return content;
      throw new Error(
        `The checkpoint store is damaged: ${objectFile(hash)} ${content ? "does not hold what was saved" : "is missing"}.`,
      );
    },
    putOpen(open) {
      write(openFile(open.id), JSON.stringify(open));
      return statSync(openFile(open.id)).mtimeMs;
    },
    removeOpen: (id) => rmSync(openFile(id), { force: true }),
    putCheckpoint(checkpoint) {
      // A number keeps the order even if the clock goes back.
      const last = /(\d+)-[^-/\\]*\.json$/.exec(files("checkpoints").at(-1) ?? "")?.[1];
      const number = String(Number(last ?? 0) + 1).padStart(9, "0");
      write(join(directory, "checkpoints", `${number}-${checkpoint.id}.json`), JSON.stringify(checkpoint));
    },
    readCheckpoint: (file) => readRecord(file, CheckpointSchema),
    readOpen: (file) => readRecord(file, OpenCheckpointSchema),
  };
}

function readRecord<T>(file: string, schema: v.GenericSchema<unknown, T>): Stored<T> {
  try {
    const json = JSON.parse(readFileSync(file, "utf8"));
    if (json?.version > FORMAT_VERSION) return { file, damage: "was written by a newer version" };
    const { success, output } = v.safeParse(schema, json, { abortEarly: true });
    return success ? { file, value: output } : { file, damage: "is not a checkpoint" };
  } catch (error) {
    return { file, damage: `cannot be read (${(error as NodeJS.ErrnoException).code ?? "it is not JSON"})` };
  }
}

/** Another process may prune a file at any time. */
export function unlessMissing<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}
