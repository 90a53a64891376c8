import { expect, test } from "vitest";
import { bash, rpcPi, scratch } from "../../../testkit/index.ts";
import type { Dialog } from "../../../testkit/rpc.ts";
import type { ScratchWorld } from "../../../testkit/world.ts";
import { sideBySide, WITH_CODEMODE } from "./side-by-side.ts";

const permission = { "*": "allow", write: "ask", external_directory: "ask", bash: "ask" };
const USER = { kind: "user", via: "select" };

function asking(config: object | string = { permission }) {
  const world = scratch({ config, settings: WITH_CODEMODE, files: { "a.txt": "one\n" } });
  for (const program of ["lint", "build", "deploy"]) world.write(`~/bin/${program}`, "#!/bin/sh\n", 0o755);
  return world;
}

/** Gives these answers in turn: the start of an option, or else the very text. */
function answers(...texts: (string | undefined)[]) {
  return ({ options }: Dialog) => {
    const text = texts.shift();
    return options?.find((option) => text !== undefined && option.startsWith(text)) ?? text;
  };
}

const never = () => new Promise<never>(() => {});
const heading = ({ title }: Dialog) => title.split("\n")[0];
const deciders = (world: ScratchWorld) => world.log().flatMap(({ decidedBy }) => decidedBy ?? []);

test("a call is one select, with every asking part, its rule and its real path", async () => {
  const world = asking();
  const pi = rpcPi(world);
  await pi.play([bash("lint --fix > ../out.txt # \x1b[2K"), ["write", { path: "a.txt", content: "two\n" }]]);
  expect(pi.dialogs.map(({ title }) => title.split("\n"))).toEqual([
    [
      "Allow this command?",
      "$ │ lint --fix > ../out.txt # ‹ESC›[2K",
      "run      lint --fix",
      '  rule   bash "*" · ~/.pi/agent/extensions/pi-permission-system/config.json:6',
      "write    ~/out.txt  (outside the project)",
      '  rule   external_directory "*" · config.json:5',
      "grant    run lint *",
      "grant    write ~/out.txt (outside)",
    ],
    [
      "Allow this write?",
      "write    ~/project/a.txt",
      '  rule   write "*" · ~/.pi/agent/extensions/pi-permission-system/config.json:4',
      "diff     1 line added, 1 line removed",
      "1 - │ one",
      "1 + │ two",
      "grant    use the write tool on ~/project/*",
    ],
  ]);
  expect(pi.dialogs[0]?.options?.slice(0, 4)).toEqual([
    "Yes",
    "Yes, for this session: run lint *; write ~/out.txt (outside)",
    "No",
    "No, provide reason",
  ]);
});

test("only an offered approval lets a call run", async () => {
  const world = asking();
  const pi = rpcPi(world);
  const human = answers("Yes", "No", undefined, "yes please", "No, provide", "use the script", "Yes, for");
  const results = await pi.play(Array(7).fill(bash("lint src")), human);
  expect(results.map(({ isError }) => isError)).toEqual([false, true, true, true, true, false, false]);
  expect(results[4]?.text).toContain("use the script");
  expect(deciders(world)).toEqual([
    ...Array(6).fill(USER),
    expect.objectContaining({ kind: "session_approval" }),
  ]);
});

test("asks queue, identical ones merge, a grant clears those it covers, and no to all ends the rest", async () => {
  const pi = rpcPi(asking());
  const [result] = await pi.play(
    [sideBySide("build", "build", "lint a", "deploy a", "lint b", "deploy b", "deploy c")],
    answers("Yes", "Yes, for this session", "No to all 3"),
  );
  expect(pi.dialogs.map(heading)).toEqual([
    "Allow this command? · 2 identical calls · 1 of 6",
    "Allow this command? · 2 of 6",
    "Allow this command? · 3 of 5",
  ]);
  expect(result?.text).toContain("[ran ran ran blocked ran blocked blocked]");
});

test("a time-out and an abort deny, and neither is put down to the user", async () => {
  const world = asking({ permission, promptTimeoutMs: 200 });
  const pi = rpcPi(world);
  const [late] = await pi.play([bash("lint")], never);
  world.configure({ permission });
  await pi.play([bash("lint")], () => {
    pi.send({ type: "abort" });
    return never();
  });
  expect([late?.isError, pi.dialogs.length]).toEqual([true, 2]);
  expect(deciders(world)).toEqual([
    { kind: "unanswered", timeoutMs: 200 },
    { kind: "unavailable", reason: expect.stringContaining("aborted") },
  ]);
});

test("always is saved where the human said, as edited, and holds in the next pi", async () => {
  const world = asking(`// mine\n${JSON.stringify({ permission })}`);
  const first = rpcPi(world);
  const human = answers(
    "Always, everywhere",
    "Edit",
    "deploy *",
    "Edit",
    "build web*",
    "Always, in this project",
  );
  await first.play([bash("lint a"), bash("build web")], human);
  await first.stop();
  expect(first.dialogs[3]?.title).toContain("no longer covers");
  expect(world.read(world.configFile)).toMatch(/^\/\/ mine\n.*"lint \*":/s);
  expect(world.read(".pi/extensions/pi-permission-system/config.local.json")).toContain('"build web*":');

  const second = rpcPi(world, { args: ["--approve"] });
  const results = await second.play([bash("lint b"), bash("build website"), bash("build api")]);
  expect([results.map(({ isError }) => isError), second.dialogs.length]).toEqual([[false, false, true], 1]);
});
