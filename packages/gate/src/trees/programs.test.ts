/** Compares the files that the gate takes a command to open with those that the real program prints. */
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { scratch } from "../../../../testkit/index.ts";
import { openGate } from "../index.ts";

const FILES =
  `top.txt a.log keep.log .hidden .shown src/a.ts src/b.log src/local.tmp src/gen/out.ts src/deep/er/c.ts
  src/deep/d.md node_modules/x/i.js node_modules/x/.env lib/node_modules/y.js build/o.js lib/build/p.js by-ignore
  by-rgignore by-fdignore by-exclude revived.log forced.log nested/n.log nested/n.txt untracked.txt UPPER.TS
  a.b.min.js`.split(/\s+/);
const IGNORE_FILES = {
  ".gitignore": "# Output\nnode_modules/\n*.log\r\n!keep.log\n/build\nsrc/gen/**\n!.shown\n",
  "src/.gitignore": "*.tmp\n!b.log\n",
  ".ignore": "by-ignore\n!revived.log\n",
  ".rgignore": "by-rgignore\n",
  ".fdignore": "by-fdignore\n",
};

const isInstalled = (program) => spawnSync("sh", ["-c", `command -v ${program}`]).status === 0;
const FD = isInstalled("fd") ? "fd" : "fdfind";

/** For each command: the files that the gate missed, and those that it counted needlessly. */
async function differences(
  commands,
  { inRepository = true, env: more = {}, files = {}, names = FILES } = {},
) {
  const contents = Object.fromEntries(names.map((file) => [file, `KEY ${file}\n`]));
  const world = scratch({ files: { ...contents, ...IGNORE_FILES, ...files } });
  const env = { ...world.env, ...more };
  const run = (command) =>
    spawnSync("bash", ["-c", command], {
      cwd: world.project,
      env,
      encoding: "utf8",
      stdio: ["ignore", "pipe", "pipe"],
    });
  run("git init -q && echo by-exclude > .git/info/exclude");
  run("git add -A . ':!untracked.txt' ':!nested' && git add -f forced.log && git commit -qm first");
  run("git init -q nested && echo >> top.txt");
  if (!inRepository) rmSync(world.path(".git"), { recursive: true });

  const gate = await openGate({ cwd: world.project, home: world.home, env });
  const found = commands.map((command) => ({
    command,
    output: run(command).stdout,
    missed: [],
    needless: [],
  }));
  for (const file of names) {
    world.configure({ permission: { "*": "allow", path: { [world.path(file)]: "deny" } } });
    for (const { command, output, missed, needless } of found) {
      const { verdict } = await gate.assess({ toolName: "bash", input: { command } });
      const isOpened = output.includes(`KEY ${file}\n`);
      if (isOpened === (verdict.action === "allow")) (isOpened ? missed : needless).push(file);
    }
  }
  return found.map(({ command, missed, needless }) => ({ command, missed, needless }));
}

/** The gate has to be right about every file for the `exact` commands, and to miss none for the others. */
async function compare({ exact = [], wider = [] }, options) {
  const found = await differences([...exact, ...wider], options);
  // An exception for a hidden file always counts, also in an ignore file that the program does not read.
  const isWrong = ({ command, missed, needless }) =>
    missed.length > 0 || (needless.some((file) => file !== ".shown") && exact.includes(command));
  expect(found.filter(isWrong)).toEqual([]);
}

describe.skipIf(process.platform === "win32")("a walk reaches what the real program opens", () => {
  test("find", () =>
    compare({
      exact: [
        "find . -maxdepth 1 -type f -exec cat {} +",
        "find src lib -maxdepth 2 -type f | xargs cat",
        "find . -name node_modules -prune -o -type f -print | xargs cat",
        "find . \\( -path ./src -o -name 'node_*' \\) -prune -o -type f -exec cat {} +",
        "find . -type d -name src -prune -o -name '*.[tj]s' -print0 | xargs -0 cat",
        "find . -type f -not -path '*/node_modules/*' ! -name '*.log' -exec cat {} +",
        "find . -type f -a ! \\( -name 'a*' -o -path './src/*' \\) | xargs cat",
        "find . -iname '*.ts' | xargs cat",
        "find . -name 'by-*' -exec cat {} + -o -name top.txt -exec cat {} +",
        "find . -depth -name src -prune -o -type f -print | xargs cat",
        "find . -maxdepth 1 -type d -name 's*' | xargs grep -rh KEY",
        "find . -path src -prune -o -type f -print | xargs cat",
        'for f in $(find . -maxdepth 1 -type f); do cat "$f"; done',
      ],
      wider: [
        "find . -mindepth 2 -name src -prune -o -type f -print | xargs cat",
        "find . -name src -prune -type f -o -print | xargs cat",
        "find . -name src -size +9G -prune -o -type f -print | xargs cat",
        "find src/ -type f -not -path 'src//*' | xargs cat",
        "find . -type f ! -name '**/*.log' | xargs cat",
        "find . -name top.txt -print -o -type f -fprint /dev/stdout | xargs cat",
        "find . -name top.txt , -type f | xargs cat",
        'for f in $(find src -maxdepth 1 -type f); do grep -rh KEY "$(dirname "$f")"; done',
        "find src -maxdepth 1 -type f -execdir grep -rh KEY . \\;",
        "find . -maxdepth 1 -name src | xargs -I{} find {} -type f | xargs cat",
      ],
    }));

  test("grep and git", () =>
    compare({
      exact: [
        "grep -rh --exclude-dir=node_modules --exclude='*.log' KEY .",
        "grep -rl --exclude-dir=src KEY . | xargs cat",
        "git grep KEY | sort",
        "git grep KEY -- src | sort",
        "git -C src grep KEY | sort",
        "git grep -l KEY | xargs cat",
        "git ls-files | xargs cat",
        "git ls-files | xargs grep -rh KEY",
        "cd src && git ls-files '*.ts' | xargs cat",
      ],
      wider: [
        "grep -rh --exclude='**/*.log' --exclude-dir='**/node_modules' KEY .",
        "git grep --untracked KEY | sort",
        "git grep --no-index KEY | sort",
        "git ls-files -co --exclude-standard | xargs cat",
        "git ls-files -o | xargs cat",
        "git ls-files -oi --exclude-standard | xargs cat",
        "git diff --name-only | xargs cat",
      ],
    }));

  const RG = [
    "rg KEY",
    "rg KEY .",
    'rg KEY "$PWD"',
    "rg -u KEY",
    "rg -uu KEY",
    "rg --hidden KEY",
    "rg --no-ignore KEY",
    "rg --no-ignore-vcs KEY",
    "rg --max-depth 2 KEY",
    "rg KEY node_modules",
    "rg -g '*.log' KEY",
    "rg -uu -g '!**/node_modules/**' -g '!src/**' -g '!build/' KEY",
    "rg -l KEY | xargs cat",
    "rg --files | xargs cat",
  ];

  test.skipIf(!isInstalled("rg")).each([true, false])("rg, in a repository: %s", (inRepository) =>
    compare(
      {
        exact: RG,
        wider: [
          "rg KEY src",
          "cd src && rg KEY",
          "rg -L KEY",
          "rg -g '*' KEY",
          "rg -g 'build/**' -g build KEY",
          "rg --iglob TOP.TXT -g '!top.txt' KEY",
          "rg -g '![[:upper:]]*' KEY",
          "rg -g 'top.txt ' KEY",
          "rg -g '' KEY",
          "rg -g '#' KEY",
          "rg --no-ignore-dot KEY",
          "rg --no-ignore-exclude KEY",
          "rg --no-require-git KEY",
          "cd src && rg --no-ignore-parent KEY",
        ],
      },
      { inRepository },
    ),
  );

  test.skipIf(!isInstalled("rg")).each([
    ["--smart-case\n# A comment\n--max-columns=200\n", "exact"],
    ["--no-ignore\n--hidden\n", "exact"],
    ["--glob\n*.log\n", "wider"],
  ])("rg with the config file %j", (text, kind) =>
    compare(
      { [kind]: ["rg KEY", "rg -l KEY | xargs cat", "rg --no-config KEY"] },
      { files: { "~/rgrc": text }, env: { RIPGREP_CONFIG_PATH: "../rgrc" } },
    ),
  );

  test.skipIf(!isInstalled("rg"))("rg with rules that programs read in different ways", () => {
    const rules = ["*", "!*/", "!*.{ts,md}", "!top.txt  ", "!/lib/**/p.js", "!\\a.log", "![j-l]eep.log"];
    return compare({ wider: ["rg KEY", "rg KEY src lib"] }, { files: { ".ignore": rules.join("\n") } });
  });

  test.skipIf(!isInstalled("rg") || !isInstalled("ag"))("rules that rg or ag does not understand", () => {
    const rules = ["**/top.txt", "*.min.js", "\\untracked.txt", "[[:upper:]]*"];
    return compare({ wider: ["rg KEY", "ag KEY"] }, { files: { ".ignore": rules.join("\n") } });
  });

  test
    .skipIf(!isInstalled("rg"))
    .each([
      { "~/.gitconfig": "[core]\n\texcludesFile = ~/mine\n", "~/mine": "!.hidden\n" },
      { "~/.config/git/config": "[core]\nexcludesfile=~/mine\n", "~/mine": "!.hidden\n" },
      { "~/.config/git/ignore": "!.hidden\n" },
    ])("rg with an exception in the global ignore file: %j", (files) =>
    compare({ exact: ["rg KEY"] }, { files }),
  );

  test.skipIf(!isInstalled("rg"))("a ? that stands for one byte", () =>
    compare(
      { wider: ["LC_ALL=C grep -rh --include='??.k' KEY .", "rg -g '??.k' KEY", "rg -g '!?.k' KEY"] },
      { names: ["é.k"] },
    ),
  );

  test.skipIf(!isInstalled(FD)).each([true, false])("fd, in a repository: %s", (inRepository) =>
    compare(
      {
        exact: ["", "-H", "-I", "-HI", "-d 2", "-I -E node_modules", "--no-ignore-vcs"].map(
          (options) => `${FD} ${options} -t f -X cat`,
        ),
        wider: [`${FD} -u -X cat`, `${FD} . src | xargs cat`, `${FD} -d 1 -X grep -rh KEY`],
      },
      { inRepository },
    ),
  );

  test.skipIf(!isInstalled("ag")).each([true, false])("ag, in a repository: %s", (inRepository) =>
    compare(
      {
        exact: ["ag -u KEY"],
        wider: [
          "ag KEY",
          "ag --hidden KEY",
          "ag -a KEY",
          "ag -U KEY",
          "ag KEY src",
          "cd lib && ag KEY",
          "ag KEY node_modules",
        ],
      },
      { inRepository },
    ),
  );
});
