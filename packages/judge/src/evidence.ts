import {
  type Analysis,
  type Command,
  type PathUse,
  shellQuote,
  type Word,
} from "@pi-permissions/bash-access-intent";
import { jsonLine, maskAndCut, scrubberFor } from "@pi-permissions/review-log";
import type { Edit, JudgedCall } from "./call.ts";
import type { Prompt } from "./model.ts";
import { INSTRUCTIONS } from "./prompt.ts";

export interface Evidence {
  readonly call: JudgedCall;
  /** What a human typed, oldest first. Never the agent's prose or a tool's output. */
  readonly userMessages: readonly string[];
  /** What the preflight found. */
  readonly checked: readonly string[];
}

/** The call itself is shown whole or not at all. The rest is context, and is cut to fit. */
const MAX_CALL = 8000;
const MAX_MESSAGES = 6;
const MESSAGE_WIDTH = 2000;
const MAX_ITEMS = 40;
const ITEM_WIDTH = 300;
/** A verdict takes about 50 tokens. The rest is room for a model that reasons first. */
const MAX_OUTPUT_TOKENS = 4096;

/** Whether the whole call fits in the prompt. The model must not allow a call that it saw only part of. */
export function fitsWhole(call: JudgedCall): boolean {
  const size = call.kind === "command" ? call.command.length : JSON.stringify(call).length;
  return size <= MAX_CALL && (call.kind !== "command" || commandsOf(call.analysis).length <= MAX_ITEMS);
}

export function promptFor({ call, userMessages, checked }: Evidence): Prompt {
  const evidence = {
    userMessages: userMessages.slice(-MAX_MESSAGES).map((text) => maskAndCut(text, MESSAGE_WIDTH)),
    call: { tool: item(call.tool), directory: item(call.cwd), ...detailsOf(call) },
    safeguards: call.safeguards,
    checked: listed(checked),
  };
  // `<` and newlines are escaped, so the data cannot contain a closing </evidence> tag.
  const data = jsonLine(evidence).replaceAll("<", "\\u003c");
  return { system: INSTRUCTIONS, user: `<evidence>\n${data}</evidence>`, maxTokens: MAX_OUTPUT_TOKENS };
}

const whole = (text: string): string => maskAndCut(text, 2 * MAX_CALL);
const wholeEdit = (edit: Edit): Edit => ({ oldText: whole(edit.oldText), newText: whole(edit.newText) });
const item = (text: string): string => maskAndCut(text, ITEM_WIDTH);

function listed(texts: readonly string[]): string[] {
  const distinct = [...new Set(texts)];
  const shown = distinct.slice(0, MAX_ITEMS).map(item);
  return distinct.length > MAX_ITEMS ? [...shown, `and ${distinct.length - MAX_ITEMS} more`] : shown;
}

function detailsOf(call: JudgedCall): object {
  switch (call.kind) {
    case "command": {
      const scrub = scrubberFor(call.command);
      return {
        commandLine: whole(call.command),
        commands: listed(commandsOf(call.analysis).map(scrub)),
        paths: listed(call.analysis.paths.map(describeUse).map(scrub)),
        unseen: listed(call.analysis.unresolved.map(({ source, why }) => scrub(`${source}: ${why}`))),
      };
    }
    case "write":
      return { path: item(call.path), content: whole(call.content) };
    case "edit":
      return { path: item(call.path), edits: call.edits.map(wholeEdit) };
    case "other":
      return { input: whole(call.input) };
  }
}

/** Lists each command without wrappers that change nothing (`timeout`), but with all others (`sudo`). */
function commandsOf({ commands }: Analysis): string[] {
  const wrappers = new Set(commands.map(({ wrapper }) => wrapper));
  const outermost = (command: Command): Command => {
    let shown = command;
    for (let outer = commands[command.wrapper ?? -1]; outer; outer = commands[outer.wrapper ?? -1]) {
      if (outer.role !== "transparent") shown = outer;
    }
    return shown;
  };
  const innermost = commands.filter((_, index) => !wrappers.has(index));
  return [...new Set(innermost.map((command) => describeCommand(outermost(command))))];
}

function describeCommand({ hijack, words }: Command): string {
  return [...(hijack ? [hijack] : []), ...words.map(describeWord)].join(" ");
}

function describeWord(word: Word): string {
  return typeof word === "string" ? shellQuote(word) : `${word.prefix}${word.sources.join("")}${word.suffix}`;
}

function describeUse({ use, recursive, target }: PathUse): string {
  const verb = `${use === "unknown" ? "may read or write" : use}${recursive ? " recursively" : ""}`;
  if (target.kind === "known") return `${verb}: ${target.real}`;
  return `${verb}: a path known only at run time, ${target.root ? `under ${target.root}` : "anywhere"}`;
}
