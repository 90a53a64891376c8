/** A wildcard grant lets no work be discarded, in the real pi and with the real git. */
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { bashRules } from "../../../testkit/config-world.ts";
import { bash, rpcPi, runPi, scratch } from "../../../testkit/index.ts";
import type { Dialog } from "../../../testkit/rpc.ts";
import { run, runJson } from "./program.ts";

const WHY = 'the grant "git checkout *" does not cover it, because a wildcard grant covers no command';
const SAVED = { action: "allow", unlessDenied: true };

/** A repository with uncommitted work in `notes.md`. */
function repository(rules: Record<string, unknown> = { "*": "ask" }) {
  const world = scratch({ config: bashRules(rules), files: { "notes.md": "committed" } });
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@example.com", ...args], {
      cwd: world.project,
      env: world.env,
    });
  git("init", "-q");
  git("add", ".");
  git("commit", "-qm", "Start");
  world.write("notes.md", "work");
  return world;
}

/** Chooses the options that start with these texts in turn, and then refuses. */
function choosing(...starts: string[]) {
  return ({ options }: Dialog) => {
    const start = starts.shift() ?? "No";
    return options?.find((option) => option.startsWith(start)) ?? start;
  };
}

const failed = (results: { isError?: boolean }[]) => results.map(({ isError }) => isError);
const explained = ({ dialogs }: { dialogs: Dialog[] }) => dialogs.map(({ title }) => title.includes(WHY));
const calls = (...operands: string[]) => operands.map((text) => bash(`git checkout ${text}`));

test("a session grant covers the next branch but no discard, which can be granted exactly", async () => {
  const world = repository();
  const pi = rpcPi(world);
  const results = await pi.play(calls("-b one", "-b two", "."), choosing("Yes, for this session"));
  expect([failed(results), explained(pi), world.read("notes.md")]).toEqual([
    [false, false, true],
    [false, true],
    "work",
  ]);

  const human = choosing("Edit", "git checkout -f *", "Yes, for this session: run git checkout -f one");
  const later = await pi.play(calls("-f one", "-f one", "-f two"), human);
  expect([failed(later), world.read("notes.md")]).toEqual([[false, false, true], "committed"]);
  expect(pi.dialogs[4]?.title).toContain("A wildcard covers no destructive command.");
});

test("a grant that the parent holds covers no discard of a subagent, and the dialog says why", async () => {
  const world = repository();
  const pi = rpcPi(world);
  await pi.play(calls("-b one"), choosing("Yes, for this session"));
  const env = { PI_SUBAGENT_PARENT_SESSION: world.log().find(({ sessionId }) => sessionId)?.sessionId };
  const { results } = await runPi(world, calls("-b two", "."), { env });
  expect([failed(results), explained(pi), world.read("notes.md")]).toEqual([
    [false, true],
    [false, true],
    "work",
  ]);
});

test("always covers no discard in the next pi, and explain says why", async () => {
  const world = repository();
  const first = rpcPi(world);
  await first.play(calls("-b one"), choosing("Always, everywhere"));
  await first.stop();
  expect(JSON.parse(world.read(world.configFile)).permission.bash).toEqual({
    "*": "ask",
    "git checkout *": SAVED,
  });

  const second = rpcPi(world);
  const results = await second.play(calls("-b two", "."), choosing());
  expect([failed(results), explained(second), world.read("notes.md")]).toEqual([
    [false, true],
    [true],
    "work",
  ]);
  expect((await run(world, "explain", "git checkout .")).out).toContain(WHY);
});

test.each([
  [{ "*": "ask" }, "git checkout *"],
  [{ "*": "allow", "git checkout *": "ask" }, "git checkout **"],
])("the rules that log --stats suggests under %j cover no discard", async (rules, key) => {
  const world = repository(rules);
  const pi = rpcPi(world);
  await pi.play(calls("-b one"), choosing("Yes"));
  const { permission } = (await runJson(world, "log", "--stats")).suggestion;
  expect(permission).toEqual({ bash: { [key]: SAVED } });

  world.configure(bashRules({ ...rules, ...permission.bash }));
  const results = await pi.play(calls("-b two", "."), choosing());
  expect([failed(results), pi.dialogs.length, world.read("notes.md")]).toEqual([[false, true], 2, "work"]);
});
