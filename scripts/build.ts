/** Builds the package in the working directory into a fresh `dist`. */
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join, resolve } from "node:path";
import { build } from "rolldown";
import { BUNDLED, ONE_FILE_AT_START, RESOLVE } from "./bundled.ts";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const programs = Object.values<string>(manifest.publishConfig.bin ?? {});
const tsc = join(import.meta.dirname, "../node_modules/typescript/bin/tsc");

rmSync("dist", { recursive: true, force: true });
execFileSync(process.execPath, [tsc, "--emitDeclarationOnly"], { stdio: "inherit" });

// Every module costs time at each start of pi, so a package's own are joined. Most dependencies stay outside.
const entries = ["index", ...programs.map((program) => program.replace(/^\.\/dist\/|\.js$/g, ""))];
// The sandbox starts these in child processes, by their paths.
if (manifest.name === "@pi-permissions/sandbox")
  entries.push(...globSync("programs/*.ts", { cwd: "src" }).map((file) => file.replace(/\.ts$/, "")));
await build({
  input: Object.fromEntries(entries.map((name) => [name, `./src/${name}.ts`])),
  external: (name) => !BUNDLED.includes(name) && /^(?:@|node:|[\w-]+(?:\/|$))/.test(name),
  resolve: RESOLVE,
  platform: "node",
  // Several entries would each load the others' code.
  output: { dir: "dist", ...(entries.length === 1 && { codeSplitting: ONE_FILE_AT_START }) },
});

for (const program of programs) chmodSync(program, 0o755);
for (const schema of globSync("src/**/*.schema.json")) copyFileSync(schema, join("dist", basename(schema)));
for (const name of BUNDLED.filter((library) => manifest.dependencies?.[library]))
  copyFileSync(`node_modules/${name}/LICENSE.md`, `dist/${name}.LICENSE`);

// pi names an extension after the directory of its entry, which would otherwise be "dist". This entry is
// TypeScript because pi's loader would first let Node try a JavaScript file, which costs time.
if (manifest.pi) {
  rmSync("index.ts", { force: true });
  writeFileSync("index.ts", 'export { default } from "./dist/index.js";\n');
}

// pi's loader lets Node try a JavaScript file first, and supplies pi's packages only if Node fails on it. So
// the entry for pi has to import pi at its top. Plain Node gets a copy without that import, through the
// `module-sync` condition, which Node matches and pi's loader does not.
const withoutPi: string | undefined = manifest.publishConfig.exports["."]["module-sync"];
if (withoutPi) {
  const pi = '"@earendil-works/pi-coding-agent"';
  copyFileSync("dist/index.js", withoutPi);
  writeFileSync("dist/index.js", `import ${pi};\n${readFileSync(withoutPi, "utf8")}`);
  const types = readFileSync("dist/index.d.ts", "utf8");
  const importOfPi = new RegExp(`^import .*${pi}`, "m");
  writeFileSync("dist/index.d.ts", types.replace(importOfPi, "// @ts-ignore pi may not be installed.\n$&"));
}

// The grammar's own package is 20 MB and compiles native code on install. Only its wasm is needed.
if (manifest.devDependencies?.["tree-sitter-bash"]) {
  const { resolve: locate } = createRequire(resolve("package.json"));
  copyFileSync(locate("tree-sitter-bash/tree-sitter-bash.wasm"), "dist/tree-sitter-bash.wasm");
  copyFileSync(locate("tree-sitter-bash/LICENSE"), "dist/tree-sitter-bash.LICENSE");
}
