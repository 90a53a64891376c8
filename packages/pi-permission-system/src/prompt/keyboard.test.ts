import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { KEYS, openDialog } from "../../test/dialog-driver.ts";
import { question } from "../../test/questions.ts";

const { enter, escape: esc, down, up, left, backspace } = KEYS;
const asked = question("npm test");
const LATER = 5000;

describe("keys meant for the chat", () => {
  const messages = [
    "yes please",
    "pass the running tests",
    "ssh to it",
    "no",
    "sorry, see README.md",
    "日本語 🎉",
  ];

  describe.each([true, false])("doublePressToConfirm: %s", (doublePressToConfirm) => {
    test.each(messages.flatMap((text) => [0, 30, 250].map((gap) => [text, gap] as const)))(
      "%j, a key every %d ms, lands in the editor whenever the dialog appears",
      async (text, gap) => {
        const letters = [...text];
        for (let typed = -1; typed <= letters.length; typed++) {
          const before = letters.slice(0, Math.max(0, typed)).join("");
          const at = await openDialog(asked, { draft: before, doublePressToConfirm });
          if (typed < 0) at.wait(LATER);
          at.press([...letters.slice(Math.max(0, typed)), enter], gap);
          at.wait(LATER);
          expect([at.choices, at.draft()]).toEqual([[], text]);
        }
      },
    );
  });

  test("no pause in a message, however long, lets it answer", async () => {
    const key = fc.constantFrom(..."yysnnrre a", enter);
    const strokes = fc.array(fc.tuple(key, fc.constantFrom(0, 40, 350, 900, 60_000)), { maxLength: 20 });
    await fc.assert(
      fc.asyncProperty(strokes, fc.boolean(), async (typed, doublePressToConfirm) => {
        const at = await openDialog(asked, { draft: "pa", doublePressToConfirm });
        for (const [data, pause] of typed) at.press([data], pause);
        const expected = `pa${typed.map(([data]) => data).join("")}`
          .replace(/\r+$/, "")
          .replace(/\r+/g, "\n");
        expect([at.choices, at.draft()]).toEqual([[], expected]);
      }),
      { seed: 6, numRuns: 200 },
    );
  });

  test("a paste is text, whatever it holds", async () => {
    const at = await openDialog(asked);
    at.wait(LATER);
    at.press(["\x1b[200~y\x1b[201~", "\x1b[200~y\rss\x1b[201~", enter], LATER);
    expect([at.choices, at.draft()]).toEqual([[], "yy\nss"]);
  });

  test("corrections reach the editor", async () => {
    const at = await openDialog(asked, { draft: "pst" });
    at.press([backspace, left, ..."as"], 900);
    expect([at.choices, at.draft()]).toEqual([[], "pass"]);
  });

  test("choosing a completion with an arrow and Enter answers nothing", async () => {
    const at = await openDialog(asked, { draft: "see @sr" });
    at.press(["c", down, enter, ..." now"], 300);
    expect([at.choices, at.draft()]).toEqual([[], "see @src now"]);
  });

  test("a held letter answers nothing, with or without kitty's repeat flag", async () => {
    const plain = await openDialog(asked);
    plain.wait(LATER);
    plain.press("y", 500);
    plain.press("yyyy", 33);
    plain.wait(LATER);
    expect([plain.choices, plain.draft()]).toEqual([[], "yyyyy"]);

    const kitty = await openDialog(asked);
    kitty.wait(LATER);
    kitty.press(["\x1b[121u", "\x1b[121;1:2u"], LATER);
    expect([kitty.choices, kitty.draft()]).toEqual([[], "yy"]);
  });

  test("the release of a key is not a second press", async () => {
    const at = await openDialog(asked);
    at.press(["\x1b[13;1:3u"], LATER);
    at.press(["\x1b[13;1:3u", "\x1b[121u", "\x1b[121;1:3u"], LATER);
    expect(at.choices).toEqual([]);
    at.press(["\x1b[121u", "\x1b[121;1:3u"], LATER);
    expect([at.choices.map(({ option }) => option), at.draft()]).toEqual([["once"], ""]);
  });

  test("a first letter is handed over when the dialog goes by itself", async () => {
    const at = await openDialog(asked);
    at.wait(LATER);
    at.press("s");
    at.close();
    expect([at.choices, at.draft()]).toEqual([[], "s"]);
  });
});

describe("keys meant for the last dialog", () => {
  test.each([
    ["Enter", [enter]],
    ["Esc", [esc]],
    ["a hotkey", [..."yy"]],
    ["arrows and Enter", [down, down, enter]],
  ])("%s, as this one appears", async (_, keys) => {
    const at = await openDialog(asked);
    at.wait(200);
    at.press(keys, 300);
    at.wait(LATER);
    expect(at.choices).toEqual([]);
  });

  test.each([enter, esc])("%j, held down", async (key) => {
    const at = await openDialog(asked);
    at.wait(660);
    at.press(Array(100).fill(key), 33);
    expect(at.choices).toEqual([]);
  });

  test("Enter, as a dialog that lay on top of this one goes", async () => {
    const at = await openDialog(asked);
    at.wait(LATER);
    at.focus(false);
    expect(at.screen()).toEqual([]);
    at.focus(true);
    at.press([enter]);
    expect(at.choices).toEqual([]);
  });
});

describe("a deliberate answer", () => {
  const grants = asked.request.grants;

  test.each([
    [[enter], { option: "once" }],
    [[..."yy"], { option: "once" }],
    [[..."ss"], { option: "session", grants }],
    [[..."nn"], { option: "deny" }],
    [[esc], { option: "deny" }],
    [["\x03"], { option: "deny" }],
    [[down, enter], { option: "session", grants }],
    [[down, down, enter], { option: "project" }],
    [[down, down, down, enter], { option: "global" }],
    [[KEYS.right, enter], { option: "deny" }],
  ])("%j", async (keys, choice) => {
    const at = await openDialog(asked);
    at.wait(750);
    at.press(keys, 0);
    at.wait(850);
    expect([at.choices, at.draft()]).toEqual([[{ grants, via: "dialog", ...choice }], ""]);
  });

  test("one press only arms a hotkey, unless the setting says otherwise", async () => {
    const twice = await openDialog(asked);
    twice.wait(LATER);
    twice.press("y", LATER);
    expect([twice.choices, twice.screen().at(-1)]).toEqual([[], " Press y again to confirm"]);

    const once = await openDialog(asked, { doublePressToConfirm: false });
    once.wait(LATER);
    once.press("y", LATER);
    expect(once.choices.map(({ option }) => option)).toEqual(["once"]);
  });

  test("a hotkey that came too soon can be pressed again, and leaves no text behind", async () => {
    const at = await openDialog(asked);
    at.press("yy");
    expect(at.screen().at(-1)).toBe(" That key came too soon to count. Press it again.");
    at.wait(LATER);
    at.press("yy", 500);
    expect([at.choices.map(({ option }) => option), at.draft()]).toEqual([["once"], ""]);
  });

  test.each([
    [[down, enter], "once"],
    [[down, ..."ss"], "session"],
    [[up, enter, enter], "deny"],
    [[esc], "deny"],
  ])("%j answers in the middle of a message, which stays", async (keys, kind) => {
    const at = await openDialog(asked, { draft: "half a" });
    at.press(" thought");
    at.wait(500);
    at.press(keys);
    at.wait(LATER);
    expect([at.choices.map(({ option }) => option), at.draft()]).toEqual([[kind], "half a thought"]);
  });

  test("is given once, and what is typed after it is the chat's", async () => {
    const at = await openDialog(asked);
    at.wait(LATER);
    at.press([enter, enter, esc, ..."nn"], 1000);
    expect([at.choices.length, at.draft()]).toEqual([1, "nn"]);
  });
});
