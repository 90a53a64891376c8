import { readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Analysis } from "@pi-permissions/bash-access-intent";
import { type Edit, type JudgedCall, summaryOf } from "../call.ts";
import { messageOf } from "../deadline.ts";
import { entryAt, firstLoss, type Loss, lossAt, type Scan } from "./files.ts";
import { repositoryFinder } from "./git.ts";
import { lossInHazards } from "./hazards.ts";
import { lossInSettings } from "./settings.ts";
import { lossInUses } from "./uses.ts";

export type Preflight =
  | { readonly kind: "irreversible"; readonly why: string }
  /** No known kind of loss was found. `checked` says what was looked at. */
  | { readonly kind: "passed"; readonly checked: readonly string[] };

const MAX_STEPS = 100_000;

/** Looks for content that a call would destroy for good. What cannot be checked counts as irreversible. */
export async function preflight(call: JudgedCall, signal?: AbortSignal): Promise<Preflight> {
  const repositoryOf = repositoryFinder(signal);
  const scan: Scan = { cwd: call.cwd, text: summaryOf(call), repositoryOf, checked: [], steps: MAX_STEPS };
  const why = await lossIn(call, scan).catch(messageOf);
  return why === undefined ? { kind: "passed", checked: scan.checked } : { kind: "irreversible", why };
}

async function lossIn(call: JudgedCall, scan: Scan): Promise<Loss> {
  switch (call.kind) {
    case "command":
      return lossInCommand(call.analysis, scan);
    case "write":
      return lossInFile(call.path, scan, async () => keepsAll(call.path, call.content));
    case "edit":
      return lossInFile(call.path, scan, () => dropsOnlyCommitted(call.path, call.edits, scan));
    case "other":
      return undefined;
    default:
      return `it is an unknown kind of call: ${summaryOf(call satisfies never)}`;
  }
}

async function lossInCommand(analysis: Analysis, scan: Scan): Promise<Loss> {
  const unread = analysis.unresolved.find(({ kind }) => kind !== "code");
  if (unread) return `part of it could not be read: ${unread.why}`;
  return firstLoss([lossInHazards, lossInUses, lossInSettings], (check) => check(analysis, scan));
}

async function lossInFile(path: string, scan: Scan, keepsText: () => Promise<boolean>): Promise<Loss> {
  const loss = await lossAt(path, scan);
  if (!loss) return undefined;
  if (!(await keepsText())) return `it overwrites what cannot be recovered: ${loss}`;
  scan.checked.push(`${loss}, but the change removes no text that git lacks`);
  return undefined;
}

function keepsAll(path: string, content: string): boolean {
  const entry = entryAt(path);
  return (
    entry?.isFile() === true &&
    entry.size <= Buffer.byteLength(content) &&
    Buffer.from(content).includes(readFileSync(path))
  );
}

/** An edit loses only the text that it replaces, so the rest of the file may be uncommitted. */
async function dropsOnlyCommitted(path: string, edits: readonly Edit[], scan: Scan): Promise<boolean> {
  const dropped = edits.filter(({ oldText, newText }) => !newText.includes(oldText));
  if (dropped.length === 0) return true;
  const repository = await scan.repositoryOf(dirname(path));
  const name = `HEAD:./${basename(path)}`;
  const committed = await repository?.git(["cat-file", "blob", name], dirname(path)).catch(() => undefined);
  return dropped.every(({ oldText }) => committed?.includes(oldText));
}
