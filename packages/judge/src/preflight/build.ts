/** Tells build output from the other things that git ignores, such as `.env` and a local database. */
import { lstatSync, readdirSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { ignoredAs, type Status } from "./git.ts";

const words = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

/** An ignored folder with one of these words in its name counts as build output, whatever it holds. */
const FOLDER_WORDS =
  words(`build builds built dist out output target obj bin lib gen generated compiled bundle bundles
  release debug artifacts site public www esm cjs umd coverage htmlcov cache caches pycache tmp temp egg venv vendor deps
  modules pods deriveddata next nuxt turbo svelte astro vite angular docusaurus storybook expo gradle tox nox dart`);

/** A folder whose name matches this is never build output, as with `site-backup` or `release-notes`. */
const VALUABLE = /backup|upload|secret|private|notes|keys|(?<!derived)data/;

/** Files with these extensions count as build output in any folder, because only compilers write them. */
const COMPILED = words(".o .obj .a .so .dylib .dll .exe .class .pyc .pyo .map .tsbuildinfo");

/** Files with these extensions count as build output inside an ignored folder that has no typical name. */
const BUNDLED = words(".js .mjs .cjs .css .html .wasm .jar .whl .rlib .beam .woff .woff2");

/** A path counts only if the call mentions its folder's name or its extension, which `isNamed` reports. */
export function isBuildOutput(path: string, status: Status, isNamed: (name: string) => boolean): boolean {
  const ignored = ignoredAs(path, status);
  if (ignored === undefined) return false;
  const extension = lstatSync(path).isFile() ? extname(path) : "";
  if (COMPILED.has(extension) && isNamed(extension)) return true;
  const isProduct = COMPILED.has(extension) || BUNDLED.has(extension) || path.endsWith(".d.ts");
  return [ignored, dirname(ignored)].some(
    (folder) =>
      isNamed(basename(folder)) &&
      !VALUABLE.test(basename(folder).toLowerCase()) &&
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
