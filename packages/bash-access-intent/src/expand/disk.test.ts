/** What the analysis cannot see on disk is unknown, and never taken for nothing. */
import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname } from "node:path";
import { createPaths, encodePath } from "@pi-permissions/path-canon";
import { beforeAll, describe, expect, test } from "vitest";
import { analyse, reads, scratch, shown, target } from "../../test/notation.ts";

describe.runIf(process.platform === "linux")("odd names", () => {
  beforeAll(() => {
    for (const name of ["odd/caf\udce9", "odd/a\\b", "odd/x\n\ny", "accents/é"]) {
      mkdirSync(encodePath(scratch.path(name)), { recursive: true });
      writeFileSync(encodePath(scratch.path(`${name}/key`)), "");
    }
    symlinkSync("../.env", encodePath(scratch.path("accents/l\udce9")));
    symlinkSync(encodePath("odd/caf\udce9"), scratch.path("to-odd"));
  });

  test.each([
    ["cat odd/*/*", ["./odd/a\\b/key", "./odd/caf\udce9/key", "./odd/x\n\ny/key"]],
    ["cat odd/$'caf\\xe9'/*", ["./odd/caf\udce9/key"]],
    ["cd odd/caf? && cat k*", ["./odd/caf\udce9/key"]],
    ["cat accents/$'l\\351'", ["./.env"]],
    ["cat accents/l*", ["./.env"]],
    ["cat accents/$'\\xc3'$'\\xa9'/key", ["./accents/é/key"]],
    ["cat accents/$'\\xc3'*/key", ["./accents/é/key"]],
    ["cat to-odd/*", ["?/…"]],
    ["cat odd/caf\udce9/key", ["?/…"]],
  ])("%j", (line, expected) => expect(reads(line)).toEqual(expected));
});

test("a link is found among thousands of files, and past the budget the path may be anywhere", () => {
  for (let index = 0; index < 2100; index++) scratch.write(`big/f${index}`, "");
  mkdirSync(scratch.path("big/sub"));
  symlinkSync("../../.env", scratch.path("big/sub/link"));
  const line = 'cat "big/$(git describe)"';
  expect(reads(line)).toEqual(["./.env", "./big", "./big/…"]);
  expect(reads(`: ${"big/*z ".repeat(200)}; ${line}`)).toEqual(["./big", "./big/…", "?/…"]);
});

test("the directories of a long CDPATH are not dropped", () => {
  expect(reads(`CDPATH=${"/a:".repeat(16)}conf; cd x && cat y`)).toContain("?/…/y");
});

/** Root may list any directory, so it gives up its rights once the modules are loaded. */
const AS_USER = `
  import { loadAnalyser } from "${import.meta.dirname}/../index.ts";
  import { createPaths } from "@pi-permissions/path-canon";
  const [analyse, [cwd, ...lines]] = [await loadAnalyser(), process.argv.slice(1)];
  if (process.getuid() === 0) process.setuid(65534);
  const read = (line) => analyse(line, { paths: createPaths({ cwd, home: cwd }) }).paths.filter(({ use }) => use === "read");
  console.log(JSON.stringify(lines.map(read)));`;

test.skipIf(process.platform === "win32")("a directory that cannot be listed or searched", () => {
  const modes = { "rights/enter": 0o111, "rights/shut": 0o000 };
  const cases = {
    "cat rights/enter/*": ["./rights/enter/*"],
    "cat rights/e*/key": ["./rights/enter/key"],
    'cat "rights/enter/$(git describe)"': ["./rights/enter/…", "?/…", "./rights/enter"],
    'cat "rights/s$(git describe)"': ["./rights/s…", "./rights/s"],
    "cat rights/shut/key": ["?/…"],
    "chmod +r rights/enter; cat rights/enter/*": ["?/…"],
    "sudo sh -c 'cat rights/shut/*'": ["?/…"],
  };
  chmodSync(dirname(scratch.home), 0o755);
  for (const [name, mode] of Object.entries(modes))
    chmodSync(dirname(scratch.write(`${name}/key`, "")), mode);
  const args = ["--input-type=module", "-e", AS_USER, scratch.project, ...Object.keys(cases)];
  const { stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: import.meta.dirname,
    encoding: "utf8",
  });
  for (const name of Object.keys(modes)) chmodSync(scratch.path(name), 0o755);
  expect(stdout ? JSON.parse(stdout).map((uses) => uses.map(target)) : stderr).toEqual(Object.values(cases));
});

test.each([{}, { HOME: "" }, { HOME: "/elsewhere" }])(
  "with %j, the home is what bash takes it for",
  (env) => {
    const words = '$HOME/x "${HOME-unset}" ${HOME:-empty} ~/x';
    const real = execFileSync("bash", ["--norc", "-c", `printf '%s\\n' ${words}`], { env, encoding: "utf8" });
    const paths = createPaths({ cwd: scratch.project, home: userInfo().homedir });
    expect(analyse(`show ${words}`, { env, paths }).commands[0]?.words.slice(1)).toEqual(
      real.trimEnd().split("\n"),
    );
  },
);

test("a shell with a cleared environment may have no HOME", () => {
  expect(shown("env -i bash -c 'show $HOME/x'")).toEqual(["~/x", "/x"]);
});
