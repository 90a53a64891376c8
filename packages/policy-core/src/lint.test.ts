import { expect, test } from "vitest";
import { paths } from "../test/build.ts";
import { type Layer, lintPolicy, type Permission } from "./index.ts";

const isDirectory = (path: string) => /(?:^|notes|src|dev|project)\/?$/.test(path);
const lint = (...permissions: Permission[]) => {
  const layers = permissions.map(
    (permission, index): Layer => ({ scope: index ? "project" : "global", permission }),
  );
  return lintPolicy(layers, { ...paths, tools: ["reader"], isDirectory }).map(({ message }) => message);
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
  [{ bash: { "curl:*": "deny" } }, 'Write "curl *", or "curl:?*" if you mean the colon'],
  [{ bash: { "git commit:*": "ask" } }, 'Write "git commit *"'],
  [{ bash: { "rm -rf:*": "deny" } }, 'Write "rm -rf *"'],
  [{ bash: { "gh pr view:*": "allow" } }, 'Write "gh pr view *"'],
  [{ bash: { "npm run:*": "allow" } }, 'Write "npm run *"'],
  [{ bash: { "pnpm publish:*": "deny" } }, 'Write "pnpm publish *"'],
  [{ bash: { "Bash(git commit:*)": "deny" } }, 'Write "git commit *" on "bash"'],
  [{ path: { "Read(./.env)": "deny" } }, 'Write "./.env" on "read"'],
  [{ read: { "//etc/*": "deny" } }, 'Write "/etc/*"'],
  [{ mcp__github: "deny" }, 'Did you mean "mcp__github__*"?'],
  [{ MultiEdit: "deny" }, 'Did you mean "edit"?'],
  [{ bash: { "^rm .*": "deny" } }, "not a regular expression"],
  [{ path: { "*.{pem,key}": "deny" } }, "braces, which are not expanded"],
  [{ path: { "!*.md": "deny" } }, "does not negate"],
  [{ path: { "$PWD/a/*": "deny" } }, "a variable that is not filled in"],
  [{ path: { "keys/**/*.txt": "deny" } }, 'Add "keys/*.txt"'],
  [{ bash: { "git  push *": "deny" } }, 'holds a doubled space. Write "git push *"'],
  [
    { bash: { "git\u00A0push *": "deny" } },
    '"git\\u00a0push *" on "bash" holds an invisible character. Write "git push *"',
  ],
  [{ bash: { "rm\t*": "deny" } }, 'Write "rm *"'],
  [{ path: { "*.env\u200B": "deny" } }, 'Write "*.env"'],
  [{ skill: { "de\u00ADploy": "deny" } }, 'Write "deploy"'],
  [{ path: { "*.env ": "deny" } }, 'Write "*.env"'],
  [{ bash: { "git push —force *": "deny" } }, 'Write "git push --force *"'],
  [{ external_directory: { "~/notes": "allow" } }, 'but nothing in it. Add "~/notes/*"'],
  [{ write: { src: "allow" } }, 'Add "src/*"'],
  [{ path: { "~/notes": "deny" } }, 'Add "~/notes/*"'],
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
  ...[
    "npm run test:*",
    "pnpm test:*",
    "pnpm --filter web run build:*",
    "bundle exec rake db:*",
    "php artisan migrate:*",
    "docker pull node:*",
    "git show HEAD:*",
    "git push origin :*",
    "http localhost:*",
    "scp * host:*",
    "echo 'a  b'",
    "echo ❤️",
  ].map((pattern): Permission => ({ bash: { [pattern]: "allow" } })),
  { mcp: { "*": "ask", "github:*": "allow" }, mcp__github__issues: "ask", "mcp__lab*": "ask" },
  { external_directory: { "~/notes": "allow", "/home/dev/notes/**": "allow", "/etc/hosts": "allow" } },
  { ls: { src: "allow" }, path_write: { "~": "deny", ".": "deny" } },
  { path: { "**/.env": "deny", "a/**/b": "deny", "a/b": "deny", "app/[id]/*": "ask", "$HOME/a": "ask" } },
  { path: { "{cwd}/a/*": "deny", "My  Files/*": "deny", "Copy(1)": "ask" } },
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

test.each<[Permission, Permission, string]>([
  [
    { path: { a: "deny", b: "deny", c: "deny", d: "deny", e: "deny" } },
    { path: { "*": "allow", b: "deny" } },
    'The rule "*" on "path" lifts the earlier denies "a", "c", "d" and 1 more. To keep the denies, write a map without "*" here, or restate them after it.',
  ],
  [{ bash: { "*": "ask", "rm *": "deny" } }, { bash: "ask" }, 'lifts the earlier deny "rm *".'],
  [{ path: { "*.env": "deny" } }, { path_read: "allow" }, 'on "path_read" lifts the earlier deny "*.env".'],
  [
    { bash: { "*": "ask", "ls *": "allow" } },
    { bash: { "*": "deny" } },
    'leaves the earlier allow "ls *" in force',
  ],
  [
    { read: "allow", write: "allow", bash: { ls: "allow" }, path: { a: "allow" } },
    { "*": "deny", read: "allow" },
    'leaves the earlier allows on "write" and "bash" in force',
  ],
  [{ bash: "deny" }, { bash: { ls: "allow" } }, 'replaces the earlier "bash": "deny"'],
  [{ bash: { ls: "ask", "l*": "ask" } }, { bash: { ls: "allow" } }, "reorder the rules there"],
  [{ path: { a: "deny" }, path_read: { "*": "allow" } }, { path: { a: "deny" } }, "reorder the rules there"],
])("%j and then %j is warned of", (earlier, later, part) => {
  expect(lint(earlier, later)).toEqual([expect.stringContaining(part)]);
});

test.each<[Permission, Permission]>([
  [{ path: { "*.env": "deny" } }, { path: { "*": "allow", "*.env": "deny" } }],
  [{ bash: { "*": "ask", "rm *": "deny" } }, { bash: { "*": "allow" } }],
  [{ bash: { "git push *": "deny" } }, { bash: { "*": "allow", "git *": "deny" } }],
  [{ bash: { "rm *": "deny" } }, { bash: { "*": "allow", "rm *": "ask" } }],
  [{ bash: "deny" }, { bash: "allow" }],
  [{ bash: { "*": "ask", ls: "allow" } }, { bash: "deny" }],
  [{ bash: { ls: "allow" } }, { bash: { "*": "deny" } }],
  [{ bash: { "*": "ask", ls: "allow" } }, { bash: { "*": "deny", ls: "allow" } }],
  [
    { "*": "allow", write: "allow" },
    { "*": "deny", write: "deny" },
  ],
  [{ "*": "deny", bash: "deny" }, { bash: { ls: "allow" } }],
])("%j and then %j is clean", (earlier, later) => {
  expect(lint(earlier, later)).toEqual([]);
});
