import { expect, test } from "vitest";
import { bash, GATE, rpcPi, scratch } from "../../../testkit/index.ts";
import { existing, finals, fixture } from "./support.ts";

const NAMES = ["a", "b", "c", "d", "e"];
const ENDED = { kind: "unavailable", reason: "the script or tool that made the call has ended" };
const USER = { kind: "user", via: "select" };
const never = () => new Promise<never>(() => {});

function start() {
  const world = scratch({
    config: { permission: { "*": "allow", bash: { "*": "allow", "touch *": "ask" } } },
    settings: { defaultTools: ["bash", "codemode", "relay"] },
    extensions: [GATE, fixture("relay.ts")],
  });
  const touches = () =>
    finals(world)
      .filter(({ command }) => command?.startsWith("touch"))
      .map(({ command, resolution, decidedBy }) => [command, resolution, decidedBy])
      .sort();
  return { world, pi: rpcPi(world), touches };
}

test("when a refusal ends a script, its other asks are withdrawn and none is logged as approved", async () => {
  const { world, pi, touches } = start();
  const code = `await Promise.all(${JSON.stringify(NAMES)}.map((name) => tools.bash({ command: "touch " + name })));`;
  await pi.play([["codemode", { code }], bash("touch next")], ({ title }) => {
    if (title.includes("touch next")) return "Yes";
    return title.includes("touch a") ? "No" : never();
  });
  expect(touches()).toEqual([
    ["touch a", "denied", USER],
    ...NAMES.slice(1).map((name) => [`touch ${name}`, "confirmation_unavailable", ENDED]),
    ["touch next", "approved", USER],
  ]);
  expect(existing(world, ...NAMES, "next")).toEqual(["next"]);
  // On a very busy machine, the second dialog may open before the script has ended.
  expect(pi.dialogs.filter(({ title }) => /touch [cde]\b/.test(title))).toEqual([]);
});

test.each(["bash", "relay"])("the open dialog of a script's %s call ends with the script", async (tool) => {
  const { world, pi, touches } = start();
  const code = `
    tools.${tool}({ command: "touch a" });
    await tools.bash({ command: "until test -e shown; do sleep 0.05; done" });`;
  await pi.play([["codemode", { code }], bash("touch next")], ({ title }) => {
    world.write("shown", "");
    return title.includes("touch next") ? "Yes" : never();
  });
  expect(touches()).toEqual([
    ["touch a", "confirmation_unavailable", ENDED],
    ["touch next", "approved", USER],
  ]);
  expect(existing(world, "a", "next")).toEqual(["next"]);
});

test("so does that of a script that runs out of time", async () => {
  const { pi, touches } = start();
  const code = '// @options: {"timeout_ms": 3000}\nawait tools.bash({ command: "touch a" });';
  await pi.play([["codemode", { code }], bash("touch next")], ({ title }) =>
    title.includes("touch next") ? "Yes" : never(),
  );
  expect(touches().filter(([, resolution]) => resolution !== "confirmation_unavailable")).toEqual([
    ["touch next", "approved", USER],
  ]);
});

test("a script that outlives a refusal still gets its other answers", async () => {
  const { world, pi } = start();
  const code =
    'await Promise.allSettled(["a", "b"].map((name) => tools.relay({ command: "touch " + name })));';
  await pi.play([["codemode", { code }]], ({ title }) => (title.includes("touch a") ? "No" : "Yes"));
  expect(existing(world, "a", "b")).toEqual(["b"]);
});
