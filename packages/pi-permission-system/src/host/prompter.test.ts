import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { expect, test } from "vitest";
import { question, view } from "../../test/questions.ts";
import { notification } from "./dialog/notification.ts";
import { createPrompter } from "./prompter.ts";

const { settings } = await view(question("ls"));

test.each([
  ["has no `custom`", {}],
  ["ignores `custom`", { custom: async () => undefined }],
])("a terminal UI that %s is asked with a select", async (_, more) => {
  const context = { mode: "tui", ui: { select: async () => "Yes", ...more } } as unknown as ExtensionContext;
  const { ask } = createPrompter(
    context,
    () => import("./dialog/index.ts"),
    () => settings,
  );
  expect(await ask(question("ls"))).toEqual({ approved: true, decidedBy: { kind: "user", via: "select" } });
});

test("each notification that is asked for is sent once", () => {
  const message = "A tool call is waiting for your permission";
  expect(notification(settings)).toBe("");
  expect(notification({ ...settings, promptNotifications: ["osc9", "bell", "osc777", "bell"] })).toBe(
    `\x1b]9;pi: ${message}\x07\x07\x1b]777;notify;pi;${message}\x07`,
  );
});
