import type { Grant } from "@pi-permissions/policy-core";
import { visible } from "../common/visible.ts";
import { abridge, counted } from "../common/wording.ts";
import { describePosition, type PromptView } from "./content.ts";
import { applyGrantEdits, describeGrant, editablePattern } from "./grants.ts";
import { labelOf, type Option, optionsOf } from "./options.ts";
import type { Choice, PromptSettings } from "./question.ts";
import { labelled, newlinesIn, type TextBlock } from "./text-block.ts";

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
const LABEL_ALLOWANCE = 200;

/** Asks with one `select`. Giving a reason or editing the grant opens further dialogs. */
export async function askBySelect(ui: PlainUi, view: PromptView): Promise<Choice> {
  const { turn, settings } = view;
  const more = { signal: turn.ended, blockedKind: "permission" } as const;
  let grants = turn.question.request.grants;
  let refusal: string | undefined;
  // The queue enforces the timeout. The client gets it only for display, as its own timer starts later.
  let timeout = settings.promptTimeoutMs;
  turn.markShown(timeout);

  while (!turn.ended.aborted) {
    const offered = offer(view, grants);
    const text = await ui.select(titleOf(view, grants, refusal), [...offered.keys()], {
      ...more,
      timeout,
    });
    // A client may send any text, and one that is not an option counts as a denial.
    const option = offered.get(text ?? "") ?? "deny";
    if (option === "reason" || option === "edit") turn.markAttended();
    if (option === "reason") {
      const reason = await ui.input("Why not? The agent will read this.", "", more);
      return {
        option: "deny",
        grants,
        reason: (typeof reason === "string" && reason.trim()) || undefined,
        via: "select",
      };
    }
    if (option !== "edit") return { option, grants, via: "select" };
    const revision = applyGrantEdits(turn.question, grants, await retype(ui, view, grants, more), view.home);
    if ("grants" in revision) grants = revision.grants;
    refusal = "refusal" in revision ? revision.refusal : undefined;
    timeout = undefined;
  }
  return { option: "deny", grants, via: "select" };
}

/** The options by their text. Clients rely on the first four: once, session, no, no with a reason. */
function offer({ turn, home }: PromptView, grants: readonly Grant[]): Map<string, Option> {
  const position = turn.position();
  const { yes, no } = optionsOf(turn.question, position);
  const covered = grants.map((grant) => describeGrant(grant, home)).join("; ");
  const scope = covered.length <= LABEL_GRANT_WIDTH ? visible(covered) : "the grant above";
  const text = (option: Option): string =>
    labelOf(option, turn.question, position) +
    (option !== "once" && yes.includes(option) ? `: ${scope}` : "");
  const ordered = [...yes.slice(0, 2), ...no.slice(0, 2), ...yes.slice(2), ...no.slice(2)];
  return new Map(ordered.map((option) => [text(option), option]));
}

async function retype(
  ui: PlainUi,
  { home, settings }: PromptView,
  grants: readonly Grant[],
  more: DialogOptions,
): Promise<string[]> {
  const typed: string[] = [];
  for (const grant of grants) {
    const now = visible(abridge(describeGrant(grant, home), settings.promptFieldMaxWidth));
    const pattern = editablePattern(grant, home);
    const title = `New pattern for: ${now}\nLeave it empty to keep this one.`;
    const text = await ui.input(title, abridge(pattern, settings.promptFieldMaxWidth), more);
    if (typeof text !== "string") return [];
    typed.push(text.trim() === "" ? pattern : text);
  }
  return typed;
}

function titleOf(view: PromptView, grants: readonly Grant[], refusal: string | undefined): string {
  const { turn, content, settings, home } = view;
  const sections = [
    content.origin,
    content.subject,
    content.reasons,
    content.change,
    grants.map((grant) => labelled("grant", describeGrant(grant, home))),
    refusal === undefined ? [] : [labelled("refused", refusal)],
  ];
  const heading = [content.title, ...describePosition(turn.position())].join(" · ");
  return [heading, ...sections.flatMap((section) => plainLines(section, settings))].join("\n");
}

/** The first lines of a section, each cut short, and how many are missing. */
function plainLines(blocks: readonly TextBlock[], settings: PromptSettings): string[] {
  const lines: string[] = [];
  let total = 0;
  for (const { text, multiline, gutter } of blocks) {
    const room = settings.promptMaxRows - lines.length;
    const width = settings.promptFieldMaxWidth + (multiline ? 0 : LABEL_ALLOWANCE);
    const shown = multiline ? text.split("\n", room) : [text].slice(0, room);
    for (const [index, line] of shown.entries()) lines.push(gutter(index) + visible(abridge(line, width)));
    total += multiline ? newlinesIn(text) + 1 : 1;
  }
  return total > lines.length
    ? [...lines, `… ${counted(total - lines.length, "more line")} not shown`]
    : lines;
}
