import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { PRESETS } from "@pi-permissions/policy-core";
import { expect, onTestFinished } from "vitest";
import { bash, rpcPi, scratch } from "../../../testkit/index.ts";
import { texts } from "./support.ts";

/** A project under the auto preset, and a real pi in it whose human says yes to every question. */
export function startWork(files, options = {}) {
  const world = scratch({ config: PRESETS.auto, files });
  const cwd = world.path(options.cwd ?? ".");
  const pi = rpcPi(world, { ...options, cwd });
  return {
    world,
    pi,
    /** Runs a line as the user would, outside pi. */
    user: (line) =>
      execFileSync("bash", ["-ec", line], { cwd, env: world.env, encoding: "utf8", stdio: "pipe" }),
    /** One call. By default it has to succeed and ask nothing. `asks` is a part of its one question. */
    async agent(command, output = "", { asks, fails = false, ...input } = {}) {
      const before = pi.dialogs.length;
      const results = await pi.play([bash(command, input)], () => "Yes");
      const [text] = texts(world, results);
      expect({
        command,
        questions: pi.dialogs.slice(before).map(({ title }) => title),
        failed: results[0].isError,
        output: text.replace(/^\(no output\)$/, "").trimEnd(),
      }).toEqual({
        command,
        questions: asks ? [expect.stringContaining(asks)] : [],
        failed: fails,
        output: output instanceof RegExp ? expect.stringMatching(output) : output,
      });
    },
  };
}

/** Skips the test if the current user cannot run this line. CI installs every tool, so there the test fails. */
export function needs(line, skip) {
  const { status } = spawnSync("sh", ["-c", line], { cwd: "/", env: { PATH: process.env.PATH } });
  if (status !== 0 && !process.env.PI_REQUIRE_SANDBOX) skip(`"${line}" fails on this machine`);
}

/** Starts a server on the machine's loopback until the test ends, and returns its port. */
export async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** An npm registry that has one package, `greet`. */
export async function startRegistry() {
  const manifest = { name: "greet", version: "1.0.0" };
  const { project } = scratch({
    files: {
      "package/package.json": JSON.stringify(manifest),
      "package/index.js": 'module.exports = "hello";',
    },
  });
  const tarball = execFileSync("tar", ["-cz", "package"], { cwd: project });
  const server = createServer(({ url, headers }, response) => {
    const dist = { tarball: `http://${headers.host}/greet.tgz` };
    const about = {
      ...manifest,
      "dist-tags": { latest: "1.0.0" },
      versions: { "1.0.0": { ...manifest, dist } },
    };
    const body = { "/greet": JSON.stringify(about), "/greet.tgz": tarball }[url];
    response.writeHead(body ? 200 : 404).end(body);
  });
  return `127.0.0.1:${await listen(server)}`;
}

/** Serves the empty repository `~/remote.git` over HTTP, and returns its URL. */
export async function startRemote({ home, env }) {
  execFileSync("git", ["init", "-qb", "main", "--bare", "remote.git"], { cwd: home, env });
  const server = createServer((request, response) => {
    const service = request.url.endsWith("receive-pack") ? "receive-pack" : "upload-pack";
    const isGreeting = request.method === "GET";
    response.setHeader(
      "content-type",
      `application/x-git-${service}-${isGreeting ? "advertisement" : "result"}`,
    );
    const greeting = `# service=git-${service}\n`;
    if (isGreeting) response.write(`${(greeting.length + 4).toString(16).padStart(4, "0")}${greeting}0000`);
    const options = ["--stateless-rpc", ...(isGreeting ? ["--advertise-refs"] : [])];
    const git = spawn("git", [service, ...options, "remote.git"], { cwd: home, env });
    request.pipe(git.stdin);
    git.stdout.pipe(response);
  });
  return `http://127.0.0.1:${await listen(server)}/remote.git`;
}
