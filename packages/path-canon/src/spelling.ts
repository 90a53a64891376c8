import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Paths } from "./paths.ts";

const UNUSUAL_SPACES = /[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g;

/**
 * The absolute path that pi's file tools open. Unlike the shell, they drop `link/..` from the text. pi does
 * not export its routine, so this repeats it. Set `variants` for `read`, which also tries similar names.
 */
export function toolPath(
  paths: Paths,
  raw: string,
  { variants = false }: { variants?: boolean } = {},
): { kind: "path"; path: string } | { kind: "invalid"; why: string } {
  if (typeof raw !== "string") return { kind: "invalid", why: "it is not a string" };
  // Node opens a lone surrogate as U+FFFD, and not as the byte that it stands for in a resolved path.
  const text = paths.flavour.name === "posix" ? Buffer.from(raw).toString() : raw;
  const spelling = paths.flavour.native(text.replace(UNUSUAL_SPACES, " ").replace(/^@/, ""));
  let path: string;
  try {
    path = paths.flavour.path.resolve(paths.cwd, expandPrefix(paths, spelling));
  } catch (error) {
    return { kind: "invalid", why: (error as Error).message };
  }
  if (path.includes("\0")) return { kind: "invalid", why: "it holds a NUL character" };
  return { kind: "path", path: variants ? existingVariant(path) : path };
}

function expandPrefix({ flavour, home }: Paths, spelling: string): string {
  if (spelling === "~" || spelling.startsWith("~/") || spelling.startsWith(`~${flavour.path.sep}`)) {
    return flavour.path.join(home, spelling.slice(2));
  }
  if (spelling.startsWith("file://")) return fileURLToPath(spelling, { windows: flavour.name === "windows" });
  return spelling;
}

/** The ways in which macOS writes the names of screenshots, in the order that pi tries them. */
function existingVariant(path: string): string {
  const decomposed = path.normalize("NFD");
  const candidates = new Set([
    path,
    path.replace(/ (?=[AP]M\.)/gi, "\u202F"),
    decomposed,
    path.replaceAll("'", "\u2019"),
    decomposed.replaceAll("'", "\u2019"),
  ]);
  return candidates.size === 1 ? path : ([...candidates].find((name) => existsSync(name)) ?? path);
}

/** The real directory that bash's `cwd` argument names. It is spelt like the path of a file tool. */
export function workingDirectory(
  paths: Paths,
  raw: string,
): { kind: "directory"; path: string } | { kind: "invalid"; path: string; why: string } {
  const named = toolPath(paths, raw);
  if (named.kind === "invalid") return { ...named, path: raw };
  const real = paths.resolve(named.path);
  if (real.kind === "unresolved") return { kind: "invalid", path: real.path, why: real.why };
  if (real.entry === "directory") return { kind: "directory", path: real.path };
  const why = real.entry === "file" ? "it is not a directory" : "it does not exist";
  return { kind: "invalid", path: real.path, why };
}
