import { renameSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { presetConfig } from "@pi-permissions/policy-core";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratch } from "../../../../testkit/index.ts";
import { blockingFindings, openGate } from "../index.ts";

const DENIED = "it reaches a file that is denied";
const permission = { "*": "allow", path: { "*.env": "deny" }, external_directory: "ask" };

async function setUp(options) {
  const world = scratch({ config: { permission }, ...options });
  const gate = await openGate({ cwd: world.project, home: world.home, env: world.env, filtersOutput: true });
  const assess = (command, { signal, ...more } = {}) =>
    gate.assess({ toolName: "bash", input: { command, ...more } }, { signal });
  const reasons = async (...args) =>
    blockingFindings((await assess(...args)).verdict).map(({ note, surface }) => note ?? surface);
  const { git } = world;
  return { world, assess, reasons, git };
}

const manyFiles = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`big/${index}-of-a-long-list`, ""]));

test("a dependency's .env stops only a command that would open it", async () => {
  const { assess, git } = await setUp({
    config: presetConfig("open"),
    files: { ".gitignore": "node_modules\n", "node_modules/psl/.env": "KEY=1", "src/a.ts": "", "a.md": "" },
  });
  git("init", "-q");
  git("add", "-A");
  const actions = {
    "rm -rf node_modules": "allow",
    "find . -name node_modules -prune -exec rm -rf {} +": "allow",
    "git grep x | wc -l": "allow",
    "git grep x > found.txt": "allow",
    "git ls-files | xargs wc -l": "allow",
    "git diff --name-only | xargs wc -l": "allow",
    "rg --hidden x | sort": "allow",
    "ag --hidden x": "allow",
    "fd -H -x cat": "allow",
    "find . -maxdepth 2 -type f -exec cat {} +": "allow",
    "rm node_modules/psl/.env": "deny",
    "mv node_modules old": "ask",
    "grep -rn x . | wc -l": "ask",
    "rg -uu x | sort": "ask",
    "rg --hidden x > .gitignore": "ask",
    "RIPGREP_CONFIG_PATH=rc rg x | sort": "ask",
    "rm .gitignore; rg --hidden x | sort": "ask",
    "find . -name '.*ignore' -exec rm {} +; rg --hidden x | sort": "ask",
    "git add -f node_modules; git ls-files | xargs cat": "ask",
    "tar czf out.tgz .": "ask",
    "find . -type f -exec cat {} +": "ask",
  };
  const found = {};
  for (const command of Object.keys(actions)) found[command] = (await assess(command)).verdict.action;
  expect(found).toEqual(actions);
});

test.each([
  [{ path: { "*.env": "deny" } }, "app", [DENIED]],
  [{ path: { "*.env": "deny" } }, "node_modules", []],
  [{ path_read: { "*.env": "deny" } }, "app", []],
  [{ path_write: { "*.env": "deny" } }, "node_modules", [DENIED]],
  [{ path: { "node_modules/x/*": "deny" } }, "node_modules", [DENIED]],
  [{ path: { "node_modules/x/*": "deny", "*.env": "deny" } }, "node_modules", [DENIED]],
])("under %j, the reasons to ask before deleting %s are %j", async (rules, directory, expected) => {
  const { reasons } = await setUp({
    config: { permission: { "*": "allow", ...rules } },
    files: { "app/.env": "", "node_modules/x/.env": "", "node_modules/x/index.js": "" },
  });
  expect([...new Set(await reasons(`rm -rf ${directory}`))]).toEqual(expected);
});

test("only the files that a listing names can be lost through it", async () => {
  const { world, reasons, git } = await setUp({
    config: { permission: { "*": "allow", irreversible: "ask" } },
    files: { "a.md": "a", "src/b.ts": "b" },
  });
  git("init", "-q");
  git("add", "-A");
  git("commit", "-qm", "first");
  world.write("drafts/c.md", "c");
  const loses = {
    "git ls-files | xargs sed -i s/a/b/": false,
    "git ls-files src | xargs rm -rf": false,
    "find . -maxdepth 1 -name '*.md' -delete": false,
    "find . -name drafts -prune -o -name '*.md' -exec rm {} +": false,
    "find . -name '*.md' -delete": true,
    "find . -maxdepth 1 -name 'd*' -exec rm -r {} +": true,
    "git ls-files -o --exclude-standard | xargs rm": true,
    "rg -l c | xargs sed -i s/c/d/": true,
  };
  const found = {};
  for (const command of Object.keys(loses)) found[command] = (await reasons(command)).length > 0;
  expect(found).toEqual(loses);
});

test("a link that has replaced a tracked file or directory is followed", async () => {
  const { world, reasons, git } = await setUp({
    files: { "a/file": "", "b/inner/file": "", "~/away/file": "" },
  });
  git("init", "-q");
  git("add", "-A");
  for (const [path, target] of [
    ["a/file", "~/away/file"],
    ["b/inner", "~/away"],
  ]) {
    rmSync(world.path(path), { recursive: true });
    symlinkSync(world.path(target), world.path(path));
  }
  expect([await reasons("git ls-files a | xargs cat"), await reasons("git ls-files b | xargs cat")]).toEqual([
    ["external_directory_read"],
    ["external_directory_read"],
  ]);
});

test("a listed link to a directory stands for all that is in it, unless the link is only deleted", async () => {
  const { reasons } = await setUp({ files: { "deep/er/a.env": "" }, links: { door: "deep" } });
  const list = "find . -mindepth 1 -maxdepth 1 -type l";
  expect([await reasons(`${list} | xargs grep -r x`), await reasons(`${list} | xargs rm -r`)]).toEqual([
    ["it may reach a file that is denied"],
    [],
  ]);
});

test("a listing that is used in another directory is not narrowed", async () => {
  const { reasons } = await setUp({
    files: { ".ignore": "", "a.env": "", "sub/.ignore": "*.env", "sub/a.env": "" },
  });
  expect(await reasons("all=$(rg --files); cd sub; cat $all")).toEqual([
    "it may reach a file that is denied",
  ]);
});

test("an ignore file that is a link hides nothing, since the line may change its target", async () => {
  const { reasons } = await setUp({ files: { rules: "*.env", "a.env": "" }, links: { ".ignore": "rules" } });
  expect(await reasons("echo > rules; rg x | sort")).toEqual([DENIED]);
});

test("a linked work tree has the exceptions of the main one", async () => {
  const { world, reasons, git } = await setUp({ files: { a: "" } });
  git("init", "-q");
  git("commit", "-qm", "first", "--allow-empty");
  git("worktree", "add", "-q", world.path("~/other"));
  world.write("~/other/.env", "");
  expect(await reasons("rg x ~/other | sort")).toEqual(["external_directory_read"]);
  world.write(".git/info/exclude", "!.env");
  expect(await reasons("rg x ~/other | sort")).toEqual(["external_directory_read", DENIED]);
});

test("what the calls of a turn share is never older than the disk", async () => {
  const { world, reasons, git } = await setUp({
    files: { "src/deep/a": "", "src/.ignore": "*.env", "lib/b.env": "", "lib/.ignore": "*.env" },
  });
  git("init", "-q");
  git("add", "src");
  const all = async () => [
    await reasons("tar cf - src"),
    await reasons("rg x lib | sort"),
    await reasons("git grep x lib | sort"),
    await reasons("git grep -h x"),
  ];
  // Only what has been left alone for a while is shared.
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
  onTestFinished(() => vi.useRealTimers());
  expect(await all()).toEqual([[], [], [], []]);
  await sleep(20);
  utimesSync(world.path("src/deep"), 1, 1);
  expect(await all()).toEqual([[], [], [], []]);

  await sleep(20);
  renameSync(world.path("src/deep/a"), world.path("src/deep/a.env"));
  utimesSync(world.path("src/deep"), 1, 1);
  world.write("lib/.ignore", "*.enx");
  git("add", "lib");
  expect(await all()).toEqual([[DENIED], [DENIED], [DENIED], ["it may show a tracked file that is denied"]]);
});

test("a shared walk is not used under another policy, nor after a link has come to lead elsewhere", async () => {
  const { world, reasons } = await setUp({
    files: { "src/a.key": "", "lib/keep": "", "plain/a": "", "secret/a.env": "" },
    links: { "lib/door": "../hop", hop: "plain" },
  });
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 60_000 });
  onTestFinished(() => vi.useRealTimers());
  const all = async () => [await reasons("tar cf - src"), await reasons("tar chf - lib")];
  expect([await all(), await all()]).toEqual([
    [[], []],
    [[], []],
  ]);
  rmSync(world.path("hop"));
  symlinkSync("secret", world.path("hop"));
  expect(await all()).toEqual([[], [DENIED]]);
  world.configure({ permission: { "*": "allow", path: { "*.key": "deny" } } });
  expect(await all()).toEqual([[DENIED], []]);
});

test("a large tree is searched to its end, unless the call is aborted or passes a limit", async () => {
  const { world, assess, reasons } = await setUp({ files: manyFiles(10_000) });
  expect(await reasons("grep -Rh x big")).toEqual([]);
  await expect(assess("grep -Rh x big", { signal: AbortSignal.abort(new Error("stop")) })).rejects.toThrow(
    "stop",
  );

  const often = Array.from({ length: 201 }, (_, index) => `grep -rh --exclude=${index} x big`).join("; ");
  expect(await reasons(often)).toEqual(["the call reaches over 2,000,000 entries, too many to check"]);
  expect([...new Set(await reasons(often, { timeout: 0.001 }))]).toEqual([
    "its files could not be checked within the call's timeout",
  ]);

  world.write("big/z/z/z/prod.env", "");
  symlinkSync(world.write("~/away", ""), world.path("big/z/z/link"));
  expect(await reasons("grep -Rh x big")).toEqual(["external_directory_read", DENIED]);
});
