import type { NetworkHost, Span, Use, Word } from "../analysis.ts";
import { directoryOf } from "../expand/expander.ts";
import { expandText, expandWords } from "../expand/words.ts";
import { concat, display, startOf, trim, unknown } from "../partial.ts";
import type { Stream, WordUse } from "../programs/behaviour.ts";
import { hostsAt, portOf } from "../programs/hosts.ts";
import { mergeStreams } from "../state/output.ts";
import { type Flow, joinFlows, mapFlow, type State } from "../state/state.ts";
import type { Redirect } from "../syntax/tree.ts";
import { type AssignSite, assign } from "./assign.ts";
import type { Context, Input } from "./context.ts";
import { reportCommand } from "./report-command.ts";
import { print } from "./shell.ts";
import { isDevice, reportUse } from "./uses.ts";

/** The combined effect of one command's redirects. */
export interface Redirection {
  readonly files: { readonly span: Span; readonly word: Word; readonly use: Use }[];
  stdin: Input | undefined;
  /** Where standard output goes, or undefined if it is not redirected. */
  stdout: WordUse | "descriptor" | undefined;
}

const USES: Readonly<Record<string, Use>> = {
  "<": "read",
  "<&": "read",
  "<>": "edit",
  ">>": "write",
  "&>>": "write",
};

const SOCKET = /^\/dev\/(?:tcp|udp)\//;

export function expandRedirects(site: AssignSite, redirects: readonly Redirect[]): Redirection {
  const redirection: Redirection = { files: [], stdin: undefined, stdout: undefined };
  for (const redirect of redirects) {
    const { operator, descriptor } = redirect;
    const stream = operator.startsWith("<<") ? inlineText(site, redirect) : open(site, redirect, redirection);
    if (descriptor.startsWith("{")) assign(site, descriptor.slice(1, -1), unknown(descriptor, "name"));
    else if (descriptor === "" ? operator.startsWith("<") : Number(descriptor) === 0)
      redirection.stdin = { stream, taken: "nothing" };
  }
  return redirection;
}

function inlineText({ expander }: AssignSite, { operator, target }: Redirect): Stream {
  const text = expandText(expander, target.parts, operator === "<<<" ? "value" : "nowhere");
  return { kind: "text", text: operator === "<<<" ? concat([text, "\n"]) : text };
}

/** Notes a redirect to a file or a descriptor, and returns what reading from it would give. */
function open(
  { context, expander }: AssignSite,
  redirect: Redirect,
  redirection: Redirection,
): Stream | undefined {
  const { span, operator, descriptor, target } = redirect;
  const words = expandWords(expander, [target]);
  const [word = ""] = words;
  const isDuplicate = operator.endsWith("&") && isDescriptor(word);
  const use = USES[operator] ?? "overwrite";
  if (!isDuplicate) for (const file of words) redirection.files.push({ span, word: file, use });
  const isOutput = descriptor === "" ? !operator.startsWith("<") : Number(descriptor) === 1;
  const isStream = isDuplicate || (isDevice(word) && word !== "/dev/null");
  if (isOutput) redirection.stdout = isStream ? "descriptor" : { word, use };
  return contentOf(context, redirect, word);
}

function contentOf({ walk }: Context, { operator, target }: Redirect, word: Word): Stream | undefined {
  const [part] = target.parts;
  const piped = part?.kind === "process_substitution" ? walk.pipes.get(part.body) : undefined;
  if (piped) return mergeStreams(piped);
  const isEmpty = word === "/dev/null" || (operator === "<&" && word === "-");
  return isEmpty ? undefined : { kind: "unknown", source: `${operator} ${display(word)}` };
}

function isDescriptor(word: Word): boolean {
  return typeof word === "string"
    ? /^(?:\d+-?|-)$/.test(word)
    : word.gap === "name" && word.sources[0]?.startsWith("{") === true;
}

/** Analyses `body` with its redirects applied. With `isOwn`, their paths belong to its first command. */
export function underRedirects(
  site: AssignSite,
  redirection: Redirection,
  isOwn: boolean,
  body: (context: Context) => Flow,
): Flow {
  const { context, expander } = site;
  const { files, stdin, stdout } = redirection;
  const { report } = context.walk;
  const before = expander.state;
  const opened = files.filter(({ word }) => !isDevice(word));
  const written = opened.find(({ word, use }) => use !== "read" || SOCKET.test(display(word)));
  const connections = written
    ? [...context.connections, ...opened.flatMap(connectionOf)]
    : context.connections;
  const { searches, visited } = report;
  const first = visited.length;
  const flow = body({
    ...context,
    input: stdin ?? context.input,
    captured: context.captured && stdout === undefined,
    stdoutFile: stdout === "descriptor" ? undefined : (stdout ?? context.stdoutFile),
    writes: context.writes || written !== undefined,
    connections,
  });
  const directory = directoryOf(expander);
  // A bare redirect such as `> file` is reported as a command, because no rule for commands would see it
  // otherwise.
  if (written && visited.length === first) {
    const typed = typedWrite(written);
    const fields = { span: written.span, typed, words: [], cwd: directory.real, readOnly: true };
    reportCommand({ ...context, writes: true, connections }, fields);
  }
  const command = isOwn ? visited[first] : undefined;
  for (const { span, word, use } of opened)
    reportUse(context.walk, { span, directory, command }, { word, use });
  if (stdout === "descriptor" || (stdout && written)) {
    report.markAltered(searches);
    report.lineChangers++;
  }
  // Output sent to another descriptor may still end up in the enclosing pipe.
  const printOther = (state: State): State =>
    print(context, state, { kind: "unknown", source: "another descriptor" });
  const printed = stdout === "descriptor" ? mapFlow(flow, printOther) : flow;
  // If a file cannot be opened, the command fails without running.
  return opened.length > 0 ? joinFlows([printed, { failed: before }]) : printed;
}

/** Bash itself connects for a redirect to `/dev/tcp/host/port`. */
function connectionOf({ word }: WordUse): NetworkHost[] {
  const lead = SOCKET.exec(startOf(word))?.[0];
  if (lead === undefined) return [];
  const address = trim(word, lead.length);
  return hostsAt(address, typeof address === "string" ? portOf(address.split("/")[1]) : undefined);
}

function typedWrite({ word, use }: WordUse): string {
  return `${use === "write" ? ">>" : ">"} ${display(word)}`;
}
