import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratch } from "../../../../testkit/index.ts";
import { blockingFindings, openGate } from "../index.ts";

const permission = {
  "*": "allow",
  bash: { "*": "allow" },
  path: { "*.env": "deny", "vault/*": "deny" },
  external_directory: "ask",
};
const bash = (command) => ({ toolName: "bash", input: { command } });

async function setUp(options) {
  const world = scratch({ config: { permission }, ...options });
  const gate = await openGate({ cwd: world.project, home: world.home, env: world.env, filtersOutput: true });
  const reasons = async (command) =>
    blockingFindings((await gate.assess(bash(command))).verdict).map(({ note }) => note);
  /** Runs the search for real, and returns the lines that the filter lets through. */
  const shown = async (command, call = bash(command), reshape = (output) => output) => {
    const { verdict, createLineFilter } = await gate.assess(call);
    expect(verdict.action).toEqual("allow");
    const { stdout } = spawnSync("bash", ["-c", command], {
      cwd: world.project,
      env: world.env,
      encoding: "utf8",
    });
    const isDenied = createLineFilter();
    return reshape(stdout)
      .split("\n")
      .filter((line) => !isDenied(line) && line.includes("KEY"))
      .sort();
  };
  return { world, reasons, shown };
}

/** Root can list every directory, so the gate runs as another user for the rest of the test. */
function asOrdinaryUser(world) {
  if (process.getuid?.() !== 0) return;
  chmodSync(world.path("~/.."), 0o755);
  process.seteuid(65534);
  onTestFinished(() => process.seteuid(0));
}

describe.skipIf(process.platform === "win32")("a directory that cannot be listed", () => {
  test("makes its tree unresolved, and no other", async () => {
    const { world, reasons } = await setUp({ files: { "data/locked/a": "", "src/a": "" } });
    chmodSync(world.path("data/locked"), 0o111);
    onTestFinished(() => chmodSync(world.path("data/locked"), 0o755));
    asOrdinaryUser(world);
    expect([await reasons("tar cf - data"), await reasons("tar cf - src")]).toEqual([
      [`the directory ${world.path("data/locked")} cannot be listed (EACCES), so its files are not known`],
      [],
    ]);
  });

  test("hides no denied file from the filter when it is above the project", async () => {
    const { world, shown } = await setUp({
      files: { "a.env": "KEY=1\n", "vault/b": "KEY=2\n", c: "KEY=3\n" },
    });
    chmodSync(world.home, 0o111);
    onTestFinished(() => chmodSync(world.home, 0o755));
    asOrdinaryUser(world);
    expect(await shown(`grep -rn KEY ${world.project}`)).toEqual([`${world.project}/c:1:KEY=3`]);
  });
});

// macOS refuses names that are not UTF-8.
describe.skipIf(process.platform !== "linux").each([
  ["in Latin-1", Buffer.from("caf\xe9", "latin1")],
  ["with a backslash", Buffer.from("a\\b")],
  ["with newlines", Buffer.from("a\n\nb:c\nd")],
])("a directory with a name %s", (_, name) => {
  async function oddTree(parent, file) {
    const made = await setUp({ files: { [`${parent}/.keep`]: "", "odd/plain": "KEY=plain\n" } });
    const directory = Buffer.concat([Buffer.from(made.world.path(`${parent}/`).replace(/\/?$/, "/")), name]);
    mkdirSync(directory);
    writeFileSync(Buffer.concat([directory, Buffer.from(`/${file}`)]), "KEY=odd\n");
    return { ...made, directory };
  }

  test("is walked, and asks only if it holds a denied file", async () => {
    expect(await (await oddTree("odd", "prod.env")).reasons("tar cf - odd")).toEqual([
      "it reaches a file that is denied",
    ]);
    expect(await (await oddTree("odd", "notes")).reasons("tar cf - odd")).toEqual([]);
  });

  test("is followed when it holds a link out of the project", async () => {
    const { world, directory, reasons } = await oddTree("odd", "notes");
    symlinkSync(world.write("~/outside", ""), Buffer.concat([directory, Buffer.from("/away")]));
    expect(await reasons("grep -R KEY odd")).toHaveLength(1);
  });

  test.each([
    ["odd", "prod.env"],
    ["vault", "notes"],
  ])("has its lines withheld from a search: %s, %s", async (parent, file) => {
    const { shown } = await oddTree(parent, file);
    const asGrepTool = [
      { toolName: "grep", input: { pattern: "KEY" } },
      (output) => output.replaceAll("\\", "/"),
    ];
    expect(await shown("grep -rn KEY .")).toEqual(["./odd/plain:1:KEY=plain"]);
    expect(await shown("grep -rn KEY .", ...asGrepTool)).toEqual(["./odd/plain:1:KEY=plain"]);
  });
});

test("lines are withheld also when their file is gone by the time that they are read", async () => {
  const { shown } = await setUp({ files: { "tmp/a.env": "KEY=1\n", "tmp/b": "KEY=2\n" } });
  const call = bash("grep -rn KEY tmp");
  expect(await shown("grep -rn KEY tmp; mv tmp moved", call)).toEqual(["tmp/b:1:KEY=2"]);
});

test.each([
  [{ ".gitignore": ".env\n!.env.example\n" }, "rg -I KEY app", false],
  [{ "other/.gitignore": "!*\n" }, "rg -I KEY", false],
  [{ ".gitignore": "!.env\n" }, "rg -I KEY app", true],
  [{ "app/.ignore": "!/.e*\r\n" }, "rg -I KEY", true],
  [{ ".git/info/exclude": "!app/.env\n" }, "rg KEY | sort", true],
  [{ ".gitignore": "!.env\n" }, "rg -I -g '!.env' KEY", false],
  [{ ".gitignore": "" }, "echo '!.env' >> .gitignore; rg -I KEY", true],
])(
  "with the ignore files %j, whether %s reaches a hidden file is %s",
  async (ignores, command, isReached) => {
    const { reasons } = await setUp({ files: { "app/.env": "KEY=1\n", ...ignores } });
    expect(await reasons(command)).toEqual(isReached ? ["it reaches a file that is denied"] : []);
  },
);

test.each([
  ["diff -rN app empty", true],
  ["diff -rN --no-dereference app empty", false],
  ["zip -r - app", true],
  ["zip -ry - app", false],
  ["zcat -rf app", true],
])("whether %s follows a link to a denied file is %s", async (command, follows) => {
  const { reasons } = await setUp({
    files: { ".env": "", "empty/keep": "" },
    links: { "app/door": "../.env" },
  });
  expect(await reasons(command)).toEqual(follows ? ["it reaches a file that is denied"] : []);
});
