import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { scratch } from "../../../../testkit/index.ts";
import type { FileChange } from "../common/request.ts";
import { describeChange } from "./diff.ts";
import { layOut } from "./wrap.ts";

function rows(change: FileChange) {
  const wrapped = layOut(describeChange(change), 100, (text) => text.length);
  return Array.from({ length: wrapped.length }, (_, row) =>
    wrapped
      .row(row)
      .map(({ text }) => text)
      .join("")
      .trimEnd(),
  );
}

const numbers = (length: number, word = "line") =>
  Array.from({ length }, (_, n) => `${word} ${n + 1}\n`).join("");

test.each(["\n", "\r\n"])("edits are shown in place, in a file whose lines end in %j", (ending) => {
  const real = scratch().write("a.txt", numbers(20).replaceAll("\n", ending));
  const edits = [
    { oldText: "line 15\nline 16", newText: "\tjoined" },
    { oldText: "line 5\n", newText: "five\n\x1b[2J\n" },
  ];
  expect(rows({ kind: "edit", real, edits })).toEqual([
    "diff     3 lines added, 3 lines removed",
    " 3   │ line 3",
    " 4   │ line 4",
    " 5 - │ line 5",
    " 5 + │ five",
    " 6 + │ ‹ESC›[2J",
    " 7   │ line 6",
    " 8   │ line 7",
    " ⋮   │",
    "14   │ line 13",
    "15   │ line 14",
    "15 - │ line 15",
    "16 - │ line 16",
    "16 + │ → joined",
    "17   │ line 17",
    "18   │ line 18",
  ]);
});

test.each(["absent", "line"])("an edit of %j, which has no one place, is shown by itself", (oldText) => {
  const real = scratch().write("a.txt", numbers(3));
  expect(rows({ kind: "edit", real, edits: [{ oldText, newText: "new" }] })).toEqual([
    "diff     1 line added, 1 line removed (not placed in the file)",
    `- │ ${oldText}`,
    "+ │ new",
  ]);
});

test("a write is compared with what is there", () => {
  const world = scratch({ files: { "a.txt": "one\ntwo\n" } });
  const write = (name: string, content: string) => rows({ kind: "write", real: world.path(name), content });
  expect(write("a.txt", "one\n2\n")).toEqual([
    "diff     1 line added, 1 line removed",
    "1   │ one",
    "2 - │ two",
    "2 + │ 2",
  ]);
  expect(write("a.txt", "one\ntwo\n")).toEqual(["diff     no lines change"]);
  expect(write("a.txt", "")).toEqual(["diff     2 lines removed", "1 - │ one", "2 - │ two"]);
  expect(write("new.txt", "hi")).toEqual(["diff     1 line added (new file)", "1 + │ hi"]);
});

test("what cannot be compared is named, and the new text is still shown", () => {
  const world = scratch({ files: { binary: "a\0b", huge: "x".repeat(3_000_000) } });
  execFileSync("mkfifo", [world.path("pipe")]);
  const names = ["binary", "huge", "pipe", ".", "binary/x"];
  expect(names.map((name) => rows({ kind: "write", real: world.path(name), content: "hi\n" }))).toEqual(
    [
      "a binary file of 3 bytes",
      "a file of 3,000,000 bytes, too large to compare",
      "something that is not a regular file",
      "something that is not a regular file",
      "a file that cannot be read (ENOTDIR)",
    ].map((what) => [`diff     1 line added (replaces ${what})`, "1 + │ hi"]),
  );
});

test("two long texts with nothing in common are shown one after the other", () => {
  const real = scratch().write("a.txt", numbers(50_000));
  const shown = rows({ kind: "write", real, content: numbers(50_000, "row") });
  expect([shown.length, shown[0], shown[1], shown.at(-1)]).toEqual([
    100_001,
    "diff     50,000 lines added, 50,000 lines removed",
    "     1 - │ line 1",
    " 50000 + │ row 50000",
  ]);
});
