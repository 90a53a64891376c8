import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll } from "vitest";
import { createWorld, scratch } from "../../../testkit/index.ts";

type World = ReturnType<typeof scratch>;

/** Every file gets a text of its own. `main` is pushed, then amended, so a forced push would replace it. */
const SET_UP = `
  put() { for file; do mkdir -p "$(dirname "$file")"; echo "<$file $((++n))>" > "$file"; done; }
  git init -q --template= --bare ../remote.git
  git init -q --template= && git symbolic-ref HEAD refs/heads/main && git remote add origin ../remote.git
  printf '%s\\n' dist/ data/ .env '*.pyc' > .gitignore
  put clean.txt changed.txt staged.txt hidden.txt "odd name*.txt" src/a.ts src/b.ts docs/guide.md app/main.ts
  git add -A && git commit -qm first && git branch merged
  git commit -qm second --allow-empty && git push -q origin main main:shared && git commit -qm amended --amend --allow-empty
  git checkout -qb lonely && put lonely.txt && git add -A && git commit -qm lonely && git checkout -q main
  put clean.txt && git stash -q
  put changed.txt staged.txt hidden.txt && git add staged.txt && git update-index --assume-unchanged hidden.txt
  put notes.txt docs/draft.md app/main.pyc dist/out.js data/app.db .env ../outside.txt && : > empty.txt
  ln -s docs link
`;

export function sh(world: World, script: string): string {
  return execFileSync("bash", ["-c", script], {
    cwd: world.project,
    env: world.env,
    encoding: "utf8",
    stdio: "pipe",
  });
}

const template = createWorld();
afterAll(template.remove);
sh(template, `set -e; ${SET_UP}`);

/** A repository with work in every state. It is removed when the current test ends. */
export function scratchRepository(): World {
  const world = scratch();
  cpSync(template.home, world.home, { recursive: true, verbatimSymlinks: true });
  return world;
}

/** Every text on disk, staged or reachable from a ref, and every commit that the remote has published under each name. */
function holdings(world: World): Set<string> {
  const files = readdirSync(world.home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name).slice(world.home.length))
    .filter((path) => !/\.git\/|\.pi\//.test(path));
  const onDisk = files.map((path) => readFileSync(world.home + path, "utf8")).join("");
  const inGit = existsSync(world.path(".git/HEAD"))
    ? sh(world, "git log --all -m -p --format=; git diff --cached")
    : "";
  const published = sh(
    world,
    'cd ../remote.git; for ref in main shared; do git log --format="<$ref %H>" $ref -- || :; done',
  );
  return new Set((onDisk + inGit + published).match(/<.*>/g));
}

const before = [...holdings(template)];

/** Runs the command in a scratch repository and returns what is gone for good. Build output can be made again. */
export function lostBy(command: string, world: World): string[] {
  sh(world, command);
  const after = holdings(world);
  return before.filter((text) => !after.has(text) && !/^<dist\/|\.pyc /.test(text));
}
