/** Holds the rows against the real programs, in a scratch repository. A program that is absent is skipped. */
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, lstatSync, readdirSync, readFileSync, readlinkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createPaths } from "@pi-permissions/path-canon";
import { afterAll, describe, expect, test } from "vitest";
import { createWorld } from "../../../../testkit/world.ts";
import { loadAnalyser, passesFilter } from "../../src/index.ts";

const analyse = await loadAnalyser();
const FILES = ["a.txt", "b.txt", ".env", "src/a.ts", "src/.b.ts", "src/c.go", "out/a.txt", ".cache/d.ts"];
const world = createWorld({ files: Object.fromEntries(FILES.map((name) => [name, `word ${name}\nword\n`])) });
afterAll(world.remove);

const bash = (command: string) =>
  spawnSync("bash", ["-c", command], {
    cwd: world.project,
    env: { ...world.env, GIT_OPTIONAL_LOCKS: "0", GIT_CONFIG_NOSYSTEM: "1" },
    stdio: ["ignore", "pipe", "pipe"],
    encoding: "utf8",
  });
const analysed = (command: string) =>
  analyse(command, { paths: createPaths({ cwd: world.project, home: world.home }) });
const isAbsent = (command: string) => bash(`command -v ${command.split(" ")[0]}`).status !== 0;

bash(
  "tar cf a.tar a.txt; git init -q --template=; git add .; git -c user.name=a -c user.email=a@example.com commit -qm first",
);
const pristine = join(world.home, "pristine");
cpSync(world.project, pristine, { recursive: true });

/** Every entry of the project and what it holds. Git refreshes its index even when it only looks. */
function snapshot(): Map<string, string> {
  const names = readdirSync(world.project, { recursive: true, encoding: "utf8" }).filter(
    (name) => name !== ".git/index",
  );
  return new Map(
    names.map((name) => {
      const path = world.path(name);
      const stats = lstatSync(path);
      const content = stats.isFile() ? readFileSync(path) : stats.isSymbolicLink() ? readlinkSync(path) : "";
      return [name, `${stats.mode} ${createHash("sha1").update(content).digest("hex")}`];
    }),
  );
}

/** Runs a command, and gives the entries that it changed. The project is then put back. */
function changedBy(command: string): string[] {
  const before = snapshot();
  bash(command);
  const after = snapshot();
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (name) => before.get(name) !== after.get(name),
  );
  if (changed.length > 0) {
    rmSync(world.project, { recursive: true });
    cpSync(pristine, world.project, { recursive: true });
  }
  return changed;
}

/** Each pair differs as little as it can: the first only looks, and the second writes. */
describe.each([
  ["sort -u a.txt", "sort -uo b.txt a.txt"],
  ["uniq a.txt", "uniq a.txt new"],
  ["xxd -ps a.txt", "xxd -ps a.txt new"],
  ["dd if=a.txt", "dd if=a.txt of=new"],
  ["sed 's/w/w new/' a.txt", "sed 's/w/x/w new' a.txt"],
  ["sed 's/[/]w new/x/' a.txt", "sed 's/[/]/x/w new' a.txt"],
  ["sed -n -e '/w new/p' a.txt", "sed -n -e '/word/w new' a.txt"],
  ["sed -e s/w/i/ a.txt", "sed -ie s/w/i/ a.txt"],
  [`awk '{print ($1 > "new")}' a.txt`, `awk '{print ($1) > "new"}' a.txt`],
  [`awk '{print $1\n$2 > "new"}' a.txt`, `awk '{print $1,\n$2 > "new"}' a.txt`],
  [`awk '/system("touch new")/' a.txt`, `awk '{n = 4 / 2; system("touch new"); n = 4 / 2}' a.txt`],
  ["find src -name -delete", "find src -name '*.ts' -delete"],
  ["find src -type f -exec cat {} +", "find src -type f -exec rm {} +"],
  ["tar tf a.tar", "tar cf a.tar b.txt"],
  ["gzip -c a.txt", "gzip a.txt"],
  ["bash -c true", "bash -c 'touch new'"],
  ["env TZ=UTC cat a.txt", "env TZ=UTC cp a.txt src"],
  ["git log --oneline", "git log --output=new"],
  ["git blame a.txt", "git blame --output=new a.txt"],
  ["git diff --stat", "git diff --output new"],
])("%s", (looks, writes) => {
  test.skipIf(isAbsent(looks))("is proven, and changes nothing", () => {
    expect(analysed(looks).commands.every(({ readOnly }) => readOnly)).toBe(true);
    expect(changedBy(looks)).toEqual([]);
  });

  test.skipIf(isAbsent(looks))(`but ${writes} changes only what is predicted`, () => {
    expect(analysed(writes).commands.every(({ readOnly }) => readOnly)).toBe(false);
    expectPredicted(writes);
  });
});

function expectPredicted(command: string): void {
  const uses = analysed(command).paths.filter(({ use }) => use !== "read" && use !== "inspect");
  const isPredicted = (path: string) =>
    uses.some(({ target, recursive }) =>
      target.kind === "known"
        ? path === target.real || (recursive && path.startsWith(`${target.real}/`))
        : path.startsWith(`${target.root}/`) && path.endsWith(target.suffix),
    );
  const changed = changedBy(command);
  expect(changed).not.toEqual([]);
  expect(changed.filter((name) => !isPredicted(world.path(name)))).toEqual([]);
}

for (const command of [
  "cp b.txt src/a.ts out",
  "cp -R src out",
  "cp -R src/. out",
  "mv a.txt out",
  "mv src new",
  "ln -s ../b.txt out",
  "install b.txt out",
  "chmod -R go-r src",
  "tar xf a.tar -C src",
  "rsync -a src out",
  "rsync -a --delete src/ out",
]) {
  test.skipIf(isAbsent(command))(`${command} changes only what is predicted`, () => expectPredicted(command));
}

test.each([
  ["git branch -v", "git branch -v new"],
  ["git tag -l v1", "git tag v1"],
  ["git config --list", "git config user.name --list"],
  ["git symbolic-ref HEAD", "git symbolic-ref HEAD refs/heads/new"],
  ["git remote -v", "git remote -v add a b"],
  ["git hash-object .git/HEAD", "git hash-object -w .git/HEAD"],
])("%s only looks, and %s does not", (looks, writes) => {
  const claimsAndFacts = [looks, writes].map((line) => [
    analysed(line).commands[0]?.readOnly,
    changedBy(line).length === 0,
  ]);
  expect(claimsAndFacts).toEqual([
    [true, true],
    [false, false],
  ]);
});

for (const command of [
  "grep -r word .",
  "grep -r --include='*.ts' --exclude-dir=.cache word .",
  "grep -r --exclude=.env word .",
  "rg word .",
  "rg -g '*.{ts,go}' word .",
  "rg -g .env word .",
  "rg -t go word .",
  "rg --hidden -g '!src' word .",
]) {
  test.skipIf(isAbsent(command))(`${command} shows just the files of its filter`, () => {
    const { filter = {} } = analysed(command).paths[0] ?? {};
    const isSwept = (file: string) =>
      file.split("/").every((name, at, all) => passesFilter(filter, name, at < all.length - 1));
    const { stdout } = bash(command);
    expect(FILES.filter(isSwept)).toEqual(FILES.filter((file) => stdout.includes(`./${file}:word ${file}`)));
  });
}
