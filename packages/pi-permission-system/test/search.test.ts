import { spawnSync } from "node:child_process";
import { existsSync, globSync, readFileSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { bash, rpcPi, runPi, scratch } from "../../../testkit/index.ts";
import { OPEN, texts } from "./support.ts";

const hasRipgrep = spawnSync("rg", ["--version"]).status === 0;
const config = { permission: { ...OPEN, path: { "*.env": "deny" } } };
const files = { "app/a.txt": "KEY=plain\n", "app/odd-1:name.env": "before\nKEY=SECRET\nafter SECRET\n" };
const withheld = (count) => `[pi-permission-system] ${count} from denied files withheld.`;
const raw = (results) => results.map(({ text }) => text);

test("lines from a denied file are withheld from a recursive grep, with a count", async () => {
  const world = scratch({ files, config });
  const { results } = await runPi(world, [
    bash("grep -r KEY app"),
    bash("cd app && grep -rn KEY . | head -5"),
    bash("grep -rn -C1 KEY=S app"),
    bash("grep -r plain app"),
  ]);
  expect(raw(results)).toEqual([
    `app/a.txt:KEY=plain\n\n${withheld("1 line")}`,
    `./a.txt:1:KEY=plain\n\n${withheld("1 line")}`,
    withheld("3 lines"),
    "app/a.txt:KEY=plain\n",
  ]);
});

test.skipIf(!hasRipgrep)("so they are from the grep tool and from rg", async () => {
  const world = scratch({ files, config });
  const calls = [
    ["grep", { pattern: "KEY", glob: "*" }],
    ["grep", { pattern: "KEY", path: "app", context: 1 }],
    bash("rg KEY app"),
  ];
  expect(raw((await runPi(world, calls)).results)).toEqual([
    `app/a.txt:1: KEY=plain\n\n${withheld("1 line")}`,
    `a.txt:1: KEY=plain\n\n${withheld("3 lines")}`,
    `app/a.txt:KEY=plain\n\n${withheld("1 line")}`,
  ]);
});

test("so are results that start in mid-line, or whose name is quoted or holds a newline", async () => {
  const more = { "odd/é.env": "KEY=SECRET\n", "odd/a\nb.env": "KEY=SECRET\n", "one/k.env": "KEY=SECRET\n" };
  const world = scratch({ files: { ...more, "doc/a": "see one/k.env: KEY\n" }, config });
  const { results } = await runPi(world, [
    bash("printf 'hits: '; grep -r KEY one"),
    bash("cd one && printf x && grep -r KEY ."),
    bash("printf doc/a:; grep -r KEY $PWD/one"),
    bash("git grep --no-index KEY odd"),
    bash("grep -r --exclude='é*' KEY odd"),
    bash("cd . && grep -r KEY doc | head"),
  ]);
  expect(raw(results)).toEqual([
    withheld("1 line"),
    withheld("1 line"),
    withheld("1 line"),
    withheld("2 lines"),
    `odd/a\n\n${withheld("1 line")}`,
    "doc/a:see one/k.env: KEY\n",
  ]);
});

test("nor do they show while the command runs", async () => {
  const { events, results } = await runPi(scratch({ files, config }), [bash("grep -r KEY app; sleep 0.3")]);
  expect(raw(results)).toEqual([`app/a.txt:KEY=plain\n\n${withheld("1 line")}`]);
  expect(events.filter((event) => JSON.stringify(event).includes("SECRET"))).toEqual([]);
});

test.skipIf(!hasRipgrep)("a file that the grep tool may not name is withheld from its searches", async () => {
  const permission = { grep: { "*": "deny", app: "allow", "*.env": "deny" } };
  const { results } = await runPi(scratch({ files, config: { permission } }), [
    ["grep", { pattern: "KEY", path: "app" }],
  ]);
  expect(raw(results)).toEqual([`a.txt:1: KEY=plain\n\n${withheld("1 line")}`]);
});

test("nothing leaks through a long output's saved file, a cut line or codemode's structured result", async () => {
  const long = { "many/a.txt": "KEY=plain\n".repeat(5000), "many/b.env": "KEY=SECRET\n".repeat(5000) };
  const wide = { "wide/a.env": `KEY=${"SECRET ".repeat(200_000)}\n` };
  const world = scratch({
    files: { ...files, ...long, ...wide },
    config,
    settings: { defaultTools: ["bash", "codemode"] },
  });
  const inScript = (where) => [
    "codemode",
    { code: `return (await tools.bash({ command: "grep -r KEY ${where}" })).output.slice(-900);` },
  ];
  const { results } = await runPi(world, [
    bash("grep -r KEY many"),
    bash("grep -r KEY wide"),
    inScript("app"),
    inScript("wide"),
  ]);

  const [saved, savedWide] = raw(results).map((text) => /Full output: (.*)\]/.exec(text)?.[1]);
  expect([readFileSync(saved, "utf8"), readFileSync(savedWide, "utf8")]).toEqual([
    "many/a.txt:KEY=plain\n".repeat(5000),
    "",
  ]);
  for (const file of [saved, savedWide]) rmSync(file);
  expect(
    raw(results).map((text) => [text.includes("SECRET"), /\d+ lines?(?= from denied)/.exec(text)?.[0]]),
  ).toEqual([
    [false, "5000 lines"],
    [false, "1 line"],
    [false, "1 line"],
    [false, "1 line"],
  ]);
});

test("a file whose name starts like an allowed file's results is still withheld", async () => {
  const alike = { "d/a": "KEY\nKEY\n", "d/a:1:x.env": "KEY=SECRET\n", "d/a-b/c.env": "KEY=SECRET\n" };
  const { results } = await runPi(scratch({ files: alike, config }), [bash("grep -rn KEY d/a d")]);
  expect(raw(results)[0]).toBe(`${"d/a:1:KEY\nd/a:2:KEY\n".repeat(2)}\n${withheld("2 lines")}`);
});

test("no line gets through where the saved output is cut into chunks", async () => {
  // The lines have every length, and the last is longer than two chunks.
  const lengths = [...Array(700).keys(), 70_000];
  const lines = (word) => lengths.map((length) => `KEY ${"é".repeat(length)} ${word}\n`).join("");
  const world = scratch({
    files: { "d/é.env": lines("SECRET"), "d/é.txt": lines("plain"), "~/tmp/.keep": "" },
    config,
  });
  await runPi(world, [bash("grep -r KEY d d")], { env: { TMPDIR: world.path("~/tmp") } });
  const saved = globSync("pi-*.log*", { cwd: world.path("~/tmp") }).map((name) =>
    world.read(`~/tmp/${name}`),
  );
  expect(saved).toEqual([lines("plain").replaceAll("KEY", "d/é.txt:KEY").repeat(2)]);
});

test("a link that stands in for the saved output is not followed", async () => {
  const world = scratch({
    files: { ...files, "~/hidden": "SECRET\n" },
    config,
    links: { "~/tmp/pi-x.log": "~/hidden" },
  });
  const calls = [bash('grep -r KEY app; echo "[Full output: $TMPDIR/pi-x.log]"')];
  const { results } = await runPi(world, calls, { env: { TMPDIR: world.path("~/tmp") } });
  expect([results[0].isError, existsSync(world.path("~/tmp/pi-x.log")), world.read("~/hidden")]).toEqual([
    true,
    false,
    "SECRET\n",
  ]);
});

test("an abort deletes the saved output unread, and what is shown is still filtered", async () => {
  const world = scratch({
    files: { ...files, "a.txt": "KEY=plain\n".repeat(5000), "~/tmp/.keep": "" },
    config,
  });
  const pi = rpcPi(world, { env: { TMPDIR: world.path("~/tmp") } });
  const played = pi.play([bash("grep -r KEY a.txt app; echo > over; sleep 60")]);
  await expect.poll(() => existsSync(world.path("over")), { timeout: 50_000 }).toBe(true);
  pi.send({ type: "abort" });
  const [{ text }] = await played;
  expect(text.slice(text.indexOf("[Showing")).replace(/\d+-\d+ of \d+/, "N")).toBe(
    "[Showing lines N. The full output is not kept, because the call ended before it was checked for denied files.]" +
      `\n\nCommand aborted\n\n${withheld("1 line")}`,
  );
  expect([text.includes("SECRET"), globSync("pi-*.log*", { cwd: world.path("~/tmp") })]).toEqual([false, []]);
});

test("a filter that fails withholds everything", async () => {
  const world = scratch({ files, config });
  const { results } = await runPi(world, [
    bash('grep -r KEY app; echo "[Full output: $TMPDIR/pi-missing.log]"'),
  ]);
  expect(texts(world, results).map((text) => text.split(": Error")[0])).toEqual([
    "The results are withheld, because they could not be checked for denied files",
  ]);
});

test("a denied file's hunks are withheld from git's diff, also where pi has cut off their header", async () => {
  const lines = (word, count) => Array.from({ length: count }, (_, n) => `${word} ${n}\n`).join("");
  const world = scratch({ files: { "a.env": "", "b.txt": "" }, config });
  const git = (...args) => spawnSync("git", args, { cwd: world.project, env: world.env });
  git("init");
  git("add", ".");
  world.write("a.env", lines("SECRET", 3000));
  world.write("b.txt", lines("plain", 2500));
  const { results, events } = await runPi(world, [
    bash("git diff | head -9"),
    bash("git diff"),
    bash("git diff | head -3100"),
    bash("git diff | tail"),
  ]);
  const [short, cutInPlain, cutInDenied] = raw(results);
  const saved = [cutInPlain, cutInDenied].map((text) => /Full output: (\S+)\]/.exec(text)[1]);
  const inFiles = saved.map((file) => readFileSync(file, "utf8").includes("SECRET"));
  for (const file of saved) rmSync(file);
  expect(short).toBe(`diff --git a/a.env b/a.env\n--- a/a.env\n+++ b/a.env\n\n${withheld("6 lines")}`);
  expect([cutInPlain, cutInDenied].map((text) => text.match(/^\+plain/gm).length)).toEqual([2000, 90]);
  expect([inFiles, JSON.stringify(events).includes("SECRET"), results[3].isError]).toEqual([
    [false, false],
    false,
    true,
  ]);
});
