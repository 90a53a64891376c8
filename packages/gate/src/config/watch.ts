import { lstatSync, readFileSync, readlinkSync, type Stats, statSync } from "node:fs";
import { dirname } from "node:path";
import { attempt } from "../disk.ts";
import { isMapping, type Mapping } from "./document.ts";
import { type Decoded, decode } from "./encoding.ts";

export type Content =
  | { readonly kind: "missing" }
  | { readonly kind: "unreadable"; readonly why: string; readonly brokenLink?: string | undefined }
  | ({ readonly kind: "text" } & Decoded);

const MISSING: Content = { kind: "missing" };

export const MAX_CONFIG_BYTES: number = 2 * 1024 * 1024;

/** What one look at the policy files has found at each path, so that files in one directory share a system call. */
export type Look = Map<string, Stats | undefined>;

/**
 * Returns a reader that usually costs one `stat`, and returns the same object until the content changes. While the
 * file is missing, it watches the nearest directory that exists, whose times change when an entry appears in it.
 */
export function watchFile(file: string, isDirectory = false): (look?: Look) => Content {
  let content = MISSING;
  let known: Nearest | undefined;
  let settlesAt = 0;
  let settled = false;

  return (look = new Map()) => {
    const now = performance.now();
    if (settled && known && isUnchanged(known, statIn(look, known.path))) return content;
    let next: Content;
    try {
      const found = nearest(file, look);
      if (found.path !== known?.path || !isUnchanged(known, found.stats))
        settlesAt = performance.now() + clockTick(found.stats);
      // A rewrite of the same size within one tick of the file system's clock leaves the file's times unchanged, so
      // they are relied on only once the file has been read after that tick.
      settled = now > settlesAt;
      known = found;
      if (!found.stats) next = brokenLink(found.path, file);
      else next = found.path !== file || isDirectory ? MISSING : read(file, found.stats);
    } catch (error) {
      known = undefined;
      next = isDirectory ? MISSING : unreadable(error);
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

/** The last part of a path that exists. It has no `stats` if it is a symbolic link that leads nowhere. */
interface Nearest {
  readonly path: string;
  readonly stats: Stats | undefined;
}

function statIn(look: Look, path: string): Stats | undefined {
  if (!look.has(path))
    look.set(
      path,
      attempt(() => statSync(path, { throwIfNoEntry: false })),
    );
  return look.get(path);
}

function nearest(path: string, look: Look): Nearest {
  const stats = statIn(look, path);
  if (stats) return { path, stats };
  const above = dirname(path) === path ? undefined : nearest(dirname(path), look);
  if (above && (above.path !== dirname(path) || !above.stats?.isDirectory())) return above;
  // This comes after the directory's times were read, so an entry that appears in between is not missed.
  if (!lstatSync(path, { throwIfNoEntry: false })) return above ?? { path, stats };
  try {
    return { path, stats: statSync(path) };
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "ELOOP"].includes((error as NodeJS.ErrnoException).code ?? ""))
      return { path, stats };
    throw error;
  }
}

function isUnchanged({ stats: a }: Nearest, b: Stats | undefined): boolean {
  if (!a || !b) return false;
  return a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.size === b.size && a.ino === b.ino;
}

function brokenLink(link: string, file: string): Content {
  const subject = link === file ? "It is a link to a file" : `${link} is a link to a directory`;
  const why = `${subject} that does not exist, or is part of a loop: it points to ${readlinkSync(link)}.`;
  return { kind: "unreadable", why: `${why} Mend or remove the link.`, brokenLink: link };
}

/** The resolution of the file's times, in milliseconds. FAT keeps them to two seconds, and HFS+ to one. */
function clockTick(stats: Stats | undefined): number {
  return stats && stats.ctimeMs % 1000 === 0 ? 2100 : 50;
}

function read(file: string, stats: Stats): Content {
  if (!stats.isFile()) return { kind: "unreadable", why: "It is not a regular file." };
  return contentOf(stats.size, () => readFileSync(file));
}

export function contentOf(size: number, bytes: () => Uint8Array): Content {
  if (size > MAX_CONFIG_BYTES) return { kind: "unreadable", why: "It is over the limit of 2 MB." };
  return { kind: "text", ...decode(bytes()) };
}

function unreadable(error: unknown): Content {
  const { code } = error as NodeJS.ErrnoException;
  if (code === "ENOENT" || code === "ENOTDIR" || code === "ENAMETOOLONG") return MISSING;
  const fix = code === "EACCES" || code === "EPERM" ? " Check its owner and mode." : "";
  return { kind: "unreadable", why: `It cannot be read (${code}).${fix}` };
}

function sameContent(a: Content, b: Content): boolean {
  if (a.kind === "text") return b.kind === "text" && a.text === b.text && a.encoding === b.encoding;
  return a.kind === "unreadable" ? b.kind === "unreadable" && a.why === b.why : b.kind === "missing";
}

/** Returns null if the file is missing or unreadable. */
export function contentText(content: Content): string | null {
  return content.kind === "text" ? content.text : null;
}
