import type { PartialWord, Word } from "../analysis.ts";
import { startOf, trim } from "../partial.ts";
import type { Invocation } from "./behaviour.ts";
import { isAbsolute } from "./words.ts";

type EntryAt = Invocation["entryAt"];

const LONGEST_GUESS = 4096;

/** The path that a word of unknown meaning names, if it looks like one or exists. */
export function guessPath(word: Word, entryAt: EntryAt): Word | undefined {
  const text = startOf(word);
  if (text.length > LONGEST_GUESS) return undefined;
  // As in `OUT=dir/x`, `--out=dir/x`, `@list.txt` and `file:///etc/hosts`.
  const lead = /^(?:[\w.-]+=)?(?:@|file:\/\/(?=\/))?/.exec(text)?.[0].length ?? 0;
  if (lead > 0 && typeof word === "string" && exists(word, entryAt)) return word;
  const path = trim(word, lead);
  // `@scope/name` is a package, unless that file is there.
  if (text[lead - 1] === "@" && typeof path === "string" && /^\w/.test(path)) {
    return exists(path, entryAt) ? path : undefined;
  }
  return (typeof path === "string" ? isPath(path, entryAt) : isPartialPath(path)) ? path : undefined;
}

export function exists(text: string, entryAt: EntryAt): boolean {
  return text !== "" && text.length <= LONGEST_GUESS && !/[\n\0]/.test(text) && entryAt(text) !== "missing";
}

function isPath(text: string, entryAt: EntryAt): boolean {
  if (!/\s/.test(text)) return looksLikePath(text) || exists(text, entryAt);
  if (exists(text, entryAt)) return true;
  // Text with a space counts as a path only if it starts with a directory that exists.
  const directory = /^(?:\.{0,2}\/)[^\s/]\S*\/|^\.\.\//.exec(text)?.[0];
  return directory !== undefined && !text.includes("\n") && entryAt(directory) === "directory";
}

function looksLikePath(text: string): boolean {
  if (isAbsolute(text) || /^\.[\w.-]*$/.test(text)) return true;
  const slash = text.indexOf("/");
  // A colon before the first slash marks a URL, a remote path or a revision.
  return slash > 0 && !/[:|^$()<>{}"'\\]/.test(text.slice(0, slash));
}

function isPartialPath({ prefix, suffix, gap }: PartialWord): boolean {
  if (gap === "listing") return true;
  if (/\s/.test(prefix) || /\s/.test(suffix)) return false;
  return prefix === "" ? suffix.startsWith("/") : prefix.includes("/") && looksLikePath(prefix);
}
