import { expect, test } from "vitest";
import { findings, policyOf } from "../../test/build.ts";
import { decide, mcpTargets, mcpToolTargets, type Permission } from "../index.ts";

test.each<[unknown, string]>([
  [{ server: "gh", tool: "pr" }, "gh_pr gh:pr gh pr mcp_call"],
  [{ tool: "gh:pr" }, "gh_pr gh:pr gh pr mcp_call"],
  [{ tool: "gh:pr", server: "lab" }, "lab_pr lab:pr lab pr gh:pr mcp_call"],
  [{ tool: "gh_pr" }, "gh_pr gh:pr gh pr mcp_call"],
  [{ tool: "gh_pro_pr" }, "gh_pro_pr gh_pro:pr gh_pro pr mcp_call"],
  [{ tool: "pr_gh" }, "gh_pr_gh gh:pr_gh gh pr_gh mcp_call"],
  [{ tool: " high " }, "high mcp_call"],
  [{ tool: ":pr", server: "gh" }, "gh_:pr gh::pr gh :pr mcp_call"],
  [{ tool: ":pr" }, ":pr mcp_call"],
  [{ tool: "gh:" }, "gh: mcp_call"],
  [{ describe: "gh:pr" }, "gh_pr gh:pr gh pr mcp_describe"],
  [{ connect: "gh" }, "mcp_connect_gh gh mcp_connect"],
  [{ search: "issues" }, "issues mcp_search"],
  [{ search: "issues", server: "gh" }, "mcp_server_gh gh issues mcp_search"],
  [{ server: "gh" }, "mcp_server_gh gh mcp_list"],
  [{ tool: 7, server: " " }, "mcp_status"],
  [null, "mcp_status"],
])("the proxy's targets for %j", (input, expected) => {
  expect(mcpTargets(input, ["gh", "gh_pro"]).join(" ")).toBe(`${expected} mcp`);
});

test.each([
  ["mcp__gh__pr", undefined, "gh_pr gh:pr gh pr"],
  ["mcp__my_srv__get", "my-srv", "my-srv_get my-srv:get my-srv my_srv_get my_srv:get my_srv get"],
  ["mcp__a__b__get", "a__b", "a__b_get a__b:get a__b get"],
  ["mcp__a__b__get", undefined, "a_b__get a:b__get a b__get"],
  ["mcp__lone", undefined, "lone_ lone: lone"],
  ["mcp__short__get", "long", "long_get long:get long short_get short:get short get"],
])("the targets of %s on %s", (name, server, expected) => {
  expect(mcpToolTargets(name, server).join(" ")).toBe(`${expected} ${name} mcp_call mcp`);
});

test.each<[Permission, object, string]>([
  [{}, { tool: "gh:pr" }, "ask * gh_pr"],
  [{ "*": "deny", mcp: { gh: "allow" } }, { tool: "gh:pr" }, "allow gh gh"],
  [{ mcp: { "*": "ask", "gh_*": "allow" } }, { tool: "gh:pr" }, "allow gh_* gh_pr"],
  [{ mcp: { "*": "allow", "gh:*": "deny" } }, { tool: "gh:pr" }, "deny gh:* gh:pr"],
  [{ mcp: { gh_pr: "deny", gh: "allow" } }, { tool: "gh:pr" }, "deny gh_pr gh_pr"],
  [{ mcp: { gh_pr: "allow", gh: "deny" } }, { tool: "gh:pr" }, "deny gh gh"],
  [{ mcp: { gh: "deny", gh_pr: "allow" } }, { tool: "gh:pr" }, "allow gh_pr gh_pr"],
  [{ mcp: { gh_pr: "ask", gh: "ask" } }, { tool: "gh:pr" }, "ask gh_pr gh_pr"],
  [{ mcp: { "*": "ask", gh: "allow" } }, { tool: "gh:pr" }, "ask * gh_pr"],
  [{ "*": "deny", mcp: { "gh_*": "allow", x: "deny" } }, { server: "lab" }, "allow mcp_list mcp_list"],
  [{ "*": "deny", mcp: { "gh_*": "ask" } }, { server: "lab" }, "deny * mcp_server_lab"],
  [{ mcp: { "*": "deny", "gh_*": "allow" } }, {}, "deny * mcp_status"],
  [{ mcp: { "*": "deny", "gh:*": "allow" } }, { tool: "gh:pr" }, "allow gh:* gh:pr"],
  [{ mcp: { "*": "deny", "gh:*": "ask" } }, { tool: "gh:pr" }, "ask gh:* gh:pr"],
  [{ mcp: { "*": "deny", "gh:*": "allow" } }, { connect: "gh" }, "allow gh:* gh:"],
  [{ mcp: { "gh:*": "allow", "*": "ask" } }, { tool: "gh:pr" }, "ask * gh_pr"],
  [{ mcp: { "*": "ask", "gh:*": "allow" } }, { tool: "gh_pro:pr" }, "ask * gh_pro_pr"],
  [{ mcp: { "gh:*": "allow" } }, { tool: "gh:pr", server: "lab" }, "ask * lab_pr"],
  [{ mcp: { "*": "ask", gh_pr: "deny", "gh:*": "allow" } }, { tool: "gh:pr" }, "deny gh_pr gh_pr"],
  [{ mcp: { "*": "deny", mcp_describe: "allow" } }, { describe: "gh:pr" }, "allow mcp_describe mcp_describe"],
  [{ mcp: { "*": "ask", mcp_search: "allow" } }, { search: "bugs" }, "allow mcp_search mcp_search"],
  [{ mcp: { "*": "ask", mcp_list: "allow" } }, { tool: "gh:mcp_list" }, "ask * gh_mcp_list"],
  [{ mcp: { "*": "ask", "gh:*": "deny", mcp_list: "allow" } }, { server: "gh" }, "deny gh:* gh:"],
  [
    { mcp: { "*": "ask", gh_pr: "allow", gh: "deny", mcp_describe: "allow" } },
    { describe: "gh:pr" },
    "deny gh gh",
  ],
])("%j on %j", (permission, input, expected) => {
  const found = decide(policyOf(permission), [
    { kind: "mcp", tool: "mcp", targets: mcpTargets(input) },
  ]).findings;
  expect(found.map(({ action, rule, value }) => `${action} ${rule.pattern} ${value}`)).toEqual([expected]);
});

test("any allow lets the agent discover tools, but not call them", () => {
  const policy = policyOf({ mcp: { "gh_*": "allow" } });
  const inputs = [{}, { server: "a" }, { search: "a" }, { describe: "a" }, { connect: "a" }, { tool: "a" }];
  const verdict = decide(
    policy,
    inputs.map((input) => ({ kind: "mcp", tool: "mcp", targets: mcpTargets(input) })),
  );
  expect(verdict.findings.map(({ rule, clearedBy }) => `${rule.origin} ${clearedBy}`)).toEqual([
    ...Array(5).fill("baseline link"),
    "builtin link",
  ]);
  expect(findings(policyOf({ skill: { a: "allow" } }), { kind: "skill", name: "mcp_list" })).toEqual([
    "ask skill *",
  ]);
});

test.each<[Permission, string[]]>([
  [{ "*": "deny", mcp: "allow" }, ["allow mcp *"]],
  [{ mcp: "ask", "mcp__gh__*": "allow" }, ["allow mcp__gh__pr *"]],
  [{ mcp: "allow", mcp__gh__pr: "deny" }, ["deny mcp__gh__pr *"]],
  [{ mcp: { gh: "deny" }, mcp__gh__pr: "allow" }, ["allow mcp__gh__pr *", "deny mcp gh"]],
])("a server's own tool under %j", (permission, expected) => {
  const tool = "mcp__gh__pr";
  expect(findings(policyOf(permission), { kind: "mcp", tool, targets: mcpToolTargets(tool) })).toEqual(
    expected,
  );
});
