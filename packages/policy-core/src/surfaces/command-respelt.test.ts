import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ACTIONS, severity } from "../../test/arbitraries.ts";
import { policyOf, run, SEEDED } from "../../test/build.ts";
import { type Action, decide } from "../index.ts";
import { compile, matches } from "../rules/pattern.ts";

const actionOf = (bash: Record<string, Action>, text: string) =>
  decide(policyOf({ bash }), [run(text)]).action;

test.each<[string, string, Action]>([
  ["zap -rf *", "zap x -f -r", "deny"],
  ["zap -r -f *", "zap -fvr x", "deny"],
  ["zap -rf *", "zap -r -- -f", "allow"],
  ["zap -f *", "zap -force", "allow"],
  ["zap --force *", "zap x --force=false", "allow"],
  ["zap --force *", "zap x --force=true", "deny"],
  ["zap -j4 *", "zap x -j 4", "deny"],
  ["zap --to=prod *", "zap x --to prod", "deny"],
  ["zap --to=prod *", "zap x --to test", "allow"],
  ["zap -r*", "zap x -fr", "deny"],
  ["zap up", "zap up -n", "allow"],
])("without knowing the program, a deny on %s decides %s: %s", (pattern, text, expected) => {
  expect(actionOf({ "*": "allow", [pattern]: "deny" }, text)).toBe(expected);
});

test.each<[string, Action]>([
  ["zap /tmp/a /tmp/b -v", "allow"],
  ["zap /tmp/a b", "ask"],
  ["zap /tmp/a/../../etc", "ask"],
  ["zap ./out/a out/b", "allow"],
  ["zap ./out/a ../out/b", "ask"],
  ["zap topic/a b", "allow"],
])("without knowing its paths, an allow on a directory decides %s: %s", (text, expected) => {
  expect(actionOf({ "zap /tmp/*": "allow", "zap ./out/*": "allow", "zap topic/*": "allow" }, text)).toBe(
    expected,
  );
});

const OPTIONS = ["-a", "-b", "-c", "--dry", "--to=x"];

test("no order of the words turns a deny into an allow", async () => {
  const orders = fc.subarray(OPTIONS, { minLength: 1 }).chain((named) => {
    const words = [...new Set([...named, "-c", "one"])];
    return fc.tuple(fc.constant(named), fc.shuffledSubarray(words, { minLength: words.length }));
  });
  await fc.assert(
    fc.property(orders, ([named, words]) => {
      const bash = { "*": "allow", [`zap ${named.join(" ")} *`]: "deny" } as const;
      expect(actionOf(bash, `zap ${words.join(" ")}`)).toBe("deny");
    }),
    SEEDED,
  );
});

test("a verdict is never looser than the last rule that matches the text", async () => {
  const text = (...more: string[]) =>
    fc
      .array(fc.constantFrom(...OPTIONS, "-ab", "--", "one", "/tmp/a", "/tmp/../b", ...more), {
        maxLength: 4,
      })
      .map((words) => ["zap", ...words].join(" "));
  const rules = fc.dictionary(text("*", "*", "*", "/tmp/*"), fc.constantFrom(...ACTIONS), { maxKeys: 6 });
  await fc.assert(
    fc.property(rules, text(), (given, command) => {
      const bash: Record<string, Action> = { "*": "allow", ...given };
      const byText = Object.entries(bash).findLast(([pattern]) => matches(compile(pattern), command))?.[1];
      expect(severity(actionOf(bash, command))).toBeGreaterThanOrEqual(severity(byText ?? "ask"));
    }),
    SEEDED,
  );
});

test("the one rule that matches is found among thousands", () => {
  const others = Array.from({ length: 5000 }, (_, n) => [`zap${n % 2 ? n : ""} --no${n} *`, "deny"]);
  const bash = { "*": "allow", "zap -a -b *": "ask", ...Object.fromEntries(others) };
  expect(actionOf(bash, `zap ${"x ".repeat(5000)}-ba`)).toBe("ask");
});
