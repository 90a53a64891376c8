import { execFileSync } from "node:child_process";
import { PRESETS } from "@pi-permissions/policy-core";
import { expect, test } from "vitest";
import { bash, rpcPi, runPi, scratch } from "../../../testkit/index.ts";

const SET_UP = `
  git init -q --template= && echo tmp/ > .gitignore && echo dist/ >> .gitignore && mkdir src tmp dist drafts
  echo one | tee src/a.txt src/b.txt && git add -A && git commit -qm first && git branch merged
  git checkout -qb topic && git commit -qm topic --allow-empty && git checkout -q -
  echo stashed > src/a.txt && git stash -q
  echo mine | tee src/a.txt tmp/ideas.md dist/app.js drafts/1 drafts/2 drafts/3
`;

function project(config: object | string) {
  const world = scratch({ config });
  execFileSync("bash", ["-ec", SET_UP], { cwd: world.project, env: world.env, stdio: "pipe" });
  for (const name of ["cargo", "gh", "terraform", "docker", "psql", "npx"])
    world.write(`~/bin/${name}`, "#!/bin/sh\n", 0o755);
  return world;
}

test("under open, each kind of loss is stopped with its reason, and its harmless twin runs", async () => {
  const world = project(PRESETS.open);
  const table = [
    [bash("cargo publish"), "it publishes a package", bash("cargo publish --dry-run")],
    [bash("gh pr merge 3"), "it merges a pull request", bash("gh pr view 3")],
    [bash("gh api -X DELETE repos/o/r"), "it destroys repos/o/r", bash("gh api repos/o/r")],
    [bash("terraform destroy"), "it destroys infrastructure", bash("terraform plan -destroy")],
    [bash("docker volume rm data"), "it destroys a volume", bash("docker volume ls")],
    [bash("psql -c 'DROP TABLE t'"), "it destroys what the SQL DROP removes", bash("psql -c 'SELECT 1'")],
    [bash("npx prisma migrate reset"), "it destroys a database", bash("npx prisma migrate dev")],
    [bash("git push --force"), "it rewrites or deletes published history", bash("git remote")],
    [bash("git stash drop"), "it drops stashed work", bash("git stash list")],
    [bash("git restore ."), "it discards uncommitted changes to src/a.txt", bash("git restore src/b.txt")],
    [bash("git clean -fd"), "it deletes 3 untracked files in drafts/", bash("git status")],
    [
      bash("git branch -D topic"),
      "it deletes the branch topic, with 1 commit that no other branch has",
      bash("git branch -D merged"),
    ],
    [bash("rm -rf tmp"), "it deletes the ignored file tmp/ideas.md", bash("rm -rf dist")],
    [
      bash("rm -rf .git/refs"),
      "it deletes a repository's history in .git/refs",
      bash("rm -f .git/index.lock"),
    ],
    [
      ["write", { path: "tmp/ideas.md", content: "x" }],
      "it overwrites the ignored file tmp/ideas.md",
      ["write", { path: "src/b.txt", content: "x" }],
    ],
  ] as const;
  const { results } = await runPi(
    world,
    table.flatMap(([loses, , harmless]) => [loses, harmless]),
  );
  const found = results.map(({ isError, text }) =>
    isError ? (/\(irreversible rule "\*"; ([^)]*)\)/.exec(text)?.[1] ?? text) : "ran",
  );
  expect(found).toEqual(table.flatMap(([, why]) => [why, "ran"]));
  expect(["src/a.txt", "tmp/ideas.md", "drafts/1"].map(world.read)).toEqual(Array(3).fill("mine\n"));
});

test("a run with no terminal says how to allow a loss, and its advice allows no other", async () => {
  const world = project({ permission: { "*": "allow", irreversible: "ask" } });
  const { stderr } = await runPi(world, [bash("cargo publish"), bash("rm -r drafts")]);
  const rule = '"irreversible": {"*": "ask", "cargo publish": {"action":"allow","unlessDenied":true}}';
  expect(stderr.split("\n").filter((line) => line.startsWith("  "))).toEqual([
    `  To allow it, add ${rule}`,
    "  No grant covers this loss. Save what would be lost first, or run pi with a terminal to approve it once.",
  ]);
  world.configure(`{"permission": {"*": "allow", ${rule}}}`);
  const { results } = await runPi(
    world,
    ["cargo publish", "cargo publish > drafts/1", "rm -r drafts"].map((line) => bash(line)),
  );
  expect(results.map(({ isError }) => isError)).toEqual([false, true, true]);
});

test("even in yolo mode a dialog says what would be lost, and offers no grant for it", async () => {
  const world = project({ yoloMode: true, permission: { "*": "ask", irreversible: "ask" } });
  const dialogs: { title: string; options: string[] }[] = [];
  await rpcPi(world).play([bash("rm -r dist"), bash("rm -r drafts")], (dialog) => {
    dialogs.push(dialog);
    return "Yes";
  });
  expect(dialogs.map(({ options }) => options)).toEqual([["Yes", "No", "No, provide reason"]]);
  expect(dialogs[0]?.title).toMatch(
    /rm -r drafts {2}\(cannot be undone\)\n.*it deletes 3 untracked files in drafts\//,
  );
  expect(() => world.read("drafts/1")).toThrow();
});
