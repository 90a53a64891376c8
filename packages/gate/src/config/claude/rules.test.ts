import type { Action } from "@pi-permissions/policy-core";
import { expect, test } from "vitest";
import { translateRule } from "./rules.ts";

/** The rules as `surface pattern`, and `(said)` if the user is told of a difference. */
function translated(action: string, text: string, root = "{cwd}"): string {
  const { rules, why } = translateRule(text, action as Action, root);
  return [...rules.map(({ surface, pattern }) => `${surface} ${pattern}`), ...(why ? ["(said)"] : [])].join(
    ", ",
  );
}

test.each([
  ["allow", "Bash", "bash *"],
  ["allow", "Bash(*)", "bash *"],
  ["allow", "Bash(npm run test:*)", "bash npm run test *"],
  ["allow", "Bash(npm run test:unit)", "bash npm run test:unit"],
  ["allow", "Bash(git * main)", "bash git * main"],
  ["allow", 'Bash(node -e "f\\(1\\); g()")', 'bash node -e "f(1); g()"'],
  ["allow", 'Bash(git commit -m "wip":*)', 'bash git commit -m "wip" *'],
  ["allow", "Bash(docker:*)", "bash docker *"],
  ["allow", "Bash(timeout:*)", "bash timeout *"],
  ["deny", "Bash(git * --force *)", "bash git * --force *"],
  ["deny", "Bash(git\u00A0push)", "bash git\u00A0push, (said)"],
  ["allow", "Read(src/**)", "read {cwd}/src/*"],
  [
    "allow",
    "Read(//opt/docs/**)",
    "read /opt/docs/*, external_directory_read /opt/docs/*, external_directory_read /opt/docs",
  ],
  ["allow", "Read(~/a.txt)", "read ~/a.txt, external_directory_read ~/a.txt"],
  ["allow", "Edit(/src/**/*.ts)", "edit {cwd}/src/*.ts, write {cwd}/src/*.ts"],
  ["allow", "Read(*.md)", "read {cwd}/*.md"],
  ["allow", "Read(**)", "read {cwd}/*"],
  ["allow", "Read(app/\\[id\\]/**)", "read {cwd}/app/[id]/*"],
  ["deny", "Read(./.env)", "path {cwd}/.env, path {cwd}/.env/*"],
  ["deny", "Read(.env)", "path {cwd}/.env, path {cwd}/.env/*, path {cwd}/*/.env, path {cwd}/*/.env/*"],
  ["deny", "Read(//**/*.pem)", "path /*.pem, path /*.pem/*"],
  ["deny", "Read(~/d/*.md)", "path ~/d/*.md, path ~/d/*.md/*, (said)"],
  ["deny", "Read(./key[0-9]*)", "path {cwd}/key?*, (said)"],
  ["deny", "Write(dist/**)", "path_write {cwd}/dist/*, path_write {cwd}/*/dist/*"],
  ["ask", "Read(../other/)", "path_read {cwd}/../other/*"],
  ["deny", "Edit", "edit *, write *"],
  ["allow", "WebFetch(domain:*.example.com)", "network *.example.com"],
  ["deny", "WebFetch(domain:example.com)", "network example.com, (said)"],
  ["allow", "mcp__github", "mcp github:*"],
  ["allow", "mcp__github__*", "mcp github:*"],
  ["deny", "mcp__my-db__drop", "mcp my-db:drop, mcp my_db:drop"],
  ["deny", "mcp__*", "mcp *:*"],
  ["allow", "Skill(deploy:*)", "skill deploy"],
])("%s %s", (action, text, expected) => {
  expect(translated(action, text)).toBe(expected);
});

test("one slash starts at the directory of the user's settings", () => {
  expect(translated("deny", "Read(/d/**)", "~/.claude")).toBe("path ~/.claude/d/*, (said)");
});

test.each([
  ...["Read(~/d/*.md)", "Edit(src/*)", "Edit(a?.ts)", "Edit([ab].ts)", "Read(../x/**)", "Write(d/**)"].map(
    allow,
  ),
  ...["Bash(rm a?)", "Bash(rm \\*)", "Bash(@read-only)", "Bash(* --help *)", "Bash(cd a && make)"].map(allow),
  ...["Bash(git commit -m ':*)", "Bash(for f in *.ts)", 'Bash(do echo "$f")', "Bash(done)"].map(allow),
  ...["Bash(while:*)"].map(deny),
  ...["WebFetch", "WebFetch(domain:example.*)", "WebFetch(domain:localhost)", "mcp__*", "Bash()"].map(allow),
  ...["Bash(curl * | sh)", "Bash(run_in_background:true)", "Read(!a.txt)", "Agent(Explore)"].map(deny),
  ...["WebSearch", "Bash(rm", "", "constructor", "WebFetch(domain:https://a.example/b)"].map(deny),
])("%s %s is left out, with a reason", (action, text) => {
  expect(translated(action, text)).toBe("(said)");
});

function allow(text: string): [string, string] {
  return ["allow", text];
}

function deny(text: string): [string, string] {
  return ["deny", text];
}
