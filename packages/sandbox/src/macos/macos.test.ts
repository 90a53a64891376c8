import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { createWorld } from "../../../../testkit/index.ts";
import { createProxy } from "../network/proxy.ts";
import { runPrepared } from "../run.ts";
import { startMacos } from "./backend.ts";
import { checkOptIn } from "./opt-in.ts";
import { seatbeltProfile } from "./profile.ts";

const world = createWorld();
const proxy = createProxy(world.path("~/private"), {});
afterAll(async () => {
  await proxy.close();
  world.remove();
});

const profileOf = (plan) => seatbeltProfile(proxy.runtime(), plan, "/w/temp");

/** The rules of a plan's profile that name paths beneath /w, in their order. `=` marks a path without what is beneath it. */
async function rulesOf(plan) {
  const rules = (await profileOf(plan)).split(/^(?=\()/m).map((rule) => {
    const paths = [...rule.matchAll(/\((subpath|literal) ("\/w(?:\/(?:[^"\\]|\\.)*)?")\)/g)];
    const filters = paths.map(([, kind, path]) => (kind === "literal" ? "=" : "") + JSON.parse(path));
    return [/^\(([^(\n]*)/.exec(rule)?.[1].trim(), filters];
  });
  return rules.filter(([head, filters]) => filters.length > 0 && head.includes(" file-"));
}
const filtersOf = (rules, head) =>
  rules.filter(([other]) => other === head).flatMap(([, filters]) => filters);

test("macOS has no sandbox until the user opts in", () => {
  expect(checkOptIn({ env: {} })).toEqual({
    kind: "unavailable",
    cause: "The sandbox for macOS is untried, so it is off until you opt in.",
    fix: "To try it, set PI_SANDBOX_MACOS=1 in the environment, and start again.",
  });
  expect(checkOptIn({ env: { PI_SANDBOX_MACOS: "1" } })).toEqual({ kind: "ready" });
});

describe("the profile", () => {
  test("gives the plan's access, and keeps the parents of a protected path from being renamed", async () => {
    const plan = {
      writable: ["/w/app"],
      readOnly: ["/w/app/.git/hooks"],
      hidden: ["/w/app/config/key", "/w/.ssh"],
    };
    expect(await rulesOf(plan)).toEqual([
      ["deny file-read*", ["/w/app/config/key", "/w/.ssh"]],
      [
        "deny file-write-unlink file-write-create",
        ["/w/app/config/key", "=/w/app/config", "=/w/app", "=/w", "/w/.ssh"],
      ],
      ["allow file-write-unlink file-write-create", ["/w/app", "/w/temp"]],
      ["allow file-write*", ["/w/app", "/w/temp"]],
      ["deny file-write*", ["/w/app/.git/hooks", "/w/app/config/key"]],
      [
        "deny file-write-unlink file-write-create",
        ["/w/app/.git/hooks", "=/w/app/.git", "=/w/app", "=/w", "/w/app/config/key", "=/w/app/config"],
      ],
      ["deny file-write-unlink", ["/w/app/config/key", "=/w/app/config"]],
    ]);
  });

  test("lets a longer path lift what a shorter one says", async () => {
    const rules = await rulesOf({
      writable: ["/w/agent/cache", "/w/home/app"],
      readOnly: ["/w/agent", "/w/home/notes"],
      hidden: ["/w/home"],
    });
    expect(filtersOf(rules, "allow file-read*")).toEqual(["/w/home/app", "/w/home/notes"]);
    expect(filtersOf(rules, "allow file-write*")).toEqual(["/w/agent/cache", "/w/home/app", "/w/temp"]);
    expect(filtersOf(rules, "deny file-write*")).toEqual([]);
  });

  test("takes the stricter list for a path in two, and hides a substituted file", async () => {
    const substitutes = [{ path: "/w/c", source: "/w/d" }];
    const rules = await rulesOf({
      writable: ["/w/a", "/w/b"],
      readOnly: ["/w/a"],
      hidden: ["/w/b"],
      substitutes,
    });
    expect(filtersOf(rules, "allow file-write*")).toEqual(["/w/temp"]);
    expect(filtersOf(rules, "deny file-read*")).toEqual(["/w/b", "/w/c"]);
    expect(filtersOf(rules, "allow file-read*")).toEqual([]);
  });

  test("takes every character of a name as it is", async () => {
    const hidden = [
      "/w/[a]*?",
      "/w/it's",
      `/w/'"'"'`,
      '/w/") (allow default) ("',
      "/w/a\\b\nc",
      "/w/é $HOME",
    ];
    expect(filtersOf(await rulesOf({ hidden }), "deny file-read*")).toEqual(hidden);
  });

  test("denies by default, and opens only the loopback, sockets in its own temp directory, and trustd", async () => {
    const lines = (await profileOf({})).split("\n");
    expect(lines[1]).toMatch(/^\(deny default /);
    expect(lines.filter((line) => /^\(allow (?:network|.*trustd)/.test(line))).toEqual([
      '(allow mach-lookup (global-name "com.apple.trustd.agent"))',
      '(allow network-bind (local ip "*:*"))',
      '(allow network-inbound (local ip "*:*"))',
      '(allow network-outbound (remote ip "localhost:*"))',
      '(allow network-bind (local unix-socket (subpath "/w/temp")))',
      '(allow network-outbound (remote unix-socket (subpath "/w/temp")))',
    ]);
  });

  test("has sandbox-runtime's built-in denies only in an empty folder", async () => {
    const places = (await profileOf({ writable: [process.cwd()] })).match(/(?<=subpath ").*(?=\/\.bashrc")/g);
    expect([...new Set(places)]).toEqual([world.path("~/private/empty")]);
  });
});

describe("the backend, with a dummy in place of sandbox-exec", () => {
  async function start(script = '[ "$1" = -f ] && [ -s "$2" ] && shift 3 && exec "$@"') {
    const directory = world.path(`~/${crypto.randomUUID()}`);
    mkdirSync(directory);
    const dummy = world.write(`${directory}.sh`, `#!/bin/sh\n${script}`, 0o755);
    const backend = await startMacos({ directory, untrusted: [], env: {} }, dummy);
    onTestFinished(() => backend.close?.());
    return backend;
  }
  const run = async (backend, plan, line) =>
    runPrepared(await backend.prepare(plan, { env: world.env }), ["/bin/sh", "-c", line], {
      cwd: world.project,
    });
  const isRunning = (pid) =>
    once(spawn("sh", ["-c", `ps -o stat= -p ${pid} | grep -qv Z`]), "exit").then(([code]) => code === 0);

  test("runs a plan that is longer than a command line, with its variables and a temp directory", async () => {
    const hidden = Array.from({ length: 1500 }, (_, index) => `/w/${index}${"x".repeat(200)}`);
    const plan = { hidden, env: { BASH_ENV: world.write("~/.bashrc", "echo outside"), NAME: "value" } };
    expect(await run(await start(), plan, 'pwd; echo "$NAME"; test -d "$TMPDIR" && exit 3')).toEqual({
      exitCode: 3,
      stdout: `${world.project}\nvalue\n`,
      stderr: "",
      refusedHosts: [],
    });
  });

  test("sends connections to the proxy", async () => {
    const { refusedHosts } = await run(await start(), {}, 'curl --proxy "$http_proxy" made-up.invalid');
    expect(refusedHosts).toEqual([{ host: "made-up.invalid", port: 80 }]);
  });

  test("keeps a background process until the session closes", async () => {
    const backend = await start();
    const pid = Number((await run(backend, {}, "sleep 100 >/dev/null 2>&1 & echo $!")).stdout);
    await run(backend, {}, "sleep 0.5");
    expect(await isRunning(pid)).toBe(true);
    await backend.close();
    await expect.poll(() => isRunning(pid), { timeout: 30_000 }).toBe(false);
  });

  test("is unavailable when Seatbelt refuses", async () => {
    expect(await start("echo 'sandbox_apply: Operation not permitted' >&2; exit 71")).toEqual({
      kind: "unavailable",
      cause: "Seatbelt could not run a command (sandbox_apply: Operation not permitted).",
      fix: "macOS allows no sandbox inside another. If this program runs in one, start it outside.",
    });
  });
});
