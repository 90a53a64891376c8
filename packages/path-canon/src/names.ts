/**
 * A file name is any bytes, and Node replaces those that are not UTF-8, so that the name it returns opens
 * nothing. Here each such byte becomes a lone surrogate from U+DC80 to U+DCFF, as in Python, and is not lost.
 */
import { isUtf8 } from "node:buffer";
import { type Dirent, readdirSync } from "node:fs";

const SURROGATE_BASE = 0xdc00;
const ESCAPED_BYTE = /([\udc80-\udcff])/u;

/** The text of a name or a path. `encodePath` gives the same bytes back. */
export function decodePath(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  let text = "";
  for (let at = 0; at < bytes.length; ) {
    const length = characterLength(bytes, at);
    text += length
      ? bytes.toString("utf8", at, at + length)
      : String.fromCharCode(SURROGATE_BASE + bytes.readUInt8(at));
    at += length ?? 1;
  }
  return text;
}

/** The number of bytes in the character that starts here, if one does. */
function characterLength(bytes: Buffer, at: number): number | undefined {
  if (bytes.readUInt8(at) < 0x80) return 1;
  return [2, 3, 4].find((length) => isUtf8(bytes.subarray(at, at + length)));
}

/** What to give to `node:fs` for a path that may hold bytes that are not UTF-8. */
export function encodePath(path: string): string | Buffer {
  // Names on Windows are UTF-16, in which a lone surrogate stands for itself.
  if (!ESCAPED_BYTE.test(path) || process.platform === "win32") return path;
  const bytes = Buffer.alloc(Buffer.byteLength(path));
  let end = 0;
  for (const [index, piece] of path.split(ESCAPED_BYTE).entries()) {
    if (index % 2 === 0) end += bytes.write(piece, end);
    else bytes[end++] = piece.charCodeAt(0) - SURROGATE_BASE;
  }
  return bytes.subarray(0, end);
}

/** Bytes that were escaped one by one may form a character together, and a path has only one spelling. */
export function respell(path: string): string {
  const bytes = encodePath(path);
  return typeof bytes === "string" ? bytes : decodePath(bytes);
}

export type DirectoryEntry = Pick<Dirent, "name" | "isFile" | "isDirectory" | "isSymbolicLink">;

/** Like `readdirSync`, and throws as it does, but every name that it returns can be resolved and opened. */
export function listDirectory(directory: string): DirectoryEntry[] {
  const path = encodePath(directory);
  const entries = typeof path === "string" ? readdirSync(path, { withFileTypes: true }) : undefined;
  if (entries?.every(({ name }) => !name.includes("\uFFFD"))) return entries;
  return readdirSync(path, { withFileTypes: true, encoding: "buffer" }).map((entry) => ({
    name: decodePath(entry.name),
    isFile: () => entry.isFile(),
    isDirectory: () => entry.isDirectory(),
    isSymbolicLink: () => entry.isSymbolicLink(),
  }));
}
