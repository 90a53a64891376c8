import { expect, test } from "vitest";
import { findings, policyOf, run, use } from "../test/build.ts";
import { decide, type Layer, type Permission } from "./index.ts";

const project = (permission: Permission, rest: Partial<Layer> = {}): Layer => ({
  scope: "project",
  permission,
  ...rest,
});
const listed = (...layers: (Permission | Layer)[]) =>
  policyOf(...layers).rules.map(
    ({ origin, surface, pattern, action }) => `${origin} ${surface} ${pattern} ${action}`,
  );
const SAVED = { action: "allow", unlessDenied: true } as const;

test("two maps merge, and a restated pattern keeps its place", () => {
  expect(listed({ bash: { a: "deny", b: "deny" } }, project({ bash: { c: "ask", a: "allow" } }))).toEqual([
    "project bash a allow",
    "global bash b deny",
    "project bash c ask",
  ]);
});

test("where either value is a bare action, the later replaces the earlier", () => {
  expect(
    listed(
      { bash: { a: "deny" }, read: "deny", ls: "deny" },
      project({ bash: "ask", read: { a: "allow" }, ls: {} }),
    ),
  ).toEqual(["project bash * ask", "project read a allow"]);
});

test("a rule that applies to both directions, or in several books, is listed once", () => {
  expect(listed({ path: { a: "deny" } }, project({ read: "ask" }, { standing: "tighten-only" }))).toEqual([
    "global path a deny",
    "project read * ask",
  ]);
});

test("the top-level * is the default wherever it stands, and other wildcard keys keep their order", () => {
  const policy = policyOf({ "web_*": "deny", web_search: "ask", read: "ask", "r*d": "deny", "*": "allow" });
  const actions = findings(
    policy,
    ["web_get", "web_search", "read", "other"].map((tool) => use(tool)),
  );
  expect(actions).toEqual(["deny web_get *", "ask web_search *", "deny read *", "allow other *"]);
});

test("a pattern that looks like a number keeps its place in the file", () => {
  const locate = (path: readonly string[]) => ({ line: 1, offset: path[1] === "7" ? 9 : 1 });
  const policy = policyOf(project({ skill: { "*": "allow", 7: "deny" } }, { locate }));
  expect(findings(policy, { kind: "skill", name: "7" })).toEqual(["deny skill 7"]);
});

test("a saved grant clears asks wherever it stands, displaces nothing and never lifts a deny", () => {
  const saved = project({ bash: { "git *": SAVED, "rm ?": SAVED } });
  const policy = policyOf({ bash: { "git log": "ask", "git push": "deny" } }, saved);
  expect(findings(policy, [run("git log"), run("git push"), run("rm .")])).toEqual([
    "allow bash git *",
    "deny bash git push",
    "ask bash *",
  ]);
  expect(listed({ bash: "deny" }, saved)).toEqual([
    "global bash * deny",
    "project bash git * allow",
    "project bash rm ? allow",
  ]);
});

test("a saved grant counts for nothing in a doubted file, or while any file is faulty", () => {
  const permission = { bash: { ls: SAVED } };
  expect(findings(policyOf(project(permission, { standing: "tighten-only" })), run("ls"))).toEqual([
    "ask bash *",
  ]);
  expect(findings(policyOf(permission, project({}, { standing: "faulty" })), run("ls"))).toEqual([
    "ask bash *",
  ]);
});

test("of two equal answers, the trusted files' is the one shown", () => {
  const policy = policyOf({ read: "deny" }, project({ read: "deny" }, { standing: "tighten-only" }));
  expect(decide(policy, [use("read")]).findings.map(({ rule }) => rule.origin)).toEqual(["global"]);
});

test("a rule has no fields that its layer did not give", () => {
  expect(policyOf({ skill: { 7: { action: "deny" }, 8: "ask" } }).rules).toStrictEqual([
    { surface: "skill", pattern: "7", action: "deny", origin: "global" },
    { surface: "skill", pattern: "8", action: "ask", origin: "global" },
  ]);
});

test.each<[Partial<Layer>, string[]]>([
  [{}, ["allow", "allow"]],
  [{ trust: "tighten-only" }, ["ask", "allow"]],
  [{ standing: "tighten-only" }, ["ask", "allow"]],
  [{ trust: "faulty" }, ["ask", "ask"]],
  [{ trust: "trusted", standing: "tighten-only" }, ["ask", "allow"]],
  [{ trust: "tighten-only", standing: "faulty" }, ["ask", "ask"]],
])("a layer with %j", (trust, expected) => {
  const policy = policyOf({ b: "allow" }, { scope: "project", permission: { a: "allow" }, ...trust });
  expect(["a", "b"].map((tool) => decide(policy, [{ kind: "tool", tool }]).action)).toEqual(expected);
});

test.each<[Permission, string, string]>([
  [{ "*": "deny", bash: "allow" }, "deny", "global"],
  [{ "*": "allow", bash: "deny" }, "allow", "global"],
  [{ bash: "allow" }, "ask", "builtin"],
])("with no accesses, the top-level * of %j decides", (permission, action, origin) => {
  expect(decide(policyOf(permission), [])).toEqual({
    action,
    findings: [
      {
        action,
        surface: "*",
        value: "*",
        access: { kind: "tool", tool: "*" },
        rule: { surface: "*", pattern: "*", action, origin },
        note: 'the call has no accesses, so the top-level "*" decides',
        clearedBy: "link",
      },
    ],
  });
});
