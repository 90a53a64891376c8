import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findings, gap, paths, policyOf, run, SEEDED, somewhere, touch, use } from "../test/build.ts";
import { naiveMatch } from "../test/model.ts";
import {
  type Access,
  type Action,
  decide,
  type Grant,
  type Layer,
  mcpTargets,
  type Permission,
  suggestGrants,
} from "./index.ts";

const ACTIONS = ["allow", "ask", "deny"] as const;
const SCOPES = ["global", "project", "agent", "project-agent"] as const;
const severity = (action: Action) => ACTIONS.indexOf(action);
const action = fc.constantFrom(...ACTIONS);
const rulesOf = (...patterns: string[]) =>
  fc.oneof(
    { weight: 1, arbitrary: action },
    {
      weight: 4,
      arbitrary: fc.dictionary(fc.constantFrom("*", ...patterns), action, {
        maxKeys: 4,
        noNullPrototype: true,
      }),
    },
  );
const onFiles = rulesOf("*.env", "src/*", "src/a.ts", "/home/dev/*", "/etc/*", "/etc/hosts", "*/?.ts");
const permission = fc.record(
  {
    "*": action,
    bash: rulesOf(
      "git *",
      "git push *",
      "git status",
      "rm *",
      "* -f",
      "rm -rf *",
      "@read-only",
      "xargs rm *",
      "sudo *",
    ),
    read: onFiles,
    path: onFiles,
    path_write: onFiles,
    external_directory: onFiles,
    external_directory_read: onFiles,
    mcp: rulesOf("gh_*", "gh", "mcp_call", "mcp_search"),
    unresolved: rulesOf("$X"),
  },
  { requiredKeys: [], noNullPrototype: true },
) as fc.Arbitrary<Permission>;
const layers = fc
  .subarray([...SCOPES])
  .chain((scopes) =>
    fc.tuple(...scopes.map((scope) => permission.map((permission): Layer => ({ scope, permission })))),
  );

const FILES = [
  "src/a.ts",
  ".env",
  "src/b.env",
  "/etc/hosts",
  "/home/dev/x.ts",
  "/opt/a.env",
  "/x.ts",
  "src",
  "/etc",
];
const PLAIN: Access[] = [
  ...["git status", "git push", "git push -f", "rm -rf x", "rm x", "ls"].map((text) => run(text)),
  run("git log", { readOnly: true }),
  ...FILES.flatMap((file) => [
    touch("read", file),
    touch("write", file),
    touch("both", file),
    use("read", file),
  ]),
  use("fetch"),
];
const INTRICATE: Access[] = [
  run("git -C src push origin", { aliases: [["git", "push", "origin"]] }),
  run("/bin/rm -rf x", { aliases: [["rm", "-rf", "x"]] }),
  run(["git", "-C", "src", "push", gap("$X")], { aliases: [["git", "push", gap("$X")]] }),
  run("git status", { hijack: "PATH=*:./bin" }),
  run(["rm", gap("$Y")], { hijack: "PATH=./bin" }),
  run("sudo ls", { role: "elevating" }),
  run("timeout 5 git push -f", { role: "transparent" }),
  run(["rm", gap("<stdin>", { splits: true })], { typed: "rm", wrappers: [run("xargs rm")] }),
  run(["git", gap("$X")]),
  run(["rm", gap("$(ls *.log)", { splits: true })]),
  run([gap("$X"), "-f"]),
  run(["rm", "a.log", "b.log"], { typed: "rm *.log" }),
  run("rm -rf *"),
  ...[undefined, "src", "/etc", "/home/dev", "/"].flatMap((root) => [
    somewhere(root),
    somewhere(root, ".ts"),
  ]),
  touch("both", "/opt/a*b/c.ts"),
  { kind: "unresolved", source: "eval $X", why: "it is built at run time" },
  { kind: "caution", caution: "syntax", value: "echo *(", why: "it does not parse" },
  ...[{ tool: "gh:issues" }, { tool: "lone" }, { search: "a*" }, { connect: "gh" }, {}].map(
    (input): Access => ({ kind: "mcp", tool: "mcp", targets: mcpTargets(input) }),
  ),
  { kind: "skill", name: "deploy" },
  { kind: "tool", tool: "powershell", text: "Get-Item *" },
];
const anyCall = fc.array(fc.oneof(fc.constantFrom(...PLAIN), fc.constantFrom(...INTRICATE)), {
  minLength: 1,
  maxLength: 2,
});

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

  test("gives the same verdicts", async () => {
    await fc.assert(
      fc.property(layers, fc.array(fc.constantFrom(...PLAIN), { maxLength: 3 }), (layers, accesses) => {
        const worst = Math.max(0, ...accesses.flatMap((access) => model(layers, access)).map(severity));
        expect(decide(policyOf(...layers.toReversed()), accesses).action).toBe(ACTIONS[worst]);
      }),
      SEEDED,
    );
  });

  test("finds the same rule among hundreds", async () => {
    const word = fc.constantFrom("git", "push", "-f", "main", "x", "é😀é");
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
