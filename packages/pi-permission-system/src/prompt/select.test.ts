import { expect, test } from "vitest";
import { question, running, view } from "../../test/questions.ts";
import type { Question } from "./question.ts";
import { askBySelect } from "./select.ts";

/** Answers each dialog in turn: with an option's index, or with anything that a client might send. */
async function converse(asked: Question, ...script: unknown[]) {
  const dialogs: { title: string; options: string[] }[] = [];
  const respond = async (title: string, options: string[]) => {
    dialogs.push({ title, options });
    const next = script.shift();
    return (typeof next === "number" ? options[next] : next) as string | undefined;
  };
  const ui = { select: respond, input: (title: string) => respond(title, []) };
  const choice = await askBySelect(ui, await view(asked));
  return { choice, dialogs };
}

const asked = question("npm test");
const { grants } = asked.request;

test("one select carries the facts, and the options in the order that clients know", async () => {
  expect((await converse(question("npm test", { notes: ["Judge: unsure"] }), "Yes")).dialogs).toEqual([
    {
      title: [
        "Allow this command?",
        "$ │ npm test",
        "run      npm test",
        '  rule   bash "*" · ~/config.json:4',
        "note     Judge: unsure",
        "grant    run npm test *",
      ].join("\n"),
      options: [
        "Yes",
        "Yes, for this session: run npm test *",
        "No",
        "No, provide reason",
        "Always, in this project: run npm test *",
        "Always, everywhere: run npm test *",
        "Edit the grant",
      ],
    },
  ]);
});

test.each([
  [[0], { option: "once" }],
  [[1], { option: "session", grants }],
  [[2], { option: "deny" }],
  [[3, " use pnpm "], { option: "deny", reason: "use pnpm" }],
  [[3, undefined], { option: "deny" }],
  [[3, { not: "text" }], { option: "deny" }],
  [[4], { option: "project" }],
  [[5], { option: "global" }],
  [[6, "npm *", 1], { option: "session", grants: [{ surface: "bash", pattern: "npm *" }] }],
  [[6, "", 1], { option: "session", grants }],
  [[6, undefined, 1], { option: "session", grants }],
])("%j", async (script, choice) => {
  expect((await converse(asked, ...script)).choice).toEqual({ grants, via: "select", ...choice });
});

test.each([
  [undefined],
  ["yes"],
  ["Yes "],
  ["Yes, for this session"],
  ["constructor"],
  [true],
  [["Yes"]],
  [null],
])("%j was not offered, so it denies", async (sent) => {
  expect((await converse(asked, sent)).choice).toEqual({ option: "deny", grants, via: "select" });
});

test("an edit that does not cover the call is refused, and the grant stays", async () => {
  const { choice, dialogs } = await converse(asked, 6, "yarn *", 1);
  expect([choice, dialogs[2]?.title.split("\n").at(-1)]).toEqual([
    { option: "session", grants, via: "select" },
    "refused  That no longer covers every part of this call. It needs: run npm test *",
  ]);
});

test("without grants only once and deny are offered", async () => {
  const { dialogs } = await converse(question("npm test", { grants: [] }));
  expect(dialogs[0]?.options).toEqual(["Yes", "No", "No, provide reason"]);
});

test("the text is inert and bounded, and still names a part far down", async () => {
  const command = `${`echo \x1b[2K\r\u202e${"x".repeat(1000)}\n`.repeat(1000)}rm -r build`;
  const { dialogs } = await converse(
    question(command, {
      findings: [running(command, "rm -r build")],
      grants: [{ surface: "bash", pattern: command }],
    }),
  );
  const text = dialogs.flatMap(({ title, options }) => [title, ...options]).join("\n");
  expect(text.length).toBeLessThan(15_000);
  expect(text).not.toMatch(/(?!\n)[\p{Cc}\p{Cf}]/u);
  expect(text).toContain("… 977 more lines not shown\nrun      rm -r build\n");
});
