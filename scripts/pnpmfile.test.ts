import { expect, test } from "vitest";
import { hooks } from "../.pnpmfile.mjs";
import { scratch } from "../testkit/index.ts";
import { run } from "../testkit/install.ts";

test.each([
  ["https://example.com/owner/name.git", "git+https://example.com/owner/name.git"],
  ["https://user:token@example.com/owner/name?key=x", "git+https://example.com/owner/name"],
  ["git@example.com:owner/name.git", "git+ssh://git@example.com/owner/name.git"],
  ["ssh://dev@example.com:2222/owner/name.git", "git+ssh://example.com:2222/owner/name.git"],
  ["git://example.com/owner/name", "git://example.com/owner/name"],
  ["/home/dev/name", undefined],
  ["file:///home/dev/name", undefined],
  ["../name", undefined],
  ["C:\\Users\\dev\\name", undefined],
  [undefined, undefined],
])("the remote %s is published as %s", async (remote, url) => {
  const { project, env } = scratch();
  await run("git", ["init", "-q"], project, env);
  if (remote) await run("git", ["remote", "add", "origin", remote], project, env);
  const repository = { type: "git", directory: "packages/a" };
  expect(hooks.beforePacking({ repository }, project)).toEqual({ repository: { ...repository, url } });
});
