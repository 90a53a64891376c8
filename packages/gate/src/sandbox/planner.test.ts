import { linkSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { levelIn } from "@pi-permissions/sandbox";
import { expect, test } from "vitest";
import { containedProject } from "../../test/contained.ts";

const configOf = (permission: object) => ({
  sandbox: "auto",
  permission: { "*": "allow", external_directory: "ask", ...permission },
});

async function setUp(permission: object, options = {}) {
  const project = await containedProject({ config: configOf(permission), ...options });
  const expectLevels = async (expected: object, command = "make", more = {}) => {
    const { plan } = await project.planFor(command, more);
    const levels = Object.keys(expected).map((name) => [name, levelIn(plan, project.world.path(name))]);
    expect(Object.fromEntries(levels)).toEqual(expected);
  };
  return { ...project, expectLevels };
}

const filesAt = (levels: object) => Object.fromEntries(Object.keys(levels).map((name) => [name, ""]));

test("the last rule that matches a file decides its level", async () => {
  const levels = {
    "a.ts": "write",
    "deep/er/.env": "none",
    "public.env": "write",
    "secrets/key": "none",
    "secrets/README": "write",
    ".env/bin/python": "write",
    "gen/a.ts": "read",
    "fixtures/test.env": "read",
    "app.conf": "none",
    "node_modules/pkg/token": "none",
    "~/dotfiles/ssh/id": "none",
    "~/.cargo/credentials.toml": "none",
    "~/.cargo/config.toml": "read",
    "~/shared/a": "write",
    "~/shared/.env": "none",
    "~/private/a": "none",
    "~/linked/values": "none",
  };
  const { expectLevels } = await setUp(
    {
      path: {
        ...{ "*.env": "deny", "public.env": "allow", "secrets/*": "deny", "secrets/README": "allow" },
        ...{ "~/.ssh/*": "deny", "*/.cargo/credentials*": "deny", "node_modules/pkg/token": "deny" },
      },
      path_write: { "gen/*": "ask" },
      path_load: { "fixtures/*.env": "allow", "*.conf": "ask" },
      external_directory: { "*": "ask", "~/shared/*": "allow", "~/private/*": "deny" },
    },
    { files: filesAt(levels), links: { "~/.ssh": "~/dotfiles/ssh", "prod.env": "~/linked/values" } },
  );
  await expectLevels({ ...levels, "~/../tmp/a": "write", "~/.pi/agent/auth.json": "none", ".pi/a": "read" });
});

test("a rule that allows everything opens only the paths that the call names", async () => {
  const { expectLevels } = await setUp({ external_directory: "allow" }, { files: { "~/a": "", "~/b": "" } });
  await expectLevels({ "~/a": "write", "~/b": "read", "~/new": "read" }, "make > ~/a");
});

test("an approval lasts for one call, a grant for every call, and neither lifts a deny", async () => {
  const files = { ".env": "", "b/.env": "", "~/out/a": "", "~/out/a.key": "", "~/other/old": "" };
  const permission = { path: { "*.env": "deny", "*.key": "deny" }, path_load: { "*.env": "ask" } };
  const { expectLevels, gate, planFor, short } = await setUp(permission, { files });
  const access = { load: [".env"], write: ["~/out"] };
  await expectLevels(
    { ".env": "read", "b/.env": "none", "~/out/a": "write", "~/out/a.key": "none" },
    "make",
    { access },
  );
  await expectLevels({ ".env": "none", "~/out/a": "read" });
  const grants = [{ surface: "external_directory_write", pattern: "~/out/*" }];
  await expectLevels({ "~/out/a": "write", "~/out/a.key": "none" }, "make", { grants });

  await expectLevels({ "~/other/new": "write", "~/other/old": "read" }, "make > ~/other/new");
  const { assessment } = await planFor("make > ~/other/new > ~/out/a > here");
  expect(short(gate.sandbox.openedDirectories(assessment))).toEqual(["~/other"]);
  await expect(planFor("cat .env")).rejects.toThrow("A call that is denied has no plan.");
});

test("each plan sees the disk and the policy as they are now", async () => {
  const { world, expectLevels } = await setUp({ path: { "*.env": "deny" } }, { files: { "a/b/c/x": "" } });
  await expectLevels({ "a/b/c/x": "write" });
  world.write("a/b/c/.env", "");
  world.write("new/deep/.env", "");
  await expectLevels({ "a/b/c/.env": "none", "new/deep/.env": "none" });

  renameSync(world.path("a"), world.path("moved"));
  world.write("a/b/c/other.env", "");
  await expectLevels({ "moved/b/c/.env": "none", "a/b/c/other.env": "none", "a/b/c/.env": "write" });
  rmSync(world.path("a"), { recursive: true });
  mkdirSync(world.path("a/b/c"), { recursive: true });
  await expectLevels({ "a/b/c/other.env": "write" });
  world.write("a/b/c/again.env", "");
  world.write("a/pyvenv.cfg", "");
  await expectLevels({ "a/b/c/again.env": "none" });

  linkSync(world.path("new/deep/.env"), world.path("a/second-name"));
  await expectLevels({ "a/second-name": "none" });

  // These are more events than the kernel's queue holds, so the last one is lost.
  for (let count = 0; count < 9000; count++) {
    writeFileSync(world.path("new/busy"), "");
    rmSync(world.path("new/busy"));
  }
  world.write("moved/b/late.env", "");
  await expectLevels({ "moved/b/late.env": "none" });

  world.configure(configOf({ path: { "*/x": "deny" } }));
  await expectLevels({ "moved/b/c/x": "none", "moved/b/late.env": "write" });
});

test("git's config and hooks are read-only wherever they are, and the rest unless git writes", async () => {
  const { expectLevels } = await setUp(
    {},
    {
      files: {
        "shared.cfg": '[core]\n\thooksPath = "my hooks" # ours\n',
        "scripts/check": "",
        ".husky/_/h": "",
      },
      setUp: `git init -q; git commit -q --allow-empty -m one; git worktree add -q tree
        git init -q ~/lib; git -C ~/lib commit -q --allow-empty -m one
        git -c protocol.file.allow=always submodule -q add ~/lib libs/a
        git init -q nested; git -C nested config core.hooksPath ../.husky/_
        git config includeIf.onbranch:other.path ../shared.cfg; ln -s ../../scripts/check .git/hooks/pre-push`,
    },
  );
  const always = `.git/config .git/hooks/new shared.cfg scripts/check .husky/pre-commit tree/.git libs/a/.git
    .git/modules/libs/a/config .git/modules/libs/a/hooks/new nested/.git/config nested/.git/hooks/new`;
  const closed = Object.fromEntries([...always.split(/\s+/), "my hooks/new"].map((name) => [name, "read"]));
  await expectLevels({ ...closed, ".git/index": "read", "nested/.git/index": "read", "tree/a": "write" });
  await expectLevels({ ".git/HEAD": "read" }, "make", { access: { write: [".git/HEAD"] } });
  await expectLevels(
    { ...closed, ".git/index": "write", ".git/modules/libs/a/index": "write" },
    "git add -A",
  );
});

test("a project that is the home directory cannot change the account's settings or pi's", async () => {
  const levels = {
    "~/notes": "write",
    "~/.bashrc": "read",
    "~/.config/git/ignore": "read",
    "~/code/.env": "none",
  };
  const { expectLevels } = await setUp({ path: { "*.env": "deny" } }, { cwd: "~/", files: filesAt(levels) });
  const own = "~/.pi/agent/extensions/pi-permission-system/config.local.json";
  await expectLevels({ ...levels, [own]: "read", "~/.pi/agent/auth.json": "none" });
});

test("caches belong to the project, and keep the user's registry settings", async () => {
  const { world, planFor, outside } = await setUp({}, { files: { "~/.cargo/config.toml": "mirror" } });
  const { plan } = await planFor("make");
  const { MAVEN_OPTS, ...directories } = plan.env ?? {};
  const [maven, shared] = MAVEN_OPTS.split(" ").map((option) => option.split("=")[1]);
  expect([shared, levelIn(plan, shared)]).toEqual([world.path("~/.m2/repository"), "read"]);
  const places = [...Object.values(directories).filter((value) => !["1", "false"].includes(value)), maven];
  const isPrivate = (path) => path.startsWith(world.path("~/.cache/")) && levelIn(plan, path) === "write";
  expect(places.filter((path) => !isPrivate(path))).toEqual([]);
  expect(outside(`cat ${directories.CARGO_HOME}/config.toml`)).toBe("mirror");
  expect(levelIn(plan, world.path("~/.cache/pip"))).toBe("read");
});

test("a loopback port is forwarded if a rule, a grant or an approval names it", async () => {
  const network = {
    "localhost:5432": "allow",
    "127.0.0.1:6379": "deny",
    "localhost:81": "ask",
    "a.test:80": "allow",
  };
  const { planFor } = await setUp({ network });
  const grants = [{ surface: "network", pattern: "localhost:9000" }];
  const { plan } = await planFor("curl localhost:3000", { grants, access: { hosts: ["localhost:8080"] } });
  expect(plan.hostPorts).toEqual([5432, 8080, 9000]);
});

test("a note names what was probably blocked, and an ordinary failure has none", async () => {
  const { gate, planFor, short } = await setUp(
    { path: { "*.env": "deny" } },
    { files: { ".env": "" }, setUp: "git init -q" },
  );
  const { plan } = await planFor("make");
  const requestIn = (output, more = {}) => {
    const note = gate.sandbox.noteFor(plan, { output, exitCode: 1, ...more });
    return note ? short(JSON.parse(/"access": (\{.*\})/.exec(note)?.[1] ?? "")) : "no note";
  };
  const reason = "…";
  const expected = {
    "Error: EACCES: permission denied, open '.env'": { load: [".env"], reason },
    "./build.sh: line 3: ../out.txt: Read-only file system": { write: ["~/out.txt"], reason },
    "fatal: Unable to create '.git/index.lock': Read-only file system": { write: [".git"], reason },
    "error: could not write config file .git/config: Device or resource busy": { unsandboxed: true, reason },
    "rm: cannot remove '.env': Device or resource busy": { unsandboxed: true, reason },
    "Error: connect ECONNREFUSED 127.0.0.1:5432": { hosts: ["localhost:5432"], reason },
    'connection to server at "localhost" (::1), port 5432 failed: Connection refused': {
      hosts: ["localhost:5432"],
      reason,
    },
    "cat: /etc/nothing: No such file or directory": "no note",
    "bash: ./run.sh: Permission denied": "no note",
    "FAIL reads .env\n1 test failed": "no note",
  };
  expect(Object.fromEntries(Object.keys(expected).map((line) => [line, requestIn(line)]))).toEqual(expected);
  const output = "bwrap: Can't mkdir parents for /run/gone/socket: Read-only file system";
  expect(gate.sandbox.noteFor(plan, { output, exitCode: 1 })).toBe(
    "This command ran in a sandbox. It could not start, probably because a file vanished just then. Nothing was run, so call bash again.",
  );
  const refusedHosts = [{ host: "a.test", port: 443 }];
  expect(requestIn("", { exitCode: 0, refusedHosts })).toEqual({ hosts: ["a.test:443"], reason });
});

test("a note finds a path that has spaces and quotes, however the program prints it", async () => {
  const files = { "~/Zoë O'Neil/my app/.env": "" };
  const { gate, planFor, world } = await setUp(
    { path: { "*.env": "deny" } },
    { files, cwd: "~/Zoë O'Neil/my app" },
  );
  const { plan } = await planFor("make");
  const accessFor = (output) =>
    JSON.parse(
      /"access": (\{.*\})/.exec(gate.sandbox.noteFor(plan, { output, exitCode: 1 }) ?? "")?.[1] ?? "{}",
    );
  const path = world.path("~/Zoë O'Neil/a b.txt");
  const lines = [
    `OSError: [Errno 30] Read-only file system: '${path.replace("'", "\\'")}'`,
    `Error: EROFS: read-only file system, open '${path}'`,
    `npm error enoent ENOENT: no such file or directory, mkdir '${path}'`,
    `touch: cannot touch "${path}": Read-only file system`,
    `touch: cannot touch '${path.replace("'", "'\\''")}': Read-only file system`,
    `t.sh: 1: cannot create ${path}: Read-only file system`,
    "bash: line 1: ../a b.txt: Read-only file system",
  ];
  expect(lines.map(accessFor)).toEqual(lines.map(() => ({ write: [path], reason: "…" })));
});

test("in a subfolder, the rest of the work tree is searched, and only a checkout may write it", async () => {
  const files = { "app/a": "", "lib/a": "", "lib/deep/.env": "", "lib/.pi/a": "", "vendor/a": "" };
  const { expectLevels } = await setUp(
    { path: { "*.env": "deny" }, external_directory: { "*": "ask", "*/vendor/*": "deny" } },
    { files, cwd: "app", setUp: "git init -q .." },
  );
  const closed = {
    "lib/deep/.env": "none",
    "lib/.pi/a": "read",
    ".pi/a": "read",
    "vendor/a": "none",
    "~/a": "read",
  };
  await expectLevels({ ...closed, "app/a": "write", "lib/a": "read" });
  await expectLevels({ ...closed, "lib/a": "read" }, "git commit -m x");
  await expectLevels({ ...closed, "lib/a": "read" }, "git switch topic && make");
  await expectLevels({ ...closed, "lib/a": "write", ".git/hooks/a": "read" }, "git switch topic");
});

test.each(["error: unable to unlink old", "fatal: cannot create directory at"])(
  "a path after git's %j starts at the top of the work tree",
  async (words) => {
    const { gate, planFor, short } = await setUp(
      {},
      { files: { "app/a": "" }, cwd: "app", setUp: "git init -q .." },
    );
    const result = { output: `${words} 'lib/a': Read-only file system`, exitCode: 1 };
    const note = gate.sandbox.noteFor((await planFor("make")).plan, result);
    expect(short(/could not update "(.*?)"/.exec(note)?.[1])).toBe("~/project/lib/a");
  },
);

test("a checkout does not open a work tree that holds the home directory", async () => {
  const { expectLevels } = await setUp({}, { files: { "~/notes/a": "" }, setUp: "git init -q ~" });
  await expectLevels({ "~/notes/a": "read" }, "git switch topic");
});

test("secrets are hidden in the main worktree, and in a directory that a link leads to", async () => {
  const levels = { "~/main/.env": "none", "~/main/a": "read", "~/shared/.env": "none", "~/shared/a": "read" };
  const script = `cd ~/main; git init -q; git commit -qm first --allow-empty
    git worktree add -q ~/project; ln -s ~/shared ~/project/out`;
  const { expectLevels } = await setUp(
    { path: { "*.env": "deny" } },
    { files: filesAt(levels), setUp: script },
  );
  await expectLevels(levels);
});
