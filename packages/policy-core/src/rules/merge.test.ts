import * as fc from "fast-check";
import { expect, test } from "vitest";
import { paths, policyOf, SEEDED } from "../../test/build.ts";
import { naiveMatch } from "../../test/model.ts";
import { type Action, type Layer, lintPolicy, lookup, type Permission, presetConfig } from "../index.ts";

type Rules = Record<string, Action>;

const layers = (...permissions: Permission[]) =>
  permissions.map((permission, index): Layer => ({ scope: index ? "project" : "global", permission }));
const verdicts = (
  surface: string,
  earlier: Permission[string],
  later: Permission[string],
  values: string[],
) => {
  const policy = policyOf(...layers({ [surface]: earlier }, { [surface]: later }));
  return values.map((value) => lookup(policy, surface, value).action).join(" ");
};

test("a deny of a preset holds where a later file restates it after its catch-all", () => {
  const secrets = presetConfig("balanced").permission?.path ?? {};
  const later: Rules = { "*": "allow", "*.env": "deny", ".env.*": "deny", "*.env.example": "allow" };
  const files = [".env", ".env.local", ".env.example", "cert.pem", "a.ts"];
  for (const earlier of [secrets, { "*": "allow", ...(secrets as Rules) } as const])
    expect(verdicts("path", earlier, later, files)).toBe("deny deny allow allow allow");
});

test.each<[Rules, Rules, string]>([
  // The verdicts are those on "git log", "git push" and "git push -f".
  [{ "git push *": "deny" }, { "*": "allow", "git push *": "deny" }, "allow deny deny"],
  [{ "git push *": "ask" }, { "*": "allow", "git push *": "ask" }, "allow ask ask"],
  [{ "git log *": "allow" }, { "*": "deny", "git log *": "allow" }, "allow deny deny"],
  [{ "git push *": "deny" }, { "git *": "allow", "git push *": "deny" }, "allow deny deny"],
  [{ "git push *": "ask" }, { "git *": "allow", "git push *": "ask" }, "allow ask ask"],
  [{ "*": "ask", "git *": "ask", "git log": "allow" }, { "*": "ask", "git *": "deny" }, "deny deny deny"],
  [{ "git *": "deny", "git log": "allow" }, { "git *": "deny" }, "allow deny deny"],
  [{ "git *": "ask", "git push *": "deny" }, { "git *": "allow" }, "allow deny deny"],
  [
    { "*": "ask", "git *": "ask", "git log": "allow", "git push *": "ask", "* -f": "deny" },
    { "*": "ask", "git *": "deny", "git push *": "allow" },
    "deny allow deny",
  ],
  [
    { "*": "ask", "git *": "ask", "git log": "allow", "git push *": "allow", "git push -f": "ask" },
    { "*": "ask", "git *": "deny", "git push *": "allow" },
    "deny allow ask",
  ],
])("%j and then %j", (earlier, later, expected) => {
  expect(verdicts("bash", earlier, later, ["git log", "git push", "git push -f"])).toBe(expected);
});

const WORLDS = [
  {
    surface: "bash",
    patterns: ["git *", "git push *", "git push -f", "* -f", "git log", "rm *"],
    values: ["git log", "git push", "git push -f", "git add", "rm -f", "rm a", "ls"],
  },
  {
    surface: "path",
    patterns: ["*.env", "src/*", "src/a.env", "src/*.ts", "*/a.*", "docs/*"],
    values: ["b.env", "src/a.env", "src/b.env", "src/a.ts", "src/b.md", "docs/a.md", "b.md"],
  },
];

const pairs = fc.constantFrom(...WORLDS).chain((world) => {
  const action = fc.constantFrom<Action>("allow", "ask", "deny");
  const targeted = fc.uniqueArray(fc.tuple(fc.constantFrom(...world.patterns), action), {
    selector: ([pattern]) => pattern,
    maxLength: 6,
  });
  const rules = fc
    .tuple(fc.option(action, { freq: 3 }), targeted)
    .map(([first, rest]): Rules => ({ ...(first && { "*": first }), ...Object.fromEntries(rest) }));
  return fc.record({ world: fc.constant(world), earlier: rules, later: rules });
});

/** Calls `check` for each value of each generated pair of files. */
async function forEachValue(
  check: (one: { earlier: Rules; later: Rules; value: string; action: string; warnings: string }) => void,
) {
  await fc.assert(
    fc.property(pairs, ({ world: { surface, values }, earlier, later }) => {
      const actions = verdicts(surface, earlier, later, values).split(" ");
      const found = lintPolicy(layers({ [surface]: earlier }, { [surface]: later }), paths);
      const warnings = found.map(({ message }) => message).join("\n");
      for (const [at, value] of values.entries())
        check({ earlier, later, value, action: actions[at], warnings });
    }),
    SEEDED,
  );
}

const lastMatch = (rules: Rules, value: string) =>
  Object.entries(rules).findLast(([pattern]) => naiveMatch(pattern, value)) ?? ["", "none"];

test("what a file denies after its own catch-all is denied, whatever came before", () =>
  forEachValue(({ later, value, action }) => {
    const [pattern, alone] = lastMatch(later, value);
    if ("*" in later && pattern !== "*" && alone === "deny") expect(action).toBe("deny");
  }));

test("moving a restated rule lifts no deny, unless the file's own new catch-all is the deny", () =>
  forEachValue(({ earlier, later, value, action }) => {
    const hasNewCatchAll = "*" in later && !("*" in earlier);
    if (hasNewCatchAll) expect(action).toBe(lastMatch(later, value)[1]);
    else if (lastMatch({ ...earlier, ...later }, value)[1] === "deny") expect(action).toBe("deny");
  }));

test("a catch-all that lifts an earlier deny, or leaves an earlier allow, is reported", () =>
  forEachValue(({ earlier, later, value, action, warnings }) => {
    const [[pattern, before], [laterPattern, alone]] = [lastMatch(earlier, value), lastMatch(later, value)];
    if (laterPattern !== "*" || pattern === "*") return;
    if (before === "deny" && action !== "deny") expect(warnings).toContain("lifts the earlier den");
    if (alone === "deny" && action === "allow") expect(warnings).toContain("leaves the earlier allow");
  }));
