import type { Parser, TreeCursor } from "web-tree-sitter";
import { BUILDERS, type Item, MisreadError, sequenceOf } from "./build.ts";
import type { Detail } from "./detail.ts";
import type { Outline } from "./outline.ts";
import type { Node } from "./tree.ts";

/** These are replaced by their children, because tree-sitter's precedence differs from bash's. */
const FLATTENED = "list pipeline redirected_statement do_group elif_clause else_clause case_item".split(" ");
/** Each of these stands for the next detail of the outline. */
const PLACEHOLDERS = "command file_redirect variable_name word extglob_pattern".split(" ");

/** The kinds of node that an outline can hold. Any other kind means that the grammar has misread it. */
export const NODE_KINDS: ReadonlySet<string> = new Set([
  ...Object.keys(BUILDERS),
  ...FLATTENED,
  ...PLACEHOLDERS,
]);

/** Parses an outline and puts its details back. Returns undefined if it is not a valid script. */
export function lower(parser: Parser, { tokens, details }: Outline): Node | undefined {
  if (tokens.length === 1 && details[0]?.kind === "command") return details[0].node;
  const restore = (token: string, index: number): Item =>
    index % 2 === 0 ? (details[index / 2] ?? token) : token;
  if (isFlat(tokens)) return sequenceOf(tokens.map(restore));
  // Parsing stops at the first error, because recovery is slow and its result would not be used.
  const tree = parser.parse(`${tokens.join(" ")}\n`, null, { progressCallback: (state) => state.hasError });
  if (!tree) {
    parser.reset();
    return undefined;
  }
  const cursor = tree.walk();
  try {
    if (tree.rootNode.hasError) return undefined;
    const queue = details.toReversed();
    const node = sequenceOf(childrenOf(cursor, queue));
    return queue.length === 0 ? node : undefined;
  } catch (error) {
    if (error instanceof MisreadError) return undefined;
    throw error;
  } finally {
    cursor.delete();
    tree.delete();
  }
}

const CONNECTORS = new Set(["&&", "||", "|", ";"]);

/** Whether a line is only simple commands joined by operators. Most are, and need no tree-sitter. */
function isFlat(tokens: readonly string[]): boolean {
  const isComplete = tokens.length % 2 === 1 || (tokens.at(-1) ?? ";") === ";";
  return (
    isComplete && tokens.every((token, index) => (index % 2 === 0 ? token === "c" : CONNECTORS.has(token)))
  );
}

/** Only compound commands recurse here: a chain of any length is one loop. */
function childrenOf(cursor: TreeCursor, queue: Detail[]): Item[] {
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

function itemOf(kind: string, cursor: TreeCursor, queue: Detail[]): Item {
  const build = BUILDERS[kind];
  if (build) return { kind: "command", node: build(childrenOf(cursor, queue)) };
  if (kind !== ";;" && !NODE_KINDS.has(kind)) return kind;
  const detail = queue.pop();
  if (!detail) throw new MisreadError();
  return detail;
}
