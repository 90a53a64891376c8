/** The picker and `init --upgrade`, in the real pi and in the program. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { configWorld, PROJECT_CONFIG } from "../../../testkit/config-world.ts";
import { bash, rpcPi, runPi, scratch } from "../../../testkit/index.ts";
import { HAS_SANDBOX } from "../../../testkit/sandbox.ts";
import { run, runJson, spawnProgram } from "./program.ts";
import { HAS_TMUX, terminal } from "./terminal.ts";

const OLDER = readFileSync(new URL("../../gate/test/older-presets/balanced-2.txt", import.meta.url), "utf8");

test.skipIf(!HAS_TMUX || !HAS_SANDBOX)(
  "the picker recommends auto, which then runs the first call",
  async () => {
    const screen = terminal(scratch(), [bash("sh -c 'echo $((6 * 7))-ran'", { cwd: "." })]);
    await screen.see(/→ auto .*\(recommended\)\n +balanced .*\n +strict .*\n +open .*\n/);
    screen.press("Enter");
    await screen.see("42-ran");
  },
);

test("a human is told once what is new, and the upgrade asks first and applies at once", async () => {
  const world = scratch({ config: OLDER });
  const news = (pi) => pi.notices().filter((notice) => notice.includes("older balanced preset"));
  await runPi(world, [bash("ls")]);
  const pi = rpcPi(world);
  const upgrade = async (answer: number) =>
    (await pi.command("/permission-system init --upgrade", () => answer)).at(-1);
  expect(await upgrade(0)).toBe("Nothing was written.");
  expect([news(pi).length, readFileSync(world.configFile, "utf8")]).toEqual([1, OLDER]);

  const later = rpcPi(world);
  await later.play([bash("ls")]);
  expect(news(later)).toEqual([]);

  expect(await upgrade(1)).toMatch(/^Upgraded /);
  await pi.play([bash("mkdir a")]);
  expect(pi.dialogs).toHaveLength(2);
});

test("the program shows the additions, and writes them only with --yes", async () => {
  const world = configWorld({ project: OLDER });
  const upgrade = ["init", "--upgrade", "--project"];
  expect(await run(world, ...upgrade)).toMatchObject({
    code: 1,
    out: expect.stringMatching(/bash: allow @file-changes, @git-local\n[\s\S]*To upgrade, add --yes\.$/),
  });
  expect(spawnProgram(world, [...upgrade, "-y"], { PI_SESSION_ID: "1" }).error).toContain("An agent cannot");
  expect((await run(world, ...upgrade, "-y", "open")).code).toBe(2);
  expect(world.read(PROJECT_CONFIG)).toBe(OLDER);

  expect(await runJson(world, ...upgrade, "--yes")).toMatchObject({ written: true, preset: "balanced" });
  expect(await runJson(world, "test")).toMatchObject({ ok: true, failed: 0 });
  expect(await runJson(world, ...upgrade, "--yes")).toMatchObject({ written: false, additions: [] });
});
