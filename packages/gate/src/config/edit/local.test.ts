import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import {
  bashRules,
  configWorld,
  PROJECT_CONFIG,
  PROJECT_LOCAL,
  verdicts,
} from "../../../../../testkit/config-world.ts";
import { openGate } from "../../gate.ts";

const MAKE = { surface: "bash", pattern: "make" };

function repository(files: Record<string, string> = {}) {
  const world = configWorld({ config: {}, files: { "a.txt": "a", ...files } });
  const git = (cwd: string, ...args: string[]) =>
    execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args], {
      cwd: world.path(cwd),
      env: world.env,
      encoding: "utf8",
    });
  for (const args of ["init -q", "add -A", "commit -qm first"]) git(".", ...args.split(" "));
  const storeIn = async (directory: string) =>
    (
      await openGate({
        cwd: world.path(directory),
        home: world.home,
        env: world.env,
        projectFiles: "trusted",
        savesState: true,
      })
    ).config;
  return { ...world, git, storeIn };
}

test.each([
  ["the top of a repository", ".", {}],
  ["a subdirectory with an odd name", "web [v2]/a*", {}],
  ["a linked worktree", "../linked", {}],
  ["a repository whose .gitignore keeps all JSON", ".", { ".gitignore": "!*.json\n" }],
])(
  "a grant for the project changes nothing that git would commit, in %s",
  async (_where, directory, files) => {
    const world = repository({ ...files, [PROJECT_CONFIG]: "{}" });
    world.git(".", "worktree", "add", "-q", "../linked");
    mkdirSync(world.path(directory), { recursive: true });
    const store = await world.storeIn(directory);
    expect(await store.saveGrants("project", [MAKE])).toEqual({
      file: world.path(`${directory}/${PROJECT_LOCAL}`),
    });
    expect([verdicts(store.current(), "make"), world.git(directory, "status", "--porcelain")]).toEqual([
      "allow",
      "",
    ]);
  },
);

test("a local config that git tracks is not written", async () => {
  const world = repository({ [PROJECT_LOCAL]: "{}" });
  const store = await world.storeIn(".");
  await expect(store.saveGrants("project", [MAKE])).rejects.toThrow("git tracks config.local.json");
  world.write(".claude/settings.local.json", '{ "permissions": { "allow": ["Bash(make)"] } }');
  expect(await store.planClaudeImport({})).toMatchObject({ edits: [], notes: [{ isCarriedOver: false }] });
  expect(world.read(PROJECT_LOCAL)).toBe("{}");
});

test("an import in a subdirectory names the settings at the top of the repository", async () => {
  const world = repository({ ".claude/settings.json": "{}", "web/a.txt": "" });
  const { notes } = await (await world.storeIn("web")).planClaudeImport({});
  expect(notes.map(({ why }) => why)).toEqual([
    `it is above the project, so run the import in ${world.project}`,
  ]);
});

test("a deny that the team adds later overrides a personal grant", async () => {
  const world = configWorld({ config: {}, project: {} });
  await world.open().saveGrants("project", [MAKE]);
  world.setProject(bashRules({ "mak*": "deny" }));
  expect(verdicts(world.restart().current(), "make")).toBe("deny");
});

test("a grant in the shared config still applies, and each grant is removed from its own file", async () => {
  const world = configWorld({ config: {}, project: bashRules({ a: "allow", make: "allow" }) });
  const store = world.open();
  await store.saveGrants("project", [MAKE]);
  await store.removeGrant("project", { ...MAKE, file: world.path(PROJECT_LOCAL) });
  expect(verdicts(store.current(), "a", "make")).toBe("allow allow");
  expect(await store.removeGrant("project", MAKE)).toEqual({ file: world.path(PROJECT_CONFIG) });
  expect(verdicts(store.current(), "a", "make")).toBe("allow ask");
});
