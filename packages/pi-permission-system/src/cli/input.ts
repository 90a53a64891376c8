/** Reads a file that the user named on the command line. In a shell it may be a pipe. */
import { createReadStream, statSync } from "node:fs";
import { resolve } from "node:path";
import type { Gate } from "@pi-permissions/gate";
import { expandHome } from "@pi-permissions/path-canon";
import type { CommandIo } from "./io.ts";
import { UsageError } from "./report.ts";

export interface Input {
  /** The absolute path. */
  readonly file: string;
  /** Set if the file is a pipe, which can be read only once. */
  readonly stream?: AsyncIterable<Uint8Array> | undefined;
}

const STDIN = ["/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"];

export function openInput(io: CommandIo, { cwd, home }: Gate, given: string): Input {
  const file = resolve(cwd, expandHome(given, home));
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new UsageError(`There is no file ${file}.`);
  if (stats.isFile()) return { file };
  // In pi, the standard input is pi's own, and nothing could stop a wait for a pipe.
  if (!io.sessionOptions) {
    // The standard input may be a socket, which cannot be opened by its path.
    if (STDIN.includes(file)) return { file, stream: process.stdin };
    if (stats.isFIFO()) return { file, stream: createReadStream(file) };
  }
  throw new UsageError(`${file} is not a regular file.`);
}

/** This is more than any config may have, so the gate reports a config that is cut off here as too large. */
const MAX_PIPED_BYTES = 8 * 2 ** 20;

export async function readConfig({ file, stream }: Input): Promise<{ file: string; bytes?: Uint8Array }> {
  if (!stream) return { file };
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_PIPED_BYTES) break;
  }
  return { file, bytes: Buffer.concat(chunks) };
}
