import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { analyse, reads, scratch, target, unresolved } from "../../test/notation.ts";

const sources = (line: string, shell: string) =>
  analyse(line, { shell }).unresolved.map(({ source }) => source);

describe("in a shell that is not bash", () => {
  test.each([
    "git status --short",
    "cd src && ls -la | head -n 5; cat ~/notes/todo.txt",
    `git commit -m "Fix it, now" --author='A <a@b>' || git diff HEAD~1`,
    "npm test 2>&1 |\n tail -3 > out.txt 2>/dev/null",
  ])("%j is plain", (line) => expect(sources(line, "/bin/zsh")).toEqual([]));

  test.each([
    "a=(README.md .env); cat ${a[2]}",
    "cat *(D)",
    "cat =ls",
    "cat ~x/y",
    'cat "$x"',
    "cat 'a\\' '.env'",
    "noglob cat .env",
    "'repeat' 1 cat .env",
    ">out nocorrect cat .env",
    "true; and cat .env",
    "path=bin ls",
    "true | cd conf; cat x",
    "cd src conf",
    "eval ls",
    "ls >! out",
  ])("%j is unresolved", (line) => expect(sources(line, "/bin/zsh")).toEqual([`zsh: ${line}`]));
});

test("a shell is bash by its name, or by the target of its link", () => {
  scratch.write("~/bin/bash", "");
  scratch.write("~/bin/zsh", "");
  scratch.write("~/bin/wrapper", "");
  symlinkSync("bash", scratch.path("~/bin/sh"));
  symlinkSync("zsh", scratch.path("~/bin/rbash"));
  const shells = ["bash", "~/bin/bash", "~/bin/sh", "~/bin/rbash", "~/bin/wrapper", "sh", "dash"];
  const isTrusted = (shell: string) => sources("ls *", shell.replace("~", scratch.home)).length === 0;
  expect(shells.filter(isTrusted)).toEqual(["bash", "~/bin/bash", "~/bin/sh"]);
});

test.each([
  ["zsh -c 'cat .env'", []],
  ["fish -c 'cat .env'", []],
  ["sh -c 'cat .en?'", []],
  ["zsh -c 'cat .en?'", ["code zsh: cat .en?"]],
  ["ksh <<< 'cat .en?'", ["code ksh: cat .en?\n"]],
  ["fish -c 'cat .en?'", ["code fish: cat .en?"]],
  ["tcsh -c 'cat .env'", ["code tcsh -c cat .env"]],
])("%s is still read as Bash", (line, expected) => {
  expect([reads(line), unresolved(line)]).toEqual([["./.env"], expected]);
});

test("the user's prefix sets the state, and is not reported", () => {
  const commandPrefix = 'cd conf; export PATH=/opt/bin; eval "$(tool init)"; cd /etc';
  const { commands, paths, unresolved } = analyse("cat x", { commandPrefix });
  expect([commands.map(({ typed, hijack }) => [typed, hijack]).at(0), unresolved]).toEqual([
    ["cat x", undefined],
    [],
  ]);
  expect(paths.map(target)).toContain(analyse("cat /etc/x").paths.map(target)[0]);
});
