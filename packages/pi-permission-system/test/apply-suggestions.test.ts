import { expect, test } from "vitest";
import { bashRules, PROJECT_CONFIG, PROJECT_LOCAL } from "../../../testkit/config-world.ts";
import { bash, rpcPi, scratch } from "../../../testkit/index.ts";
import type { ScratchWorld } from "../../../testkit/world.ts";
import { run, runJson, spawnProgram } from "./program.ts";

const CONFIG = '// Mine.\n{ "permission": { "bash": { "*": "ask", "echo secret": "deny" } } }\n';
const SAVED = { action: "allow", unlessDenied: true };
const SAVED_IN = "Saved in ~/.pi/agent/extensions/pi-permission-system/config.json.";
const SAVED_ECHO = CONFIG.replace('"deny"', '"deny", "echo *": { "action": "allow", "unlessDenied": true }');

/** A world whose log holds the human's answer to each command. */
async function answered(answers: Record<string, "Yes" | "No">) {
  const world = scratch({ config: CONFIG });
  const pi = rpcPi(world);
  const replies = Object.values(answers);
  await pi.play(
    Object.keys(answers).map((command) => bash(command)),
    () => replies.shift(),
  );
  return { world, pi };
}

async function verdicts(world: ScratchWorld, ...commands: string[]) {
  return Promise.all(commands.map(async (command) => (await runJson(world, "explain", command)).verdict));
}

test("nothing is saved without a yes from a human, and then comments and denies stay", async () => {
  const { world } = await answered({ "echo a": "Yes", "echo b": "Yes" });
  const shown = ["Always allow, everywhere:", '      2  bash "echo *"  · as in echo a', ""];
  expect(await run(world, "log", "--stats", "--apply")).toEqual({
    code: 1,
    out: [...shown, "Nothing was saved. To save them, add --yes."].join("\n"),
    error: "",
  });
  expect(spawnProgram(world, ["log", "--stats", "--yes"], { PI_SESSION_ID: "1" })).toEqual({
    code: 1,
    out: "",
    error: "An agent cannot change its own policy. Run this command yourself.\n",
  });
  expect(world.read(world.configFile)).toBe(CONFIG);

  const { out } = await run(world, "log", "--stats", "--apply", "--yes");
  expect([out.split("\n"), world.read(world.configFile)]).toEqual([[...shown, SAVED_IN], SAVED_ECHO]);
  expect(await verdicts(world, "echo c", "echo secret")).toEqual(["allow", "deny"]);
  expect(await run(world, "log", "--stats", "--yes")).toEqual({
    code: 0,
    out: "There is no rule to suggest.",
    error: "",
  });
});

test("in pi the command asks first, and the session follows what it saved", async () => {
  const { world, pi } = await answered({ "echo a": "Yes" });
  await pi.command("/permission-system log --stats --apply", () => "No");
  expect(world.read(world.configFile)).toBe(CONFIG);
  await pi.command("/permission-system log --stats --apply", () => "Yes");
  const [result] = await pi.play([bash("echo b")], () => "No");
  expect([world.read(world.configFile), result?.isError]).toEqual([SAVED_ECHO, false]);
});

test("with --here the rules are personal, and git sees no change", async () => {
  const { world } = await answered({ "echo a": "Yes" });
  const { git } = world;
  git("init", "-q");
  const { code } = await run(world, "log", "--stats", "--here", "--yes");
  expect([code, JSON.parse(world.read(PROJECT_LOCAL)).permission]).toEqual([
    0,
    { bash: { "echo *": SAVED } },
  ]);
  expect([git("status", "--porcelain", "-uall"), world.read(world.configFile)]).toEqual(["", CONFIG]);
});

test("the suggestions do not add up to a call that was refused", async () => {
  const { world } = await answered({
    "echo a": "Yes",
    "printf a": "Yes",
    "echo b; printf b": "No",
    "seq 1": "No",
    "seq 2; true": "Yes",
  });
  expect((await runJson(world, "log", "--stats", "--yes")).saved).toEqual([
    { surface: "bash", pattern: "echo *" },
  ]);
});

test("a suggestion that a deny stands against is named, and the others are saved", async () => {
  const { world } = await answered({ "printf a": "Yes", "echo a": "Yes" });
  world.write(`~/other/${PROJECT_CONFIG}`, JSON.stringify(bashRules({ "printf *": "deny" })));
  const other = { ...world, project: world.path("~/other") };
  const { code, out } = await run(other, "log", "--stats", "--yes");
  expect([code, out.split("\n").at(-1), world.read(world.configFile)]).toEqual([
    1,
    `${SAVED_IN} Could not save ${world.configFile}: bash "printf *" is denied.`,
    SAVED_ECHO,
  ]);
});
