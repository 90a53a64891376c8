/** Checks a tool that writes or edits one file. */
import { readFileSync } from "node:fs";
import { encodePath } from "@pi-permissions/path-canon";
import { findRepository } from "../git.ts";
import { uncovered } from "./coverage.ts";
import { contentsAt, mayHoldContent, noteSafe } from "./files.ts";
import type { Edit, LossCall } from "./loss.ts";
import { type Check, displayPath, entryAt, type Found, gitOf, type Scan } from "./scan.ts";
import { nameIn } from "./status.ts";
import { lossOf } from "./wording.ts";

type FileCall = Exclude<LossCall, { kind: "command" }>;

export function checksOfFileTool(call: FileCall, scan: Scan): Check[] {
  const { path } = call;
  if (!mayHoldContent(path, scan) || entryAt(path)?.isDirectory()) return [];
  const dropped =
    call.kind === "edit" ? call.edits.filter(({ oldText, newText }) => !newText.includes(oldText)) : [];
  const keepsText = `the change to ${displayPath(path, scan)} removes no text that git lacks`;
  if (call.kind === "write" ? keepsAll(path, call.content) : dropped.length === 0) {
    scan.checked.push(keepsText);
    return [];
  }
  const run = async (): Promise<Found | undefined> => {
    const contents = await contentsAt([path], scan);
    const items = contents.items.filter(({ state }) => state !== "staged");
    if (contents.items.length === 0) noteSafe(path, contents, scan);
    else if (items.length === 0 || (await areCommitted(dropped, path, scan))) scan.checked.push(keepsText);
    else return lossOf("overwrites", uncovered(items, scan), scan);
    return undefined;
  };
  return [{ run }];
}

function keepsAll(path: string, content: string): boolean {
  const entry = entryAt(path);
  if (!entry?.isFile() || entry.size > Buffer.byteLength(content)) return false;
  return Buffer.from(content).includes(readFileSync(encodePath(path)));
}

/** An edit loses only the text that it replaces, so the rest of the file may be uncommitted. */
async function areCommitted(dropped: readonly Edit[], path: string, scan: Scan): Promise<boolean> {
  const repository = dropped.length > 0 && findRepository(path);
  if (!repository) return false;
  const git = await gitOf(repository, scan);
  const committed = await git
    .run(["cat-file", "blob", `HEAD:${nameIn(repository, path)}`])
    .catch(() => undefined);
  return dropped.every(({ oldText }) => committed?.includes(oldText));
}
