import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { scratch } from "../../../../testkit/index.ts";
import { openGate } from "../index.ts";

async function setUp(permission: object) {
  const world = scratch({ config: { permission } });
  const gate = await openGate({ cwd: world.project, home: world.home, env: world.env });
  const { mcpFile } = gate.host.layout.global;
  mkdirSync(dirname(mcpFile), { recursive: true });
  writeFileSync(mcpFile, JSON.stringify({ mcpServers: { wiki: {}, wiki_admin: {} } }));
  const actionOf = async (toolName: string, input: Record<string, unknown>) =>
    (await gate.assess({ toolName, input })).verdict.action;
  return { world, gate, actionOf };
}

test.each<[object, string[]]>([
  [{ "*": "allow", mcp: "deny" }, ["deny", "deny", "deny", "deny"]],
  [{ "*": "deny", mcp: { "*": "ask", "wiki:*": "allow" } }, ["allow", "ask", "allow", "ask"]],
  [{ mcp: { "*": "ask", mcp_list: "allow" } }, ["ask", "ask", "allow", "allow"]],
  [{ mcp: { "*": "allow", wiki_admin: "deny" } }, ["allow", "deny", "allow", "deny"]],
  [{ mcp: "ask", read_mcp_resource: "allow" }, ["allow", "allow", "ask", "ask"]],
])("the resource tools under %j", async (permission, expected) => {
  const { actionOf } = await setUp(permission);
  expect([
    await actionOf("read_mcp_resource", { server: "wiki", uri: "page://a" }),
    await actionOf("read_mcp_resource", { server: " wiki_admin", uri: "page://a" }),
    await actionOf("list_mcp_resource_templates", { server: "wiki" }),
    await actionOf("list_mcp_resources", {}),
  ]).toEqual(expected);
});

test("a resource that is a denied file is denied", async () => {
  const { world, actionOf } = await setUp({ "*": "allow", path: { "*.key": "deny" } });
  const uri = pathToFileURL(`${world.project}/site.key`).href;
  expect(await actionOf("read_mcp_resource", { server: "wiki", uri })).toBe("deny");
});

test.each<[object, boolean]>([
  [{ "*": "allow", mcp: "deny" }, true],
  [{ "*": "deny", mcp: { "wiki:*": "allow" } }, false],
  [{ mcp: "allow", read_mcp_resource: "deny" }, true],
])("under %j a resource tool is hidden: %s", async (permission, expected) => {
  expect((await setUp(permission)).gate.isToolDenied("read_mcp_resource")).toBe(expected);
});
