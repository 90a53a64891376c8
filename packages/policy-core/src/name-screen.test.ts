import { createPaths } from "@pi-permissions/path-canon";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createNameScreen, createPolicy, decide, pathName, presetConfig } from "./index.ts";

const paths = createPaths({ cwd: "/h/p", home: "/h", disk: () => ({ kind: "missing" }) });
const policyOf = (permission) => createPolicy([{ scope: "global", permission }], { home: "/h", cwd: "/h/p" });
const named = (real, directory) => pathName(paths, real, { real, directory });

test("a preset's secrets pass the screen, and ordinary files do not", () => {
  const screen = createNameScreen(policyOf(presetConfig("balanced").permission), "read", "ask");
  const names = ["a.ts", ".env", ".env.local", "id_rsa", "environment.js"];
  expect(names.filter(screen(named("/h/p/src", true)))).toEqual([".env", ".env.local", "id_rsa"]);
  expect(names.filter(screen(named("/h/p/.password-store", true)))).toEqual(names);
});

test("every file that the rules stop passes the screen", () => {
  const pieces = fc.array(fc.constantFrom("a", "b", ".", "/", "*", "*", "?", " ", "p", "+"), {
    maxLength: 4,
  });
  const pattern = fc
    .tuple(fc.constantFrom("", "*", "*/", "~/", "./", "/h/p/", "{cwd}/"), pieces)
    .map(([start, rest]) => start + rest.join("") || "*");
  const rules = fc.dictionary(pattern, fc.constantFrom("allow", "ask", "deny"), { maxKeys: 4 });
  const directory = fc.constantFrom("/h", "/h/a", "/h/p", "/h/p/a", "/h/p/a/b", "/h/p/b.a");
  const outside = fc.constantFrom(
    {},
    { external_directory: "allow" },
    { external_directory: { "/h/a/*": "allow" } },
  );
  const property = fc.property(rules, outside, directory, (path, more, real) => {
    const policy = policyOf({ "*": "allow", path, ...more });
    for (const action of ["ask", "deny"]) {
      const passes = createNameScreen(policy, "read", action)(named(real, true));
      const isStopped = (name) =>
        [action, "deny"].includes(
          decide(policy, [{ kind: "path", direction: "read", path: named(`${real}/${name}`, false) }]).action,
        );
      expect(
        ["a", "b", "ab", ".a", "a.b", "a b", "p", "+"].filter((name) => isStopped(name) && !passes(name)),
      ).toEqual([]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
