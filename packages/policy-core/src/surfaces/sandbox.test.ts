import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findings, gap, paths, policyOf, run, SEEDED, somewhere, touch, use } from "../../test/build.ts";
import { catchAll, decide, isFullyDenied, lintPolicy, lookup, parseHost, suggestGrants } from "../index.ts";

const inside = (text, rest = {}) => run(text, { contained: true, ...rest });
const suggested = (policy, access) => suggestGrants(decide(policy, [access]).findings, paths);

describe("@contained", () => {
  const bash = { "*": "ask", "git push *": "ask", "rm -rf *": "deny", "@contained": "allow" };
  const policy = policyOf({
    bash,
    unresolved: { $KEY: "ask", "@contained": "allow" },
    path: { "*.env": "deny" },
  });

  test.each([
    [inside("make"), ["allow bash @contained"]],
    [run("make"), ["ask bash *"]],
    [run("@contained"), ["ask bash *"]],
    [inside("make", { hijack: "PATH=./bin" }), ["allow bash @contained"]],
    [inside("git push"), ["ask bash git push *"]],
    [inside("rm -rf x"), ["deny bash rm -rf *"]],
    [inside("rm -fr x"), ["deny bash rm -rf *"]],
    [inside("/bin/rm -rf x", { aliases: [["rm", "-rf", "x"]] }), ["deny bash rm -rf *"]],
    [inside("sudo make", { role: "elevating" }), ["ask bash <indirection-bash-wrapper>"]],
    [inside(["make", gap("$X")]), ["allow bash @contained"]],
    [inside(["git", gap("$X")]), ["allow bash @contained", "ask unresolved *"]],
    [{ ...somewhere("src"), contained: true }, ["allow unresolved @contained"]],
    [{ ...somewhere("src"), contained: true, sources: ["$KEY"] }, ["ask unresolved $KEY"]],
    [somewhere("src"), ["ask unresolved *"]],
    [{ kind: "unresolved", source: "@contained", why: "" }, ["ask unresolved *"]],
  ])("%j", (access, expected) => {
    expect(findings(policy, access)).toEqual(expected);
  });

  test("never allows a command that an ask or a deny names, wherever that rule stands", () => {
    const rules = [
      ["*", "ask"],
      ["@contained", "allow"],
      ["npm *", "ask"],
      ["* publish", "deny"],
      ["@file-changes", "ask"],
    ];
    fc.assert(
      fc.property(fc.shuffledSubarray(rules, { minLength: 3 }), (some) => {
        const command = inside("npm publish", { changesOnlyFiles: true });
        expect(decide(policyOf({ bash: Object.fromEntries(some) }), [command]).action).not.toBe("allow");
      }),
      SEEDED,
    );
  });
});

test("a class of seen commands matches by its own proof, and is found among many rules", () => {
  const many = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`tool${at} *`, "deny"]));
  const policy = policyOf({ bash: { "@file-changes": "allow", "@git-local": "allow", ...many } });
  const commands = [
    run("mkdir a", { changesOnlyFiles: true }),
    run("git add a", { gitLocal: true }),
    run("git add a", { gitLocal: true, hijack: "PATH=." }),
    run("ls", { readOnly: true }),
  ];
  expect(findings(policy, commands)).toEqual([
    "allow bash @file-changes",
    "allow bash @git-local",
    "ask bash *",
    "ask bash *",
  ]);
});

describe("network", () => {
  const to = (host, port, rest = {}) => ({ kind: "network", host, port, ...rest });
  const actionOn = (pattern, action, access) =>
    decide(policyOf({ network: { [pattern]: action } }), [access]).findings[0]?.action;

  test.each([
    ["example.com", "EXAMPLE.com.", 443, true],
    ["Example.COM.", "example.com", undefined, true],
    ["example.com", "example.com.evil.test", 443, false],
    ["*.example.com", "a.b.example.com", 80, true],
    ["*.example.com", "example.com", 80, false],
    ["*.example.com", "evilexample.com", 80, false],
    ["example.com:443", "example.com", 443, true],
    ["example.com:443", "example.com", 4430, false],
    ["example.com:443", "example.com", undefined, false],
    ["*:22", "example.com", 22, true],
    ["bücher.example", "xn--bcher-kva.example", 443, true],
    ["2001:DB8:0::1", "[2001:db8::1]", 443, true],
    ["[2001:db8::1]:443", "2001:db8::1", 443, true],
    ["2001:db8::1", "2001:db8::1:443", undefined, false],
    ["192.0.2.*", "::ffff:192.0.2.7", 80, true],
    ["192.0.2.7", "0xc0000207", 80, true],
    ...["127.0.0.1", "127.1", "2130706433", "::1", "0.0.0.0", "LOCALHOST."].map((host) => [
      "localhost:5432",
      host,
      5432,
      true,
    ]),
    ["127.0.0.1", "localhost", 80, true],
  ])("%s on %s:%s is %s", (pattern, host, port, isMatch) => {
    const actions = ["allow", "deny"].map((action) => actionOn(pattern, action, to(host, port)));
    expect(actions).toEqual(isMatch ? ["allow", "deny"] : [undefined, undefined]);
  });

  test("another loopback address meets a deny on localhost, but not an allow", () => {
    expect(["allow", "deny"].map((action) => actionOn("localhost", action, to("127.0.0.2", 80)))).toEqual([
      undefined,
      "deny",
    ]);
  });

  const contained = true;
  test.each([
    [{ "*": "deny" }, to("example.com", 443), []],
    [{ "*": "allow" }, to("example.com", 443, { contained }), ["ask network *"]],
    [{ network: "deny" }, to("localhost", 80), ["deny network *"]],
    [{ network: "deny" }, to("localhost", 80, { contained }), []],
    [{ network: { "localhost:80": "ask" } }, to("::1", 80, { contained }), ["ask network localhost:80"]],
    [{}, to("localhost", 80, { contained, forwarded: true }), ["ask network *"]],
    [{ network: { "evil.test": "deny" } }, to(gap("$URL")), ["ask unresolved *"]],
    [{ network: { "evil.test": "deny" } }, to(gap("$URL"), undefined, { contained }), []],
    [{ network: { "example.com": "allow" } }, to(gap("$URL")), []],
  ])("under %j, %j", (permission, access, expected) => {
    expect(findings(policyOf(permission), access)).toEqual(expected);
  });

  test.each([
    [{}, "Example.com", "example.com"],
    [{}, "2001:db8::1", "[2001:db8::1]"],
    [{}, "127.0.0.1", "127.0.0.1:22"],
    [{ "*:22": "ask" }, "example.com", "example.com:22"],
  ])("under %j, the grant for %s is %s", (network, host, pattern) => {
    const [policy, access] = [policyOf({ network }), to(host, 22, { contained, forwarded: true })];
    const grants = suggested(policy, access);
    expect([grants, decide(policy, [access], grants).action]).toEqual([
      [{ surface: "network", pattern }],
      "allow",
    ]);
  });

  test("parseHost reads one host and nothing else", () => {
    expect(["A.test", "a.test:080", "::1", "[::1]:1"].map(parseHost)).toEqual([
      { host: "a.test" },
      { host: "a.test", port: 80 },
      { host: "[::1]" },
      { host: "[::1]", port: 1 },
    ]);
    const others = [
      "",
      "*.test",
      "http://a.test",
      "a.test/x",
      "me@a.test",
      "a.test:",
      "a.test:0",
      "a.test:65536",
      "a b",
      "[::g]",
    ];
    expect(others.filter(parseHost)).toEqual([]);
  });
});

describe("unsandboxed", () => {
  const leave = (command, needsHuman = false) => ({ kind: "unsandboxed", command, why: "", needsHuman });
  const policy = policyOf({
    "*": "allow",
    unsandboxed: { "gh *": "allow", "gh pr merge *": "ask", "docker *": "deny" },
  });

  test.each([
    [leave(run("git push")), ["ask unsandboxed *"]],
    [leave(run("gh pr view")), ["allow unsandboxed gh *"]],
    [leave(run(["gh", "pr", gap("$X")])), ["allow unsandboxed gh *", "ask unresolved *"]],
    [leave(run("gh pr view"), true), ["ask unsandboxed <needs-a-human>"]],
    [leave(run("docker ps"), true), ["deny unsandboxed docker *"]],
  ])("%j", (access, expected) => {
    expect(findings(policy, access)).toEqual(expected);
  });

  test("a grant covers the command's kin, but nothing destructive and nothing that needs a human", () => {
    const grants = suggested(policy, leave(run("git push origin main")));
    const calls = [
      leave(run("git push")),
      leave(run("git push -f", { destructive: true })),
      leave(run("git push"), true),
    ];
    expect(grants).toEqual([{ surface: "unsandboxed", pattern: "git push *" }]);
    expect(calls.map((access) => decide(policy, [access], grants).action)).toEqual(["allow", "ask", "ask"]);
    expect(suggested(policy, calls[2])).toEqual([]);
  });
});

describe("path_load", () => {
  const load = (path) => ({ ...touch("read", path), loads: true });
  const global = { path: { "*.env": "deny", "*.key": "deny" }, path_load: { "*.env": "ask" } };

  test("follows the rules for reading, except where it has its own", () => {
    expect(findings(policyOf({ path_read: global.path }), load(".env"))).toEqual(["deny path_load *.env"]);
    expect(findings(policyOf(global), [load(".env"), load("a.key"), touch("read", ".env")])).toEqual([
      "ask path_load *.env",
      "deny path_load *.key",
      "deny path_read *.env",
    ]);
  });

  test("a later file's deny on path holds for loading too", () => {
    const policy = policyOf(global, { scope: "project", permission: { path: { "prod.env": "deny" } } });
    expect(findings(policy, load("prod.env"))).toEqual(["deny path_load prod.env"]);
  });

  test("a grant is for the one file, and does not let it be read", () => {
    const policy = policyOf({ path: { ".env.*": "ask" } });
    const grants = suggested(policy, load(".env.a"));
    const actions = [load(".env.a"), load(".env.b"), touch("read", ".env.a")].map(
      (access) => decide(policy, [access], grants).action,
    );
    expect(actions).toEqual(["allow", "ask", "ask"]);
  });
});

test.each(["network", "unsandboxed", "path_load"])(
  "a tool named %s is governed as any other tool",
  (name) => {
    const cases = [
      [{ "*": "allow", path: "deny" }, "allow"],
      [{ "*": "deny" }, "deny"],
      [{ "*": "allow", [name]: "deny" }, "deny"],
      [{ "*": "allow", [`${name.slice(0, 6)}*`]: "deny" }, "deny"],
      [{}, "ask"],
    ];
    for (const [permission, action] of cases) {
      const policy = policyOf(permission);
      const byCall = [use(name), use(name, "a.ts")].map((access) => decide(policy, [access]).action);
      expect([...byCall, catchAll(policy, name).action, isFullyDenied(policy, name)]).toEqual([
        action,
        action,
        action,
        action === "deny",
      ]);
    }
  },
);

test("a place matches the paths in it, and no file of its name", () => {
  const policy = policyOf({ external_directory_read: { "@skills": "allow" } });
  const outside = touch("read", "/opt/a.md");
  const linked = { ...outside, path: { ...outside.path, relative: ["@skills"] } };
  const accesses = [{ ...outside, place: "@skills" }, { ...outside, place: "@worktrees" }, linked];
  expect(accesses.map((access) => decide(policy, [access]).action)).toEqual(["allow", "ask", "ask"]);
});

test("lookup knows the surfaces", () => {
  const policy = policyOf({ network: { "*.test:443": "allow" }, unsandboxed: { "gh *": "allow" } });
  const questions = [
    ["network", "a.test:443"],
    ["network", "a.test"],
    ["unsandboxed", "gh pr"],
    ["unsandboxed", "docker"],
  ];
  expect(questions.map(([surface, value]) => lookup(policy, surface, value).action)).toEqual([
    "allow",
    "ask",
    "allow",
    "ask",
  ]);
});

test.each([
  ["network", "https://a.test/x", 'never matches: rules see only the host and the port. Write "a.test"'],
  ["network", ".a.test", 'never matches: rules see only the host and the port. Write "*.a.test"'],
  ["network", "10.0.0.0/8", 'never matches: it is a range of addresses. Use "*", as in "10.0.*"'],
  [
    "network",
    "a.test:https",
    'never matches: write one host, as "example.com", "*.example.com" or "localhost:5432"',
  ],
  ["bash", "@file-change", 'looks like a misspelling. Write "@file-changes"'],
  ["unresolved", "contained", 'looks like a misspelling. Write "@contained"'],
  ["unsandboxed", "@contained", 'never matches: it only has a meaning on "bash" and "unresolved"'],
  ["path", "@worktrees", 'names a place only on "external_directory"'],
  ...["*.a.test", "10.0.*", "localhost:*", "*:22", "::1", "[::1]:80"].map((pattern) => ["network", pattern]),
  ["unsandboxed", "@read-only"],
])("the warning for %s %s", (surface, pattern, why) => {
  const warnings = lintPolicy(
    [{ scope: "global", permission: { [surface]: { [pattern]: "allow" } } }],
    paths,
  );
  expect(warnings.map(({ message }) => message)).toEqual(why ? [expect.stringContaining(why)] : []);
});
