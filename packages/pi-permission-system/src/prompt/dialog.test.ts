import { expect, test } from "vitest";
import { KEYS, openDialog } from "../../test/dialog-driver.ts";
import { question } from "../../test/questions.ts";

const { enter, escape: esc, down, up, right, clear } = KEYS;

const GRANTS = question("npm test").request.grants;

async function ready(...args: Parameters<typeof openDialog>) {
  const at = await openDialog(...args);
  at.wait(1000);
  return { ...at, choices: () => at.choices.map(({ via: _via, ...choice }) => choice) };
}

test("a reason goes with the denial, and a paste into it stays text", async () => {
  const at = await ready(question("npm test"));
  at.press("rr", 500);
  at.press([..."use yy ", "\x1b[200~pnpm\x1b[2J\u202e\x1b[201~"]);
  expect(at.raw().join("")).not.toMatch(/\[2J\u202e/);
  at.press([enter]);
  expect([at.choices(), at.draft()]).toEqual([
    [{ option: "deny", grants: GRANTS, reason: "use yy pnpm‹ESC›[2J‹U+202E›" }],
    "",
  ]);
});

test("Esc leaves a field without answering", async () => {
  const at = await ready(question("npm test"));
  at.press([right, down, enter, ..."hm", esc]);
  expect(at.choices()).toEqual([]);
  at.press([..."yy"], 500);
  expect(at.choices()).toEqual([{ option: "once", grants: GRANTS }]);
});

test("an edited grant must still cover the call", async () => {
  const at = await ready(question("npm test"));
  at.press([up, enter, clear, ..."yarn *", enter]);
  expect(at.screen().slice(-3)).toEqual([
    " refused  That no longer covers every part of this call. It needs: run npm",
    "          test *",
    " Enter accepts · Esc goes back",
  ]);
  at.press([clear, enter]);
  expect(at.screen().join("\n")).toContain("refused");
  at.press([..."npm *", enter]);
  expect([at.choices(), at.screen().at(-2)]).toEqual([[], " grant    run npm *"]);
  at.press([enter]);
  expect(at.choices()).toEqual([{ option: "session", grants: [{ surface: "bash", pattern: "npm *" }] }]);
});

test("an emptied grant is dropped, and one left alone stays exactly as it was", async () => {
  const exact = { surface: "bash", pattern: "npm test\n" };
  const at = await ready(question("npm test\n", { grants: [exact, { surface: "bash", pattern: "ls" }] }));
  at.press([up, enter, down, clear, enter, enter]);
  expect(at.choices()).toEqual([{ option: "session", grants: [exact] }]);
});

test("grants too long for the screen are listed before they are made", async () => {
  const grants = Array.from({ length: 8 }, (_, n) => ({
    surface: "bash",
    pattern: `npm test --shard ${n} *`,
  }));
  const at = await ready(question("npm test", { grants, covers: () => true }));
  expect(at.screen(60, 15).at(-2)).toMatch(/more lines, shown before it is granted$/);
  at.press([down, enter, enter]);
  expect(at.choices()).toEqual([]);
  expect(at.screen(60, 15).filter((line) => line.includes("run npm test --shard"))).toHaveLength(8);
  at.wait(1000);
  at.press([enter]);
  expect(at.choices()).toEqual([{ option: "session", grants }]);
});

test("without grants there is only once and deny, and `s` is a letter like any other", async () => {
  const at = await ready(question("npm test", { grants: [] }));
  expect(at.screen().slice(-3, -1)).toEqual([" › y  Yes    n  No", "             r  No, provide reason"]);
  at.press("ss", 1000);
  expect([at.choices(), at.draft()]).toEqual([[], "ss"]);
});

test.each([
  [[down, enter], "session"],
  [[down, down, enter], "serving"],
])("a subagent's grant is its own unless the whole session is chosen: %j", async (keys, option) => {
  const asked = question("npm test", { route: ["child"] });
  const at = await ready(asked);
  at.press(keys);
  expect(at.choices()).toEqual([{ option, grants: GRANTS }]);
});

test.each([
  [3, "all"],
  [1, "deny"],
])("no to all, when the queue has become %d long", async (last, option) => {
  let total = 3;
  const at = await ready(question("npm test"), { position: () => ({ index: 1, total, calls: 1 }) });
  at.press([up, up]);
  expect(at.screen().join("\n")).toContain("›    No to all 3 waiting");
  total = last;
  at.press([enter]);
  expect(at.choices()).toEqual([{ option, grants: GRANTS }]);
});
