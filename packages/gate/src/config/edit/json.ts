import { createScanner, type Node, parseTree } from "jsonc-parser";

// jsonc-parser's own `modify` reformats the neighbouring lines and moves a trailing comment to the new
// entry. These edits only ever splice, so every other byte stays where it was.

export type Json = string | number | boolean | readonly Json[] | { readonly [key: string]: Json };

type Entry = readonly [key: string, value: Json];

/** The object at `path`. Of duplicate keys the last counts, as it does when the file is read. */
function nodeAt(text: string, path: readonly string[]): Node | undefined {
  let node = parseTree(text, [], { allowTrailingComma: true });
  for (const key of path) node = node && propertyOf(node, key)?.children?.[1];
  return node;
}

function propertyOf(object: Node, key: string): Node | undefined {
  if (object.type !== "object") return undefined;
  return object.children?.findLast((property) => property.children?.[0]?.value === key);
}

/** Sets the value at `path`. A new key goes last. */
export function setValue(text: string, path: readonly string[], value: Json): string {
  const existing = nodeAt(text, path);
  if (existing) {
    const rendered = render(value, styleOf(text), indentAt(text, existing.offset));
    return splice(text, existing.offset, existing.length, rendered);
  }
  const key = path.at(-1);
  if (key === undefined) {
    const style = styleOf(text);
    const gap = text === "" || /[\r\n]$/.test(text) ? "" : style.eol;
    return text + gap + render(value, style, "") + style.eol;
  }
  const parent = nodeAt(text, path.slice(0, -1));
  if (parent?.type !== "object") return setValue(text, path.slice(0, -1), { [key]: value });
  return insert(text, parent, [[key, value]]);
}

/** Sets many keys of the object at `path`. The new ones go last, in one edit, since each edit parses the text. */
export function setValues(text: string, path: readonly string[], entries: readonly Entry[]): string {
  const object = nodeAt(text, path);
  if (object?.type !== "object") return setValue(text, path, Object.fromEntries(entries));
  const added = entries.filter(([key]) => !propertyOf(object, key));
  return entries
    .filter(([key]) => propertyOf(object, key))
    .reduce(
      (edited, [key, value]) => setValue(edited, [...path, key], value),
      added.length > 0 ? insert(text, object, added) : text,
    );
}

/** The keys of the object at `path`, as they are written. */
export function keysAt(text: string, path: readonly string[]): string[] {
  return nodeAt(text, path)?.children?.map((property) => property.children?.[0]?.value) ?? [];
}

/** The comment that has the line above the key at `path` to itself. */
export function commentAbove(text: string, path: readonly string[]): string | undefined {
  const property = nodeAt(text, path)?.parent;
  const above = text.slice(0, property?.offset ?? 0).trimEnd();
  return /^\s*(\/\/.*)/.exec(above.slice(lineStart(above, above.length)))?.[1];
}

/** Adds a new key to an existing object, at this index. The comment is written if the entry gets a line of its own. */
export function insertValue(
  text: string,
  path: readonly string[],
  value: Json,
  index: number,
  comment?: string,
): string {
  const object = nodeAt(text, path.slice(0, -1));
  return object ? insert(text, object, [[path.at(-1) ?? "", value]], index, comment) : text;
}

function insert(
  text: string,
  object: Node,
  entries: readonly Entry[],
  index = object.children?.length ?? 0,
  comment?: string,
): string {
  const [previous, next] = [object.children?.[index - 1], object.children?.[index]];
  const end = previous ? previous.offset + previous.length : object.offset + 1;
  const { comma, lineEnd } = after(text, end);
  const style = styleOf(text);
  const outer = indentAt(text, object.offset);
  const sibling = previous ?? next;
  const indent = sibling && startsLine(text, sibling) ? indentAt(text, sibling.offset) : outer + style.unit;
  const newLine = style.eol + indent;
  const lead = comment === undefined ? newLine : newLine + comment + newLine;
  const tail = comma === undefined && !next ? "" : ",";
  const entry = (layout?: Style): string =>
    entries
      .map(([key, value]) => `${JSON.stringify(key)}: ${render(value, layout, indent)}`)
      .join(layout ? `,${layout.eol}${indent}` : ", ") + tail;

  let edited: string;
  if (lineEnd !== undefined) edited = splice(text, lineEnd, 0, lead + entry(style));
  else if (sibling) edited = splice(text, comma ?? end, 0, ` ${entry()}`);
  else edited = splice(text, end, 0, lead + entry(style) + style.eol + outer);
  return previous && comma === undefined ? splice(edited, end, 0, ",") : edited;
}

/** Scans from the end of an entry. Finds where its comma ends, and where the line ends if no entry follows on it. */
function after(text: string, from: number): { comma?: number; lineEnd?: number } {
  const scanner = createScanner(text);
  scanner.setPosition(from);
  const found: { comma?: number; lineEnd?: number } = {};
  for (;;) {
    scanner.scan();
    const first = text[scanner.getTokenOffset()] ?? "}";
    if (first === "," && found.comma === undefined) {
      found.comma = scanner.getPosition();
      delete found.lineEnd;
    } else if (first === "\r" || first === "\n") found.lineEnd ??= scanner.getTokenOffset();
    else if (!/[\s/]/.test(first)) return found;
  }
}

/** Removes the key at `path`, and its line if nothing else is on it. */
export function removeValue(text: string, path: readonly string[]): string {
  const property = nodeAt(text, path)?.parent;
  if (!property?.parent) return text;
  const end = property.offset + property.length;
  const { comma } = after(text, end);
  const siblings = property.parent.children ?? [];
  const previous = siblings[siblings.indexOf(property) - 1];
  const withoutComma = comma === undefined ? text : splice(text, comma - 1, 1, "");
  const ownLine = startsLine(text, property) && /^[ \t]*[\r\n]/.test(withoutComma.slice(end));
  const lead = text.slice(0, property.offset);
  const start = ownLine ? lineStart(text, property.offset) - styleOf(text).eol.length : lead.length;
  const edited = splice(withoutComma, start, end - start, "");
  if (comma !== undefined || !previous) return edited;
  const dangling = after(text, previous.offset + previous.length).comma;
  if (dangling === undefined) return edited;
  const blank = text.slice(dangling, start) === " " ? 1 : 0;
  return splice(edited, dangling - 1, 1 + blank, "");
}

interface Style {
  readonly eol: string;
  readonly unit: string;
}

function styleOf(text: string): Style {
  return { eol: /\r\n?|\n/.exec(text)?.[0] ?? "\n", unit: /^([ \t]+)"/m.exec(text)?.[1] ?? "  " };
}

/** The value is written on one line if there is no style, or if it is a rule's object form. */
function render(value: Json, style: Style | undefined, indent: string): string {
  if (typeof value !== "object" || Array.isArray(value)) return JSON.stringify(value);
  const layout = "action" in value ? undefined : style;
  const inner = indent + (layout?.unit ?? "");
  const entries = Object.entries(value).map(
    ([key, item]) => `${JSON.stringify(key)}: ${render(item, layout, inner)}`,
  );
  if (!layout) return `{ ${entries.join(", ")} }`;
  return `{${entries.map((entry) => layout.eol + inner + entry).join(",")}${layout.eol}${indent}}`;
}

function lineStart(text: string, offset: number): number {
  return Math.max(text.lastIndexOf("\n", offset), text.lastIndexOf("\r", offset)) + 1;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? "";
}

function startsLine(text: string, node: Node): boolean {
  return lineStart(text, node.offset) + indentAt(text, node.offset).length === node.offset;
}

function splice(text: string, offset: number, length: number, inserted: string): string {
  return text.slice(0, offset) + inserted + text.slice(offset + length);
}
