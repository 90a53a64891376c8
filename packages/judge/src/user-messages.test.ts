import { expect, test } from "vitest";
import { scratch } from "../../../testkit/index.ts";
import { userMessagesIn, withTemplate } from "./user-messages.ts";

test.each([
  ["each message has its input", { 1: "a", 5: "b" }, [2, 5], false, ["a", "b"]],
  ["two inputs come before their messages", { 1: "a", 2: "b" }, [3, 3], false, ["a", "b"]],
  ["an input was taken back", { 1: "a", 3: "gone", 5: "b" }, [2, 6], false, ["a", "b"]],
  ["an extension writes after that", { 1: "a", 3: "gone", 5: undefined }, [2, 6], false, ["a"]],
  ["the branch ends before the message", { 1: "a", 3: "gone" }, [2], false, ["a"]],
  ["an input is still queued", { 1: "a", 3: "stop" }, [2], true, ["a", "stop"]],
  ["a message has no input", { 5: "b" }, [2, 6], false, ["b"]],
])("%s", (_, texts, messageTimes, hasQueued, expected) => {
  const inputs = Object.entries(texts).map(([time, text]) => ({ time: Number(time), text }));
  expect(userMessagesIn({ inputs, messageTimes, hasQueued })).toEqual(expected);
});

test("a template is filled in, and one that is missing or is linked into the project is not", () => {
  const template = "---\r\na: b\r\n---\r\nFix $2$3 ($ARGUMENTS).\n---\nTest.";
  const world = scratch({
    files: { "~/fix.md": template, "theirs.md": template },
    links: { "~/link.md": "~/project/theirs.md" },
  });
  const typed = "/fix $1 'a b'";
  expect(
    ["~/fix.md", "~/gone.md", "~/link.md"].map((file) =>
      withTemplate(typed, world.path(file), world.project),
    ),
  ).toEqual([`${typed}\n\nFix a b ($1 a b).\n---\nTest.`, typed, typed]);
});
