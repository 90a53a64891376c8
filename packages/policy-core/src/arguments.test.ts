import { createPaths } from "@pi-permissions/path-canon";
import { expect, test } from "vitest";
import { scratch } from "../../../testkit/index.ts";
import { createPolicy, decide, lookup, mayDenyBeneath, pathAccess, pathName, presetConfig } from "./index.ts";

const permission = { "*": "allow", path: { "*.env": "deny", "~/.ssh/*": "deny" } };
const policy = createPolicy([{ scope: "global", permission }]);
const paths = createPaths({ cwd: "/app" });
const path = pathName(paths, ".env");

test.each([
  [
    { permission: { bash: "Deny" } },
    `The action of bash must be one of "allow", "ask", "deny", and is 'Deny'.`,
  ],
  [{ permission: { bash: false } }, "The action of bash must"],
  [{ permission: { bash: ["deny"] } }, "The action of bash must"],
  [{ permission: { path: { "*.env": "block" } } }, 'The action of path "*.env" must'],
  [{ permission: { path: { "*.env": null } } }, 'The action of path "*.env" must'],
  [{ permission: { path: { "*.env": { reason: "secret" } } } }, 'The action of path "*.env" must'],
  [{ permission: new Map([["bash", "deny"]]) }, '"permission" must be a plain object'],
  [{ permission: "deny" }, '"permission" must be a plain object'],
  [{ scope: "Project" }, '"scope" must be one of'],
  [{ trust: "untrusted" }, '"trust" must be one of'],
  [{ standing: false }, '"trust" must be one of'],
  [{ directory: "~/app" }, '"directory" must be'],
])("a layer with %j is an error", (slip, message) => {
  expect(() => createPolicy([{ scope: "global", permission, ...slip }])).toThrow(message);
});

test.each([
  [{ kind: "path", direction: "delete", path }, "A direction must be"],
  [{ kind: "path", path }, "A direction must be"],
  [{ kind: "path", direction: "read", path: ".env" }, "A path must be what pathName returns"],
  [
    { kind: "partial-path", direction: "edit", sources: [], prefix: "", suffix: ".env" },
    "A direction must be",
  ],
  [{ kind: "tool", name: "write" }, '"tool" must be a string'],
  [{ kind: "tool", tool: "read", path: ".env" }, "A path must be"],
  [{ kind: "command", command: "rm a" }, '"typed" must be a string'],
  [{ kind: "command", typed: "rm a", words: "rm a" }, '"words" must be a list'],
  [{ kind: "command", typed: "rm a", words: ["rm", "a"], readOnly: "false" }, '"readOnly" must be a boolean'],
  [{ kind: "mcp", tool: "mcp", targets: "db_drop" }, '"targets" must be a list'],
  [{ kind: "skill" }, '"name" must be a string'],
  [{ kind: "caution", caution: "danger" }, '"caution" must be one of'],
  [{ kind: "file" }, "Unknown kind of access"],
  [undefined, "Unknown kind of access"],
])("the access %j is an error", (access, message) => {
  expect(() => decide(policy, [access])).toThrow(message);
});

test.each([
  [() => createPolicy({ scope: "global", permission }), "The layers must be a list"],
  [() => createPolicy([], { home: "~" }), '"home" must be'],
  [() => createPolicy([], { cwd: "" }), '"cwd" must be'],
  [() => decide(policy, ""), "The accesses must be a list"],
  [() => decide(policy, [], [{ surface: "bash" }]), '"pattern" must be a string'],
  [() => pathAccess(paths, "delete", ".env"), "A direction must be"],
  [() => pathAccess(paths, "read", [".env"]), "A path must be a string"],
  [() => pathAccess(paths, "read", "file:///etc/passwd"), "is a URL"],
  [() => mayDenyBeneath(policy, path, "Read"), "A direction must be"],
  [() => lookup(policy, "path", [".env"]), "A path must be"],
  [() => presetConfig("Strict"), "A preset must be one of"],
])("%s is an error", (call, message) => {
  expect(call).toThrow(message);
});

test("a path may start with the home directory, unless the project has an entry of that name", () => {
  const { project: cwd, home, write } = scratch();
  const atHome = createPolicy([{ scope: "global", permission }], { home });
  const action = (file) => decide(atHome, [pathAccess(createPaths({ cwd, home }), "read", file)]).action;
  const files = ["~/.ssh/key", "$HOME/.ssh/key", "~/notes.md", "./~/.ssh/key"];
  expect(files.map(action)).toEqual(["deny", "deny", "allow", "allow"]);
  expect(lookup(atHome, "path_read", "~/.ssh/key").action).toBe("deny");
  write("./~/notes.md", "");
  expect(() => action("~/notes.md")).toThrow("may mean two files");
});

test("a direction that does not exist is looked up as both", () => {
  expect([".env", "a.txt"].map((file) => lookup(policy, "path_delete", file).action)).toEqual([
    "deny",
    "allow",
  ]);
});
