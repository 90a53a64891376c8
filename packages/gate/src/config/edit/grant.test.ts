import { createPolicy, lookup } from "@pi-permissions/policy-core";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { attempt } from "../../disk.ts";
import type { ConfigScope } from "../../host/host.ts";
import { layerOf, parseText } from "../parse.ts";
import { addGrant } from "./grant.ts";

const COMMANDS = ["a", "a b", "a b c", "a c", "d", "e", "e c"];
const ORDER = ["allow", "ask", "deny"];

const action = fc.constantFrom("allow", "ask", "ask", "deny");
const patterns = fc.constantFrom("*", "a *", "a b *", "a b c", "* c", "d");
const rules = fc.oneof(
  action,
  fc.array(fc.tuple(patterns, action), { maxLength: 4 }).map(Object.fromEntries),
);
const config = fc
  .record({ "*": action, bash: rules }, { requiredKeys: [] })
  .map((permission) => JSON.stringify({ permission }));
const grants = fc.constantFrom(["a *", "a b"], ["a *", "a b c"], ["a b *", "a b"], ["d", "d"], ["*", "e"]);
const scopes = fc.constantFrom<ConfigScope>("global", "project");

const sourceIn = (texts: Record<ConfigScope, string>, scope: ConfigScope) =>
  parseText({ kind: "config", scope, file: scope }, texts[scope]);

function judge(texts: Record<ConfigScope, string>): Record<string, string> {
  const policy = createPolicy([layerOf(sourceIn(texts, "global")), layerOf(sourceIn(texts, "project"))]);
  return Object.fromEntries(COMMANDS.map((command) => [command, lookup(policy, "bash", command).action]));
}

test("under any two configs, a saved allow clears the ask and loosens only asks that it covers", async () => {
  let refused = 0;
  const runs = 1000;
  await fc.assert(
    fc.property(
      fc.record({ global: config, project: config }),
      scopes,
      grants,
      (texts, scope, [pattern, asked]) => {
        const before = judge(texts);
        fc.pre(before[asked] === "ask");
        const others = [sourceIn(texts, scope === "global" ? "project" : "global")];
        const setting = { location: sourceIn(texts, scope).location, others, home: "/h" };
        const saved = attempt(() => addGrant(texts[scope], { surface: "bash", pattern }, setting));
        if (saved === undefined) return void refused++;
        const after = judge({ ...texts, [scope]: saved });
        const isCovered = (command: string) =>
          pattern === "*" || `${command} `.startsWith(`${pattern.replace(" *", "")} `);
        const loosened = COMMANDS.filter(
          (command) => ORDER.indexOf(after[command]) < ORDER.indexOf(before[command]),
        );
        expect(loosened.filter((command) => !isCovered(command) || before[command] === "deny")).toEqual([]);
        expect(after[asked]).toBe("allow");
      },
    ),
    { seed: 1, numRuns: runs },
  );
  expect(refused / runs).toBeLessThan(0.1);
});
