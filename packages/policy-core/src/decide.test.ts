import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ACTIONS, anyCall, INTRICATE, layers, PLAIN, permission, severity } from "../test/arbitraries.ts";
import { findings, policyOf, run, SEEDED, use } from "../test/build.ts";
import { naiveMatch } from "../test/model.ts";
import { type Access, type Action, decide, type Layer, type Permission } from "./index.ts";

describe("a naive model", () => {
  type Value = Action | Record<string, Action>;
  const entries = (value: Value | undefined) =>
    Object.entries(typeof value === "string" ? { "*": value } : (value ?? {}));

  function valueIn({ permission }: Layer, surface: string): Value | undefined {
    const family = surface.replace(/_(read|write)$/, "");
    const [shared, own] = [permission[family], permission[surface]] as (Value | undefined)[];
    if (family === surface || !shared || !own) return own ?? shared;
    const kept = entries(shared).filter(([pattern]) => !entries(own).some(([other]) => other === pattern));
    return Object.fromEntries([...kept, ...entries(own)]);
  }

  function last(layers: Layer[], surface: string, values: string[]): Action | undefined {
    let merged: Value | undefined;
    for (const value of layers.map((layer) => valueIn(layer, surface))) {
      merged =
        typeof merged === "object" && typeof value === "object" ? { ...merged, ...value } : (value ?? merged);
    }
    return entries(merged).findLast(([pattern]) => values.some((value) => naiveMatch(pattern, value)))?.[1];
  }

  function model(layers: Layer[], access: Access): Action[] {
    const fallback = last(layers, "*", [""]) ?? "ask";
    if (access.kind === "command") {
      return [last(layers, "bash", [access.typed, ...(access.readOnly ? ["@read-only"] : [])]) ?? fallback];
    }
    const path = "path" in access ? access.path : undefined;
    const names = path ? [path.real, ...path.relative] : ["*"];
    if (access.kind !== "path") return [last(layers, "tool" in access ? access.tool : "", names) ?? fallback];
    return (access.direction === "both" ? ["read", "write"] : [access.direction]).flatMap((direction) => [
      last(layers, `path_${direction}`, names) ?? "allow",
      path?.outside ? (last(layers, `external_directory_${direction}`, names) ?? fallback) : "allow",
    ]);
  }

  /** The model does not know when a restated pattern moves. The tests of merging cover that. */
  function withoutRestated(all: readonly Layer[]): Layer[] {
    const family = (surface: string) => surface.replace(/_(read|write)$/, "");
    return all.map((layer, index) => {
      const earlier = all.slice(0, index).flatMap(({ permission }) => Object.entries(permission));
      const isNew = (surface: string, pattern: string) =>
        !earlier.some(
          ([key, rules]) => family(key) === family(surface) && Object.hasOwn(Object(rules), pattern),
        );
      const kept = Object.entries(layer.permission).map(([surface, rules]) => [
        surface,
        typeof rules === "string"
          ? rules
          : Object.fromEntries(
              Object.entries(rules).filter(([pattern]) => pattern === "*" || isNew(surface, pattern)),
            ),
      ]);
      return { ...layer, permission: Object.fromEntries(kept) };
    });
  }

  test("gives the same verdicts", async () => {
    await fc.assert(
      fc.property(
        layers.map(withoutRestated),
        fc.array(fc.constantFrom(...PLAIN), { minLength: 1, maxLength: 3 }),
        (layers, accesses) => {
          const worst = Math.max(0, ...accesses.flatMap((access) => model(layers, access)).map(severity));
          expect(decide(policyOf(...layers.toReversed()), accesses).action).toBe(ACTIONS[worst]);
        },
      ),
      SEEDED,
    );
  });

  test("finds the same rule among hundreds", async () => {
    // No word is an option, because the model knows only one spelling of a command.
    const word = fc.constantFrom("git", "push", "+f", "main", "x", "é😀é");
    const pattern = fc.array(fc.oneof(word, fc.constantFrom("*", "pu*", "*in", "g?t")), {
      minLength: 2,
      maxLength: 4,
    });
    const many = fc.uniqueArray(
      pattern.map((words) => words.join(" ")),
      { minLength: 30, maxLength: 200 },
    );
    await fc.assert(
      fc.property(
        many,
        fc.array(word, { minLength: 1, maxLength: 4 }),
        fc.boolean(),
        (patterns, words, readOnly) => {
          const all = patterns.toSpliced(15, 0, "@read-only");
          const policy = policyOf({ bash: Object.fromEntries(all.map((text) => [text, "deny"])) });
          const expected = all.findLast((text) =>
            text === "@read-only" ? readOnly : naiveMatch(text, words.join(" ")),
          );
          expect(decide(policy, [run(words, { readOnly })]).findings[0]?.rule.pattern).toBe(expected ?? "*");
        },
      ),
      { ...SEEDED, numRuns: 300 },
    );
  });
});

test("the index that many rules bring changes no finding", async () => {
  const padding = (start: string) =>
    Object.fromEntries(
      Array.from({ length: 40 }, (_, n) => [`${start}${n}x${"y".repeat(n % 3)}.zz`, "allow"]),
    );
  const pad = (value: Permission[string] | undefined, start: string) => ({
    ...(typeof value === "string" ? { "*": value } : value),
    ...padding(start),
  });
  await fc.assert(
    fc.property(permission, anyCall, (permission, call) => {
      const padded = {
        ...permission,
        bash: pad(permission.bash, "make "),
        external_directory: pad(permission.external_directory, "/mnt/"),
      };
      expect(findings(policyOf(padded as Permission), call)).toEqual(findings(policyOf(permission), call));
    }),
    { ...SEEDED, numRuns: 600 },
  );
});

test("a finding carries its access, rule, scope, file and line", () => {
  const layer: Layer = {
    scope: "project",
    file: "policy.json",
    locate: (path) => ({ line: path.length * 10, offset: 0 }),
    permission: { read: "allow", bash: { "pip *": { action: "deny", reason: "use uv" } } },
  };
  const [read, pip] = [use("read"), run("pip install x")];
  const place = { origin: "project", file: "policy.json" };
  expect(decide(policyOf(layer), [read, pip])).toStrictEqual({
    action: "deny",
    findings: [
      {
        action: "allow",
        surface: "read",
        value: "*",
        access: read,
        clearedBy: "link",
        rule: { surface: "read", pattern: "*", action: "allow", line: 10, ...place },
      },
      {
        action: "deny",
        surface: "bash",
        value: "pip install x",
        access: pip,
        clearedBy: "link",
        rule: { surface: "bash", pattern: "pip *", action: "deny", reason: "use uv", line: 20, ...place },
      },
    ],
  });
});

test("a verdict is the same after its accesses have been through JSON", () => {
  const policy = policyOf({
    "*": "allow",
    bash: { "git push *": "deny" },
    path: { "*.env": "deny" },
    external_directory: "ask",
  });
  const accesses = [...PLAIN, ...INTRICATE];
  expect(decide(policy, JSON.parse(JSON.stringify(accesses)))).toEqual(decide(policy, accesses));
});

test("an access of an unknown kind is an error, never an allow", () => {
  expect(() => decide(policyOf({ "*": "allow" }), [{ kind: "socket" } as never])).toThrow(
    'Unknown kind of access: {"kind":"socket"}',
  );
});
