import { expect, test } from "vitest";
import { SURFACES, surfaceOf } from "../index.ts";

test("each surface has a kind, a direction and a verb, and any other name is a tool", () => {
  const described = [...SURFACES, "web_fetch", "constructor", "path_x"].map((name) => {
    const { kind, direction, verb } = surfaceOf(name);
    return [name, kind, direction, verb];
  });
  expect(described).toEqual([
    ["read", "file-tool", "read", "use the read tool on"],
    ["write", "file-tool", "write", "use the write tool on"],
    ["edit", "file-tool", "both", "use the edit tool on"],
    ["grep", "file-tool", "read", "use the grep tool on"],
    ["find", "file-tool", "read", "use the find tool on"],
    ["ls", "file-tool", "read", "use the ls tool on"],
    ["bash", "bash", undefined, "run"],
    ["mcp", "mcp", undefined, "call the MCP tool"],
    ["skill", "skill", undefined, "load the skill"],
    ["unresolved", "unresolved", undefined, "accept the unresolved"],
    ["irreversible", "irreversible", undefined, "accept the loss from"],
    ["network", "network", undefined, "connect to"],
    ["unsandboxed", "unsandboxed", undefined, "leave the sandbox to run"],
    ["path", "path", "both", "read and write"],
    ["path_read", "path", "read", "read"],
    ["path_write", "path", "write", "write"],
    ["path_load", "path", "read", "let programs load"],
    ["external_directory", "external_directory", "both", "read and write"],
    ["external_directory_read", "external_directory", "read", "read"],
    ["external_directory_write", "external_directory", "write", "write"],
    ["web_fetch", "tool", undefined, "use the web_fetch tool on"],
    ["constructor", "tool", undefined, "use the constructor tool on"],
    ["path_x", "tool", undefined, "use the path_x tool on"],
  ]);
});
