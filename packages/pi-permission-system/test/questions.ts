/** Questions made by hand, for the tests of how they are queued and shown. */
import type { Finding, Grant, Rule } from "@pi-permissions/policy-core";
import type { Request } from "../src/common/request.ts";
import { contentOf, type PromptView } from "../src/prompt/content.ts";
import type { Choice, PromptSettings, Question } from "../src/prompt/question.ts";
import type { QueuePosition } from "../src/prompt/queue.ts";

export const HOME = "/home/dev";

function rule(surface: string, line: number): Rule {
  return { surface, pattern: "*", action: "ask", origin: "global", file: `${HOME}/config.json`, line };
}

function spanOf(command: string, part: string): { start: number; end: number } {
  const start = command.lastIndexOf(part);
  return { start, end: start + part.length };
}

/** The finding that `part` of the command needs approval to run. */
export function running(command: string, part: string = command): Finding {
  return {
    action: "ask",
    surface: "bash",
    value: part,
    access: { kind: "command", typed: part, words: part.split(" "), span: spanOf(command, part) },
    rule: rule("bash", 4),
    clearedBy: "link",
  };
}

/** The finding that the command writes outside the project, to `real`. */
export function writing(command: string, written: string, real: string): Finding {
  const absolute = written.startsWith("/") ? written : `${HOME}/project/${written}`;
  const path = { written, absolute, real, relative: [], outside: true, directory: false };
  return {
    action: "ask",
    surface: "external_directory_write",
    value: real,
    access: { kind: "path", direction: "write", path, span: spanOf(command, command) },
    rule: rule("external_directory", 9),
    clearedBy: "yolo",
  };
}

export const outcomeOf = ({ option, via }: Choice) => ({
  approved: option !== "deny" && option !== "all",
  decidedBy: { kind: "user", via },
});

export type Changes = Partial<Request> & Partial<Omit<Question, "request">>;

/** By default all of the command asks, and a grant covers it if it is the command or a prefix and a star. */
export function question(command: string, changes: Changes = {}): Question {
  const covers = ({ pattern }: Grant): boolean =>
    pattern === command || (pattern.endsWith("*") && command.startsWith(pattern.slice(0, -1).trim()));
  const { notes = [], signal, saveScopes = ["project", "global"], ...rest } = changes;
  const {
    outcomeByPolicy = () => undefined,
    onShown = () => {},
    onAttended = () => {},
    apply = async (choice) => outcomeOf(choice),
    covers: _,
    ...request
  } = rest;
  return {
    request: {
      id: crypto.randomUUID(),
      source: "tool_call",
      requester: { sessionId: "0198c0de-1234abcd", agentName: null, cwd: `${HOME}/project` },
      toolName: "bash",
      subject: { kind: "command", command },
      findings: [running(command)],
      grants: [{ surface: "bash", pattern: "npm test *" }],
      route: [],
      ...request,
    },
    notes,
    signal,
    saveScopes,
    covers: changes.covers ?? ((grants) => grants.some(covers)),
    outcomeByPolicy,
    onShown,
    onAttended,
    apply,
  };
}

export interface PolicyOptions extends Partial<PromptSettings> {
  readonly position?: () => QueuePosition;
}

export async function view(
  asked: Question,
  { position, ...changed }: PolicyOptions = {},
): Promise<PromptView> {
  const settings = {
    doublePressToConfirm: true,
    promptMaxRows: 24,
    promptFieldMaxWidth: 400,
    promptNotifications: [],
    ...changed,
  };
  return {
    turn: {
      question: asked,
      ended: new AbortController().signal,
      position: position ?? (() => ({ index: 1, total: 1, calls: 1 })),
      markShown() {},
      markAttended: asked.onAttended,
      watch() {},
    },
    content: await contentOf(asked, { home: HOME, fieldWidth: settings.promptFieldMaxWidth }),
    settings,
    home: HOME,
  };
}
