/** Reads frontmatter with the YAML library that pi uses. */
import { createRequire } from "node:module";
import type * as Yaml from "yaml";
import { buildDocument, type Document, emptyMapping, MAX_DEPTH, type Mapping } from "./document.ts";
import { NOT_A_RULE, type SourceLine } from "./loose-yaml.ts";

export type YamlResult =
  | { readonly kind: "invalid"; readonly line: number; readonly why: string }
  | {
      readonly kind: "valid";
      /** Holds only the `permission` entry. */
      readonly document: Document;
      readonly name: string | undefined;
      /** The other entries at every depth, each written as a line of block style. */
      readonly others: readonly SourceLine[];
    };

let library: typeof Yaml | undefined;

/** Loads yaml on first use, as most sessions have no agent file. A bundle can find it only through this package. */
function yaml(): typeof Yaml {
  library ??= createRequire(createRequire(import.meta.url).resolve("@pi-permissions/gate"))("yaml");
  return library as typeof Yaml;
}

/** In YAML, the backslashes of `"C:\temp"` are escapes, which its author did not mean. */
const UNESCAPED_WINDOWS_PATH = /"[A-Za-z]:\\[^\\]/;

/** `first` is the line of the file on which the text starts. */
export function parseYaml(text: string, first: number): YamlResult {
  const { LineCounter, parseDocument } = yaml();
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => first + Math.max(lineCounter.linePos(offset).line, 1) - 1;
  try {
    const parsed = parseDocument(text, { lineCounter, prettyErrors: false, uniqueKeys: false });
    const [error] = parsed.errors;
    if (error) return { kind: "invalid", line: lineAt(error.pos[0]), why: error.message };
    // This throws, as it does in pi, on an alias that has no anchor or that expands too far.
    const value: unknown = parsed.toJS({ mapAsMap: true });
    const name: unknown = value instanceof Map && value.get("name");
    return {
      kind: "valid",
      document: permissionOf(parsed, text, lineAt),
      name: (typeof name === "string" && name.trim()) || undefined,
      others: othersOf(parsed, lineAt),
    };
  } catch (error) {
    return { kind: "invalid", line: first, why: error instanceof Error ? error.message : String(error) };
  }
}

type LineAt = (offset: number) => number;

function permissionOf(parsed: Yaml.Document, text: string, lineAt: LineAt): Document {
  const { isAlias, isMap, isNode, isScalar, isSeq } = yaml();
  const document = buildDocument("fault");
  const resolved = (node: unknown): unknown => (isAlias(node) ? node.resolve(parsed) : node);
  const keyOf = ({ key }: Yaml.Pair): string => {
    const node = resolved(key);
    const [start, end] = (isNode(node) && node.range) || [0, 0];
    const written = text.slice(start, end);
    if (!isScalar(node)) return written;
    // An unquoted `!` at the start of a pattern is a tag, and would vanish from it.
    if (node.tag && !node.tag.startsWith("tag:")) return `${node.tag} ${written}`.trim();
    return UNESCAPED_WINDOWS_PATH.test(written) ? written.slice(1, -1) : (node.source ?? written);
  };
  /** A map's entries, with those that a merge key (`<<`) brings in and the map does not override. */
  const pairsOf = (node: unknown, depth: number): Yaml.Pair[] => {
    if (depth > MAX_DEPTH) throw new RangeError(`It nests more than ${MAX_DEPTH} deep`);
    if (isSeq(node)) return node.items.toReversed().flatMap((item) => pairsOf(resolved(item), depth + 1));
    if (!isMap(node)) return [];
    const own = new Set(node.items.map(keyOf));
    return node.items.flatMap((pair) => {
      if (keyOf(pair) !== "<<" || isScalar(pair.value)) return pair;
      const merged = pairsOf(resolved(pair.value), depth + 1).map((one) => [keyOf(one), one] as const);
      return [...new Map(merged)].filter(([key]) => !own.has(key)).map(([, one]) => one);
    });
  };
  let order = 0;
  const fill = (map: Mapping, pairs: readonly Yaml.Pair[], depth: number): Mapping => {
    for (const pair of pairs) {
      const position = { line: lineAt(offsetOf(pair)), offset: order++ };
      document.add(map, keyOf(pair), valueOfNode(resolved(pair.value), depth + 1), position);
    }
    return map;
  };
  const valueOfNode = (node: unknown, depth: number): unknown => {
    if (isMap(node)) return fill(emptyMapping(), pairsOf(node, depth), depth);
    if (isSeq(node)) {
      document.fault(lineAt(node.range?.[0] ?? 0), NOT_A_RULE);
      return emptyMapping();
    }
    return (isScalar(node) ? node.value : undefined) ?? emptyMapping();
  };
  const top = isMap(parsed.contents) ? pairsOf(parsed.contents, 0) : [];
  return document.finish(
    fill(
      emptyMapping(),
      top.filter((pair) => keyOf(pair) === "permission"),
      0,
    ),
  );
}

function offsetOf({ key }: Yaml.Pair): number {
  return (yaml().isNode(key) && key.range?.[0]) || 0;
}

function othersOf(parsed: Yaml.Document, lineAt: LineAt): SourceLine[] {
  const { isNode, isScalar, visit } = yaml();
  const lines: SourceLine[] = [];
  visit(parsed, {
    Pair(_key, pair, { length: depth }) {
      const { key, value } = pair;
      // An entry with an anchor is there to be used elsewhere.
      if ((depth === 2 && String(key) === "permission") || (isNode(value) && value.anchor)) return visit.SKIP;
      const [offset, indent] = [offsetOf(pair), depth - 2];
      const rest = isScalar(value) ? (value.source ?? "") : "";
      lines.push({ number: lineAt(offset), offset, indent, text: `${JSON.stringify(String(key))}: ${rest}` });
      return undefined;
    },
  });
  return lines;
}
