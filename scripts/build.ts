/** Builds the package in the working directory into a fresh `dist`. */
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const tsc = join(import.meta.dirname, "../node_modules/typescript/bin/tsc");

// tsc leaves the output of deleted sources behind.
rmSync("dist", { recursive: true, force: true });
execFileSync(process.execPath, [tsc], { stdio: "inherit" });

// The grammar's own package is 20 MB and compiles native code on install. Only its wasm is needed.
if (manifest.devDependencies?.["tree-sitter-bash"]) {
  const { resolve: locate } = createRequire(resolve("package.json"));
  copyFileSync(locate("tree-sitter-bash/tree-sitter-bash.wasm"), "dist/tree-sitter-bash.wasm");
  copyFileSync(locate("tree-sitter-bash/LICENSE"), "dist/tree-sitter-bash.LICENSE");
}

for (const program of Object.values<string>(manifest.publishConfig.bin ?? {})) chmodSync(program, 0o755);
