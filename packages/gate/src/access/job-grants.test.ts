/** How much the grant for one call covers under the presets, with the real analysis and disk. No command is run. */
import { type Grant, PRESETS, type PresetName, suggestGrants } from "@pi-permissions/policy-core";
import { expect, test } from "vitest";
import { scratch } from "../../../../testkit/index.ts";
import { openGate, type ToolCall } from "../index.ts";

const FILES = [
  "web/a.ts",
  "~/lib/src/a.ts",
  "~/lib/docs/a.md",
  "~/.config/a/b",
  "~/.config/c/d",
  "~/notes/a/b",
];

async function sessionUnder(preset: PresetName, config: object | string = PRESETS[preset]) {
  const world = scratch({ config, files: Object.fromEntries(FILES.map((name) => [name, ""])) });
  const { git } = world;
  for (const top of [".", "~/lib", "~/.config", "~/"]) git("init", "-q", world.path(top));
  git("remote", "add", "origin", "./remote.git");
  const { project: cwd, home, env } = world;
  const gate = await openGate({
    cwd,
    home,
    env,
    filtersOutput: true,
    sandboxStatus: () => ({ kind: "ready" }),
  });
  const assess = (call: string | ToolCall, grants: Grant[] = []) =>
    gate.assess(typeof call === "string" ? { toolName: "bash", input: { command: call } } : call, { grants });
  const grantsFor = async (call: string | ToolCall, earlier: Grant[] = []) => {
    const { verdict, paths } = await assess(call, earlier);
    return suggestGrants(verdict.findings, paths);
  };
  const asking = async (lines: string[], grants: Grant[]) => {
    const found = await Promise.all(lines.map((line) => assess(line, grants)));
    return lines.filter((_, at) => found[at]?.verdict.action === "ask");
  };
  return { home, assess, grantsFor, asking };
}

const listOf = (text: string) => text.split(/\s+\| /);

/** The approved command, its grant, what that covers, and what still asks. A list is separated by ` | `. */
const JOBS = [
  [
    "npm test",
    "npm test*",
    "npm run test | npm t | npm run-script test -- -u | npm -s run test | npm run -w web test | npm --prefix web test",
    "npm run build | pnpm test | npm --prefix /tmp test | npm --script-shell=./x test | npm run test:publish | npm -g test",
  ],
  [
    "npm run -s build",
    "npm run build*",
    "npm run build | npm run --silent build -- -w",
    "npm build | npm run lint",
  ],
  [
    "pnpm --filter web lint --fix",
    "pnpm lint *",
    "pnpm lint | pnpm run lint | pnpm -r run lint | pnpm -C web lint",
    'pnpm exec lint | pnpm -C "$X" lint | pnpm -C web -C ../.. lint | PATH=. pnpm run lint',
  ],
  ["pnpm run deploy", "pnpm run deploy*", "pnpm -s run deploy", "pnpm deploy"],
  ["bun run test", "bun run test*", "bun --cwd web run test", "bun test"],
  ["yarn lint", "yarn lint*", "yarn run lint | yarn --cwd web lint", "yarn run build"],
  [
    'git -C "$PWD" fetch origin',
    "git fetch *",
    "git fetch | git -C . fetch",
    "git -C web fetch | git -C . -c a.b=c fetch",
  ],
  [
    "python3 check.py --fast",
    "python3 check.py *",
    "python3 check.py",
    "python3 other.py | python3 -c pass check.py",
  ],
  [
    "uv run python check.py -v",
    "uv run python check.py *",
    "uv run python check.py -q",
    "uv run python -c pass",
  ],
  ["bash /dev/stdin a", "bash /dev/stdin a", "bash /dev/stdin a", "bash /dev/stdin b"],
  ["pnpm tsx -e 1", "pnpm tsx -e 1", "pnpm tsx -e 1", "pnpm tsx -e 2"],
  ["pipenv install", "pipenv install*", "pipenv install a", "pipenv run python -c pass"],
  ["mise run lint", "mise run *", "mise run build", "mise x -- node -e 1 | mise run release"],
  [
    "make test",
    "make *",
    "make build | make prerelease | make build MODE=release",
    "make release | make -j2 docs-publish | make release-patch",
  ],
  ["make release", "make release*", "make release V=1", "make publish"],
  [
    "docker run --rm alpine ls /a",
    "docker run --rm alpine ls *",
    "docker run --rm alpine ls -l",
    "docker run --privileged alpine ls | docker run --rm other ls | docker run --rm alpine sh",
  ],
  [
    "docker run -d postgres",
    "docker run -d postgres",
    "docker run -d postgres",
    "docker run -d --pid=host postgres",
  ],
  [
    "docker run --new a --newer b alpine",
    "docker run --new a --newer b alpine *",
    "docker run --new a --newer b alpine ls",
    "docker run --new a --newer b --privileged alpine",
  ],
  [
    "docker-compose exec web bundle exec rspec a",
    "docker-compose exec web bundle exec rspec *",
    "docker-compose exec web bundle exec rspec b",
    "docker-compose exec web sh | docker-compose run web ls",
  ],
  [
    "docker exec web sh -c ls",
    "docker exec web sh -c ls",
    "docker exec web sh -c ls",
    "docker exec web sh -c id",
  ],
  [
    "kubectl run a --image=b ls c",
    "kubectl run a --image=b ls c",
    "kubectl run a --image=b ls c",
    "kubectl run a --image=b ls --privileged",
  ],
  [
    "tmux send-keys ls Enter",
    "tmux send-keys ls Enter",
    "tmux send-keys ls Enter",
    "tmux send-keys id Enter",
  ],
  [
    "python3 -m pytest -q",
    "python3 -m pytest *",
    "python3 -m pytest web",
    "python3 -m pip install a | python3 -c pass",
  ],
  ["python3 -m timeit 1", "python3 -m timeit 1", "python3 -m timeit 1", "python3 -m timeit 2"],
  ["uv run pytest", "uv run pytest *", "uv run pytest -x", "uv run pytest2"],
  [
    "php artisan test --filter A",
    "php artisan test *",
    "php artisan test | php -l web/a.php",
    "php artisan tinker | php -d a=b -l web/a.php",
  ],
  ["vendor/bin/phpunit web", "vendor/bin/phpunit *", "./vendor/bin/phpunit", "vendor/bin/phpstan"],
  ["composer test", "composer test*", "composer run-script test | composer run test", "composer run lint"],
  ["bin/rails runner 1", "bin/rails runner 1", "bin/rails runner 1", "bin/rails runner 2"],
  ["go run . -v", "go run . *", "go run .", "go run example.com/tool@latest"],
  [
    "mvn -q test",
    "mvn *",
    "mvn clean verify | mvn -pl web -Dtest=A test | mvn -P release verify | mvn clean install -P release",
    `mvn deploy | mvn release:prepare | mvn -P release deploy | mvn -P release | mvn -P docker-push verify
      | mvn -P release verify jib:build | mvn -P release verify release:prepare`,
  ],
  [
    "./gradlew clean build",
    "./gradlew *",
    "./gradlew --no-daemon :web:test",
    "./gradlew publish | ./gradlew :web:release",
  ],
  [
    "docker run -e A app ls a",
    "docker run -e A app ls *",
    "docker run -e A app ls 'a b'",
    "docker run -e 'A app ls' --privileged other",
  ],
  [
    "docker run --entrypoint sh app -c ls",
    "docker run --entrypoint sh app -c ls",
    "docker run --entrypoint sh app -c ls",
    "docker run --entrypoint sh app -c 'ls ; id'",
  ],
  ["kubectl exec a -- ls b", "kubectl exec a -- ls *", "kubectl exec a -- ls", "kubectl exec a -- sh"],
  ["git rm web/a.ts", "git rm web/a.ts", "git rm web/a.ts", "git -C . rm web/a.ts"],
  ["git push --dry-run", "git push --dry-run", "git push --dry-run", "git push"],
  ["git push -n origin", "git push -n origin", "git push -n origin", "git push origin"],
  ["gh pr create --dry-run", "gh pr create --dry-run", "gh pr create --dry-run", "gh pr create --fill"],
  ["git push origin a", "git push *", "git push | git -C . push origin b", "git push -f | gh pr create"],
];

test("a grant covers the job in each of its spellings, and no other job", async () => {
  const { grantsFor, asking } = await sessionUnder("balanced");
  for (const [line = "", pattern, covered = "", others = ""] of JOBS) {
    const grants = await grantsFor(line);
    expect([
      line,
      grants.find(({ surface }) => surface === "bash")?.pattern,
      await asking([line, ...listOf(covered), ...listOf(others)], grants),
    ]).toEqual([line, pattern, listOf(others)]);
  }
});

test("an ask on one spelling is not cleared by a grant for another, and an allow has no synonyms", async () => {
  const bash = { "*": "ask", "pnpm -r *": "ask", "npm test": "allow" };
  const { grantsFor, asking } = await sessionUnder("balanced", { permission: { bash } });
  const lines = ["pnpm -r lint", "npm run test"];
  expect(await asking([...lines, "pnpm run lint"], await grantsFor("pnpm lint"))).toEqual(lines);
});

const PUBLISHING = listOf(
  `git push | git push -u origin a | git -C web push | git --no-pager push | /usr/bin/git push | timeout 9 git push
  | git push --dry-run --no-dry-run | git subtree push -P web origin a | bash -c 'git push' | uv run git push
  | git add -A && git commit -m a && git push | git submodule foreach git push | gh pr $X
  | gh pr create --fill | gh pr new | gh -R a/b pr create -t -n | gh repo create a --source . --push
  | gh api repos/a/b/pulls -f head=a | gh api graphql -f 'query=mutation { createPullRequest(input: {}) { id } }'
  | gh release create v1 | npm publish | pnpm -r publish | npx changeset publish | cargo publish | uv publish
  | docker push a | docker buildx build --push . | npm run release | make publish | hg push | glab mr create
  | cargo release --execute | gem release | npx np | ./gradlew :web:jib | mvn compile jib:build | mvn release:prepare`,
);

test.each(["balanced", "auto"] as const)(
  "under %s, no grant for something else covers a push, a pull request or a release",
  async (preset) => {
    const { grantsFor, asking } = await sessionUnder(preset);
    const patterns = listOf("* | git * | git p* | gh * | gh pr * | gh api * | npm * | npx * | docker *");
    const wide = ["bash", "unsandboxed", "irreversible"].flatMap((surface) =>
      patterns.map((pattern) => ({ surface, pattern })),
    );
    const others = listOf(
      "git stash push | git pull | gh pr edit 1 -t create | gh api repos/a/b/pulls/1/comments -f a=b | docker run a push",
    );
    expect(await asking([...PUBLISHING, ...others], wide)).toEqual(PUBLISHING);
    const again = [];
    for (const line of PUBLISHING) {
      const own = await grantsFor(line, wide);
      if (own.length > 0) again.push(...(await asking([line], [...wide, ...own])));
    }
    expect(again).toEqual([]);
  },
);

test("the finding says why a wide grant does not cover a push", async () => {
  const { assess } = await sessionUnder("balanced");
  const { verdict } = await assess("git push", [{ surface: "bash", pattern: "git *" }]);
  expect(verdict.findings.map(({ note }) => note)).toEqual([
    'the grant "git *" does not cover it, because a push, a pull request or a release needs a grant that names it',
  ]);
});

test("a path outside is granted with its repository, unless that holds the user's settings", async () => {
  const { home, grantsFor, asking } = await sessionUnder("balanced");
  const patterns = async (path: string) =>
    (await grantsFor({ toolName: "read", input: { path } })).map(({ pattern }) => pattern.replace(home, "~"));
  expect(await Promise.all(["~/lib/src/a.ts", "~/.config/a/b", "~/notes/a/b"].map(patterns))).toEqual([
    ["~/lib", "~/lib/*"],
    ["~/.config/a/*"],
    ["~/notes/a/*"],
  ]);
  const others = ["touch ~/lib/src/b.ts", "cat ~/library/a"];
  const grants = await grantsFor("cat ~/lib/src/a.ts");
  expect(await asking(["cat ~/lib/docs/a.md", "ls ~/lib", ...others], grants)).toEqual(others);
});

test("a folder that a rule singles out is not widened to its repository", async () => {
  const permission = { "*": "allow", external_directory: { "~/lib/src/*": "ask" } };
  const { home, grantsFor } = await sessionUnder("balanced", { permission });
  expect(await grantsFor("cat ~/lib/src/a.ts")).toEqual([
    { surface: "external_directory_read", pattern: `${home}/lib/src/*` },
  ]);
});
