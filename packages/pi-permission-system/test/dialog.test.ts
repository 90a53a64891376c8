import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeEach, expect, test } from "vitest";
import { bash, scratch } from "../../../testkit/index.ts";
import type { ScratchWorld, WorldOptions } from "../../../testkit/world.ts";
import { sideBySide, WITH_CODEMODE } from "./side-by-side.ts";
import { HAS_TMUX, terminal } from "./terminal.ts";

beforeEach(({ skip }) => skip(!HAS_TMUX, "tmux is not installed, so the dialog is not tested in a terminal"));

/** The dialog names its keys once they can answer it. */
const READY = "Arrows and Enter";

function asking(config: object = {}, options: WorldOptions = {}) {
  const permission = {
    "*": "allow",
    edit: "ask",
    bash: { "*": "allow", "touch *": "ask", "mkdir *": "ask" },
  };
  return scratch({
    config: { permission, ...config },
    settings: { ...WITH_CODEMODE, quietStartup: true },
    ...options,
  });
}

function made(world: ScratchWorld, ...names: string[]) {
  return names.filter((name) => existsSync(world.path(name)));
}

test("a message that is being typed answers nothing, and is in the editor afterwards", async () => {
  const world = asking();
  world.write("~/bin/hold", "#!/bin/sh\nuntil [ -e go ]; do sleep 0.05; done\n", 0o755);
  const pi = terminal(world, [bash("hold"), bash("touch a")]);
  await pi.see("$ hold");
  pi.type("make it pa");
  await pi.see("make it pa");
  world.write("go", "");
  await pi.see("Allow this command?");

  // Key by key, each after the last has been drawn.
  let typed = "make it pa";
  for (const key of "ss, yy nn rr") {
    typed += key;
    pi.type(key);
    await pi.see(`${typed}▏`);
  }
  pi.press("Enter");
  pi.paste("yy");
  pi.type(" running a.tsx");
  pi.press("BSpace", "Enter");
  await pi.see("make it pass, yy nn rr↵yy running a.ts▏");
  expect(made(world, "a")).toEqual([]);

  pi.press("Down");
  await pi.see(READY);
  pi.press("Enter");
  const screen = await pi.see(/Done\.[^›]*\n ?make it pass, yy nn rr\n ?yy running a\.ts\n/);
  expect([made(world, "a"), screen.includes("Allow this")]).toEqual([["a"], false]);
});

test("in a queue, keys answer one dialog only, and the rest can be denied at once", async () => {
  const world = asking({ promptNotifications: ["bell"] });
  const commands = ["touch a", "touch a", "mkdir b", "mkdir b", "touch c", "touch d", "touch e"];
  const pi = terminal(world, [sideBySide(...commands)]);
  await pi.see(/2 identical calls · 1 of 5.*Arrows and Enter/s);
  expect(pi.format("#{window_bell_flag}")).toBe("1");
  pi.press("Enter", "Enter", "Enter");
  await pi.see(/2 of 5/);
  pi.press("Down");
  await pi.see(READY);
  expect(made(world, "b")).toEqual([]);
  pi.type("nn");
  await pi.see(/3 of 5.*Arrows and Enter/s);
  pi.press("Up", "Up");
  await pi.see(/› +No to all 3 waiting/);
  pi.press("Enter");
  await pi.see("[ran ran blocked blocked blocked blocked blocked]");
});

test("escape sequences are shown, not obeyed, and a long command scrolls at 60x15", async () => {
  const world = asking();
  const forged = "\x1b]2;forged\x07\x1b[2J\x1b[H\r\u202e\n › y  Yes";
  const pi = terminal(world, [bash(`echo '${forged}'\n${"echo 日本語\n".repeat(500)}touch far-down`)]);
  const screen = await pi.see(READY);
  expect(screen).toContain("1 │ echo '‹ESC›]2;forged‹U+0007›‹ESC›[2J‹ESC›[H‹CR›‹U+202E›\n");
  expect(screen).toContain("2 │  › y  Yes'\n");
  expect(pi.format("#{pane_title}")).not.toContain("forged");

  pi.resize(60, 15);
  await pi.see(/^── Allow this command\? ─{37}\n run +touch far-down\n.*1 marked \(Tab\).*n {2}No\n/s);
  pi.press("Tab");
  await pi.see(/503 │ touch far-down\n +\^{14}\n.*y {2}Yes/s);
  pi.press("Escape");
  await pi.see("Done.");
  expect(made(world, "far-down")).toEqual([]);
});

test("an edit shows its diff, a reason reaches the agent, and an edited grant is saved", async () => {
  const world = asking({}, { files: { "a.txt": "one\ntwo\n" } });
  const edit = ["edit", { path: "a.txt", edits: [{ oldText: "two", newText: "2" }] }] as const;
  const pi = terminal(world, [edit, bash("touch x1"), bash("touch x2")]);
  expect(await pi.see(READY)).toContain(" 1   │ one\n 2 - │ two\n 2 + │ 2\n");
  pi.type("rr");
  await pi.see("tells the agent why");
  pi.type("spell it out\r");

  await pi.see(/touch x1.*Arrows and Enter/s);
  pi.type("ee");
  await pi.see("What the grant covers");
  pi.type("\x15touch y*\r");
  await pi.see("no longer covers");
  pi.type("\x15touch x*\r");
  await pi.see("grant    run touch x*");
  pi.press("Down", "Down", "Enter");
  await pi.see("Done.");
  expect([world.read("a.txt"), made(world, "x1", "x2")]).toEqual(["one\ntwo\n", ["x1", "x2"]]);
  expect(JSON.parse(world.read(world.configFile)).permission.bash).toHaveProperty(["touch x*"]);
  expect(world.log().flatMap(({ denialReason }) => denialReason ?? [])).toEqual(["spell it out"]);
});

test("an unanswered dialog goes, and denies", async () => {
  const world = asking({ promptTimeoutMs: 300 });
  const screen = await terminal(world, [bash("touch a")]).see("Done.");
  expect([screen.includes("Allow this"), made(world, "a")]).toEqual([false, []]);
  expect(world.log().at(-1)?.decidedBy).toEqual({ kind: "unanswered", timeoutMs: 300 });
});

test("a key press stops the time limit, and the answer still counts after it", async () => {
  const limit = 6000;
  const world = asking({ promptTimeoutMs: limit });
  const pi = terminal(world, [bash("touch a")]);
  await pi.see("s left");
  pi.press("PageDown");
  await pi.see("timer stopped");
  await sleep(limit);
  pi.press("Enter");
  await pi.see("Done.");
  expect(made(world, "a")).toEqual(["a"]);
});

test("it shares the keyboard with another extension's dialogs, over it or under it", async () => {
  const world = asking();
  world.write(
    "~/.pi/agent/extensions/other.ts",
    `import { existsSync } from "node:fs";
    const once = (file, act) => (existsSync(file) ? act() : setTimeout(once, 20, file, act));
    export default (pi) => pi.on("agent_start", (_, { ui }) => {
      const under = new AbortController();
      ui.select("Underneath?", ["Yes"], { signal: under.signal }).then(() => ui.notify("It has gone"));
      once("withdraw", () => under.abort());
      once("interrupt", () => ui.select("On top?", ["Fine"]));
    });`,
  );
  const pi = terminal(world, [bash("touch a")]);
  await pi.see(READY);
  world.write("withdraw", "");
  await pi.see(/It has gone.*Arrows and Enter/s);
  world.write("interrupt", "");
  await pi.see("On top?");
  pi.press("Enter");
  await pi.see(READY);
  pi.press("Escape");
  await pi.see("Done.");
  pi.type("still mine");
  await pi.see("still mine");
  expect(made(world, "a")).toEqual([]);
});
