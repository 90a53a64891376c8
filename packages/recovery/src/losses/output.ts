/** Tells what tools can make again from the other things that git ignores, such as `.env`, notes and a database. */
import { closeSync, constants, openSync, readSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { contains, encodePath } from "@pi-permissions/path-canon";
import { childrenOf, entryAt, type Scan } from "./scan.ts";

const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

/** Only a tool makes a folder of one of these names. */
const TOOL_FOLDERS =
  words(`node_modules bower_components .pnpm-store __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .nox .gradle .next
  .nuxt .svelte-kit .astro .turbo .parcel-cache .angular .docusaurus .dart_tool .stack-work .zig-cache CMakeFiles _deps DerivedData`);

/** A folder of one of these names holds dependencies if git ignores it. */
const DEPENDENCY_FOLDERS = words("target vendor deps Pods .venv venv .terraform .build");

/** Python marks a virtual environment with the first, and many tools mark a cache with the second. */
const MARKERS = ["pyvenv.cfg", "CACHEDIR.TAG"];

/** Whether a directory holds dependencies or a tool's cache. Nothing in it is a loss, so it is not searched. */
export function isToolFolder(path: string, isIgnored: boolean): boolean {
  const name = basename(path);
  if (TOOL_FOLDERS.has(name) || (isIgnored && DEPENDENCY_FOLDERS.has(name))) return true;
  // `python -m venv .` also marks a folder that holds the user's own files.
  return (isIgnored || DEPENDENCY_FOLDERS.has(name)) && MARKERS.some((marker) => entryAt(join(path, marker)));
}

/** A folder with one of these words in its name is made by a build. */
const BUILT =
  words(`build builds built dist obj gen generated compiled bundle bundles esm cjs umd coverage htmlcov egg
  cache caches vite storybook expo`);

/** People also keep their own files in a folder with one of these words, so it must hold a product to count. */
const MAYBE_BUILT = words("out output bin lib release debug artifacts site public www static");

/** A folder whose name matches this is never build output, as with `site-backup` or `release-notes`. */
const VALUABLE = /backup|upload|secret|private|notes|keys|data/;

/** Only tools write files with these endings. */
const GENERATED =
  /\.(?:o|obj|a|so|dylib|dll|exe|class|py[co]|map|tsbuildinfo|d\.[cm]?ts|min\.(?:js|css)|wasm|[jw]ar|whl|rlib|beam|log|tmp|pid|lock|DS_Store|coverage)$|(?<!\.)cache$|\.cache$/;

/** Builds write these, but so do people. */
const BUNDLED = words(".js .mjs .cjs .css .html");

/** These are data or notes, in whichever folder they are. */
const DATA =
  /\.(?:sqlite3?|db|duckdb|rdb|dump|bak|csv|tsv|parquet|xlsx?|ods|docx?|odt|md|org|ipynb|pem|key|env|tfstate|patch)$|^\.env\.|^(?:notes?|todo|drafts?|plan|results?)(?:[-_ ][^.]*)?(?:\.(?:txt|jsonl?))?$/i;

/** Directly in a build folder, these are taken to be written by hand. */
const SCRIPTS = words(".sh .bash .zsh .py .rb .pl .sql");

/** The first bytes of an ELF or Mach-O program. */
const PROGRAM_MAGIC = words("7f454c46 cffaedfe cafebabe");

/**
 * What an ignored file is. With `data-in-output`, it is in a build folder but looks like the user's own, so it is
 * output only if it is a copy. `ignored` is the file or the folder that git's rule matches.
 */
export function classify(path: string, ignored: string, scan: Scan): "output" | "data-in-output" | "data" {
  const name = basename(path);
  if (GENERATED.test(name)) return "output";
  const folder = buildFolderOf(dirname(path), ignored, scan);
  if (folder === undefined) return isCompiled(path) ? "output" : "data";
  const isScript = folder === dirname(path) && SCRIPTS.has(extname(name));
  return isScript || DATA.test(name) ? "data-in-output" : "output";
}

/** The outermost build folder at or above a directory, among those that are ignored. */
function buildFolderOf(directory: string, ignored: string, scan: Scan): string | undefined {
  if (contains(directory, scan.project)) return undefined;
  // A rule such as `dist/*` matches the entries of the folder, and not the folder.
  if (!contains(ignored, directory)) return isBuildFolder(directory, scan) ? directory : undefined;
  const outer = buildFolderOf(dirname(directory), ignored, scan);
  return outer ?? (isBuildFolder(directory, scan) ? directory : undefined);
}

function isBuildFolder(folder: string, scan: Scan): boolean {
  return scan.once(`build ${folder}`, () => {
    const name = basename(folder).toLowerCase();
    const parts = name.split(/[^a-z]+/);
    if (VALUABLE.test(name)) return false;
    if (name.endsWith("cache") || parts.some((part) => BUILT.has(part))) return true;
    return parts.some((part) => MAYBE_BUILT.has(part)) && holdsProduct(folder, scan);
  });
}

/** One script or page alone may be written by hand, so it takes two, or one with the name that builds give it. */
function holdsProduct(folder: string, scan: Scan): boolean {
  const directories = [folder];
  let bundled = 0;
  for (const directory of directories) {
    for (const [path, entry] of childrenOf(directory, scan)) {
      if (entry.isDirectory()) directories.push(path);
      else if (!BUNDLED.has(extname(path))) continue;
      else if (++bundled > 1 || /^(?:index|main|app|bundle|extension)\./.test(entry.name)) return true;
    }
  }
  return false;
}

/** Whether the file is a program, or a script that has its source or its source map beside it. */
function isCompiled(path: string): boolean {
  const extension = extname(path);
  if (BUNDLED.has(extension)) {
    const stem = path.slice(0, -extension.length);
    return [`${path}.map`, `${stem}.ts`, `${stem}.tsx`, `${stem}.scss`].some((other) => entryAt(other));
  }
  if (((entryAt(path)?.mode ?? 0) & 0o111) === 0) return false;
  const start = Buffer.alloc(4);
  const file = openSync(encodePath(path), constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    readSync(file, start);
  } finally {
    closeSync(file);
  }
  return PROGRAM_MAGIC.has(start.toString("hex"));
}
