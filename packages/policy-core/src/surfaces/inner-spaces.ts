/**
 * Tells a space inside an argument from a space between two. An allow is matched with the inner spaces marked on
 * both sides, so `git -C docs commit *` does not cover `git -C 'docs commit' push`.
 */
import type { CommandText, Word } from "../access.ts";
import { compile, covers, matches, type Pattern } from "../rules/pattern.ts";
import type { TableEntry } from "../rules/table.ts";
import { isPartial, mapKnown, quote, quoted, spelt, templateOf } from "./words.ts";

/** Stands for an inner space. No argument can hold this character. */
const MARK = "\0";

/** Text in single quotes is one token. A pattern may leave its last quote open, as `echo 'a *` does. */
const TOKEN = /\\.|\$'(?:\\.|[^'\\])*'|'[^']*'|(?<!\w)'.*|\$\{|[$<>]\(|[\w./-]+|./sy;
const TOKEN_IN_DOUBLE_QUOTES = /\\.|\$[({]|[^"`$\\]+|./sy;

const CLOSERS = new Map(Object.entries({ '"': '"', "`": "`", "${": "}", "$(": ")", "<(": ")", ">(": ")" }));

function markAll(text: string): string {
  return text.replaceAll(" ", MARK);
}

/** Marks the spaces of shell text, or of a pattern, that are quoted, escaped or inside an expansion. */
function markQuoted(text: string): string {
  const awaited: string[] = [];
  let marked = "";
  while (marked.length < text.length) {
    const closer = awaited.at(-1);
    const tokens = closer === '"' ? TOKEN_IN_DOUBLE_QUOTES : TOKEN;
    tokens.lastIndex = marked.length;
    const [token] = tokens.exec(text) as RegExpExecArray;
    const opened = token === "(" && closer === ")" ? ")" : CLOSERS.get(token);
    if (token === closer) awaited.pop();
    else if (opened) awaited.push(opened);
    marked += token === " " && closer === undefined ? token : markAll(token);
  }
  return marked;
}

/** Whether the text shows where each argument ends. That of a wrapper's command may be only its words, joined. */
export function showsArguments({ typed, words }: CommandText): boolean {
  const padded = ` ${typed} `;
  const isBare = (text: string, before: string, after: string): boolean =>
    text.includes(" ") && padded.includes(before + text + after);
  // A line that holds no command is its own single word.
  if (words.length === 1 && words[0] === typed) return true;
  return !words.some((word) =>
    isPartial(word) ? isBare(word.prefix, " ", "") || isBare(word.suffix, "", " ") : isBare(word, " ", " "),
  );
}

/** Escapes the spaces in the values, because `export PATH="a b"` is reported as `PATH=a b`. */
export function escapeValues(assignments: string): string {
  return markQuoted(assignments)
    .replace(/(?<!\bunset) (?!\w+\+?=|unset )/g, "\\ ")
    .replaceAll(MARK, " ");
}

/** The command's texts with their inner spaces marked: without quotes, with a grant's quotes, and as typed. */
export function markedTexts(command: CommandText): string[] {
  const { typed, words } = command;
  const plain = words.map((word) => markAll(spelt(word))).join(" ");
  return [plain, markQuoted(quoted(words)), ...(showsArguments(command) ? [markQuoted(typed)] : [])];
}

function markedPatterns({ patterns }: TableEntry): Pattern[] {
  return patterns.map(({ text, narrow }) => compile(markQuoted(text), narrow));
}

function markedPrefix(assignments: string | undefined): string {
  return assignments === undefined ? "" : `${markQuoted(escapeValues(assignments))} `;
}

/** Whether the rule matches the command, after any assignments, without splitting an argument. */
export function matchesUnsplit(entry: TableEntry, command: CommandText, assignments?: string): boolean {
  const texts = markedTexts(command).map((text) => markedPrefix(assignments) + text);
  return markedPatterns(entry).some((pattern) => texts.some((text) => matches(pattern, text)));
}

/** The same for every value of the unknown words. */
export function coversUnsplit(entry: TableEntry, words: readonly Word[], assignments?: string): boolean {
  const prefix = assignments === undefined ? [] : [markedPrefix(assignments).trimEnd()];
  const templates = [words, words.map((word) => mapKnown(word, quote))].map((form) =>
    templateOf([...prefix, ...form.map((word) => mapKnown(word, markAll))]),
  );
  return markedPatterns(entry).some((pattern) => templates.some((template) => covers(pattern, template)));
}

/** A pattern with its inner spaces marked, and the same for each quoted part, which may be a script. */
export function markedScripts(pattern: string): string[] {
  const marked = markQuoted(pattern);
  const parts = marked
    .split(" ")
    .flatMap((word) => (word.includes(MARK) && /["'`(](.*)/s.exec(word)?.[1]) || []);
  return [marked, ...parts.flatMap((part) => markedScripts(part.replaceAll(MARK, " ")))];
}
