/** Builds the package in the working directory into a fresh `dist`. */
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, globSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join, resolve } from "node:path";
import { build } from "rolldown";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const programs = Object.values<string>(manifest.publishConfig.bin ?? {});
const tsc = join(import.meta.dirname, "../node_modules/typescript/bin/tsc");

rmSync("dist", { recursive: true, force: true });
execFileSync(process.execPath, [tsc, "--emitDeclarationOnly"], { stdio: "inherit" });

// Every module costs time at each start of pi, so a package's own are joined. Its dependencies stay outside.
const entries = ["index", ...programs.map((program) => program.replace(/^\.\/dist\/|\.js$/g, ""))];
await build({
  input: Object.fromEntries(entries.map((name) => [name, `./src/${name}.ts`])),
  external: /^(?:@|node:|[\w-]+(?:\/|$))/,
  platform: "node",
  output: { dir: "dist" },
});

for (const program of programs) chmodSync(program, 0o755);
for (const schema of globSync("src/**/*.schema.json")) copyFileSync(schema, join("dist", basename(schema)));

// The grammar's own package is 20 MB and compiles native code on install. Only its wasm is needed.
if (manifest.devDependencies?.["tree-sitter-bash"]) {
  const { resolve: locate } = createRequire(resolve("package.json"));
  copyFileSync(locate("tree-sitter-bash/tree-sitter-bash.wasm"), "dist/tree-sitter-bash.wasm");
  copyFileSync(locate("tree-sitter-bash/LICENSE"), "dist/tree-sitter-bash.LICENSE");
}
