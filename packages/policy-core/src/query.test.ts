import { expect, test } from "vitest";
import { paths, policyOf } from "../test/build.ts";
import {
  catchAll,
  type Direction,
  isFullyDenied,
  lookup,
  mayDenyBeneath,
  overlappingRules,
  type Permission,
  pathName,
} from "./index.ts";

const policy = policyOf({
  "*": "deny",
  bash: { "*": "ask", "git *": "allow", "git push *": "deny", "@read-only": "allow" },
  read: { "*": "allow", "src/*": "ask" },
  path: { "*.env": "deny", "keys/*": "deny", "/etc/*": "ask" },
  external_directory_read: { "~/notes/*": "allow" },
  mcp: { "gh_*": "allow" },
  skill: { deploy: "ask" },
  unresolved: { $X: "allow" },
});

test.each([
  ["bash", "git log", "allow bash git *"],
  ["bash", undefined, "ask bash *"],
  ["read", "src/a.ts", "ask read src/*"],
  ["read", pathName(paths, "/home/dev/project/src/a.ts"), "ask read src/*"],
  ["read", undefined, "allow read *"],
  ["path", "a.env", "deny path *.env"],
  ["external_directory_read", "/home/dev/notes/../.ssh/key", "deny external_directory_read *"],
  ["path_read", pathName(paths, "keys/a"), "deny path_read keys/*"],
  ["path", "a.ts", "allow path *"],
  ["external_directory_read", "/home/dev/notes/a.env", "allow external_directory_read ~/notes/*"],
  ["external_directory", "/home/dev/notes/a", "deny external_directory_write *"],
  ["external_directory", pathName(paths, "a.ts"), "deny external_directory *"],
  ["mcp", "gh_pr", "allow mcp gh_*"],
  ["skill", "deploy", "ask skill deploy"],
  ["unresolved", "$X", "allow unresolved $X"],
  ["unresolved", "$Y", "ask unresolved *"],
  ["fetch", "x", "deny fetch *"],
])("lookup on %s of %j", (name, value, expected) => {
  const { action, surface, rule } = lookup(policy, name, value);
  expect(`${action} ${surface} ${rule.pattern}`).toBe(expected);
});

test("lookup takes the session's grants", () => {
  const { action, rule } = lookup(policy, "bash", "make", [{ surface: "bash", pattern: "make" }]);
  expect([action, rule.origin]).toEqual(["allow", "session"]);
});

test.each<[Permission, string, string, boolean]>([
  [{}, "read", "ask", false],
  [{ "*": "deny" }, "read", "deny", true],
  [{ read: { "a/*": "deny" } }, "read", "ask", false],
  [{ bash: { ls: "allow", "*": "deny", rm: "deny" } }, "bash", "deny", true],
  [{ bash: { "*": "deny", ls: "ask" } }, "bash", "deny", false],
  [{ "*": "deny", mcp: "allow" }, "mcp__gh__pr", "allow", false],
  [{ "*": "deny", mcp: { "gh_*": "ask" } }, "mcp__gh__pr", "deny", false],
  [{ mcp: "allow", "mcp__gh__*": "deny" }, "mcp__gh__pr", "deny", true],
  [{ mcp: "deny" }, "mcp__gh__pr", "deny", true],
  [{ mcp: "deny", mcp__gh__pr: { a: "allow" } }, "mcp__gh__pr", "deny", true],
  [{ mcp: "deny" }, "fetch", "ask", false],
])("under %j, %s has the catch-all %s, and is fully denied: %s", (permission, tool, action, hidden) => {
  expect([catchAll(policyOf(permission), tool).action, isFullyDenied(policyOf(permission), tool)]).toEqual([
    action,
    hidden,
  ]);
});

test("a faulty file counts in every query", () => {
  const faulty = policyOf(
    { "*": "allow" },
    { scope: "project", standing: "faulty", permission: { ls: "deny", path: "deny" } },
  );
  expect([catchAll(faulty, "read").origin, catchAll(faulty, "ls").action]).toEqual(["fail-closed", "deny"]);
  expect([isFullyDenied(faulty, "ls"), mayDenyBeneath(faulty, pathName(paths, "."), "read")]).toEqual([
    true,
    true,
  ]);
});

test.each<[Permission, string, Direction, boolean]>([
  [{ "*": "deny" }, "src", "read", false],
  [{ path: { "*.env": "deny" } }, "src", "read", true],
  [{ path: { "*.env": "ask" } }, "src", "read", false],
  [{ path: { "*.env": "deny", "src/*": "allow" } }, "src", "read", false],
  [{ path: { "keys/*": "deny" } }, "src", "read", false],
  [{ path: { "keys/*": "deny" } }, ".", "read", true],
  [{ path: { "keys/*": "deny" } }, "..", "read", true],
  [{ path_write: "deny" }, ".", "read", false],
  [{ path_write: "deny" }, ".", "both", true],
  [{ external_directory: { "~/.ssh/*": "deny" } }, "/", "read", true],
  [{ external_directory: { "~/.ssh/*": "deny" } }, "/opt", "read", false],
])("under %j, a file beneath %s may be denied for %s: %s", (permission, root, direction, expected) => {
  expect(mayDenyBeneath(policyOf(permission), pathName(paths, root), direction)).toBe(expected);
});

test.each([
  ["bash", "git push origin", ["*", "*", "git *", "git push *", "@read-only"]],
  ["bash", "make *", ["*", "*", "@read-only"]],
  ["path", "~/notes/*", ["*.env", "keys/*"]],
  ["path_read", "/etc/hosts", ["keys/*", "/etc/*"]],
  ["external_directory_write", "~/notes/*", ["*"]],
  ["skill", "review", ["*"]],
])("the rules that a grant on %s for %s may match", (surface, pattern, expected) => {
  expect(overlappingRules(policy, { surface, pattern }).map((rule) => rule.pattern)).toEqual(expected);
});

test("any rule on mcp may match a grant, through another target", () => {
  const rules = overlappingRules(policyOf({ mcp: { gh: "deny" } }), { surface: "mcp", pattern: "gh_*" });
  expect(rules.map((rule) => rule.pattern)).toEqual(["gh"]);
});

test("lookup reads a value as its surface does", () => {
  const kinds = ["bash", "mcp", "skill", "unresolved", "path", "read", "fetch"].map(
    (name) => lookup(policy, name, "x").access,
  );
  expect(kinds.map((access) => `${access.kind}${"path" in access ? " with a path" : ""}`).join()).toBe(
    "command,mcp,skill,unresolved,path with a path,tool with a path,tool",
  );
  expect(lookup(policyOf({ "*": "allow" }), "unresolved", "$X").action).toBe("ask");
});
