import { openGate } from "@pi-permissions/gate";
import { expect, test } from "vitest";
import { scratch } from "../../../../testkit/index.ts";
import { createQuery } from "./query.ts";

test.each([
  ["plan", "bash", "ls", ["allow", "global", "ls"]],
  ["plan", "read", "a", ["allow", "global", undefined]],
  ["plan", "bash", "ls > a", ["deny", "builtin", "plan"]],
  ["plan", "path_write", "a", ["deny", "builtin", "plan"]],
  ["careful", "write", "a", ["ask", "builtin", "careful"]],
  ["yolo", "bash", "make", ["allow", "yolo", "*"]],
])("in %s mode, checkPermission(%j, %j) names the cause", async (mode, surface, value, expected) => {
  const {
    project: cwd,
    home,
    env,
  } = scratch({ config: { permission: { "*": "allow", bash: { "*": "ask", ls: "allow" } } } });
  const query = createQuery(await openGate({ cwd, home, env, mode }), () => ({}));
  const { state, origin, matchedPattern } = query.checkPermission(surface, value);
  expect([state, origin, matchedPattern]).toEqual(expected);
});
