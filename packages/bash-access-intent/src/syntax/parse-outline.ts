import type { Parser, ParseState, Tree, TreeCursor } from "web-tree-sitter";
import { LimitExceeded } from "../limits.ts";
import { BUILDERS, type Item, MisreadError, sequenceOf } from "./build.ts";
import type { Fragment } from "./fragment.ts";
import type { Grammar } from "./grammar.ts";
import type { Outline } from "./outline.ts";
import type { Node } from "./tree.ts";
import { isWellFormed } from "./validate.ts";

/** These are replaced by their children, because tree-sitter's precedence differs from bash's. */
const FLATTENED = "list pipeline redirected_statement do_group elif_clause else_clause case_item".split(" ");
/** Each of these stands for the next fragment of the outline. */
const PLACEHOLDERS = "command file_redirect variable_name word extglob_pattern".split(" ");

/** The kinds of node that an outline can hold. Any other kind means that the grammar has misread it. */
export const NODE_KINDS: ReadonlySet<string> = new Set([
  ...Object.keys(BUILDERS),
  ...FLATTENED,
  ...PLACEHOLDERS,
]);

/**
 * tree-sitter sees each of these as `;`. It would only group them wrongly, and its rules for pipelines are
 * ambiguous, which makes a long one slow.
 */
const OPERATOR = /(?<= )(?:&&?|\|[|&]?|;)(?= )/g;

/** A well-formed outline takes about three steps for each character. The callback comes every 100 steps. */
const STEPS = { perCharacter: 20, perCallback: 100 };

/** The fragments and operators that were taken out of the text for tree-sitter, in reverse order. */
interface Queue {
  readonly fragments: Fragment[];
  readonly operators: string[];
}

/** Parses an outline and puts its fragments back. Returns undefined if it is not a valid script. */
export function parseOutline(grammar: Grammar, outline: Outline): Node | undefined {
  const { tokens, fragments } = outline;
  if (tokens.length === 1 && fragments[0]?.kind === "command") return fragments[0].node;
  if (!isWellFormed(tokens)) return undefined;
  // Most lines are only simple commands joined by operators, and need no tree-sitter.
  if (tokens.every((token, index) => (index % 2 === 0 ? token === "c" : token !== ">r")))
    return sequenceOf(
      tokens.map((token, index) => (index % 2 === 0 ? fragments[index / 2] : token) ?? token),
    );
  grammar.tokens -= tokens.length;
  if (grammar.tokens < 0) throw new LimitExceeded("tokens");
  try {
    return parseCompound(grammar.parser, outline);
  } catch (error) {
    if (error instanceof MisreadError) return undefined;
    throw error;
  }
}

function parseCompound(parser: Parser, { tokens, fragments }: Outline): Node | undefined {
  const text = `${tokens.join(" ")} \n`;
  const queue: Queue = {
    fragments: fragments.toReversed(),
    operators: text.match(OPERATOR)?.reverse() ?? [],
  };
  const tree = parseWithinSteps(parser, text.replace(OPERATOR, ";"));
  if (!tree) return undefined;
  const cursor = tree.walk();
  try {
    if (tree.rootNode.hasError) return undefined;
    const node = sequenceOf(childrenOf(cursor, queue));
    return queue.fragments.length + queue.operators.length === 0 ? node : undefined;
  } finally {
    cursor.delete();
    tree.delete();
  }
}

function parseWithinSteps(parser: Parser, text: string): Tree | null {
  let steps = text.length * STEPS.perCharacter;
  const progressCallback = ({ hasError }: ParseState): boolean => {
    steps -= STEPS.perCallback;
    return hasError || steps < 0;
  };
  // A parse that was stopped, or cut short by an exception, would otherwise resume with this text.
  parser.reset();
  return parser.parse(text, null, { progressCallback });
}

/** Only compound commands recurse here: a chain of any length is one loop. */
function childrenOf(cursor: TreeCursor, queue: Queue): Item[] {
  const items: Item[] = [];
  if (!cursor.gotoFirstChild()) return items;
  for (let depth = 1; depth > 0; ) {
    const kind = cursor.nodeType;
    if (FLATTENED.includes(kind) && cursor.gotoFirstChild()) {
      depth++;
      continue;
    }
    items.push(itemOf(kind, cursor, queue));
    while (depth > 0 && !cursor.gotoNextSibling()) {
      cursor.gotoParent();
      depth--;
    }
  }
  return items;
}

function itemOf(kind: string, cursor: TreeCursor, queue: Queue): Item {
  const build = BUILDERS[kind];
  if (build) return { kind: "command", node: build(childrenOf(cursor, queue)) };
  if (kind !== ";" && kind !== ";;" && !NODE_KINDS.has(kind)) return kind;
  const item = kind === ";" ? queue.operators.pop() : queue.fragments.pop();
  if (!item) throw new MisreadError();
  return item;
}
