import { closeSync, constants, fstatSync, openSync, readSync, statSync } from "node:fs";
import type { FileChange } from "@pi-permissions/gate";
import { diffLines } from "diff";
import { counted } from "../common/wording.ts";
import { labelled, multilineBlock, newlinesIn, type Style, type TextBlock } from "./text-block.ts";

/** Consecutive lines that are all added, all removed or all unchanged. */
interface Hunk {
  readonly sign: "+" | "-" | " ";
  readonly text: string;
}

type OldFile = { readonly text: string } | { readonly missing: true } | { readonly why: string };

type Edits = Extract<FileChange, { kind: "edit" }>["edits"];

const LARGEST_FILE = 2 * 1024 * 1024;
/** Comparing costs the square of the changed lines. Past this, the old text is shown whole, then the new. */
const MOST_CHANGED_LINES = 500;
/** Each edit costs a search of the whole file, so more edits than this are shown without their positions. */
const MOST_PLACED_EDITS = 200;
const CONTEXT_LINES = 2;
const STYLES: Readonly<Record<Hunk["sign"], Style>> = { "+": "added", "-": "removed", " ": "quiet" };

/** What a write or an edit would do to the file as it is now. All of the new text is always there. */
export function describeChange(change: FileChange): TextBlock[] {
  const old = contentsOf(change.real);
  if (change.kind === "write") {
    if ("text" in old) return numberedDiff(compare(old.text, change.content), "");
    return numberedDiff(compare("", change.content), "why" in old ? `replaces ${old.why}` : "new file");
  }
  // pi normalises line endings before it matches an edit.
  const before = "text" in old ? withLf(old.text) : "";
  const after = applied(before, change.edits);
  if (after !== undefined) return numberedDiff(compare(before, after), "");
  const hunks = change.edits.map(({ oldText, newText }) => compare(`${oldText}\n`, `${newText}\n`));
  const where = "why" in old ? `in ${old.why}` : "not placed in the file";
  return [summary(hunks.flat(), where), ...hunks.flatMap((each) => [GAP, ...each.map(unnumbered)]).slice(1)];
}

const GAP = multilineBlock("", { label: () => "⋮", labelWidth: 1, style: "quiet" });

function contentsOf(file: string): OldFile {
  let descriptor: number | undefined;
  try {
    // Merely opening a pipe or a device has effects, and one may take the file's place after the check.
    if (!statSync(file).isFile()) return { why: "something that is not a regular file" };
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
    const { size } = fstatSync(descriptor);
    if (size > LARGEST_FILE) return { why: `a file of ${counted(size, "byte")}, too large to compare` };
    const buffer = Buffer.alloc(size);
    const bytes = buffer.subarray(0, readSync(descriptor, buffer));
    return bytes.includes(0)
      ? { why: `a binary file of ${counted(size, "byte")}` }
      : { text: bytes.toString() };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === "ENOENT" ? { missing: true } : { why: `a file that cannot be read (${code})` };
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Returns the edited text, if each edit matches exactly once and no two overlap. */
function applied(text: string, edits: Edits): string | undefined {
  if (edits.length > MOST_PLACED_EDITS) return undefined;
  const placed = edits
    .map((edit) => ({ from: withLf(edit.oldText), to: withLf(edit.newText) }))
    .map((edit) => ({ ...edit, at: text.indexOf(edit.from) }))
    .sort((one, other) => one.at - other.at);
  let result = "";
  let done = 0;
  for (const { from, to, at } of placed) {
    if (from === "" || at < done || text.includes(from, at + 1)) return undefined;
    result += text.slice(done, at) + to;
    done = at + from.length;
  }
  return result + text.slice(done);
}

function withLf(text: string): string {
  return text.replaceAll("\r\n", "\n");
}

function compare(before: string, after: string): Hunk[] {
  const changes = diffLines(before, after, { maxEditLength: MOST_CHANGED_LINES });
  const hunks: Hunk[] = changes?.map(({ added, removed, value }) => ({
    sign: added ? "+" : removed ? "-" : " ",
    text: value,
  })) ?? [
    { sign: "-", text: before },
    { sign: "+", text: after },
  ];
  return hunks.filter(({ text }) => text !== "");
}

function numberedDiff(hunks: readonly Hunk[], aside: string): TextBlock[] {
  const head = summary(hunks, aside);
  if (hunks.every(({ sign }) => sign === " ")) return [head];
  const labelWidth = String(countLines(hunks, "+- ")).length + 2;
  const numbered = (sign: Hunk["sign"], text: string, first: number): TextBlock =>
    multilineBlock(text, { label: (line) => `${first + line} ${sign}`, labelWidth, style: STYLES[sign] });
  const gap = multilineBlock("", { label: () => "⋮  ", labelWidth, style: "quiet" });

  const context = (text: string, first: number, top: number, bottom: number): TextBlock[] => {
    const lines = text.split("\n");
    if (lines.length <= top + bottom + 1) return [numbered(" ", text, first)];
    const above = numbered(" ", lines.slice(0, top).join("\n"), first);
    const below = numbered(" ", lines.slice(lines.length - bottom).join("\n"), first + lines.length - bottom);
    return top === 0 ? [below] : bottom === 0 ? [above] : [above, gap, below];
  };

  let oldLine = 1;
  let newLine = 1;
  const body = hunks.flatMap((hunk, index) => {
    const first = hunk.sign === "-" ? oldLine : newLine;
    oldLine += countLines([hunk], "- ");
    newLine += countLines([hunk], "+ ");
    if (hunk.sign !== " ") return [numbered(hunk.sign, withoutLastNewline(hunk), first)];
    const [top, bottom] = [index === 0 ? 0 : CONTEXT_LINES, index === hunks.length - 1 ? 0 : CONTEXT_LINES];
    return context(withoutLastNewline(hunk), first, top, bottom);
  });
  return [head, ...body];
}

function unnumbered(hunk: Hunk): TextBlock {
  return multilineBlock(withoutLastNewline(hunk), {
    label: () => hunk.sign,
    labelWidth: 1,
    style: STYLES[hunk.sign],
  });
}

function summary(hunks: readonly Hunk[], aside: string): TextBlock {
  const [added, removed] = [countLines(hunks, "+"), countLines(hunks, "-")];
  const sizes = [
    added > 0 && `${counted(added, "line")} added`,
    removed > 0 && `${counted(removed, "line")} removed`,
  ];
  const sizeText = sizes.filter(Boolean).join(", ") || "no lines change";
  return labelled("diff", aside === "" ? sizeText : `${sizeText} (${aside})`);
}

function countLines(hunks: readonly Hunk[], signs: string): number {
  return hunks.reduce(
    (sum, hunk) => sum + (signs.includes(hunk.sign) ? newlinesIn(withoutLastNewline(hunk)) + 1 : 0),
    0,
  );
}

function withoutLastNewline({ text }: Hunk): string {
  return text.endsWith("\n") ? text.slice(0, -1) : text;
}
