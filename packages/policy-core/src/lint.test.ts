import { expect, test } from "vitest";
import { paths } from "../test/build.ts";
import { type Layer, lintPolicy, type Permission } from "./index.ts";

const lint = (...permissions: Permission[]) => {
  const layers = permissions.map(
    (permission, index): Layer => ({ scope: index ? "project" : "global", permission }),
  );
  return lintPolicy(layers, { ...paths, tools: ["reader"] }).map(({ message }) => message);
};

test.each<[Permission, string]>([
  [{ bsah: { "rm *": "deny" } }, '"bsah" is not a known surface or tool. Did you mean "bash"?'],
  [{ powershel: "deny" }, 'Did you mean "powershell"?'],
  [{ raeder: "deny" }, 'Did you mean "reader"?'],
  [{ read: { "./src/a": "deny", "src/*": "allow" } }, '"src/*" comes later'],
  [{ Shell: "deny" }, 'Did you mean "bash"?'],
  [{ LS: "deny" }, 'Did you mean "ls"?'],
  [{ "external-directory": "deny" }, 'Did you mean "external_directory"?'],
  [
    { bash: { "rm *": "deny", "*": "allow" } },
    'The rule "rm *" on "bash" never decides: the last match wins, and "*" comes later. Move it after that rule.',
  ],
  [{ bash: { "git push *": "deny", "git *": "allow" } }, '"git *" comes later'],
  [{ bash: { "@read-only": "allow", "*": "ask" } }, '"*" comes later'],
  [{ path: { "~/.ssh/*": "deny", "/home/dev/*": "allow" } }, '"/home/dev/*" comes later'],
  [{ bash: { "curl * | sh": "deny" } }, "never matches a pipeline or a chain"],
  [{ bash: { "cd a && make": "allow" } }, "never matches a pipeline or a chain"],
  [{ bash: { "echo * > *": "deny" } }, "never matches a redirect"],
  [{ bash: { "rm ": "deny" } }, "starts or ends with a space"],
  [{ bash: { "@readonly": "allow" } }, 'Write "@read-only"'],
  [{ bash: { "<opaque-bash-wrapper>": "allow" } }, "that is a label"],
  [{ bash: { action: "deny" } }, "is read as a pattern"],
  [{ bash: { "": "deny" } }, "it is empty"],
  [{ read: { "@read-only": "allow" } }, 'only has a meaning on "bash"'],
  [{ external_directory: { "../lib/*": "allow" } }, 'an allow cannot hold ".."'],
  [{ path: { "secrets/": "deny" } }, 'Write "secrets/*"'],
  [{ fetch: { "https://*": "deny" } }, "rules cannot see the arguments of this tool"],
  [{ mcp: { "*": "ask", mcp__gh__pr: "allow" } }, 'Write it as "server:tool" or "server:*"'],
  [{ mcp: { "*": "deny", gh: "allow" } }, 'does not override "*"'],
  [{ "*": "allow", bash: { "rm *": "deny" } }, "also allows every shell command"],
])("%j is warned of", (permission, part) => {
  expect(lint(permission)).toEqual([expect.stringContaining(part)]);
});

test.each<Permission>([
  { "*": "allow", bash: "allow" },
  { "*": "deny", reader: "ask", lsp: "ask", task: "ask", "rea?": { a: "ask" }, path_reed: "ask" },
  { bash: { "*": "ask", "git *": "allow", "git push *": "deny", "@read-only": "allow", "@*": "ask" } },
  {
    bash: {
      "git log *": "allow",
      "git *": "allow",
      "ls *": "deny",
      "ls ?*": "allow",
      "a*": "deny",
      "a?": "ask",
    },
  },
  { bash: { "jq '.a | .b' *": "allow" }, powershell: { "dir *": "allow" }, skill: { a: "allow" } },
  { path: { "../*": "deny", "/": "deny", "*.env": "deny" }, path_read: "allow" },
  { mcp: { "*": "ask", "gh_*": "allow", "lab:*": "deny" } },
  { mcp: { "*": "deny", "gh:*": "allow", "lab:pr": "allow", mcp_list: "allow" } },
  { mcp: { "*": "allow", gh: "allow" } },
  { bash: { "ls *": "deny", "ls ?*": "ask", "x *": "deny", x: "ask", "./a": "deny", a: "ask" } },
  { mcp: { x: "deny", gh: "allow" } },
])("%j is clean", (permission) => {
  expect(lint(permission)).toEqual([]);
});

test("a later scope may override a rule, but is told when its own is hidden", () => {
  expect(lint({ bash: { "git push *": "deny" } }, { bash: { "git *": "allow" } })).toEqual([]);
  const hidden = lint({ bash: { "git push *": "ask", "git *": "ask" } }, { bash: { "git push *": "deny" } });
  expect(hidden).toEqual([expect.stringContaining('"git push *" on "bash" never decides')]);
});

test("a warning has its file and line", () => {
  const permission: Permission = { "*": "allow", pth: "deny", read: { "a/": "deny" } };
  const locate = (path: readonly string[]) => ({ line: path.join("").length, offset: 0 });
  const warnings = lintPolicy([{ scope: "global", file: "a.json", permission, locate }]);
  expect(warnings.map(({ file, line }) => `${file}:${line}`)).toEqual(["a.json:3", "a.json:6", "a.json:1"]);
});
