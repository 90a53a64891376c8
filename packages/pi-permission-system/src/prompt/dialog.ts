import type { Grant } from "@pi-permissions/policy-core";
import type { PromptView } from "./content.ts";
import { applyGrantEdits, editablePattern } from "./grants.ts";
import {
  type Arrow,
  type ChatEditor,
  createKeyboard,
  INPUT_DELAY_MS,
  type Key,
  type KeyboardState,
} from "./keyboard.ts";
import { HOTKEYS, type Option, optionsOf } from "./options.ts";
import type { Choice, GrantOption } from "./question.ts";
import type { Scroll } from "./viewport.ts";

/** The one-line input in which the human types a reason or edits a grant. */
export interface TextField {
  getValue(): string;
  setValue(text: string): void;
  handleInput(data: string): void;
}

export type Screen = { readonly kind: "choose" } | { readonly kind: "reason" } | GrantScreen;

/** The screen that lists the grants. The one at `index` is being edited, and `typed` holds each one's text. */
export interface GrantScreen {
  readonly kind: "grant";
  readonly typed: string[];
  /** The option that Enter confirms. It is set if the grants were too long to show beside the options. */
  readonly confirms: GrantOption | undefined;
  readonly acceptsFrom: number;
  index: number;
  refusal?: string | undefined;
}

export interface DialogState {
  readonly screen: Screen;
  readonly selected: Option;
  readonly grants: readonly Grant[];
  readonly keys: KeyboardState;
  readonly draft: string;
}

export interface DialogParts {
  readonly chat: ChatEditor;
  readonly field: TextField;
  scroll(how: Scroll): void;
  /** Whether the human can read all of the grants beside the options. */
  showsWholeGrants(): boolean;
  onChoice(choice: Choice): void;
}

export interface Dialog {
  appear(now: number): void;
  press(key: Key, now: number): void;
  tick(now: number): void;
  due(now: number): number | undefined;
  /** Passes any held keys on to the chat. Nothing is chosen afterwards. */
  close(): void;
  state(now: number): DialogState;
}

/** The dialog's behaviour. It uses no terminal and no clock, so the caller passes in the keys and the time. */
export function createDialog({ turn, settings, home }: PromptView, parts: DialogParts): Dialog {
  const { question } = turn;
  const { chat, field } = parts;
  let screen: Screen = { kind: "choose" };
  let selected: Option = "once";
  let grants = question.request.grants;
  let isClosed = false;

  const columns = (): { yes: Option[]; no: Option[] } => optionsOf(question, turn.position());
  const offered = (): Option[] => Object.values(columns()).flat();
  // "No to all" disappears when the queue empties. The selection must then move to a denial, never to an approval.
  const selection = (): Option => (offered().includes(selected) ? selected : "deny");
  const optionFor = (letter: string | undefined): Option | undefined =>
    offered().find((option) => letter !== undefined && HOTKEYS[option] === letter);
  const keyboard = createKeyboard({
    chat,
    presses: settings.doublePressToConfirm ? 2 : 1,
    isHotkey: (letter) => optionFor(letter) !== undefined,
  });

  const close = (): void => {
    isClosed = true;
    keyboard.flush();
  };

  const answer = (option: Choice["option"], reason = ""): void => {
    close();
    parts.onChoice({ option, grants, reason: reason.trim() || undefined, via: "dialog" });
  };

  const listGrants = (confirms: GrantOption | undefined, now: number): void => {
    const typed = grants.map((grant) => editablePattern(grant, home));
    screen = { kind: "grant", typed, confirms, acceptsFrom: confirms ? now + INPUT_DELAY_MS : now, index: 0 };
    field.setValue(typed[0] ?? "");
  };

  const choose = (option: Option, now: number): void => {
    selected = option;
    if (option === "once" || option === "deny" || option === "all") answer(option);
    else if (option === "edit") listGrants(undefined, now);
    else if (option === "reason") {
      screen = { kind: "reason" };
      field.setValue("");
    } else if (parts.showsWholeGrants()) answer(option);
    else listGrants(option, now);
  };

  const onChoosing = (pressed: Key, now: number): void => {
    const wasTyping = keyboard.state(now).kind === "typing";
    const key = keyboard.press(pressed, now);
    if (key === undefined) return;
    if (key.kind === "enter") choose(selection(), now);
    else if (key.kind === "escape") answer("deny");
    else if (key.kind === "scroll") parts.scroll(key.how);
    else if (key.kind === "move")
      selected = wasTyping ? firstSelection(key.to) : moved(columns(), selection(), key.to);
  };

  const acceptGrants = (list: GrantScreen): void => {
    const revision = applyGrantEdits(question, grants, list.typed, home);
    if ("refusal" in revision) {
      list.refusal = revision.refusal;
      return;
    }
    grants = revision.grants;
    if (list.confirms !== undefined) answer(list.confirms);
    else {
      screen = { kind: "choose" };
      selected = "session";
    }
  };

  const onGrants = (list: GrantScreen, key: Key, now: number): void => {
    if (key.kind === "enter") {
      if (now >= list.acceptsFrom && !key.isRepeat) acceptGrants(list);
    } else if (key.kind === "move" && (key.to === "up" || key.to === "down")) {
      list.index = Math.max(0, Math.min(list.index + (key.to === "up" ? -1 : 1), grants.length - 1));
      field.setValue(list.typed[list.index] ?? "");
    } else {
      field.handleInput(key.data);
      list.typed[list.index] = field.getValue();
      list.refusal = undefined;
    }
  };

  const onField = (key: Key, now: number): void => {
    if (key.kind === "escape") screen = { kind: "choose" };
    else if (key.kind === "scroll" && key.how !== "top" && key.how !== "bottom") parts.scroll(key.how);
    else if (screen.kind === "grant") onGrants(screen, key, now);
    else if (key.kind !== "enter") field.handleInput(key.data);
    else if (!key.isRepeat) answer("deny", field.getValue());
  };

  return {
    appear: keyboard.appear,
    press(key, now) {
      if (!isClosed) (screen.kind === "choose" ? onChoosing : onField)(key, now);
      else if (key.kind === "text" || key.kind === "editing") chat.type(key.data);
    },
    tick(now) {
      const option = optionFor(keyboard.tick(now));
      if (option !== undefined) choose(option, now);
    },
    due: keyboard.due,
    close,
    state: (now) => ({
      screen,
      selected: selection(),
      grants,
      keys: keyboard.state(now),
      draft: chat.draft(),
    }),
  };
}

/**
 * The option that the first arrow key selects. In pi, Up and then Enter sends the previous message again, so that
 * habit must not approve a call.
 */
function firstSelection(by: Arrow): Option {
  return by === "down" ? "once" : "reason";
}

/** Up and down move through both columns and wrap around. Left and right keep the row. */
function moved({ yes, no }: { yes: Option[]; no: Option[] }, from: Option, to: Arrow): Option {
  if (to === "left" || to === "right") {
    const column = to === "left" ? yes : no;
    const row = Math.max(yes.indexOf(from), no.indexOf(from));
    return column[Math.min(row, column.length - 1)] ?? from;
  }
  const all = [...yes, ...no];
  return all.at((all.indexOf(from) + (to === "up" ? -1 : 1)) % all.length) ?? from;
}
