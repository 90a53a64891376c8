import type { Span } from "@pi-permissions/bash-access-intent";
import type { Finding } from "@pi-permissions/policy-core";
import type { Request } from "../common/request.ts";
import { visible } from "../common/visible.ts";
import { abridge, CONTAINMENTS, tilde } from "../common/wording.ts";
import { type DisplayOptions, findingBlocks, marksOf } from "./findings.ts";
import type { PromptSettings, Question } from "./question.ts";
import type { QueuePosition, Turn } from "./queue.ts";
import { labelled, multilineBlock, newlinesIn, type TextBlock } from "./text-block.ts";

/** Everything that the human is shown about a question. The dialog and the plain `select` both use it. */
export interface PromptContent {
  /** Safe to show as it is. */
  readonly title: string;
  /** Who asks, and where the command runs. */
  readonly origin: readonly TextBlock[];
  /** The whole command or input. */
  readonly subject: readonly TextBlock[];
  /** The parts that need approval, then the notes. */
  readonly reasons: readonly TextBlock[];
  readonly change: readonly TextBlock[];
}

export interface PromptView {
  readonly turn: Turn;
  readonly content: PromptContent;
  readonly settings: PromptSettings;
  readonly home: string;
}

const NAME_WIDTH = 60;
const OPENED = "(the write needs this directory, so the command can create any file in it)";

export async function contentOf(
  { request, notes }: Question,
  display: DisplayOptions,
): Promise<PromptContent> {
  const { subject, findings } = request;
  const change = subject.kind === "file" ? subject.change : undefined;
  const said = subject.kind === "command" ? subject.reason : undefined;
  return {
    title: titleOf(request),
    origin: originOf(request, display),
    subject: subjectOf(request, display),
    reasons: [
      ...findingBlocks(findings, display),
      ...(request.opens ?? []).map((path) => labelled("opens", `${tilde(path, display.home)}  ${OPENED}`)),
      ...(said ? [labelled("agent", `says: ${abridge(said, display.fieldWidth)}`)] : []),
      ...notes.map((note) => labelled("note", abridge(note, display.fieldWidth), "plain", "accent")),
    ],
    change: change === undefined ? [] : (await import("./diff.ts")).describeChange(change),
  };
}

/** Such as "2 of 5" and "3 identical calls". */
export function describePosition({ index, total, calls }: QueuePosition): string[] {
  return [...(calls > 1 ? [`${calls} identical calls`] : []), ...(total > 1 ? [`${index} of ${total}`] : [])];
}

function titleOf({ subject, toolName, route, containment }: Request): string {
  const tool = visible(abridge(toolName, NAME_WIDTH));
  const things: Record<Request["subject"]["kind"], string> = {
    command: toolName === "bash" ? "command" : `${tool} command`,
    file: tool,
    skill: "skill",
    other: `${tool} call`,
  };
  const thing = containment === "running" ? "connection" : things[subject.kind];
  const place = containment === "unsandboxed" ? " outside the sandbox" : "";
  return `Allow ${route.length > 0 ? "a subagent's" : "this"} ${thing}${place}?`;
}

function originOf(request: Request, { home, fieldWidth }: DisplayOptions): TextBlock[] {
  const { requester, route, subject, containment } = request;
  const directory = subject.kind === "command" ? subject.cwd : undefined;
  const shortPath = (path: string): string => abridge(tilde(path, home), fieldWidth);
  const known = requester.agentName ?? requester.label;
  const name = known === undefined ? "" : ` "${abridge(known, NAME_WIDTH)}"`;
  const depth = route.length > 1 ? `, ${route.length} levels down` : "";
  const isOutside = containment === "unsandboxed" || containment === "unavailable";
  // Session ids start with the time, so it is their ends that differ.
  const asker = `subagent${name} (session …${requester.sessionId.slice(-8)}${depth}) in ${shortPath(requester.cwd)}`;
  return [
    ...(route.length > 0 ? [labelled("from", asker, "accent")] : []),
    ...(directory === undefined ? [] : [labelled("in", shortPath(directory))]),
    ...(containment ? [labelled("runs", CONTAINMENTS[containment], isOutside ? "error" : "plain")] : []),
  ];
}

function subjectOf({ subject, findings }: Request, { home }: DisplayOptions): TextBlock[] {
  switch (subject.kind) {
    case "command":
      return [listing(subject.command, "$", marksOf(findings, subject.command))];
    case "file":
      return findings.some((finding) => isAboutFile(finding, subject.path))
        ? []
        : [labelled("path", tilde(subject.path, home))];
    case "skill":
      return [labelled("skill", subject.name)];
    case "other":
      return subject.preview ? [listing(subject.preview, ">", [])] : [];
  }
}

function isAboutFile({ access }: Finding, file: string): boolean {
  const path = "path" in access ? access.path : undefined;
  return path !== undefined && [path.written, path.absolute, path.real].includes(file);
}

/** A text of several lines is numbered, so that a newline can be told from a wrapped row. */
function listing(text: string, prompt: string, marks: readonly Span[]): TextBlock {
  const lines = newlinesIn(text) + 1;
  const label = (line: number): string => (lines === 1 ? prompt : String(line + 1));
  return multilineBlock(text, { label, labelWidth: String(lines).length, marks });
}
