import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { createServer } from "node:net";
import { relative } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratch } from "../../../../testkit/index.ts";
import { HAS_SANDBOX } from "../../../../testkit/sandbox.ts";
import { checkSandbox, createSandbox } from "../index.ts";
import { howToAllowNamespaces, howToInstall } from "./requirements.ts";

const fake = (version, body) =>
  `#!/bin/sh\n[ "$1" = --version ] && { echo bubblewrap ${version}; exit; }\n${body}`;

describe.skipIf(process.platform !== "linux")("a machine with no working sandbox", () => {
  test.each([
    [undefined, "bubblewrap (bwrap) is not installed, or is not on PATH."],
    [fake("0.6.1", "exit 1"), "bubblewrap 0.6 is too old: the sandbox needs 0.8 or later."],
    [fake("0.10.0", "exit 0"), "bubblewrap at BWRAP could not run a command."],
    [
      fake("1.0.0", "printf 'no\\033[2J\\nmore' >&2"),
      "bubblewrap at BWRAP could not run a command (no [2J).",
    ],
    [
      fake("0.9.0", "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1"),
      "The kernel refused to let bubblewrap make a sandbox (bwrap: setting up uid map: Permission denied).",
    ],
  ])("names the cause, and runs nothing: %#", async (script, cause) => {
    const world = scratch();
    world.write("~/bin/nsenter", "", 0o755);
    if (script) world.write("~/bin/bwrap", script, 0o755);
    const sandbox = createSandbox({ env: { PATH: world.path("~/bin") }, directory: world.home });
    const expected = cause.replace("BWRAP", world.path("~/bin/bwrap"));
    expect(await sandbox.start()).toEqual({
      kind: "unavailable",
      cause: expected,
      fix: expect.stringMatching(/\.$/),
    });
    const running = sandbox.run(
      ["/bin/sh", "-c", ": > ran"],
      { writable: [world.project] },
      { cwd: world.project },
    );
    await expect(running).rejects.toThrow(expected);
    expect(readdirSync(world.project)).toEqual([]);
  });

  test("takes no program from a place that commands may write", async () => {
    const links = {
      "~/to-directory": "project/bin",
      "~/to-file/bwrap": "../project/bin/bwrap",
      out: "~/bin",
    };
    const world = scratch({ links });
    for (const name of ["bin/bwrap", "~/bin/bwrap"])
      world.write(name, `#!/bin/sh\n: > ${world.path("ran")}`, 0o755);
    const entries = ["bin", "~/to-directory", "~/to-file", "out"].map(world.path);
    const PATH = [...entries, relative(process.cwd(), world.path("~/bin"))].join(":");
    const options = { env: { PATH }, untrusted: [world.project] };
    expect(await createSandbox(options).start()).toMatchObject({
      cause:
        "bubblewrap (bwrap) is on PATH only in a place that commands may write, so it cannot be trusted.",
    });
    expect(existsSync(world.path("ran"))).toBe(false);
    expect(checkSandbox({ ...options, env: { PATH: `${PATH}:${world.path("~/bin")}` } })).toMatchObject({
      cause: "nsenter is not installed, or is not on PATH.",
    });
  });
});

test("an unsupported platform has no sandbox", async () => {
  const { platform } = process;
  Object.defineProperty(process, "platform", { value: "win32" });
  onTestFinished(() => void Object.defineProperty(process, "platform", { value: platform }));
  expect(await createSandbox().start()).toEqual({
    kind: "unavailable",
    cause: "There is no sandbox for this platform (win32).",
    fix: "Use Linux or macOS. On Windows, use WSL 2.",
  });
});

test.each([
  ['NAME="Mint"\nID=linuxmint\nID_LIKE="ubuntu debian"', "Run `sudo apt-get install bubblewrap`."],
  ['ID="rocky"\nID_LIKE="rhel centos fedora"', "Run `sudo dnf install bubblewrap`."],
  ["ID=arch", "Run `sudo pacman -S bubblewrap`."],
  ['ID=nixos\nHOME_URL="search"', "Install the package bubblewrap."],
  [undefined, "Install the package bubblewrap."],
])("the install command suits the distribution: %j", (release, fix) => {
  expect(howToInstall("bubblewrap", () => release)).toEqual(fix);
});

test.each([
  [{ "/proc/sys/user/max_user_namespaces": "0" }, "sysctl -w user.max_user_namespaces=15000"],
  [{ "/proc/sys/kernel/unprivileged_userns_clone": "0" }, "sysctl -w kernel.unprivileged_userns_clone=1"],
  [{ "/proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1" }, "profile bwrap /usr/bin/bwrap flags"],
  [
    { "/.dockerenv": "", "/proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1" },
    "Start the container",
  ],
  [{}, "Allow unprivileged user namespaces."],
])("the fix suits what refuses namespaces: %j", (files, fix) => {
  expect(howToAllowNamespaces("/usr/bin/bwrap", (path) => files[path])).toContain(fix);
});

test("Bun has no sandbox", async () => {
  process.versions.bun = "1.3.0";
  onTestFinished(() => void delete process.versions.bun);
  expect(await createSandbox().start()).toMatchObject({
    cause: "The sandbox needs Node, and this program runs on Bun.",
  });
});

test.each([[[]], ["npm test"]])("%j is not a command", async (argv) => {
  await expect(createSandbox().run(argv, {})).rejects.toThrow(
    "must be a list of a program and its arguments",
  );
});

test.skipIf(!HAS_SANDBOX || process.platform !== "linux")(
  "starts although another program's socket vanishes during the probe",
  async () => {
    const world = scratch();
    const socket = world.path("~/socket");
    const server = createServer().listen(socket);
    await once(server, "listening");
    // Only a command gets `--args`, and by then its mounts are planned.
    const vanishing = `case "$*" in *--args*) rm -f "${socket}";; esac`;
    world.write(
      "~/bin/bwrap",
      `#!/bin/sh\nPATH="${process.env.PATH}"\n${vanishing}\nexec bwrap "$@"\n`,
      0o755,
    );
    const sandbox = createSandbox({
      env: { PATH: `${world.path("~/bin")}:${process.env.PATH}` },
      directory: world.path("~/run"),
    });
    onTestFinished(() => sandbox.close().finally(() => server.close()));
    expect([(await sandbox.start()).kind, existsSync(socket)]).toEqual(["ready", false]);
  },
);
