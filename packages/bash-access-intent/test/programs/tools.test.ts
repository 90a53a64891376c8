/**
 * Holds the rows of developer tools against the real programs. Each tool is pointed at a loopback server of this
 * test, and keeps its caches outside the scratch home. The tools start slowly, so commands are generated from
 * their rows only in the long mode, which `PROOF_RUNS` turns on.
 */
import { once } from "node:events";
import { existsSync } from "node:fs";
import { Worker } from "node:worker_threads";
import * as fc from "fast-check";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { createWorld } from "../../../../testkit/world.ts";
import { behaviourOf } from "../../src/programs/index.ts";
import { type Row, rowsByName } from "../../src/programs/row.ts";
import { DEVELOPMENT, GENERAL } from "../../src/programs/table.ts";
import { analyse, reads, scratch } from "../notation.ts";
import { createCanaries } from "./canaries.ts";
import { faultsOf, generateCommands } from "./proofs.ts";

const RUNS = Number(process.env.PROOF_RUNS ?? 0);

// The server has a thread of its own, because the programs are run synchronously. It echoes each request's body.
const server = new Worker(
  `const server = require("node:http").createServer((request, response) => request.pipe(response));
  server.listen(0, "127.0.0.1", () => require("node:worker_threads").parentPort.postMessage(server.address().port));`,
  { eval: true },
);
const host = `127.0.0.1:${(await once(server, "message"))[0]}`;
const url = `http://${host}/`;

const KUBECONFIG = `{"apiVersion": "v1", "kind": "Config", "current-context": "test",
  "contexts": [{"name": "test", "context": {"cluster": "test"}}], "clusters": [{"name": "test", "cluster": {"server": "${url}"}}]}`;
const caches = createWorld({
  files: { kubeconfig: KUBECONFIG, "httpie/config.json": '{"disable_update_warnings": true}' },
});
const canaries = createCanaries(
  {
    NO_PROXY: "*",
    no_proxy: "*",
    XDG_CACHE_HOME: caches.path("cache"),
    XDG_CONFIG_HOME: caches.path("config"),
    HTTPIE_CONFIG_DIR: caches.path("httpie"),
    npm_config_registry: url,
    npm_config_cache: caches.path("npm"),
    npm_config_update_notifier: "false",
    PIP_CONFIG_FILE: "/dev/null",
    PIP_INDEX_URL: url,
    RUSTUP_HOME: caches.path("rustup"),
    GOPROXY: "off",
    DOCKER_HOST: `tcp://${host}`,
    KUBECONFIG: caches.path("kubeconfig"),
    KUBECACHEDIR: caches.path("kube"),
  },
  5000,
);
afterAll(async () => {
  canaries.world.remove();
  caches.remove();
  await server.terminate();
});

test.for([
  ["curl", "-F", 'f=@".env"', url],
  ["curl", "-F", "f=@tracked,.env;type=a/b", url],
  ["curl", "-F", "f=<.env", url],
  ["curl", "-F", "f=text,.env", url],
  ["curl", "-T", "{.env,conf/prod.env}", url],
  ["curl", "-T", ".en[u-v]", "-g", url],
  ["curl", "-T", ".en[v-v]", url],
  ["curl", "--data-urlencode", "name@.env", url],
  ["curl", "--data-urlencode", "name=@.env", url],
  ["wget", "-qO-", "-e", "Post_File = .env", url],
  ["http", "--ignore-stdin", url, "f=@.env"],
  ["http", "--ignore-stdin", url, "f=a@.env"],
])("%s %s %s is reported to read the secrets that it sends", { timeout: 30_000 }, (words, { skip }) => {
  if (!canaries.isInstalled(words[0] ?? "")) skip();
  const reported = reads(words.map((word) => `'${word}'`).join(" ")).filter((path) => path.endsWith(".env"));
  expect([...canaries.run(words).shown.keys()].map((name) => `./${name}`)).toEqual(reported);
});

test.each([
  ["npm ls", ".npmrc"],
  ["pip list", "rust-toolchain.toml"],
])("%s is not proven beneath a project's %s", (query, file) => {
  const isProven = (line: string) => analyse(line).commands.at(-1)?.readOnly;
  scratch.write(`~/${file}`, "");
  scratch.write(`src/${file}`, "");
  expect([query, `cd src && ${query}`, `cd src/deep && ${query}`].map(isProven)).toEqual([
    true,
    false,
    false,
  ]);
});

test.each([
  [".workmux.yaml", true],
  [".jj/repo/config.toml", false],
  ["~/.local/state/workmux/agents/pane.json", true],
  ["~/.local/state/workmux/remote/box/workspaces/one.json", false],
  ["~/state/workmux/remote/box/workspaces/one.json", false],
])("where %s exists, the proof of workmux status is %s", (file, isProven) => {
  const world = createWorld({ files: { [file]: "" } });
  onTestFinished(world.remove);
  const { readOnly } = behaviourOf({
    words: ["workmux", "status"],
    cwd: world.project,
    home: world.home,
    env: { XDG_STATE_HOME: world.path("~/state") },
    entryAt: (path) => (existsSync(path) ? "directory" : "missing"),
    stdin: undefined,
    commandEffects: undefined,
  });
  expect(readOnly).toBe(isProven);
});

function provingRows(lead: string[], row: Row): { lead: string[]; row: Row }[] {
  const inner = [...rowsByName(row.subcommands ?? {})].filter(([name]) => name !== "*");
  return [
    ...(row.readOnly ? [{ lead, row }] : []),
    ...inner.flatMap(([name, own]) => provingRows([...lead, name], own)),
  ];
}

const TOOLS = RUNS > 0 ? "npm pip go gofmt docker kubectl helm dpkg apt-cache gem shellcheck".split(" ") : [];

for (const name of TOOLS.filter(canaries.isInstalled)) {
  const program = rowsByName({ ...GENERAL, ...DEVELOPMENT }).get(name) ?? {};
  for (const { lead, row } of provingRows([name], program)) {
    test(`${lead.join(" ")} does only what its proof says`, { timeout: 60_000 + RUNS * 5000 }, async () => {
      const samples = await fc.sample(generateCommands(lead, row), { seed: 1, numRuns: RUNS });
      expect([lead, ...samples].flatMap((words) => faultsOf(canaries, words) ?? [])).toEqual([]);
    });
  }
}
