import type { PromptSettings } from "../../prompt/question.ts";

// Nothing of the call is in it: a desktop keeps notifications, and shows them on a locked screen.
const MESSAGE = "A tool call is waiting for your permission";

const SEQUENCES: Readonly<Record<PromptSettings["promptNotifications"][number], string>> = {
  bell: "\x07",
  osc9: `\x1b]9;pi: ${MESSAGE}\x07`,
  osc777: `\x1b]777;notify;pi;${MESSAGE}\x07`,
};

/** What to write to the terminal to get the human's attention. */
export function notification({ promptNotifications }: PromptSettings): string {
  return [...new Set(promptNotifications)].map((kind) => SEQUENCES[kind]).join("");
}
