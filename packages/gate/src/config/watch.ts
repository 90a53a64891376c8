import { lstatSync, readFileSync, type Stats, statSync } from "node:fs";
import { attempt } from "../disk.ts";
import { isMapping, type Mapping } from "./document.ts";
import { type Decoded, decode } from "./encoding.ts";

export type Content =
  | { readonly kind: "missing" }
  | { readonly kind: "unreadable"; readonly why: string }
  | ({ readonly kind: "text" } & Decoded);

const MISSING: Content = { kind: "missing" };

export const MAX_CONFIG_BYTES: number = 2 * 1024 * 1024;

/** Returns a reader that usually costs one `lstat`, and returns the same object until the content changes. */
export function watchFile(file: string): () => Content {
  let content = MISSING;
  let known: Stats | undefined;
  let settlesAt = 0;
  let settled = false;

  return () => {
    let next: Content;
    try {
      const stats = inspect(file);
      const now = performance.now();
      if (stats && known && sameStats(stats, known)) {
        if (settled) return content;
      } else {
        settlesAt = now + clockTick(stats);
      }
      // A rewrite of the same size within one tick of the file system's clock leaves the file's times unchanged, so
      // they are relied on only once the file has been read after that tick.
      settled = now > settlesAt;
      known = stats;
      next = read(file, stats);
    } catch (error) {
      known = undefined;
      next = unreadable(error);
    }
    if (!sameContent(content, next)) content = next;
    return content;
  };
}

export function readContent(file: string): Content {
  return watchFile(file)();
}

/** One of the host's own JSON files. If it cannot be read, the host cannot use it either, so it counts as empty. */
export function readJsonObject(file: string): Mapping {
  const content = readContent(file);
  const value: unknown = content.kind === "text" && attempt(() => JSON.parse(content.text));
  return isMapping(value) ? value : {};
}

function inspect(file: string): Stats | undefined {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  return stats?.isSymbolicLink() ? statSync(file) : stats;
}

function sameStats(a: Stats, b: Stats): boolean {
  return a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.size === b.size && a.ino === b.ino;
}

/** The resolution of the file's times, in milliseconds. FAT keeps them to two seconds, and HFS+ to one. */
function clockTick(stats: Stats | undefined): number {
  return stats && stats.ctimeMs % 1000 === 0 ? 2100 : 50;
}

function read(file: string, stats: Stats | undefined): Content {
  if (!stats) return MISSING;
  if (!stats.isFile()) return { kind: "unreadable", why: "It is not a regular file." };
  if (stats.size > MAX_CONFIG_BYTES) return { kind: "unreadable", why: "It is over the limit of 2 MB." };
  return { kind: "text", ...decode(readFileSync(file)) };
}

function unreadable(error: unknown): Content {
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (code === "ENOENT" && syscall === "stat") {
    return {
      kind: "unreadable",
      why: "It is a link to a file that does not exist. Mend or remove the link.",
    };
  }
  if (code === "ENOENT" || code === "ENOTDIR" || code === "ENAMETOOLONG") return MISSING;
  const fix = code === "EACCES" || code === "EPERM" ? " Check its owner and mode." : "";
  return { kind: "unreadable", why: `It cannot be read (${code}).${fix}` };
}

function sameContent(a: Content, b: Content): boolean {
  if (a.kind === "text") return b.kind === "text" && a.text === b.text && a.encoding === b.encoding;
  return a.kind === "unreadable" ? b.kind === "unreadable" && a.why === b.why : b.kind === "missing";
}

/** Returns null if the file is missing or unreadable. */
export function textOf(content: Content): string | null {
  return content.kind === "text" ? content.text : null;
}
