/** Checks that imports run one way, between the packages and between the extension's folders. */
import { globSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";

const EXTENSION = "pi-permission-system";

const PACKAGES: Readonly<Record<string, readonly string[]>> = {
  "path-canon": [],
  "review-log": [],
  recovery: ["path-canon", "bash-access-intent"],
  "bash-access-intent": ["path-canon"],
  "policy-core": ["path-canon"],
  sandbox: ["path-canon"],
  judge: ["path-canon", "bash-access-intent", "review-log", "recovery"],
  gate: ["path-canon", "review-log", "bash-access-intent", "policy-core", "recovery", "sandbox"],
  "pi-bash-cwd": ["path-canon", "pi"],
  [EXTENSION]: [
    "path-canon",
    "review-log",
    "bash-access-intent",
    "policy-core",
    "recovery",
    "sandbox",
    "gate",
    "judge",
    "pi-bash-cwd",
    "pi",
  ],
};

/** A folder may import itself and those before it. The last is the package's entry. */
const FOLDERS = ["common", "record", "siblings", "prompt", "forwarding", "decide", "cli", "host", "index.ts"];
const MAY_IMPORT_PI = ["host", "index.ts"];

const IMPORT = /\b(?:from|import)\s*\(?\s*"([^"\n]+)"/g;

/** The imports of one source file that break the layering. `file` is relative to `packages/`. */
export function violations(file: string, source: string): string[] {
  return [...source.matchAll(IMPORT)].flatMap(([, specifier = ""]) => {
    const fault = specifier.startsWith(".") ? relativeFault(file, specifier) : packageFault(file, specifier);
    return fault === undefined ? [] : [`${file}: "${specifier}": ${fault}`];
  });
}

function packageFault(file: string, specifier: string): string | undefined {
  const [from = "", , folder = ""] = file.split("/");
  const [scope, name = "", ...deeper] = specifier.split("/");
  if (scope !== "@pi-permissions" && scope !== "@earendil-works") return undefined;
  const target = scope === "@pi-permissions" ? name : "pi";
  if (!PACKAGES[from]?.includes(target)) return `${from} may not import ${target}`;
  if (deeper.length > 0) return "a package has one entry";
  const loadsPi = target === "pi" || target === "pi-bash-cwd";
  return from === EXTENSION && loadsPi && !MAY_IMPORT_PI.includes(folder)
    ? "only host may import pi"
    : undefined;
}

function relativeFault(file: string, specifier: string): string | undefined {
  const [from = "", , folder = ""] = file.split("/");
  const [to, , target = ""] = posix.join(posix.dirname(file), specifier).split("/");
  if (to !== from) return "another package is imported by its name";
  if (from !== EXTENSION) return undefined;
  if (!FOLDERS.includes(folder) || !FOLDERS.includes(target)) return `the folders are ${FOLDERS.join(", ")}`;
  return FOLDERS.indexOf(target) > FOLDERS.indexOf(folder) ? `${folder} may not import ${target}` : undefined;
}

if (import.meta.main) {
  const packages = join(import.meta.dirname, "../packages");
  const files = globSync("*/src/**/*.ts", { cwd: packages }).filter((file) => !file.endsWith(".test.ts"));
  const found = files.flatMap((file) =>
    violations(file.replaceAll("\\", "/"), readFileSync(join(packages, file), "utf8")),
  );
  console.log(found.length > 0 ? found.join("\n") : `The layering holds in ${files.length} files.`);
  process.exitCode = found.length > 0 ? 1 : 0;
}
