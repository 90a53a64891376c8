/**
 * Reads `permission` and `name` in frontmatter that is not valid YAML. Agent files in use often are not: `*: allow`
 * would be an alias, and a description may hold anything. It knows maps of strings, in block or in flow style.
 */
import {
  buildDocument,
  type Document,
  type DocumentBuilder,
  emptyMapping,
  MAX_DEPTH,
  type Mapping,
} from "./document.ts";

export interface SourceLine {
  readonly number: number;
  readonly offset: number;
  readonly indent: number;
  readonly text: string;
}

/** The lines of a text that starts on line `first` of its file, without blank lines and comments. */
export function sourceLines(text: string, first: number): SourceLine[] {
  let offset = 0;
  return text
    .split("\n")
    .map((raw, index): SourceLine => {
      offset += raw.length + 1;
      const indent = raw.slice(0, raw.length - raw.trimStart().length).replaceAll("\t", "    ").length;
      return { number: first + index, offset: offset - raw.length, indent, text: raw.trim() };
    })
    .filter(({ text }) => text !== "" && !text.startsWith("#"));
}

/** The lines of the top-level `permission` entry. */
export function permissionLines(lines: readonly SourceLine[]): SourceLine[] {
  const margin = lines[0]?.indent ?? 0;
  let inside = false;
  return lines.filter((line) => {
    if (line.indent > margin || /^(?:\}|- )/.test(line.text)) return inside;
    inside = /^["']?permission["']?\s*:/.test(line.text);
    return inside;
  });
}

export function parseLooseYaml(lines: readonly SourceLine[]): Document {
  const document = buildDocument("fault");
  const root = emptyMapping();
  readBlock(permissionLines(lines), root, document);
  return document.finish(root);
}

export function looseName(lines: readonly SourceLine[]): string | undefined {
  const top = lines.filter(({ indent }) => indent === lines[0]?.indent);
  const entry = top.map(({ text }) => splitEntry(text)).find((one) => one?.key === "name");
  return (entry && unquote(withoutComment(entry.rest))) || undefined;
}

export const NOT_A_RULE = 'Write each rule as `"pattern": action`, with no "-" before it.';

interface Level {
  readonly map: Mapping;
  /** The indent of the key that opened this level. */
  readonly parentIndent: number;
  indent?: number;
}

function readBlock(lines: readonly SourceLine[], root: Mapping, document: DocumentBuilder): void {
  const top: Level = { map: root, parentIndent: -1 };
  const levels: Level[] = [];
  for (const line of joinFlowLines(lines)) {
    while (line.indent <= (levels.at(-1) ?? top).parentIndent) levels.pop();
    const level = levels.at(-1) ?? top;
    const entry = splitEntry(line.text);
    if (!entry) {
      document.fault(line.number, NOT_A_RULE);
      continue;
    }
    level.indent ??= line.indent;
    if (line.indent !== level.indent) {
      document.fault(line.number, "This line is not indented like the entries beside it.");
    }
    const opens = entry.rest === "" || entry.rest.startsWith("#");
    const map = emptyMapping();
    const value = opens ? map : readValue(entry.rest, line, document);
    document.add(level.map, entry.key, value, { line: line.number, offset: line.offset });
    if (opens) levels.push({ map, parentIndent: line.indent });
  }
}

/** Makes one line of a `{ … }` value and the deeper lines that continue it. */
function joinFlowLines(lines: readonly SourceLine[]): SourceLine[] {
  const joined: SourceLine[] = [];
  let flow: SourceLine | undefined;
  for (const line of lines) {
    if (flow && (line.indent > flow.indent || line.text.startsWith("}"))) {
      flow = { ...flow, text: `${flow.text}\n${line.text}` };
      joined[joined.length - 1] = flow;
    } else {
      flow = splitEntry(line.text)?.rest.startsWith("{") ? line : undefined;
      joined.push(line);
    }
  }
  return joined;
}

const QUOTED = /^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')/;

export function splitEntry(text: string): { key: string; rest: string } | undefined {
  if (text.startsWith("- ")) return undefined;
  const from = QUOTED.exec(text)?.[0].length ?? 0;
  const tail = text.slice(from);
  // `npm run test:unit: allow` splits where YAML does, and `bash:allow` where it was meant to.
  const spaced = from > 0 ? -1 : tail.search(/:(\s|$)/);
  const colon = spaced < 0 ? tail.indexOf(":") : spaced;
  if (colon < 0) return undefined;
  return { key: unquote(text.slice(0, from + colon).trim()), rest: tail.slice(colon + 1).trim() };
}

function readValue(text: string, line: SourceLine, document: DocumentBuilder): unknown {
  if (text.startsWith("{")) return readFlow(text, line, document);
  const quoted = QUOTED.exec(text)?.[0];
  if (quoted && /^[^#]*\bdeny\b/i.test(text.slice(quoted.length)))
    document.fault(
      line.number,
      "The text after the closing quote is not read. Put each rule on a line of its own.",
    );
  return scalar(withoutComment(text));
}

function withoutComment(value: string): string {
  return QUOTED.exec(value)?.[0] ?? (value.split(/\s#/, 1)[0] ?? "").trim();
}

function scalar(text: string): string | true {
  return /^(?:true|True|TRUE)$/.test(text) ? true : unquote(text);
}

const FLOW_TOKEN = /\s+|#.*|[{},:]|"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|(?:[^{},:\n#]|:(?![\s{"'])|(?<=\S)#)+/g;

function readFlow(text: string, line: SourceLine, document: DocumentBuilder): Mapping {
  const tokens = [...text.matchAll(FLOW_TOKEN)].filter(([token]) => !/^[\s#:]/.test(token)).reverse();
  const next = (): string | undefined => tokens.pop()?.[0].trim();
  const isWord = (token: string | undefined): token is string =>
    token !== undefined && !/^[{},]$/.test(token);

  /** Fills the map up to its closing brace, and says whether it got there. */
  const fill = (map: Mapping, depth: number): boolean => {
    for (let key = next(); key !== "}"; key = next()) {
      if (key === ",") continue;
      const position = { line: line.number, offset: line.offset + (tokens.at(-1)?.index ?? 0) };
      const value = next();
      if (!isWord(key) || !(isWord(value) || value === "{")) return false;
      const inner = emptyMapping();
      document.add(map, unquote(key), value === "{" ? inner : scalar(value), position);
      if (value === "{" && !(depth < MAX_DEPTH && fill(inner, depth + 1))) return false;
    }
    return true;
  };
  const outer = emptyMapping();
  next();
  if (!fill(outer, 1) || tokens.length > 0)
    document.fault(line.number, 'Write this map as { "pattern": action, … }.');
  return outer;
}

function unquote(text: string): string {
  if (QUOTED.exec(text)?.[0] !== text) return text;
  const inner = text.slice(1, -1);
  // Other backslashes stay, as in a Windows path that was not escaped.
  return text.startsWith("'") ? inner.replaceAll("''", "'") : inner.replace(/\\(["\\])/g, "$1");
}
