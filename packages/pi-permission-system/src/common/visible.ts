/**
 * What a terminal acts on, reorders or draws as nothing, and the blanks that pass for a space though a shell
 * does not split on them. The selector that colours an emoji is spared, since it hides nothing.
 */
const UNSEEN =
  /(?! |(?<=\p{Extended_Pictographic})\uFE0F)[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

// Not `\n` or `\e`: a command may hold those as two plain characters, and they mean something else.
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
