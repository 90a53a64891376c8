import { expect, test } from "vitest";
import { scratch } from "../../../../testkit/index.ts";
import { openGate } from "../index.ts";

test("a line's fate does not depend on the lines before it, however many directories they name", async () => {
  const denied = ["a/b/x.env", "a/b-1-c/y.env", "a/b:1:z.env", "a/keys/k", "a/door/k", "a/b/link", "top.env"];
  const plain = Array.from({ length: 300 }, (_, index) => `a/${index % 15}/${index}/file`);
  const allowed = ["a/b/x", "a/b/x.envy", "a/keys-old/k", ...plain];
  const world = scratch({
    config: { permission: { "*": "allow", path: { "*.env": "deny", "a/keys/*": "deny" } } },
    files: Object.fromEntries(
      [...denied, ...allowed].filter((name) => !/door|link/.test(name)).map((name) => [name, ""]),
    ),
    links: { "a/door": "keys", "a/b/link": "x.env" },
  });
  const gate = await openGate({ cwd: world.project, home: world.home, env: world.env, filtersOutput: true });
  const { createLineFilter } = await gate.assess({ toolName: "bash", input: { command: "grep -Rn x ." } });
  const isDenied = createLineFilter();
  const order = allowed.flatMap((name) => denied.flatMap((other) => [name, other]));
  expect(order.filter((name) => isDenied(`./${name}:1:text`) !== denied.includes(name))).toEqual([]);
});
