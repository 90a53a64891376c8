import { expect, test } from "vitest";
import { findings, policyOf, somewhere } from "../../test/build.ts";
import { type Access, type Caution, decide, type Permission } from "../index.ts";

const ASKS = "ask unresolved *";
const SECRETS: Permission = { "*": "allow", path: { "*.env": "deny", "~/.ssh/*": "deny" } };
const OUTSIDE: Permission = {
  "*": "allow",
  external_directory: { "*": "ask", "/tmp/*": "allow", "/opt/pub/*": "allow" },
};

test.each<[Permission, Parameters<typeof somewhere>, string[]]>([
  [{ "*": "allow" }, [undefined], []],
  [{ "*": "deny" }, ["src"], []],
  [{ "*": "deny" }, [undefined], [ASKS]],
  [SECRETS, ["src", ".ts"], []],
  [SECRETS, ["src"], [ASKS]],
  [SECRETS, [undefined, ".ts"], [ASKS]],
  [SECRETS, [undefined, "/.env"], ["deny path_read *.env"]],
  [SECRETS, ["/home/dev/.ssh", ".pub"], ["deny path_read ~/.ssh/*"]],
  [SECRETS, ["/home/dev", ".ts", "notes"], []],
  [SECRETS, ["/home/dev", ".ts", ".s"], [ASKS]],
  [SECRETS, ["/", ".ts", "home/"], [ASKS]],
  [{ "*": "allow", path: { "*": "deny", "src/*": "allow" } }, ["src"], []],
  [{ "*": "allow", path: { "*": "deny", "src/*": "allow" } }, ["."], [ASKS]],
  [{ "*": "allow", path: { "*": "ask", "*.md": "allow" } }, [undefined, ".md"], []],
  [{ "*": "allow", path: "ask" }, [undefined], [ASKS]],
  [{ "*": "allow", path: { "*": "ask", "*.env": "deny" } }, ["src"], ["ask path_read *", ASKS]],
  [{ "*": "allow", path: { ".env": "deny" } }, [undefined, "/.env"], [ASKS]],
  [{ "*": "allow", path: { ".env": "deny" } }, ["/home"], [ASKS]],
  [{ "*": "allow", path: { ".env": "deny" } }, ["/opt"], []],
  [{ "*": "allow", path: { "/opt/a": "deny" } }, ["/home"], []],
  [{ "*": "allow", path: { "/opt/a": "deny" } }, ["/opt", "/a"], [ASKS]],
  [{ "*": "allow", path: { "/opt/ba": "deny" } }, ["/opt", "/a", "b"], []],
  [{ "*": "allow", path: { "/opt/a": "deny" } }, [undefined, "", "src/"], [ASKS]],
  [{ "*": "allow", path: { "/opt/ts": "deny" } }, ["/opt", ".ts"], []],
  [{ "*": "allow", path: "ask" }, ["/home/dev"], [ASKS]],
  [{ "*": "allow", path_write: "deny" }, ["src"], []],
  [OUTSIDE, ["src"], []],
  [OUTSIDE, ["/tmp"], []],
  [OUTSIDE, [undefined, "/y.go"], [ASKS]],
  [OUTSIDE, ["/etc"], ["ask external_directory_read *"]],
  [OUTSIDE, ["/opt"], [ASKS]],
  [OUTSIDE, ["/home/dev"], [ASKS]],
  [{ external_directory: "deny", unresolved: "allow" }, ["/etc"], ["deny external_directory_read *"]],
  [{ external_directory: "deny", path: { "*.env": "ask" } }, ["/etc"], ["deny external_directory_read *"]],
  [{ external_directory: "deny" }, ["/home"], [ASKS]],
  [{ ...OUTSIDE, unresolved: { $X: "allow" } }, [undefined], ["allow unresolved $X"]],
  [{ ...OUTSIDE, unresolved: "deny" }, [undefined], ["deny unresolved *"]],
  [{ "**": "allow", external_directory: "ask" }, [undefined], [ASKS]],
])("%j on a path beneath and ending %j", (permission, shape, expected) => {
  expect(findings(policyOf(permission), somewhere(...shape))).toEqual(expected);
  const many = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`/mnt/${n}`, "allow" as const]));
  const path = typeof permission.path === "object" ? { ...many, ...permission.path } : permission.path;
  expect(findings(policyOf(path ? { ...permission, path } : permission), somewhere(...shape))).toEqual(
    expected,
  );
});

test("every source must be allowed", () => {
  const policy = policyOf({ unresolved: { "$(go env *)": "allow" } });
  const verdict = decide(policy, [{ ...somewhere(undefined), sources: ["$(go env GOPATH)", "$Y"] }]);
  expect(
    verdict.findings.map(({ action, value, note, clearedBy }) => [action, value, note, clearedBy]),
  ).toEqual([
    ["allow", "$(go env GOPATH)", "it may be outside the project", "yolo"],
    ["ask", "$Y", "it may be outside the project", "yolo"],
  ]);
  expect(findings(policy, { ...somewhere(undefined), sources: [] })).toEqual([ASKS]);
});

test("a partial path is shown with its source, and names the rule that it may match", () => {
  const found = decide(policyOf({ path: { "*.pem": "deny" } }), [somewhere("/etc", "m", "a")]).findings;
  expect(found.map(({ value, note }) => [value, note])).toEqual([
    ["/etc/a$Xm", undefined],
    ["$X", 'its value is only known at run time, and may match the rule "*.pem" (deny) on path'],
  ]);
  const [finding] = decide(policyOf({ path: "ask" }), [somewhere(undefined)]).findings;
  expect(finding?.note).toBe("its value is only known at run time, and may match the default (ask) on path");
});

test("a grant for a directory settles the asks beneath it, but not a deny that may be there", () => {
  const grants = [{ surface: "external_directory_read", pattern: "/opt/*" }];
  expect(findings(policyOf(OUTSIDE), somewhere("/opt"), grants)).toEqual([]);
  expect(
    findings(policyOf({ external_directory: { "/opt/key": "deny" } }), somewhere("/opt"), grants),
  ).toEqual(["allow external_directory_read /opt/*", ASKS]);
});

const unseen: Access = { kind: "unresolved", source: "$CODE", why: "it is built at run time" };

test.each<[Permission, string[]]>([
  [{ "*": "allow" }, []],
  [{ "*": "allow", read: "deny", bash: { "rm *": "deny", "*": "allow", ls: "allow" } }, []],
  [{ bash: "allow", external_directory: "allow" }, []],
  [{ bash: "allow" }, [ASKS]],
  [{ external_directory: "allow", bash: { ls: "allow" } }, [ASKS]],
  [{ "*": "allow", bash: { "rm *": "deny" } }, [ASKS]],
  [{ "*": "allow", path_write: { "*.env": "ask" } }, [ASKS]],
  [{ "*": "allow", external_directory_write: "ask" }, [ASKS]],
  [{ unresolved: { $CODE: "allow" } }, ["allow unresolved $CODE"]],
])("unseen code under %j", (permission, expected) => {
  expect(findings(policyOf(permission), unseen)).toEqual(expected);
});

test("unseen code asks while a file is faulty, and a wildcard grant does not reach it", () => {
  const policy = policyOf({ "*": "allow" }, { scope: "project", standing: "faulty", permission: {} });
  expect(findings(policy, unseen, [{ surface: "*", pattern: "*" }])).toEqual([ASKS]);
});

test.each<[Caution, Permission, string]>([
  ["syntax", { "*": "allow", unresolved: "allow" }, "ask unresolved <unparseable-bash-command> human-once"],
  ["syntax", { unresolved: { "a *": "allow" } }, "ask unresolved <unparseable-bash-command> human-once"],
  ["syntax", { unresolved: "deny" }, "deny unresolved * human-once"],
  ["syntax", { bash: { "a *": "deny" } }, "deny bash a * human-once"],
  ["reaches-denied", { "*": "allow", bash: "deny" }, "ask unresolved <reaches-denied> yolo"],
  [
    "protected",
    { "*": "allow", path: "allow", unresolved: { "a *": "allow" } },
    "ask path_write <protected> human-once",
  ],
  ["refused", { "*": "allow", unresolved: { "a *": "allow" } }, "deny unresolved <refused> human-once"],
])("the caution %s under %j", (caution, permission, expected) => {
  const found = decide(policyOf(permission), [
    { kind: "caution", caution, value: "a (", why: "because" },
  ]).findings;
  const lines = found.map(
    ({ action, surface, rule, clearedBy, note }) =>
      `${action} ${surface} ${rule.pattern} ${clearedBy} ${note}`,
  );
  expect(lines).toEqual([`${expected} because`]);
});

test.each<Caution>(["protected", "syntax"])("no grant clears the caution %s", (caution) => {
  const grants = ["*", "path", "path_write", "unresolved"].map((surface) => ({ surface, pattern: "*" }));
  expect(decide(policyOf(), [{ kind: "caution", caution, value: "/a", why: "" }], grants).action).toBe("ask");
});

test("each source keeps its own finding when several books have their say", () => {
  const policy = policyOf(
    {},
    { scope: "project", standing: "tighten-only", permission: { unresolved: { $Y: "deny" } } },
  );
  expect(findings(policy, { ...somewhere(undefined), sources: ["$X", "$Y"] })).toEqual([
    ASKS,
    "deny unresolved $Y",
  ]);
});

test("a targeted rule outside the project is named, and the root is shown with one slash", () => {
  const [outside] = decide(policyOf({ "*": "allow", external_directory: { "/opt/*": "ask" } }), [
    somewhere(undefined),
  ]).findings;
  expect(outside?.note).toContain('the rule "/opt/*" (ask) on external_directory');
  expect(decide(policyOf({ path: "deny" }), [somewhere("/")]).findings[0]?.value).toBe("/$X");
});
