/**
 * Matches what a terminal acts on, reorders or does not draw, and the blanks that look like a space although a shell
 * does not split on them. The selector that colours an emoji is left out, since it hides nothing.
 */
const UNSEEN =
  /(?! |(?<=\p{Extended_Pictographic})\uFE0F)[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

// The names are not `\n` or `\e`, because a command may contain those as two plain characters.
const NAMES: Readonly<Record<string, string>> = {
  "\n": "↵",
  "\r": "‹CR›",
  "\t": "‹TAB›",
  "\x1b": "‹ESC›",
};

/** The text on one line, with every control, bidirectional and invisible character spelt out. */
export function visible(text: string): string {
  return text.replace(UNSEEN, (character) => NAMES[character] ?? codePoint(character));
}

function codePoint(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
  return `‹U+${hex.padStart(4, "0")}›`;
}
