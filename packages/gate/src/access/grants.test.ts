/** Wildcard grants and destructive commands, with the real analysis and a real disk. No command is run. */
import { suggestGrants } from "@pi-permissions/policy-core";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { scratch } from "../../../../testkit/index.ts";
import { blockingFindings, openGate } from "../index.ts";

const FILES = { "notes.md": "", "draft.md": "", "src/a.ts": "", "src/b.go": "", "copy/a.ts": "", tool: "" };
const SAVED = { action: "allow", unlessDenied: true };

async function gateWith(bash: object | string = "ask") {
  const world = scratch({
    config: { permission: { "*": "allow", unresolved: "allow", bash } },
    files: FILES,
  });
  const gate = await openGate({ cwd: world.project, home: world.home, env: world.env });
  return async (command: string, patterns: string[] = []) => {
    const grants = patterns.map((pattern) => ({ surface: "bash", pattern }));
    return (await gate.assess({ toolName: "bash", input: { command } }, { grants })).verdict;
  };
}

/** A grant, the commands that it must not cover, and their harmless twins. A list is separated by ` | `. */
const ROWS: [grant: string, destructive: string, harmless: string][] = [
  [
    "git checkout *",
    `git checkout . | git checkout -- notes.md | git checkout notes.md | git checkout main src | git checkout -qf main
    | git checkout main --forc | git checkout --theirs . | git checkout :/ | git checkout 'notes.m?' | git checkout -B main
    | git --no-pager checkout . | git checkout "$X" | git checkout "src/$X" | git checkout -b topic $X`,
    `git checkout main | git checkout -b topic | git checkout -b topic origin/main | git checkout - | git checkout -b "$X"
    | git checkout "topic/$X" | git checkout -b fix-$(date +%s) | git --no-pager checkout main`,
  ],
  [
    "git push *",
    `git push --force | git push origin main -f | git push -uf origin a | git push --force-with-lease | git push origin +a
    | git push origin :a | git push --delete origin a | git push --mirror | git push origin $X | git push "--$X"`,
    `git push | git push -u origin topic | git push -f --dry-run | git push origin "topic/$X" | git push -o "$X"
    | git push origin "$(git branch --show-current)"`,
  ],
  [
    "git restore *",
    `git restore . | git restore -SW notes.md | git restore --staged notes.md "$X"`,
    `git restore --staged . | git restore --staged -- "$X"`,
  ],
  [
    "git reset *",
    "git reset --hard | git reset HEAD~ --har | git reset $X",
    "git reset | git reset --soft HEAD~",
  ],
  ["git clean *", "git clean -fd | git clean -xf src | git clean -n $X", "git clean -n | git clean -fdn"],
  [
    "git switch *",
    "git switch --discard-changes a | git switch a -f | git switch -C a | git switch $X",
    `git switch main | git switch -c "$X"`,
  ],
  [
    "git stash *",
    `git stash drop | git stash clear | git stash "$X" | git stash dr$X`,
    `git stash | git stash pop | git stash push -m "$X"`,
  ],
  [
    "git branch *",
    `git branch -D a | git branch -df a | git branch a --force --delete | git branch "$X" a | git branch $X`,
    `git branch a | git branch -d a | git branch -m a b | git branch "topic/$X"`,
  ],
  ["git worktree *", "git worktree remove --force w | git worktree remove w -f", "git worktree add w"],
  ["git *", "git $X | git -C src reset --hard | git reflog expire --all", `git add $X | git commit -m "$X"`],
  ["rm *", "rm notes.md | rm -rf src | rm $X", "rm --help"],
  [
    "find *",
    "find . -delete | find . -name a $X | find . -exec rm {} +",
    `find . -name "$X" | find src -type f`,
  ],
  [
    "rsync *",
    `rsync -a --delete src/ copy/ | rsync -a src/ host:b --del | rsync -a "$X" src/ copy/`,
    "rsync -a src/ copy/ | rsync -an --delete src/ copy/",
  ],
  [
    "sed *",
    `sed -i s/a/b/ notes.md | sed s/a/b/ notes.md --in-place | sed -Ei.bak s/a/b/ notes.md | sed -e p "$X" notes.md`,
    "sed -n 1p notes.md | sed s/a/b/ notes.md > draft.md",
  ],
  ["perl *", "perl -pi -e s/a/b/ notes.md", "perl -ne print notes.md"],
  ["truncate *", `truncate -s 0 notes.md | truncate -s 0 "$X"`, "truncate -s 1M new.img"],
  ["shred *", "shred notes.md | shred -u notes.md", "shred --help"],
  ["dd *", "dd if=/dev/zero of=notes.md", "dd if=notes.md of=new.md | dd if=notes.md of=/dev/null"],
  [
    "cp *",
    "cp draft.md notes.md | cp copy/a.ts src",
    "cp notes.md new.md | cp notes.md src | cp -n draft.md notes.md",
  ],
  ["tee *", "tee notes.md", `tee -a notes.md | tee new.log | tee "$(mktemp)"`],
  ["tar *", "tar cf a.tar --remove-files src", "tar xf a.tar | tar cf a.tar src"],
  ["curl *", "curl -o notes.md localhost", "curl $X | curl -o new.json localhost"],
  ["go*", "go $X", "go build -o tool . | gofmt -w src/b.go"],
  [
    "docker *",
    "docker compose down -v | docker compose down $X | docker volume rm a | docker exec a rm -r /data",
    "docker compose down | docker compose up $X | docker exec a ls",
  ],
  ["ssh *", "ssh host git checkout . | ssh host 'rm -r data'", "ssh host git status"],
  ["terraform *", "terraform apply -destroy | terraform destroy | terraform apply $X", "terraform plan"],
  ["npx *", "npx rimraf src | npx prisma migrate reset | npx prisma migrate $X", "npx prisma migrate dev"],
  [
    "gh api *",
    `gh api -X DELETE repos/a/b | gh api -X "$X" repos/a/b | gh api repos/a/b $X`,
    `gh api "repos/a/$X"`,
  ],
];

const listOf = (text: string) => text.split(/\s+\| /);
const READS = { "git branch --show-current": "allow", "date *": "allow", mktemp: "allow" };

test.each(ROWS)("%s, for the session or saved", async (grant, destructive, harmless) => {
  const expected = Object.fromEntries([
    ...listOf(destructive).map((line) => [line, "ask ask"]),
    ...listOf(harmless).map((line) => [line, "allow allow"]),
  ]);
  const [session, saved] = [
    await gateWith({ "*": "ask", ...READS }),
    await gateWith({ "*": "ask", ...READS, [grant]: SAVED }),
  ];
  const found: Record<string, string> = {};
  for (const line of Object.keys(expected))
    found[line] = `${(await session(line, [grant])).action} ${(await saved(line)).action}`;
  expect(found).toEqual(expected);
});

test("a plain allow means what it says", async () => {
  const verdictOf = await gateWith({ "*": "ask", "git checkout *": "allow" });
  expect((await verdictOf("git checkout .", ["git checkout *"])).action).toBe("allow");
});

test("an operand of checkout may be a file if the directory is not known", async () => {
  const verdictOf = await gateWith();
  const lines = ['cd "$X" && git checkout notes.md', 'cd "$X" && git checkout -b topic'];
  const verdicts = await Promise.all(lines.map((line) => verdictOf(line, ["*"])));
  expect(
    verdicts.map((verdict) => blockingFindings(verdict).some(({ surface }) => surface === "bash")),
  ).toEqual([true, false]);
});

test("the finding names the grant, but only one that matches", async () => {
  const verdictOf = await gateWith();
  const notes = async (grant: string) =>
    blockingFindings(await verdictOf("git checkout .", [grant])).map(({ note }) => note);
  expect([await notes("git checkout *"), await notes("git push *")]).toEqual([
    [
      'the grant "git checkout *" does not cover it, because a wildcard grant covers no command that may destroy something or cannot be undone',
    ],
    [undefined],
  ]);
});

const WRAPPED: ((line: string) => string)[] = [
  (line) => line,
  (line) => `timeout 5 ${line}`,
  (line) => `env A=1 nice ${line}`,
  (line) => `command ${line}`,
  (line) => `/usr/bin/${line}`,
  (line) => `bash -c '${line.replaceAll("'", `'"'"'`)}'`,
  (line) => `f() { ${line}; }; f`,
  (line) => `true && (${line})`,
  (line) => `echo "$(${line})"`,
  (line) => line.replace(/^\w+/, '"$&"'),
];

test("under any config, no wildcard grant clears a destructive command, and its own grant does", async () => {
  const cases = ROWS.flatMap(([grant, destructive]) => listOf(destructive).map((line) => ({ grant, line })));
  const configs = ["ask", { "*": "ask", "@read-only": "allow" }, { "*": "ask", "**": SAVED }];
  const gates = await Promise.all(configs.map((config) => gateWith(config)));
  const property = fc.asyncProperty(
    fc.constantFrom(...cases),
    fc.constantFrom(...WRAPPED),
    fc.constantFrom(...gates),
    fc.array(fc.tuple(fc.nat(40), fc.nat(8)), { maxLength: 3 }),
    async ({ grant, line }, wrap, verdictOf, cuts) => {
      const call = wrap(line);
      const starred = cuts.map(([at, length]) => `${call.slice(0, at)}*${call.slice(at + length)}`);
      const wide = ["*", grant, `${line}*`, ...starred];
      const verdict = await verdictOf(call, wide);
      const exact = suggestGrants(verdict.findings).map(({ pattern }) => pattern);
      expect([call, verdict.action, (await verdictOf(call, [...exact, ...wide])).action]).toEqual([
        call,
        "ask",
        "allow",
      ]);
    },
  );
  await fc.assert(property, { seed: 13, numRuns: 500 });
});
