/** Bundles the gate and its libraries after an install. The extension's `host/prebuilt.ts` says why. */
import { rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, relative } from "node:path";
import { type Plugin, rolldown } from "rolldown";
import {
  freshBundle,
  MANIFEST,
  type Manifest,
  stampOf,
} from "../packages/pi-permission-system/src/host/prebuilt.ts";

const extension = join(import.meta.dirname, "../packages/pi-permission-system");
const dir = join(extension, "prebuilt");
const sources: Record<string, string> = {};

const ownCodeOnly: Plugin = {
  name: "own-code-only",
  async resolveId(specifier, importer) {
    if (!importer || isBuiltin(specifier) || /^(?:\.|@pi-permissions\/)/.test(specifier)) return null;
    // A library's dependency cannot be found by name from the bundle's directory.
    const found = await this.resolve(specifier, importer);
    if (!found) return null;
    sources[relative(dir, found.id)] = stampOf(found.id);
    return { id: relative(dir, found.id).replaceAll("\\", "/"), external: true };
  },
  load(file) {
    if (file.endsWith(".ts")) sources[relative(dir, file)] = stampOf(file);
  },
};

if (!freshBundle(dir)) {
  rmSync(dir, { recursive: true, force: true });
  const bundle = await rolldown({
    input: join(extension, "src/host/extension.ts"),
    platform: "node",
    makeAbsoluteExternalsRelative: false,
    plugins: [ownCodeOnly],
  });
  // Node never loads one name twice, so a new bundle needs new names for `/reload` to see it.
  const { output } = await bundle.write({ dir, entryFileNames: "[name]-[hash].js", comments: false });
  const manifest: Manifest = { entry: output[0].fileName, sources };
  writeFileSync(join(dir, MANIFEST), JSON.stringify(manifest));
}
