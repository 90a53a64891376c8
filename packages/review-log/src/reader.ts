import { constants, type FileHandle, open } from "node:fs/promises";
import { isFields } from "./call.ts";
import type { LoggedEntry } from "./entry.ts";
import { isMissing, rotatedFiles } from "./file.ts";
import { parseEntry } from "./parse.ts";

export interface Progress {
  readonly bytes: number;
  /** It is 0 for a stream, whose size is not known. */
  readonly totalBytes: number;
  /** The lines skipped so far. */
  readonly damaged: number;
}

export type OnProgress = (progress: Progress) => void;

interface OpenFile {
  readonly handle: FileHandle;
  readonly size: number;
  readonly inode: bigint;
}

const CHUNK_BYTES = 256 * 1024;
/** A longer line counts as damaged, so that a file with no newline cannot fill the memory. */
const MAX_LINE_BYTES = 16 * 2 ** 20;
const NEWLINE = 0x0a;

export async function* readEntries(
  source: string | AsyncIterable<Uint8Array>,
  onProgress?: OnProgress,
): AsyncGenerator<LoggedEntry> {
  const files: OpenFile[] = [];
  try {
    if (typeof source === "string") await openAll(source, files);
    const progress = { bytes: 0, totalBytes: files.reduce((sum, { size }) => sum + size, 0), damaged: 0 };
    for (const stream of typeof source === "string" ? files.map(contentOf) : [source]) {
      for await (const { lines, bytes } of chunksOf(stream)) {
        const entries = lines.filter((line) => line?.trim() !== "").map(entryOf);
        const valid = entries.filter((entry) => entry !== undefined);
        progress.bytes += bytes;
        progress.damaged += entries.length - valid.length;
        onProgress?.({ ...progress });
        yield* valid;
      }
    }
  } finally {
    await Promise.all(files.map(({ handle }) => handle.close()));
  }
}

/** Opens all files before reading, the current one first, so that a rotation loses or repeats nothing. */
async function openAll(file: string, files: OpenFile[]): Promise<void> {
  const add = async (path: string): Promise<void> => {
    const handle = await unlessMissing(() => open(path, constants.O_RDONLY | constants.O_NONBLOCK));
    if (!handle) return;
    const stats = await handle.stat({ bigint: true });
    if (files.some(({ inode }) => inode === stats.ino)) await handle.close();
    else files.unshift({ handle, size: Number(stats.size), inode: stats.ino });
    if (!stats.isFile()) throw new Error(`${path} is not a regular file`);
  };
  await add(file);
  for (const path of (await unlessMissing(async () => rotatedFiles(file)))?.reverse() ?? []) await add(path);
}

async function unlessMissing<Value>(get: () => Promise<Value>): Promise<Value | undefined> {
  try {
    return await get();
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

interface Chunk {
  /** Undefined stands for a line that was too long. */
  readonly lines: readonly (string | undefined)[];
  readonly bytes: number;
}

/** Reads up to the size that the file had when it was opened. */
async function* contentOf({ handle, size }: OpenFile): AsyncGenerator<Uint8Array> {
  for (let position = 0; position < size; ) {
    const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, size - position));
    const { bytesRead } = await handle.read(buffer, 0, buffer.length, position);
    if (bytesRead === 0) return;
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

async function* chunksOf(stream: AsyncIterable<Uint8Array>): AsyncGenerator<Chunk> {
  let pending: Uint8Array[] = [];
  let pendingBytes = 0;
  const linesEndingIn = (end: Uint8Array): Chunk["lines"] => {
    const lines: (string | undefined)[] = Buffer.concat([...pending, end])
      .toString()
      .split("\n");
    if (pendingBytes > MAX_LINE_BYTES) lines[0] = undefined;
    [pending, pendingBytes] = [[], 0];
    return lines;
  };
  for await (const chunk of stream) {
    if (!(chunk instanceof Uint8Array))
      throw new TypeError("A log is read from a path or a stream of bytes.");
    const whole = chunk.lastIndexOf(NEWLINE) + 1;
    const lines = whole > 0 ? linesEndingIn(chunk.subarray(0, whole)) : [];
    pendingBytes += chunk.length - whole;
    if (pendingBytes <= MAX_LINE_BYTES) pending.push(chunk.subarray(whole));
    yield { lines, bytes: chunk.length };
  }
  if (pendingBytes > 0) yield { lines: linesEndingIn(new Uint8Array()), bytes: 0 };
}

function entryOf(line: string | undefined): LoggedEntry | undefined {
  try {
    const value: unknown = JSON.parse(line?.trim() ?? "");
    return isFields(value) ? parseEntry(value) : undefined;
  } catch {
    return undefined;
  }
}
