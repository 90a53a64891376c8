/**
 * Decides whether each key goes to the dialog or to the chat, where the human may be in the middle of a message. A
 * pause does not show that a message is finished, so while the editor holds text, letters and Enter go to the chat
 * until an arrow key is pressed. Timing matters only when the editor is empty: for keys that were typed just as
 * the dialog appeared, and for a message whose first letters are a hotkey.
 */
import type { Scroll } from "./viewport.ts";

export type Arrow = "up" | "down" | "left" | "right";

export type Key = {
  /** As the terminal sent it. */
  readonly data: string;
  /** Known only where the terminal reports that a key is being held. */
  readonly isRepeat?: boolean;
} & (
  | { readonly kind: "text"; readonly letter?: string | undefined }
  /** Deletes, or moves by words. */
  | { readonly kind: "editing" }
  | { readonly kind: "enter" | "escape" }
  | { readonly kind: "move"; readonly to: Arrow }
  | { readonly kind: "scroll"; readonly how: Scroll }
);

/** pi's editor, which lies under the dialog. */
export interface ChatEditor {
  draft(): string;
  type(data: string): void;
}

export interface KeyboardOptions {
  readonly chat: ChatEditor;
  readonly presses: 1 | 2;
  isHotkey(letter: string): boolean;
}

export type KeyboardState =
  /** Letters and Enter go to the chat. */
  | { readonly kind: "typing" }
  /** While it is `early`, nothing can be chosen. `refused` says that the last key came too soon. */
  | { readonly kind: "early" | "ready"; readonly refused: boolean }
  /** A hotkey has been pressed. It is `settling` once it has all its presses, and counts if no other key follows. */
  | { readonly kind: "needs-second-press" | "settling"; readonly letter: string };

export interface Keyboard {
  /** The dialog has come into view, or back into it. Until then nothing answers. */
  appear(now: number): void;
  /** Returns the key if the dialog should act on it. */
  press(key: Key, now: number): Key | undefined;
  /** The hotkey that has been chosen by now, if any. */
  tick(now: number): string | undefined;
  /** When the state next changes by itself. */
  due(now: number): number | undefined;
  /** Passes any held letters on to the chat, because they turned out not to be an answer. */
  flush(): void;
  state(now: number): KeyboardState;
}

/**
 * After the dialog appears, keys choose nothing for this long. It exceeds a human's reaction time and the key
 * repeat delay (660 ms on X11).
 */
export const INPUT_DELAY_MS = 700;
/** Keys closer than this belong to one burst, and a burst that began too early answers nothing. */
const BURST_MS = 400;
/** A hotkey counts once no other key has followed it for this long. */
const SETTLE_MS = 300;
/** The longer wait for presses that may begin a word: any single letter, and the "ss" of ssh. */
const WORD_SETTLE_MS = 800;

/** Presses of one hotkey. They are kept from the chat until it is clear that they are not an answer. */
interface HeldHotkey {
  readonly letter: string;
  readonly keys: string[];
  /** How many of the presses came late enough to count. */
  presses: number;
  lastAt: number;
}

export function createKeyboard({ chat, presses, isHotkey }: KeyboardOptions): Keyboard {
  let choosingFrom = Number.POSITIVE_INFINITY;
  let escapingFrom = Number.POSITIVE_INFINITY;
  /** An arrow key was pressed, and no text since. */
  let hasPressedArrow = false;
  let refused = false;
  /** Enter was pressed in a message and held back. If more text follows, it is inserted as a newline. */
  let hasPendingNewline = false;
  let held: HeldHotkey | undefined;

  const isTyping = (): boolean => !hasPressedArrow && chat.draft() !== "";

  const type = (data: string): void => {
    if (hasPendingNewline) chat.type("\n");
    hasPendingNewline = false;
    hasPressedArrow = false;
    chat.type(data);
  };

  const flush = (): void => {
    const keys = held?.keys ?? [];
    held = undefined;
    for (const data of keys) type(data);
  };

  const settlesAt = (): number | undefined => {
    if (held?.presses !== presses) return undefined;
    return held.lastAt + (presses === 1 || held.letter === "s" ? WORD_SETTLE_MS : SETTLE_MS);
  };

  const mayHold = (key: Key, letter: string): boolean => {
    if (key.isRepeat || !isHotkey(letter) || isTyping()) return false;
    return held === undefined || (held.letter === letter && held.presses < presses);
  };

  const onText = (key: Key, letter: string | undefined, now: number): void => {
    if (letter !== undefined && mayHold(key, letter)) {
      held ??= { letter, keys: [], presses: 0, lastAt: now };
      held.keys.push(key.data);
      held.lastAt = now;
      refused = now < choosingFrom;
      if (!refused) held.presses++;
      return;
    }
    flush();
    if (key.kind !== "text") hasPendingNewline = false;
    type(key.data);
    choosingFrom = Math.max(choosingFrom, now + BURST_MS);
  };

  const onEnter = (key: Key, now: number): boolean => {
    flush();
    hasPendingNewline = isTyping();
    refused = now < choosingFrom;
    return !hasPendingNewline && !refused && !key.isRepeat;
  };

  const onEscape = (key: Key, now: number): boolean => {
    refused = now < escapingFrom;
    if (refused) escapingFrom = Math.max(escapingFrom, now + BURST_MS);
    return !refused && !key.isRepeat;
  };

  const onMove = (key: Key): boolean => {
    if (isTyping() && movesCursor(key)) {
      chat.type(key.data);
      hasPendingNewline = false;
      return false;
    }
    if (key.kind === "move" || held?.presses === presses) flush();
    if (key.kind === "move") hasPressedArrow = true;
    return true;
  };

  const isForDialog = (key: Key, now: number): boolean => {
    if (key.kind === "enter") return onEnter(key, now);
    if (key.kind === "escape") return onEscape(key, now);
    if (key.kind === "move" || key.kind === "scroll") return onMove(key);
    onText(key, key.kind === "text" ? key.letter : undefined, now);
    return false;
  };

  return {
    appear(now) {
      choosingFrom = now + INPUT_DELAY_MS;
      escapingFrom = choosingFrom;
    },
    press(key, now) {
      refused = false;
      if (now < choosingFrom) choosingFrom = Math.max(choosingFrom, now + BURST_MS);
      return isForDialog(key, now) ? key : undefined;
    },
    tick(now) {
      if (now < (settlesAt() ?? Number.POSITIVE_INFINITY)) return undefined;
      const letter = held?.letter;
      held = undefined;
      return letter;
    },
    due: (now) =>
      settlesAt() ?? (now < choosingFrom && Number.isFinite(choosingFrom) ? choosingFrom : undefined),
    flush,
    state(now) {
      if (held !== undefined && held.presses > 0) {
        return { kind: held.presses === presses ? "settling" : "needs-second-press", letter: held.letter };
      }
      return isTyping() ? { kind: "typing" } : { kind: now < choosingFrom ? "early" : "ready", refused };
    },
  };
}

function movesCursor(key: Key): boolean {
  if (key.kind === "move") return key.to === "left" || key.to === "right";
  return key.kind === "scroll" && (key.how === "top" || key.how === "bottom");
}
