import type { Grant } from "@pi-permissions/policy-core";
import type { PromptSettings } from "./question.ts";
import type { Reply } from "./queue.ts";
import { describePlace, type Showing } from "./view/facts.ts";
import { describeGrant, editable, revise } from "./view/grants.ts";
import { denied, granted, labelOf, type Option, optionsOf } from "./view/options.ts";
import { abridge, counted, newlinesIn, type Passage, remark } from "./view/passage.ts";
import { visible } from "./visible.ts";

/** The plain dialogs that every pi with a UI has. They give `undefined` when cancelled. */
export interface PlainUi {
  select(title: string, options: string[], more: DialogOptions): Promise<string | undefined>;
  input(title: string, placeholder: string, more: DialogOptions): Promise<string | undefined>;
}

interface DialogOptions {
  readonly signal: AbortSignal;
  readonly timeout?: number | undefined;
  readonly blockedKind: "permission";
}

const LABEL_GRANT_WIDTH = 80;
/** Room for the words around a field, such as the file and line after a rule. */
const REMARK_ALLOWANCE = 200;

/** Asks with one `select`. Only a reason or an edit of the grant takes more. */
export async function askBySelect(ui: PlainUi, showing: Showing): Promise<Reply> {
  const { turn, settings } = showing;
  const more = { signal: turn.over, blockedKind: "permission" } as const;
  let grants = turn.question.request.grants;
  let refusal: string | undefined;
  // The queue keeps the time. The client is told the limit so that it can show it, and its timer starts later.
  let timeout = settings.promptTimeoutMs;
  turn.shown(timeout);

  while (!turn.over.aborted) {
    const offered = offer(showing, grants);
    const text = await ui.select(titleOf(showing, grants, refusal), [...offered.keys()], {
      ...more,
      timeout,
    });
    // A client may send anything at all.
    const option = offered.get(text ?? "") ?? "deny";
    if (option === "reason") {
      const reason = await ui.input("Why not? The agent will read this.", "", more);
      return { choice: denied(typeof reason === "string" ? reason : ""), via: "select" };
    }
    if (option !== "edit") return replyTo(option, grants);
    const revision = revise(turn.question, grants, await retype(ui, showing, grants, more), showing.home);
    if ("grants" in revision) grants = revision.grants;
    refusal = "refusal" in revision ? revision.refusal : undefined;
    timeout = undefined;
  }
  return replyTo("deny", grants);
}

function replyTo(option: Exclude<Option, "reason" | "edit">, grants: readonly Grant[]): Reply {
  if (option === "once") return { choice: { kind: "once" }, via: "select" };
  if (option === "deny" || option === "all")
    return { choice: denied(), via: "select", all: option === "all" };
  return { choice: granted(option, grants), via: "select" };
}

/** The options by their text. Clients rely on the first four: once, session, no, no with a reason. */
function offer({ turn, home }: Showing, grants: readonly Grant[]): Map<string, Option> {
  const place = turn.place();
  const { yes, no } = optionsOf(turn.question, place);
  const covered = grants.map((grant) => describeGrant(grant, home)).join("; ");
  const scope = covered.length <= LABEL_GRANT_WIDTH ? visible(covered) : "the grant above";
  const text = (option: Option): string =>
    labelOf(option, turn.question, place) + (option !== "once" && yes.includes(option) ? `: ${scope}` : "");
  const ordered = [...yes.slice(0, 2), ...no.slice(0, 2), ...yes.slice(2), ...no.slice(2)];
  return new Map(ordered.map((option) => [text(option), option]));
}

async function retype(
  ui: PlainUi,
  { home, settings }: Showing,
  grants: readonly Grant[],
  more: DialogOptions,
): Promise<string[]> {
  const typed: string[] = [];
  for (const grant of grants) {
    const now = visible(abridge(describeGrant(grant, home), settings.promptFieldMaxWidth));
    const pattern = editable(grant, home);
    const title = `New pattern for: ${now}\nLeave it empty to keep this one.`;
    const text = await ui.input(title, abridge(pattern, settings.promptFieldMaxWidth), more);
    if (typeof text !== "string") return [];
    typed.push(text.trim() === "" ? pattern : text);
  }
  return typed;
}

function titleOf(showing: Showing, grants: readonly Grant[], refusal: string | undefined): string {
  const { turn, facts, settings, home } = showing;
  const sections = [
    facts.origin,
    facts.subject,
    facts.reasons,
    facts.change,
    grants.map((grant) => remark("grant", describeGrant(grant, home))),
    refusal === undefined ? [] : [remark("refused", refusal)],
  ];
  const heading = [facts.title, ...describePlace(turn.place())].join(" · ");
  return [heading, ...sections.flatMap((section) => plainLines(section, settings))].join("\n");
}

/** The first lines of a section, each cut short, and how many are missing. */
function plainLines(passages: readonly Passage[], settings: PromptSettings): string[] {
  const lines: string[] = [];
  let total = 0;
  for (const { text, multiline, gutter } of passages) {
    const room = settings.promptMaxRows - lines.length;
    const width = settings.promptFieldMaxWidth + (multiline ? 0 : REMARK_ALLOWANCE);
    const shown = multiline ? text.split("\n", room) : [text].slice(0, room);
    for (const [index, line] of shown.entries()) lines.push(gutter(index) + visible(abridge(line, width)));
    total += multiline ? newlinesIn(text) + 1 : 1;
  }
  return total > lines.length
    ? [...lines, `… ${counted(total - lines.length, "more line")} not shown`]
    : lines;
}
