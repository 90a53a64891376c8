import { visibleWidth } from "@earendil-works/pi-tui";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { KEYS, openDialog } from "../../test/dialog-driver.ts";
import { HOME, question, running, writing } from "../../test/questions.ts";

test("shows the command, what in it asks, why, and what a grant would cover", async () => {
  const command = "ls && npm test > link/out.txt";
  const asked = question(command, {
    subject: { kind: "command", command, cwd: `${HOME}/project/web` },
    findings: [running(command, "npm test"), writing(command, "link/out.txt", `${HOME}/notes/out.txt`)],
    grants: [
      { surface: "bash", pattern: "npm test *" },
      { surface: "external_directory_write", pattern: `${HOME}/notes/*` },
    ],
    requester: { sessionId: "0198c0de-1234abcd", agentName: "scout", cwd: `${HOME}/project` },
    route: ["0198c0de-1234abcd"],
    notes: ["Judge: it overwrites an untracked file"],
  });
  const at = await openDialog(asked, {
    position: () => ({ index: 2, total: 5, calls: 3 }),
    promptTimeoutMs: 30_000,
  });
  at.wait(1000);
  expect(at.screen()).toEqual([
    "── Allow a subagent's command? ─────── 29 s left · 3 identical calls · 2 of 5 ──",
    ' from     subagent "scout" (session …1234abcd) in ~/project',
    " in       ~/project/web",
    " $ │ ls && npm test > link/out.txt",
    "           ^^^^^^^^   ^^^^^^^^^^^^",
    "",
    " run      npm test",
    '   rule   bash "*" · ~/config.json:4',
    " write    ~/notes/out.txt  (outside the project)",
    "   link   ~/project/link/out.txt",
    '   rule   external_directory "*" · config.json:9',
    " note     Judge: it overwrites an untracked file",
    "─".repeat(80),
    " › y  Yes                           n  No",
    "   s  Yes, for this subagent        r  No, provide reason",
    "      Yes, for the whole session       No to all 4 waiting",
    "      Always, in this project       e  Edit the grant",
    "      Always, everywhere",
    " grant    run npm test * · write ~/notes/* (outside)",
    " Arrows and Enter, or a letter twice · Esc denies",
  ]);
});

test("carets stay under wide and spelt-out characters, and a long part is marked in the gutter", async () => {
  const command = "echo 日本語\x1b; node -e '\none\n'; ls";
  const at = await openDialog(question(command, { findings: [running(command, "node -e '\none\n'")] }));
  expect(at.screen().slice(1, 6)).toEqual([
    " 1 │ echo 日本語‹ESC›; node -e '",
    "                       ^^^^^^^^^",
    " 2 » one",
    " 3 │ '; ls",
    "     ^",
  ]);
});

test.each([
  ["cp a ../b", "          ^^^^"],
  ["cp ../b ../b", "     ^^^^^^^^^^^^"],
  ["cp a ../bc $TO", "     ^^^^^^^^^^^^^^"],
])("a path is marked as a word if it is plainly one, or else by its command: %s", async (command, carets) => {
  const at = await openDialog(question(command, { findings: [writing(command, "../b", `${HOME}/b`)] }));
  expect(at.screen()[2]).toBe(carets);
});

test("a newline cannot forge a line of the dialog", async () => {
  const forged = `x\n › y  Yes\r\n${" ".repeat(70)} run      ls\u2028── Allow this read? ──`;
  const asked = question(forged, {
    findings: [running(forged), writing(forged, forged, `/${forged}`)],
    requester: { sessionId: forged, agentName: forged, cwd: forged },
    route: ["child"],
    notes: [forged],
    grants: [{ surface: forged, pattern: forged }],
  });
  const screen = (await openDialog(asked, { promptMaxRows: 99 })).screen(80, 99);
  const starting = (text: string) => screen.filter((line) => line.startsWith(text)).length;
  expect([" › y  Yes", " run  ", "──"].map(starting)).toEqual([1, 1, 2]);
});

const PIECES = ["\x1b[2K", "\x1b]0;t\x07", "\x9b", "\r", "\n", "\t", "\b", "\u202e", "\u200b", "\ud83d"];
const LETTERS = ["日本語", "⚠️", "👩‍👩‍👧", "🇯🇵", "e\u0301", "กำ", "ｶﾞ", " ", "/", "word", "x".repeat(70)];
const hostile = fc
  .array(fc.constantFrom(...PIECES, ...LETTERS), { maxLength: 60 })
  .map((parts) => parts.join(""));

test("any text fits any screen from 60x15 up, inert, uncut and with the choices in view", async () => {
  const sizes = fc.tuple(fc.integer({ min: 60, max: 130 }), fc.integer({ min: 15, max: 50 }));
  await fc.assert(
    fc.asyncProperty(hostile, hostile, sizes, async (command, other, [width, height]) => {
      const asked = question(command, {
        toolName: other,
        findings: [running(command), writing(command, other, other)],
        requester: { sessionId: other, agentName: other, cwd: other },
        route: ["child"],
        notes: [other],
        grants: [{ surface: "bash", pattern: other }],
      });
      const at = await openDialog(asked, {
        draft: other,
        position: () => ({ index: 1, total: 12, calls: 2 }),
      });
      for (let page = 0; page < 4; page++) {
        const lines = at.raw(width, height);
        expect(lines.length).toBeLessThanOrEqual(height);
        expect(lines.filter((line) => visibleWidth(line) > width)).toEqual([]);
        // A line that had to be cut would end in an escape sequence too.
        expect(lines.filter((line) => /[\p{Cc}\p{Cf}\p{Cs}]/u.test(line))).toEqual([]);
        expect(lines.join("\n")).toMatch(/^── Allow .* y {2}Yes .* n {2}No\n.*Always, everywhere/s);
        at.press([KEYS.pageDown]);
      }
    }),
    { seed: 6, numRuns: 60 },
  );
});

test("paging shows every character of the command", async () => {
  const command = Array.from({ length: 300 }, (_, n) => `word${n}/日本`).join(" ");
  const at = await openDialog(question(command, { findings: [running(command, "word7/")] }));
  const rows = new Set<string>();
  for (let page = 0; page < 40; page++) {
    for (const line of at.raw(60, 15)) if (/^ [$ ] │ /.test(line)) rows.add(line.slice(5));
    at.press([KEYS.pageDown]);
  }
  expect([...rows].join("")).toBe(command);
});

test("in a megabyte of command the reasons come first, and Tab goes to the marked part", async () => {
  const command = `${"echo filler text here\n".repeat(25_000)}rm -r build\n${"echo more filler text\n".repeat(25_000)}`;
  const at = await openDialog(question(command, { findings: [running(command, "rm -r build")] }));
  const first = at.screen(60, 15);
  expect([first[1], first[8]]).toEqual([
    " run      rm -r build",
    "───────────── ↓ 49,998 more lines (PgDn) · 1 marked (Tab) ──",
  ]);
  at.press([KEYS.tab]);
  expect(at.screen(60, 15).slice(2, 4)).toEqual([" 25001 │ rm -r build", "         ^^^^^^^^^^^"]);
  expect(at.screen(100, 40).join("\n")).toContain("25001 │ rm -r build");
});

test("promptMaxRows bounds the part that scrolls, and promptFieldMaxWidth each value but the command", async () => {
  const command = `npm test ${"a".repeat(40)}`;
  const at = await openDialog(question(command), { promptMaxRows: 4, promptFieldMaxWidth: 12 });
  expect(at.screen(80, 50).slice(1, 6)).toEqual([
    ` $ │ ${command}`,
    `     ${"^".repeat(command.length)}`,
    "",
    " run      npm test aaa… (37 more characters)",
    `${"─".repeat(54)} ↓ 1 more line (PgDn) ──`.padStart(80, "─"),
  ]);
});

test("a long list of grants follows the one that is being edited", async () => {
  const grants = Array.from({ length: 30 }, (_, n) => ({ surface: "bash", pattern: `tool${n} *` }));
  const at = await openDialog(question("tool0", { grants }));
  at.wait(1000);
  at.press(["e", "e"]);
  at.wait(1000);
  const pointedAt = () => at.screen(60, 15).find((line) => line.startsWith(" › grant"));
  at.press(Array(25).fill(KEYS.down));
  expect(pointedAt()).toBe(" › grant  run tool25 *");
  at.press(Array(20).fill(KEYS.up));
  expect(pointedAt()).toBe(" › grant  run tool5 *");
});

test("an allow that asks because of a faulty config says so", async () => {
  const finding = running("ls");
  const rule = { ...finding.rule, surface: "*", origin: "fail-closed" } as const;
  const at = await openDialog(question("ls", { findings: [{ ...finding, rule }] }));
  expect(at.screen().slice(5, 7)).toEqual([
    "   why    a policy file has a fault, so this allow asks",
    '   rule   the default "*" · ~/config.json:4',
  ]);
});

test.each(["h", KEYS.down, KEYS.pageDown])(
  "the key %j stops the countdown, and the title says so",
  async (key) => {
    let isAttended = false;
    const asked = question("npm test", { onAttended: () => (isAttended = true) });
    const at = await openDialog(asked, { promptTimeoutMs: 30_000 });
    const status = () => [
      isAttended,
      at
        .screen()[0]
        ?.split(/ ?─+ ?/)
        .at(-2),
    ];
    expect(status()).toEqual([false, "30 s left"]);
    at.press([key], 60_000);
    expect(status()).toEqual([true, "timer stopped"]);
  },
);
