import { expect, test } from "vitest";
import { visible } from "./visible.ts";

test.each([
  ["git commit -m 'naïve 日本語 ⚠️ 🎉'", "git commit -m 'naïve 日本語 ⚠️ 🎉'"],
  ["printf 'a\\n'\nrm x", "printf 'a\\n'↵rm x"],
  ["a\r\tb\x1b[2K\x07\x00\x7f", "a‹CR›‹TAB›b‹ESC›[2K‹U+0007›‹U+0000›‹U+007F›"],
  ["\x9b2J\x85", "‹U+009B›2J‹U+0085›"],
  ["a\u202eb\u2066c\u200fd\u061c", "a‹U+202E›b‹U+2066›c‹U+200F›d‹U+061C›"],
  ["a\u200bb\ufeffc\u00add\u3164", "a‹U+200B›b‹U+FEFF›c‹U+00AD›d‹U+3164›"],
  ["a\u00a0b\u2028c\u3000d\u2800", "a‹U+00A0›b‹U+2028›c‹U+3000›d‹U+2800›"],
  ["a\u{e0041}b\ufe0f⚠\ufe0f\ufe0f", "a‹U+E0041›b‹U+FE0F›⚠\ufe0f‹U+FE0F›"],
  ["half \ud83d", "half ‹U+D83D›"],
])("%j", (text, shown) => {
  expect(visible(text)).toBe(shown);
  expect(visible(shown)).toBe(shown);
});
