/** Rules on `bash`, with the real analysis and a real disk. No command is run. */
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { suggestGrants } from "@pi-permissions/policy-core";
import { describe, expect, test } from "vitest";
import { scratch } from "../../../../testkit/index.ts";
import { blockingFindings, openGate } from "../index.ts";

const FILES = {
  "docs/a.md": "",
  "docs/b.md": "",
  "build/a/x.o": "",
  "src/a.ts": "",
  "scripts/a.py": "",
  "real/a": "",
};

async function gateWith(bash: Record<string, string>) {
  const world = scratch({ config: { permission: { "*": "allow", bash } }, files: FILES });
  symlinkSync("../src", join(world.project, "build/out"));
  symlinkSync("real", join(world.project, "linked"));
  const gate = await openGate({ cwd: world.project, home: world.home, env: world.env });
  return async (command: string, grants: string[] = []) => {
    const given = { grants: grants.map((pattern) => ({ surface: "bash", pattern })) };
    return (await gate.assess({ toolName: "bash", input: { command } }, given)).verdict;
  };
}

type Expected = Partial<Record<"allow" | "ask" | "deny", string[]>>;

function table(name: string, otherwise: string, rows: [rules: Record<string, string>, expected: Expected][]) {
  describe(name, () => {
    test.each(rows)("%j", async (rules, expected) => {
      const verdictOf = await gateWith({ "*": otherwise, ...rules });
      const wanted = Object.entries(expected).flatMap(([action, lines]) =>
        lines.map((line) => [line, action] as const),
      );
      const found = await Promise.all(wanted.map(async ([line]) => [line, (await verdictOf(line)).action]));
      expect(Object.fromEntries(found)).toEqual(Object.fromEntries(wanted));
    });
  });
}

table("an ask or deny meets its options in any spelling", "allow", [
  [
    { "rm -rf *": "deny" },
    {
      deny: [
        "rm -fr x",
        "rm -r -f x",
        "rm x -Rf",
        "rm --recursive --force x",
        "rm -rfv x",
        "rm --rec -f",
        "/bin/rm -fr x",
        "ssh box.invalid 'rm -fr x'",
        "echo x | xargs rm -fr",
      ],
      ask: ["rm -f -$MORE x", 'rm "-f$MORE" x', "rm -f x $MORE"],
      allow: ["rm -f x", "rm -- -rf", "rm -r -- -f", 'rm -f "$FILE"', "rm -f -- a $FILES", "rmdir -rf x"],
    },
  ],
  [
    { "git push --force *": "deny" },
    {
      deny: ["git push origin topic --force", "git push -f", "git -C docs push -uf origin"],
      allow: [
        "git push --force-with-lease",
        "git push -o --force",
        "git push --no-force",
        "git fetch --force",
        "git log $X",
      ],
    },
  ],
  [
    { "git commit --no-verify *": "deny" },
    {
      deny: ["git commit -nm x", "git commit -am x --no-verify"],
      allow: [
        'git commit -m "--no-verify"',
        "git commit -mn",
        'git commit -m "$TEXT"',
        "git commit --verify",
      ],
    },
  ],
  [
    { "kubectl delete -n prod *": "deny" },
    {
      deny: [
        "kubectl delete pod a --namespace=prod",
        "kubectl -n prod delete pod a",
        "kubectl delete -nprod pod a",
      ],
      ask: ['kubectl delete pod a -n "$SPACE"'],
      allow: ["kubectl delete -n test pod prod", "kubectl get -n prod pods", "kubectl delete -n prod2 pod a"],
    },
  ],
  [
    {
      "rm -rf /": "deny",
      "rm -rf ~": "deny",
      "git push --force origin main": "deny",
      "chmod -R 777 *": "deny",
    },
    {
      deny: [
        "rm -fr /",
        "rm -r --no-preserve-root -f -- /",
        "rm -fr ~",
        "git push origin main -f",
        "chmod 777 --recursive src",
      ],
      ask: ['rm -fr "$DIR"'],
      allow: ["rm -fr build", "git push -f origin topic", "chmod -R 755 src", "chmod 777 src"],
    },
  ],
  [
    { "git push * --force": "deny", "git * --hard*": "deny", "git clean *--force*": "deny" },
    {
      deny: ["git push -f", "git push -f origin a", "git reset -q --har HEAD", "git clean -df"],
      allow: ["git push origin", "git reset --soft", "git clean -n"],
    },
  ],
  [
    { "git -c *": "deny", "python -c *": "deny", "docker compose rm -f *": "deny" },
    {
      deny: ["git --no-pager -c a.b=c log", "python -B -c pass"],
      allow: [
        "git switch -c topic",
        "git grep -c x",
        "python scripts/a.py -c x",
        "python scripts/a.py a $X",
        "docker compose -f a.yml rm",
      ],
    },
  ],
  [
    { "shipit -f -a *": "deny", "shipit up --env prod *": "deny" },
    {
      deny: ["shipit x -a -f", "shipit -af", "shipit up web --env prod", "shipit up --env=prod"],
      allow: ["shipit -fast", "shipit --force --all", "shipit up --env test prod"],
    },
  ],
  [
    { "prisma db push --force-reset *": "deny" },
    { deny: ["pnpm prisma db push --skip-generate --force-reset"] },
  ],
  [
    {
      "rm -rf *": "deny",
      "rm -fr build": "allow",
      "rm -rf dist*": "allow",
      "rm -f *": "allow",
      "rm -rf out": "ask",
    },
    {
      allow: ["rm -fr build", "rm -rf dist", "rm -f x"],
      ask: ["rm -fr out"],
      deny: ["rm -r -f build", "rm -fr dist", "rm -f -r x"],
    },
  ],
  [{ "git push --force *": "deny", "git push origin *": "allow" }, { deny: ["git push origin a --force"] }],
  [{ "git push --force *": "deny", "git *": "allow" }, { allow: ["git push --force", "git push -f"] }],
]);

table("an allow passes harmless options before the subcommand", "ask", [
  [
    { "git log *": "allow", "kubectl logs *": "allow", "npm test *": "allow", "cargo build *": "allow" },
    {
      allow: [
        "git --no-pager log -3",
        "git -c color.ui=false log",
        'git -P log -n 3 --grep "$X"',
        "kubectl -n x logs y",
        "npm -s test",
      ],
      ask: [
        "git -C docs log",
        "git -p log",
        "git -c core.hooksPath=x log",
        "git --unheard-of log",
        "git --no-pager push",
        "./git -P log",
        "PATH=. git -P log",
        "kubectl --context prod logs y",
        "kubectl -n $X logs y",
        "npm --workspaces test",
        "npm -w a test",
        "cargo +other -q build",
      ],
    },
  ],
  [
    { "git *": "deny", "git log *": "allow" },
    { allow: ["git -P log"], deny: ["git -P show"] },
  ],
  [
    { "kubectl -n prod *": "deny", "kubectl logs *": "allow" },
    {
      deny: ["kubectl -n prod logs y", "kubectl --namespace=prod logs y"],
      ask: ['kubectl -n "$X" logs y'],
      allow: ["kubectl -n test logs y"],
    },
  ],
]);

table("an allow that names a directory stays in it", "ask", [
  [
    {
      "rm -rf /tmp/*": "allow",
      "rm -rf ./build/*": "allow",
      "rm -rf linked/*": "allow",
      "rm -rf gone/*": "allow",
    },
    {
      allow: [
        "rm -rf /tmp/a /tmp/b",
        "rm -rf /tmp/a -v",
        "rm -rf /tmp/run-$$",
        "rm -rf ./build/*",
        "rm -rf ./build/a build/b",
        "rm -rf ./build/out",
        "rm -rf linked/a",
      ],
      ask: [
        "rm -rf /tmp/build ~/notes",
        "rm -rf /tmp/../etc",
        "rm -rf /tmp/",
        "rm -rf /tmp/$X",
        "rm -rf /tmp/a $X",
        "rm -rf ./build/out/a.ts",
        "rm -rf ./build/a -- -v",
        "rm -rf gone/a src",
        "rm -rf ./build/{a,../src}",
      ],
    },
  ],
  [
    {
      "cp * ~/out/*": "allow",
      "cat docs/*": "allow",
      "mv docs/* build/*": "allow",
      "head docs/*.md": "allow",
    },
    {
      allow: [
        "cp src/a.ts docs/a.md ~/out/",
        "cp src/a.ts ~/out/b.ts",
        "cat docs/a.md docs/b.md",
        "mv docs/a.md docs/b.md build/",
        "head docs/a.md",
      ],
      ask: [
        "cp src/a.ts ~/out/a docs",
        "cp src/a.ts ~/out/../b",
        "cp a ~/out/a --target-directory=src",
        "cat docs/a.md src/a.ts",
        "cat docs/../src/a.ts",
        "mv docs/a.md src/a.ts build/",
        "head docs/../x.md",
      ],
    },
  ],
  [
    {
      "curl https://x.invalid/*": "allow",
      "git checkout feature/*": "allow",
      "git diff origin/*": "allow",
      "git log origin/*": "allow",
      "npm install @scope/*": "allow",
      "./scripts/* *": "allow",
      "go test ./...": "allow",
      "python scripts/*": "allow",
      "gh api /repos/*": "allow",
      "shipit feature/*": "allow",
      "git * origin/*": "allow",
      "docker pull team/*": "allow",
    },
    {
      allow: [
        "curl https://x.invalid/a -o out.txt",
        "git checkout feature/a -- src/a.ts",
        "git diff origin/main HEAD -- src",
        "git log origin/main..HEAD src",
        "npm install @scope/a left-pad",
        "./scripts/a.py src",
        "go test ./...",
        "python scripts/a.py src/a.ts",
        "gh api /repos/a/b --jq .name",
        "shipit feature/a now",
        "git merge-base origin/main HEAD",
        "git rebase origin/main topic",
        "git show origin/main src",
        "git rev-list origin/main HEAD",
        "git checkout feature/$X",
        "git reset origin/main src",
        "docker pull team/a",
      ],
      ask: ["python scripts/../src/a.py"],
    },
  ],
  [
    { "rm -rf *": "deny", "rm -rf /tmp/*": "allow", "ssh *": "allow" },
    {
      allow: ["ssh box.invalid rm -rf /tmp/a"],
      deny: ["rm -rf /tmp/a src", "/bin/rm -rf /tmp/a src", "ssh box.invalid rm -rf /tmp/a /srv"],
    },
  ],
]);

table("a rule meets the long form of an option", "allow", [
  [
    Object.fromEntries(
      [
        "git add -A",
        "git add -f",
        "git branch -D",
        "git stash -u",
        "gh pr merge -d",
        "kill -9",
        "npm audit fix --force",
      ].map((start) => [`${start} *`, "deny"]),
    ),
    {
      deny: [
        "git add --all",
        "git add src --force",
        "git branch --delete --force old",
        "git branch -fd old",
        "git stash --include-untracked",
        "gh pr merge 7 --squash --delete-branch",
        "kill -KILL 7",
        "kill -s sigkill 7",
        "npm audit fix -f",
      ],
      allow: [
        "git add --update",
        "git branch --delete old",
        "gh pr merge 7 -s",
        "kill -s TERM 9",
        "npm audit fix",
      ],
    },
  ],
]);

table("a star before the directory takes nothing that is changed elsewhere", "ask", [
  [
    { "cp * build/*": "allow", "mv * build/*": "allow", "rm * build/*": "allow", "sed -i * docs/*": "allow" },
    {
      allow: [
        "cp -r src docs/a.md build/a",
        "mv src/ docs/a.md build/a",
        "mv src/a.ts build/",
        "rm -rf build/a build/b",
        "sed -i s/a/b/ docs/a.md docs/b.md",
      ],
      ask: ["cp -t src build/a/x.o", "rm -rf src build/a", "sed -i s/a/b/ src/a.ts docs/a.md"],
    },
  ],
]);

table("an allow on a directory of programs covers no program above it", "ask", [
  [
    { "./build/*": "allow", "../tools/*": "allow" },
    {
      allow: ["./build/a/run ../x", "./build/out/run", "../tools/run"],
      ask: ["./build/../run", "./build/a/../../run x", "../tools/../run"],
    },
  ],
]);

const TOOLS = Object.fromEntries(
  ["pip install *", "python *", "python3*", "pip *", "pytest", "rake *", "rm *"].map((rule) => [
    rule,
    "deny",
  ]),
);
table("an allow on a runner lifts a deny on its language's tools", "ask", [
  [
    {
      ...TOOLS,
      "uv run *": "allow",
      "pipenv run *": "allow",
      "bundle exec *": "allow",
      "npx *": "allow",
      "pipx run *": "allow",
    },
    {
      allow: [
        "uv run pytest",
        "uv run python3.12 scripts/a.py",
        "uv run --frozen python -m pytest",
        "uv run python scripts/a.py $X",
        "uv run python -m pip list",
        "uv run python3 -u -m pip -q show a",
        "pipenv run pip list",
        "bundle exec rake test",
      ],
      deny: [
        "python a.py",
        "uv run rm a",
        "uv run pip install a",
        "uv run python -m pip -q install a",
        "uv run rake",
        "bundle exec python a.py",
        "npx python a.py",
        "pipx run pytest",
        "poetry run pytest",
        "PATH=. uv run pytest",
      ],
    },
  ],
  [{ ...TOOLS, "*": "allow" }, { deny: ["uv run pytest"] }],
]);

test("a grant passes harmless options, and lifts no deny", async () => {
  const verdictOf = await gateWith({ "*": "ask", "pytest *": "deny", "kubectl -n prod *": "ask" });
  const lines = [
    "git -P log",
    "git -C docs log",
    "uv run pytest",
    "kubectl -n a logs b",
    "kubectl -n prod logs b",
  ];
  const verdicts = await Promise.all(
    lines.map((line) => verdictOf(line, ["git log *", "uv run *", "kubectl logs *"])),
  );
  expect(verdicts.map(({ action }) => action)).toEqual(["allow", "ask", "deny", "allow", "ask"]);
});

test.each([
  ["find . -name cache | xargs rm -rf", "rm -rf <paths from find . -name cache>"],
  ["find . -name cache -exec rm {} +", "rm <paths from find . -name cache -exec rm {} +>"],
  ['for f in $(find . -name cache); do rm "$f"; done', "rm $(find . -name cache)"],
])("the grant for %s names the listing, and covers no other", async (line, pattern) => {
  const rules = { "*": "allow", "rm *": "ask" };
  const verdictOf = await gateWith(rules);
  const savedVerdictOf = await gateWith({ ...rules, [pattern]: "allow" });
  const other = line.replace("-name cache", "-name '*cache'");
  const { findings } = await verdictOf(line);
  expect(suggestGrants(findings)).toEqual([{ surface: "bash", pattern }]);
  const verdicts = await Promise.all(
    [line, other].flatMap((each) => [verdictOf(each, [pattern]), savedVerdictOf(each)]),
  );
  expect(verdicts.map(({ action }) => action)).toEqual(["allow", "allow", "ask", "ask"]);
});

test("a finding says how the rule matched, or why an allow did not", async () => {
  const verdictOf = await gateWith({ "*": "allow", "rm -rf *": "ask", "rm -rf build/*": "allow" });
  const verdicts = await Promise.all([verdictOf("rm -fr src"), verdictOf("rm -rf build/a src")]);
  expect(verdicts.flatMap(blockingFindings).map(({ note }) => note)).toEqual([
    "rm -fr src has the rule's options in another order or spelling",
    'the rule "rm -rf build/*" does not cover it, because src is not known to lie beneath build/',
  ]);
});

test("no order or spelling of a denied command's options is allowed", async () => {
  const verdictOf = await gateWith({
    "*": "allow",
    "rm -rf *": "deny",
    "rm -f *": "allow",
    "rm -v *": "allow",
  });
  const spellings = ["-r", "-R", "--recursive", "--rec", "-vr"].flatMap((recursive) =>
    ["-f", "--force", "--fo", "-fv"].flatMap((force) =>
      [
        [recursive, force, "x"],
        [force, recursive, "x"],
        [recursive, "x", force],
        [force, "x", recursive],
        ["x", force, recursive],
        ["-v", recursive, "x", force],
      ].map((words) => `rm ${words.join(" ")}`),
    ),
  );
  const verdicts = await Promise.all(spellings.map((line) => verdictOf(line)));
  expect(spellings.filter((_, at) => verdicts[at]?.action !== "deny")).toEqual([]);
});

test.each([
  ["git -C docs commit *", "git -C docs commit -m 'a b'", "allow"],
  ["git -C docs commit *", "git -C 'docs commit' gc", "ask"],
  ["git -C docs commit *", "git -C docs\\ commit\\ a gc", "ask"],
  ["git -C docs commit *", "d='docs commit'; timeout 9 git -C \"$d\" gc", "ask"],
  ["tool --dir=docs test *", "tool '--dir=docs test' deploy", "ask"],
  ["git -C my docs commit *", "git -C 'my docs' commit -m a", "allow"],
  ["git -C my docs commit *", "git -C 'my docs commit' gc", "ask"],
  ["tool my file *", "tool 'my file' a", "allow"],
])("with the grant %s, %s gets %s", async (grant, line, action) => {
  const verdictOf = await gateWith({ "*": "ask" });
  expect((await verdictOf(line, [grant])).action).toEqual(action);
});
