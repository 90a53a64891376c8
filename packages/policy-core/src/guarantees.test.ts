import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { anyCall, INTRICATE, layers, PLAIN, permission, SCOPES, severity } from "../test/arbitraries.ts";
import { findings, paths, policyOf, run, SEEDED } from "../test/build.ts";
import { decide, type Grant, type Layer, type Permission, suggestGrants } from "./index.ts";

describe("standing", () => {
  const doubted = (standing: Layer["standing"]) =>
    fc.record({ scope: fc.constantFrom(...SCOPES), permission, standing: fc.constant(standing) });

  test("a tighten-only or faulty layer never loosens a verdict", async () => {
    const extra = fc.oneof(doubted("tighten-only"), doubted("faulty"));
    await fc.assert(
      fc.property(
        layers,
        fc.array(extra, { maxLength: 1 }),
        extra,
        anyCall,
        (trusted, others, layer, call) => {
          const without = decide(policyOf(...trusted, ...others), call).action;
          const asIfTrusted = [
            ...trusted.filter(({ scope }) => scope !== layer.scope),
            { ...layer, standing: "trusted" as const },
          ];
          const floor = Math.max(severity(without), severity(decide(policyOf(...asIfTrusted), call).action));
          const actual = severity(decide(policyOf(...trusted, ...others, layer), call).action);
          if (layer.standing === "faulty") expect(actual).toBeGreaterThanOrEqual(floor);
          else expect(actual).toBe(floor);
        },
      ),
      SEEDED,
    );
  });

  test("with a faulty layer, a tool is only used with a human's leave", async () => {
    await fc.assert(
      fc.property(
        layers,
        doubted("faulty"),
        fc.constantFrom(...PLAIN.filter(({ kind }) => kind !== "path")),
        (trusted, faulty, access) => {
          const found = decide(policyOf(...trusted, faulty), [access]).findings;
          expect(
            found.filter(
              ({ action, clearedBy }) => action !== "deny" && `${action} ${clearedBy}` !== "ask human",
            ),
          ).toEqual([]);
        },
      ),
      { ...SEEDED, numRuns: 500 },
    );
  });

  test("a faulty layer keeps its denies, and its asks say where they come from", () => {
    const faulty: Layer = {
      scope: "project",
      standing: "faulty",
      permission: { bash: { "rm *": "deny", "git *": "ask" } },
    };
    const policy = policyOf({ "*": "allow" }, faulty);
    const rules = decide(policy, [run("rm x"), run("git log"), run("ls")]).findings.map(
      ({ rule }) => `${rule.action} ${rule.origin}`,
    );
    expect(rules).toEqual(["deny project", "ask project", "ask fail-closed"]);
    expect(findings(policy, run("ls"), [{ surface: "bash", pattern: "ls" }])).toEqual(["allow bash ls"]);
  });

  test("a changed file stands in for its accepted version, so a removed allow is gone and a removed deny is not", () => {
    const accepted: Layer = { scope: "project", permission: { bash: { ls: "allow", "rm *": "deny" } } };
    const current: Layer = {
      scope: "project",
      standing: "tighten-only",
      permission: { bash: { "rm *": "allow" } },
    };
    expect(findings(policyOf(accepted, current), [run("ls"), run("rm x")])).toEqual([
      "ask bash *",
      "deny bash rm *",
    ]);
  });
});

describe("suggested grants", () => {
  const doubt = fc.constantFrom<Layer["standing"]>("trusted", "trusted", "tighten-only", "faulty");

  test("clear every ask of the call, and lift no deny from any call", async () => {
    await fc.assert(
      fc.property(layers, doubt, anyCall, (layers, standing, call) => {
        const policy = policyOf(
          ...layers.map((layer, index) => (index === 1 ? { ...layer, standing } : layer)),
        );
        const grants = suggestGrants(decide(policy, call).findings, paths);
        expect(findings(policy, call, grants).filter((finding) => finding.startsWith("ask"))).toEqual([]);
        const denied = (grants: Grant[]) =>
          findings(policy, [...PLAIN, ...INTRICATE], grants).filter((text) => text.startsWith("deny"));
        expect(denied(grants)).toEqual(denied([]));
      }),
      { ...SEEDED, numRuns: 500 },
    );
  });

  test.each([
    ["plain allows", "allow"],
    ["allows that yield to a deny", { action: "allow", unlessDenied: true }],
  ] as const)("clear the call when they are saved as %s", async (_, ruling) => {
    await fc.assert(
      fc.property(permission, anyCall, (permission, call) => {
        const before = decide(policyOf(permission), call);
        fc.pre(before.action === "ask");
        const saved: Record<string, object | string> = { ...permission };
        for (const grant of suggestGrants(before.findings, paths)) {
          const family = /^(path|external_directory)$/.test(grant.surface);
          for (const surface of family
            ? [`${grant.surface}_read`, `${grant.surface}_write`]
            : [grant.surface]) {
            const value = saved[surface] ?? {};
            const rules = Object.entries(typeof value === "string" ? { "*": value } : value);
            // Such an allow cannot take the place of an ask that is itself an exception to a deny.
            fc.pre(ruling === "allow" || rules.every(([pattern]) => pattern !== grant.pattern));
            // Written last, after any rule with the same pattern has been taken out.
            saved[surface] = Object.fromEntries([
              ...rules.filter(([pattern]) => pattern !== grant.pattern),
              [grant.pattern, ruling],
            ]);
          }
        }
        expect(
          findings(policyOf(saved as Permission), call).filter((text) => !text.startsWith("allow")),
        ).toEqual([]);
      }),
      SEEDED,
    );
  });
});
