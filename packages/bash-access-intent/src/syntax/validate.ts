/**
 * Checks the order of an outline's tokens in one pass. tree-sitter cannot be stopped while it recovers from an
 * error, which can take minutes and all of its memory, so it is given only outlines that pass this check.
 */

/** What came last: nothing yet in this list, a command, a `;` or `&`, or an operator that needs a command. */
type Position = "start" | "command" | "separator" | "operator";

const OPENERS = new Set(["if", "while", "until", "{", "(", "for v ;", "case w in"]);

/** For the keyword that began the current part of a compound command, the keywords that may end that part. */
const FOLLOWERS = new Map([
  ["if", ["then"]],
  ["then", ["elif", "else", "fi"]],
  ["elif", ["then"]],
  ["else", ["fi"]],
  ["while", ["do"]],
  ["until", ["do"]],
  ["for v ;", ["do"]],
  ["do", ["done"]],
  ["{", ["}"]],
  ["(", [")"]],
  ["case w in", ["p )", "esac"]],
  ["p )", [";;"]],
  [";;", ["p )", "esac"]],
]);

/** No command may stand between one of these and the next keyword. */
const HEADERS = new Set(["for v ;", "case w in", ";;"]);

/** The tokens that may follow only a command, and the position after each. */
const AFTER_COMMAND: Readonly<Record<string, Position>> = {
  ">r": "command",
  ";": "separator",
  "&": "separator",
  "&&": "operator",
  "||": "operator",
  "|": "operator",
  "|&": "operator",
};

export function isWellFormed(tokens: readonly string[]): boolean {
  const open: string[] = [];
  let position: Position | undefined = "start";
  for (const [index, token] of tokens.entries()) {
    if (tokens[index - 1] === "f ( )" && !/^[{(]$|^if$/.test(token)) return false;
    position = advance(open, position, token);
    if (position === undefined) return false;
  }
  return open.length === 0 && position !== "operator";
}

/** Returns the position after a token, or undefined if the token may not stand here. */
function advance(open: string[], position: Position, token: string): Position | undefined {
  if (Object.hasOwn(AFTER_COMMAND, token)) return position === "command" ? AFTER_COMMAND[token] : undefined;
  const isOpener = OPENERS.has(token);
  if (!isOpener && token !== "c" && token !== "c |" && token !== "f ( )")
    return endPart(open, position, token);
  if (position === "command" || HEADERS.has(open.at(-1) ?? "")) return undefined;
  if (!isOpener) return token === "c" ? "command" : "operator";
  open.push(token);
  return "start";
}

function endPart(open: string[], position: Position, keyword: string): Position | undefined {
  const part = open.pop() ?? "";
  const mayBeEmpty = HEADERS.has(part) || part === "p )";
  if (!FOLLOWERS.get(part)?.includes(keyword)) return undefined;
  if (position === "operator" || (position === "start" && !mayBeEmpty)) return undefined;
  if (!FOLLOWERS.has(keyword)) return "command";
  open.push(keyword);
  return "start";
}
