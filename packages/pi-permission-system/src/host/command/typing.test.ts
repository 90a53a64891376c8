import { expect, test } from "vitest";
import { completeCommand } from "./index.ts";
import { wordsOf } from "./words.ts";

test.each([
  ["  log  --grep 'a b' ", ["log", "--grep", "a b"]],
  ['check "C:\\a \\"b\\""', ["check", 'C:\\a "b"']],
  ["explain 'a | b' --json", ["explain", "a | b", "--json"]],
  ["explain git commit -m 'it is' | cat", ["explain", "--", "git commit -m 'it is' | cat"]],
  ["explain --agent x rm -rf a --json", ["explain", "--agent", "x", "--json", "--", "rm -rf a"]],
  ["explain ls 'a b'", ["explain", "ls", "a b"]],
  ["explain ls -la", ["explain", "--", "ls -la"]],
  ["explain ls a|sh", ["explain", "--", "ls a|sh"]],
  ["explain echo it's", ["explain", "--", "echo it's"]],
  ["explain --help", ["explain", "--help"]],
])("the words of %j", (typed, words) => expect(wordsOf(typed, (word) => word === "ls")).toEqual(words));

test("an open quote is refused", () => {
  expect(() => wordsOf("log --grep 'a", () => false)).toThrow("A ' is never closed.");
});

test.each([
  ["re", ["replay", "revoke", "reset"]],
  ["init ", ["init balanced", "init strict", "init open", "init auto"]],
  ["init --project s", ["init --project strict"]],
  ["set yoloMode o", ["set yoloMode on", "set yoloMode off"]],
  ["log --s", ["log --since", "log --session", "log --stats"]],
  ["log --by u", ["log --by user"]],
  ["judge s", ["judge score"]],
  ["check --j", ["check --json"]],
  ["check", undefined],
  ["explain git ", undefined],
])("%j completes to %j", (typed, values) => {
  expect(completeCommand(typed)?.map(({ value }) => value)).toEqual(values);
});
