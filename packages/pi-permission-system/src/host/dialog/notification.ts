import type { PromptSettings } from "../../prompt/question.ts";

// The message says nothing about the call, because a desktop keeps notifications and shows them on a locked screen.
const MESSAGE = "A tool call is waiting for your permission";

const SEQUENCES: Readonly<Record<PromptSettings["promptNotifications"][number], string>> = {
  bell: "\x07",
  osc9: `\x1b]9;pi: ${MESSAGE}\x07`,
  osc777: `\x1b]777;notify;pi;${MESSAGE}\x07`,
};

export function notification({ promptNotifications }: PromptSettings): string {
  return [...new Set(promptNotifications)].map((kind) => SEQUENCES[kind]).join("");
}
