/** Tells build output from the other things that git ignores, such as `.env` and a local database. */
import { lstatSync, readdirSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { ignoredAs, type Status } from "./git.ts";

const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

/** A folder with one of these words in its name is made by a tool, whatever it holds. */
const FOLDER_WORDS =
  words(`build builds built dist out output target obj bin lib gen generated compiled bundle bundles
  release debug artifacts site public www esm cjs umd coverage htmlcov cache caches pycache tmp temp egg venv vendor deps
  modules pods deriveddata next nuxt turbo svelte astro vite angular docusaurus storybook expo gradle tox nox dart`);

/** Unless it is the like of `site-backup` or `release-notes`. */
const KEPT = /backup|upload|secret|private|notes|keys|(?<!derived)data/;

/** What only a compiler writes, wherever it lies. */
const COMPILED = words(".o .obj .a .so .dylib .dll .exe .class .pyc .pyo .map .tsbuildinfo");

/** What a build fills a folder with. These vouch for a folder whose name says nothing. */
const BUNDLED = words(".js .mjs .cjs .css .html .wasm .jar .whl .rlib .beam .woff .woff2");

/** `isNamed` tells whether the call spells out a folder's name or an extension. What it only sweeps up never counts. */
export function isBuildOutput(path: string, status: Status, isNamed: (name: string) => boolean): boolean {
  const ignored = ignoredAs(path, status);
  if (ignored === undefined) return false;
  const extension = lstatSync(path).isFile() ? extname(path) : "";
  if (COMPILED.has(extension) && isNamed(extension)) return true;
  const isProduct = COMPILED.has(extension) || BUNDLED.has(extension) || path.endsWith(".d.ts");
  return [ignored, dirname(ignored)].some(
    (folder) =>
      isNamed(basename(folder)) &&
      !KEPT.test(basename(folder).toLowerCase()) &&
      (isProduct || hasBuildName(folder)) &&
      isIgnoredFolder(folder, status),
  );
}

function hasBuildName(folder: string): boolean {
  const name = basename(folder).toLowerCase();
  return name.endsWith("cache") || name.split(/[^a-z]+/).some((word) => FOLDER_WORDS.has(word));
}

/** A rule such as `dist/*` matches the entries of the folder, and not the folder. */
function isIgnoredFolder(path: string, { ignored }: Status): boolean {
  if (!lstatSync(path).isDirectory()) return false;
  const isIgnored = (name: string): boolean =>
    ignored.has(join(path, name)) || /^\.(?:gitignore|gitkeep|keep)$/.test(name);
  return ignored.has(path) || readdirSync(path).every(isIgnored);
}
