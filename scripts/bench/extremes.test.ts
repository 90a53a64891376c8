import { expect, test } from "vitest";
import { bash, GATE, runPi, STOP, scratch } from "../../testkit/index.ts";
import { configFor, EXTREMES } from "./extremes.ts";

const small = { env: { NODE_OPTIONS: "--max-old-space-size=1024" } };
const VERDICTS = { "not run": "allow", "Approval is needed": "ask", "Denied by policy": "deny" };
const verdictOf = (text) => Object.entries(VERDICTS).find(([words]) => text.includes(words))?.[1] ?? text;

test("each extreme input gets its verdict and a short reason, in a pi with a 1 GB heap", async () => {
  const rules = () => Object.assign({}, ...EXTREMES.map((extreme) => extreme.rules?.(extreme.size)));
  const world = scratch({ extensions: [GATE, STOP], config: configFor({ rules }, 0) });
  for (const { prepare, size } of EXTREMES) prepare?.(world.project, size);
  const { results } = await runPi(
    world,
    [{ calls: EXTREMES.map(({ command, size }) => bash(command(size))) }],
    small,
  );

  expect(
    results.map(({ text }, index) => [EXTREMES[index].name, verdictOf(text), text.length < 600]),
  ).toEqual(EXTREMES.map(({ name, verdict }) => [name, verdict, true]));
});

test("past a limit the call is refused, and the limit is named", async () => {
  const world = scratch({
    extensions: [GATE, STOP],
    config: { yoloMode: true, permission: { "*": "allow" } },
  });
  const calls = [
    `echo ${"a".repeat(2 ** 21)}`,
    `${"( ".repeat(201)}id${" )".repeat(201)}`,
    "id; ".repeat(20_001),
  ];
  const { results } = await runPi(world, [{ calls: calls.map((command) => bash(command)) }], small);

  expect(results.map(({ text }) => [verdictOf(text), /2 MB|200|20,000/.exec(text)?.[0]])).toEqual([
    ["deny", "2 MB"],
    ["deny", "200"],
    ["deny", "20,000"],
  ]);
});
