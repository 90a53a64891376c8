import type { TreeFilter, Use, Word } from "../../analysis.ts";
import { concat, startOf, trim, withoutSelection } from "../../partial.ts";
import type { WordUse } from "../behaviour.ts";
import { sourceOf } from "../facts.ts";
import { exists } from "../guess.ts";
import type { Facts, RowCall } from "../row.ts";
import { globTail, isAbsolute, isKnown, selectedUnder } from "../words.ts";

/** The relative path from git's working directory to the top of its work tree, if it is in one. */
export function topOf(call: RowCall): string | undefined {
  const depth = call.cwd?.split(/[\\/]/).length ?? 0;
  for (let up = ""; up.length < depth * 3; up += "../") {
    const entry = call.entryAt(`${up}.git`);
    if (entry === "file" || (entry === "directory" && call.entryAt(`${up}.git/HEAD`) === "file")) return up;
  }
  return undefined;
}

export function fromTop(call: RowCall, path: Word): Word {
  const whole = /^\.\.?\//.test(startOf(path)) ? path : concat([topOf(call) ?? "", path]);
  return whole === "" ? "." : whole;
}

/** The path in a pathspec, or undefined if the pathspec excludes files. */
function pathOf(call: RowCall, pathspec: Word): Word | undefined {
  const magic = /^:(?:\([^)]*\)|[/!^]*:?)/.exec(startOf(pathspec))?.[0];
  if (magic === undefined) return pathspec === "" ? undefined : pathspec;
  if (/[!^]|exclude/.test(magic)) return undefined;
  const path = trim(pathspec, magic.length);
  return /\/|top/.test(magic) ? fromTop(call, path) : path || ".";
}

export function pathspecUses(call: RowCall, pathspecs: readonly Word[], use: Use): WordUse[] {
  return pathspecs.flatMap((pathspec) => {
    const word = pathOf(call, pathspec);
    return word === undefined ? [] : { word, use };
  });
}

/** For pathspecs that only select entries of the index or of history, so that no content is shown. */
export function nameUses(call: RowCall, pathspecs: readonly Word[]): WordUse[] {
  return pathspecUses(call, pathspecs, "inspect").map((use) => ({
    ...use,
    // Git lists what is inside a directory.
    nameOnly: isKnown(use.word) && call.entryAt(use.word) !== "directory",
  }));
}

/** Git takes a word before `--` for a path only if it is on disk, or is a glob. */
function isPathspec(call: RowCall, word: Word): boolean {
  const text = startOf(word);
  if (isAbsolute(text) || /^(?:\.\.?\/|:[(!^])/.test(text) || word === "." || word === ":/") return true;
  if (!isKnown(word)) return word.gap === "listing" || (text === "" && word.suffix.startsWith("/"));
  return (
    word.includes("*") || (!/^HEAD\b|.\.\./.test(word) && exists(word, call.entryAt)) || word.startsWith("..")
  );
}

/** The file in `HEAD:src/a.ts` or `:2:src/a.ts`. */
export function blobOf(call: RowCall, word: Word): Word | undefined {
  const lead = /^(?::\d(?=:))?(?:[^:{]|\{[^{}]*\})*:/.exec(
    isKnown(word) ? word.slice(0, 4096) : word.prefix,
  )?.[0];
  if (lead !== undefined) {
    const path = trim(word, lead.length);
    return path === "" || startOf(path).startsWith("/") ? undefined : fromTop(call, path);
  }
  const colon = isKnown(word) ? -1 : word.suffix.indexOf(":");
  return colon < 0 || isKnown(word) ? undefined : fromTop(call, word.suffix.slice(colon + 1));
}

export interface GitOperands {
  readonly revisions: readonly Word[];
  readonly pathspecs: readonly Word[];
}

/** Splits the operands from `start` on into revisions and pathspecs. */
export function sortOperands(call: RowCall, start = 0): GitOperands {
  const first = call.dashes ?? call.operands.findIndex((word, at) => at >= start && isPathspec(call, word));
  const cut = first < 0 ? call.operands.length : Math.max(first, start);
  return { revisions: call.operands.slice(start, cut), pathspecs: call.operands.slice(cut) };
}

export function namedFiles(call: RowCall, use: Use, start = 0): WordUse[] {
  const { revisions, pathspecs } = sortOperands(call, start);
  const blobs = revisions.flatMap((word) => blobOf(call, word) ?? []);
  return [...blobs.map((word) => ({ word, use })), ...pathspecUses(call, pathspecs, use)];
}

/** A repository that is given as a path, not by a URL or the name of a remote. */
export function localRepository(word: Word | undefined, use: Use): WordUse[] {
  if (word === undefined) return [];
  const path = trim(word, /^(?:file:\/\/)?/.exec(startOf(word))?.[0].length ?? 0);
  const local = isAbsolute(startOf(path)) || /^\.\.?(?:\/|$)/.test(startOf(path));
  return local || (!isKnown(path) && path.prefix === "" && path.suffix.startsWith("/"))
    ? [{ word: path, use }]
    : [];
}

/** The filter for a command that looks only at the files that git tracks, and `also` at those. */
export function listedByGit(call: RowCall, also?: "untracked" | "committed"): TreeFilter | undefined {
  const isCertain = !call.unlisted && !call.mayHideOptions && topOf(call) !== undefined;
  return isCertain && call.cwd !== undefined ? { git: { directory: call.cwd, also } } : undefined;
}

/** The files that a pathspec may select, as git prints them. */
export function listing(call: RowCall, pathspecs: readonly Word[], filter?: TreeFilter): Facts {
  const under = (root: string, suffix: string): Word =>
    selectedUnder(root, suffix, sourceOf(call), { cwd: call.cwd, filter });
  const wanted = pathspecs.filter((word) => !/^:(?:[!^]|\(exclude)/.test(startOf(word)));
  const lines = (wanted.length > 0 ? wanted : ["."]).map((word): Word => {
    if (!isKnown(word)) return { ...withoutSelection(word), suffix: "" };
    if (call.entryAt(word) !== "missing")
      return call.entryAt(word) === "file" ? word : under(word === "." ? "" : word, "");
    const head = /^[^*?[:]*/.exec(word)?.[0] ?? "";
    const tail = head === word || word.startsWith(":") ? "" : globTail(word);
    return under(head.slice(0, head.lastIndexOf("/") + 1), tail.slice(tail.lastIndexOf("/") + 1));
  });
  return { stdout: { kind: "lines", lines } };
}
