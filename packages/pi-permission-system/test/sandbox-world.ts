import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { PRESETS } from "@pi-permissions/policy-core";
import { onTestFinished, vi } from "vitest";
import { REPOSITORY, scratch } from "../../../testkit/index.ts";

export const BASH_CWD = join(REPOSITORY, "packages/pi-bash-cwd/src/index.ts");
export const until = (check) => vi.waitUntil(check, { timeout: 60_000, interval: 50 });
export const never = () => new Promise(() => {});

const SCRIPTS = {
  // Only outside the sandbox can a program write to the home directory.
  "where.sh": 'if touch "$HOME/outside" 2>/dev/null; then echo outside; else echo contained; fi',
  "save.sh": 'echo saved > "$1"',
  "get.mjs": `for (const path of process.argv.slice(3))
    console.log(await fetch(\`http://127.0.0.1:\${process.argv[2]}/\${path}\`).then((got) => (got.ok ? got.text() : "refused"), () => "refused"));`,
};

/** A project under the auto preset, with scripts that the analysis cannot see into. */
export function autoWorld({ files, ...options } = {}) {
  return scratch({ config: PRESETS.auto, files: { ...SCRIPTS, ...files }, ...options });
}

/** A server on the machine's loopback, which answers with the path that it was asked for. */
export async function serve() {
  const heard = [];
  const server = createServer(({ url }, response) => {
    heard.push(url);
    response.end(`got ${url}`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { port: server.address().port, heard };
}

function readProcess(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

/** The processes that descend from one that the test started. */
export function descendants(root) {
  const parentOf = (pid) => /^PPid:\s*(\d+)/m.exec(readProcess(pid, "status"))?.[1];
  const all = Map.groupBy(readdirSync("/proc").filter(Number), parentOf);
  const beneath = (pid) => (all.get(pid) ?? []).flatMap((child) => [child, ...beneath(child)]);
  return beneath(String(root)).map((pid) => ({ pid: Number(pid), line: readProcess(pid, "cmdline") }));
}

export const haveEnded = (processes) => processes.every(({ pid }) => readProcess(pid, "cmdline") === "");

/** What the footer has said of the sandbox, in order. */
export const footer = (pi) =>
  pi.events.filter(({ statusKey }) => statusKey?.endsWith(":sandbox")).map(({ statusText }) => statusText);
