import path, { type PlatformPath } from "node:path";

/** How one family of systems spells and compares paths. */
export interface Flavour {
  name: "posix" | "windows";
  path: PlatformPath;
  /** Normalises case and slashes, so that two spellings of the same name become equal. */
  fold(path: string): string;
  /** Rewrites the drive paths of Git Bash, Cygwin and WSL: `/c/x` is `C:\x`. */
  native(spelling: string): string;
}

export const posix: Flavour = {
  name: "posix",
  path: path.posix,
  fold: (path) => path,
  native: (spelling) => spelling,
};

const SHELL_DRIVE = /^\/(?:mnt\/|cygdrive\/)?([a-z])(?:\/(.*))?$/i;

export const windows: Flavour = {
  name: "windows",
  path: path.win32,
  fold: (path) => path.replaceAll("/", "\\").toLowerCase(),
  native(spelling) {
    const [, drive, rest = ""] = SHELL_DRIVE.exec(spelling) ?? [];
    if (drive === undefined || spelling.includes("\\")) return spelling;
    return `${drive.toUpperCase()}:\\${rest.replaceAll("/", "\\")}`;
  },
};

export const hostFlavour: Flavour = process.platform === "win32" ? windows : posix;

/** Whether `path` is `directory` or lies beneath it. Both must be canonical and absolute. */
export function contains(directory: string, path: string, flavour: Flavour = hostFlavour): boolean {
  const { sep } = flavour.path;
  const outer = flavour.fold(directory);
  const inner = flavour.fold(path);
  return inner === outer || (outer !== "" && inner.startsWith(outer.endsWith(sep) ? outer : outer + sep));
}

/** A path split into names, or why it cannot be. With no `root`, it starts from the working directory. */
export type SplitPath = { root?: string; names: string[] } | { why: string };

export function splitPosix(spelling: string): SplitPath {
  return { root: spelling.startsWith("/") ? "/" : undefined, names: spelling.split("/") };
}

/** Unlike a POSIX kernel, Windows applies `..` to the text before it looks at any link. */
export function splitWindows(spelling: string, from: string): SplitPath {
  const text = withoutAlias(windows.native(spelling).replaceAll("/", "\\"));
  if (/^\\[\\?][?.]\\/.test(text)) return { why: "it names a device, not a file" };
  if (/^[a-z]:(?!\\)/i.test(text) && windows.fold(text.slice(0, 2)) !== windows.fold(from.slice(0, 2))) {
    return { why: `the current directory of drive ${text.slice(0, 2)} is not known` };
  }
  const absolute = path.win32.resolve(from, text);
  const { root } = path.win32.parse(absolute);
  return {
    root: root.replace(/^[a-z]:/, (drive) => drive.toUpperCase()),
    names: absolute.slice(root.length).split("\\").map(windowsName),
  };
}

/** `\\?\C:\x` and `\\localhost\c$\x` are `C:\x`; `\\?\UNC\host\share` is `\\host\share`. */
function withoutAlias(text: string): string {
  return text
    .replace(/^\\[\\?][?.]\\UNC\\/i, "\\\\")
    .replace(/^\\[\\?][?.]\\(?=[a-z]:\\)/i, "")
    .replace(/^\\\\(?:localhost|127\.0\.0\.1)\\([a-z])\$(?:\\|$)/i, "$1:\\");
}

/** `a.txt:stream`, `a.txt.` and `a.txt ` all open `a.txt`. */
function windowsName(name: string): string {
  let end = name.includes(":") ? name.indexOf(":") : name.length;
  while (name[end - 1] === "." || name[end - 1] === " ") end--;
  return name.slice(0, end);
}
