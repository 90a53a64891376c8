import { expect, test } from "vitest";
import { gap, paths, policyOf, run, touch, use } from "../../test/build.ts";
import {
  type Access,
  decide,
  type Grant,
  lintPolicy,
  type PresetName,
  presetConfig,
  suggestGrants,
  validateConfig,
} from "../index.ts";

const load = (name: PresetName) => validateConfig(presetConfig(name));
const policy = (name: PresetName) => policyOf(load(name).config.permission ?? {});
const call = (tool: string, path: string): Access[] => [
  use(tool, path.replace("~", paths.home)),
  touch(tool === "write" || tool === "edit" ? "write" : "read", path.replace("~", paths.home)),
];

test.each(["strict", "balanced", "auto", "open"] as const)(
  "%s is clean, and its examples of file tools hold",
  (name) => {
    const { config, issues } = load(name);
    expect([
      ...issues,
      ...lintPolicy([{ scope: "global", permission: config.permission ?? {} }], paths),
    ]).toEqual([]);
    const examples = (config.examples ?? []).filter((example) => "tool" in example);
    expect(examples.length).toBeGreaterThan(1);
    const verdicts = examples.map(({ tool, path = "" }) => decide(policy(name), call(tool, path)).action);
    expect(verdicts).toEqual(examples.map((example) => example.expect));
  },
);

test.each([
  [
    "read",
    "deny",
    ".env conf/prod.env .env.local api/.env.production ~/.ssh/id_rsa ~/.aws/credentials ~/.pi/agent/auth.json",
  ],
  ["read", "deny", "~/.pi/agent/mcp-auth.json deploy/id_rsa id_ed25519 /tmp/id_ecdsa"],
  [
    "read",
    "allow",
    "deploy/id_rsa.pub .env.example api/.env.sample src/env.ts src/app.env.ts .git/config /tmp/a.log",
  ],
  ["read", "ask", "/etc/hosts ~/notes.txt /tmpfile"],
  ["write", "allow", "src/a.ts .gitignore .github/hooks/a.ts /private/tmp/a /private/var/folders/x/T/a"],
  [
    "write",
    "ask",
    ".git/config .git/hooks/pre-push lib/.git/config .git/modules/a/config .git/modules/a/hooks/x ~/.bashrc",
  ],
  ["write", "ask", ".git/config.worktree .git/worktrees/a/config.worktree"],
])("under balanced, %s is %s for %s", (tool, action, list) => {
  const files = list.split(" ");
  expect(files.filter((file) => decide(policy("balanced"), call(tool, file)).action !== action)).toEqual([]);
});

test("under balanced, an ordinary task takes three prompts", () => {
  const task: Access[][] = [
    call("read", "src/a.ts"),
    [run("grep -rn total src", { readOnly: true }), touch("read", "src")],
    call("edit", "src/a.ts"),
    [run("npm test"), run("tail -n 20", { readOnly: true })],
    call("edit", "src/b.ts"),
    [run("npm test -- src/b.test.ts")],
    [run("git diff", { readOnly: true })],
    [run("git add src")],
    [run(["git", "commit", "-m", gap("$(date)")])],
  ];
  const grants: Grant[] = [];
  for (const accesses of task)
    grants.push(...suggestGrants(decide(policy("balanced"), accesses, grants).findings, paths));
  expect(grants.map(({ pattern }) => pattern)).toEqual(["npm test*", "git add *", "git commit *"]);
});
