/** The rules for quotes and escapes in one context, such as a word, a heredoc or double quotes. */
export interface Quoting {
  /** Matches a run of characters that mean nothing special here. */
  readonly plain: RegExp;
  readonly stops: string;
  /** A bracket pair inside which the characters in `stops` do not end the text. */
  readonly nests?: "()" | "[]";
  /** Whether expansions here behave as they do between double quotes. */
  readonly quoted: boolean;
  /** The characters that a backslash escapes. If absent, it escapes any. */
  readonly escapes?: string | undefined;
  /** With `hide`, single quotes protect the characters in `stops`, but substitutions inside them still run. */
  readonly singleQuotes: "quote" | "hide" | "literal";
}

export const WORD: Quoting = {
  plain: /[^ \t\n|&;()<>\\'"`$]+/y,
  stops: " \t\n|&;()<>",
  quoted: false,
  singleQuotes: "quote",
};

/** The inside of `@(a|b)`. */
export const GROUP: Quoting = { ...WORD, plain: /[^()<>\\'"`$]+/y, stops: ")", nests: "()" };

/** The right side of `=~`. */
export const REGEX: Quoting = { ...WORD, stops: " \t\n&;)<>", nests: "()" };

export const OPERAND: Quoting = { ...WORD, plain: /[^}/<>\\'"`$]+/y, stops: "}" };

/** The first half of `${name/pattern/replacement}`. */
export const PATTERN: Quoting = { ...OPERAND, stops: "}/" };

export const DOUBLE_QUOTES: Quoting = {
  plain: /[^\\"`$]+/y,
  stops: '"',
  quoted: true,
  escapes: '$`"\\',
  singleQuotes: "literal",
};

export const HEREDOC: Quoting = { ...DOUBLE_QUOTES, plain: /[^\\`$]+/y, stops: "", escapes: "$`\\" };

/** The default in `"${name:-default}"`. */
export const QUOTED_OPERAND: Quoting = {
  plain: /[^}\\'"`$]+/y,
  stops: "}",
  quoted: true,
  escapes: '$`"\\}',
  singleQuotes: "hide",
};

/** Double quotes inside such a default, where a backslash escapes anything. */
export const INNER_QUOTES: Quoting = { ...DOUBLE_QUOTES, escapes: undefined };

export const ARITHMETIC: Quoting = {
  plain: /[^()\\'"`$]+/y,
  stops: ")",
  nests: "()",
  quoted: true,
  singleQuotes: "hide",
};

export const SUBSCRIPT: Quoting = { ...ARITHMETIC, plain: /[^[\]\\'"`$]+/y, stops: "]", nests: "[]" };
