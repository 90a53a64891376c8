/** Prepares a checkout for pi after an install. The extension's `host/prebuilt.ts` says why it is bundled. */
import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, relative } from "node:path";
import { type Plugin, rolldown } from "rolldown";
import {
  freshBundle,
  MANIFEST,
  type Manifest,
  stampOf,
} from "../packages/pi-permission-system/src/host/prebuilt.ts";
import { BUNDLED, ONE_FILE_AT_START, RESOLVE } from "./bundled.ts";

const extension = join(import.meta.dirname, "../packages/pi-permission-system");
const dir = join(extension, "prebuilt");
const sources: Record<string, string> = {};

const ownCodeOnly: Plugin = {
  name: "own-code-only",
  async resolveId(specifier, importer) {
    if (!importer || isBuiltin(specifier) || /^(?:\.|@pi-permissions\/)/.test(specifier)) return null;
    if (BUNDLED.includes(specifier)) return null;
    // A library's dependency cannot be found by name from the bundle's directory.
    const found = await this.resolve(specifier, importer);
    if (!found) return null;
    sources[relative(dir, found.id)] = stampOf(found.id);
    return { id: relative(dir, found.id).replaceAll("\\", "/"), external: true };
  },
  load(file) {
    if (/\.(?:ts|mjs)$/.test(file)) sources[relative(dir, file)] = stampOf(file);
  },
};

if (!freshBundle(dir)) {
  rmSync(dir, { recursive: true, force: true });
  const bundle = await rolldown({
    input: join(extension, "src/host/extension.ts"),
    platform: "node",
    resolve: RESOLVE,
    makeAbsoluteExternalsRelative: false,
    plugins: [ownCodeOnly],
  });
  const { output } = await bundle.write({
    dir,
    // Node never loads one name twice, so a new bundle needs new names for `/reload` to see it.
    entryFileNames: "[name]-[hash].js",
    codeSplitting: ONE_FILE_AT_START,
    comments: false,
  });
  const manifest: Manifest = { entry: output[0].fileName, sources };
  writeFileSync(join(dir, MANIFEST), JSON.stringify(manifest));
}

// pi names an extension after the directory of its entry, which would otherwise be "src". Each manifest lists
// this link and then its target. pi loads a file once, under the first of its paths that exists.
for (const name of ["pi-permission-system", "pi-bash-cwd"]) {
  // The name index.ts belongs to the tarball's entry. pi resolves the link before it reads the file.
  const link = join(extension, "..", name, "index.js");
  rmSync(link, { force: true });
  try {
    symlinkSync("src/index.ts", link);
  } catch {
    // This system does not allow symbolic links, so pi will use the target.
  }
}
