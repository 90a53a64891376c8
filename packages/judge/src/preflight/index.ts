import { readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { type Edit, type JudgedCall, summaryOf } from "../call.ts";
import { messageOf } from "../deadline.ts";
import { entryAt, type Loss, lossAt, type Survey } from "./files.ts";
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
  const survey: Survey = {
    cwd: call.cwd,
    text: summaryOf(call),
    repositoryOf: repositoryFinder(signal),
    checked: [],
    steps: MAX_STEPS,
  };
  const why = await lossIn(call, survey).catch(messageOf);
  return why === undefined ? { kind: "passed", checked: survey.checked } : { kind: "irreversible", why };
}

async function lossIn(call: JudgedCall, survey: Survey): Promise<Loss> {
  if (call.kind === "other") return undefined;
  if (call.kind === "command") {
    const unread = call.analysis.unresolved.find(({ kind }) => kind !== "code");
    if (unread) return `part of it could not be read: ${unread.why}`;
    return (
      (await lossInHazards(call.analysis, survey)) ??
      (await lossInUses(call.analysis, survey)) ??
      lossInSettings(call.analysis, survey)
    );
  }
  const loss = await lossAt(call.path, survey);
  if (!loss) return undefined;
  const keeps =
    call.kind === "write"
      ? keepsAll(call.path, call.content)
      : await dropsOnlyCommitted(call.path, call.edits, survey);
  if (!keeps) return `it overwrites what cannot be recovered: ${loss}`;
  survey.checked.push(`${loss}, but the change removes no text that git lacks`);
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
async function dropsOnlyCommitted(path: string, edits: readonly Edit[], survey: Survey): Promise<boolean> {
  const dropped = edits.filter(({ oldText, newText }) => !newText.includes(oldText));
  if (dropped.length === 0) return true;
  const repository = await survey.repositoryOf(dirname(path));
  const name = `HEAD:./${basename(path)}`;
  const committed = await repository?.git(["cat-file", "blob", name], dirname(path)).catch(() => undefined);
  return dropped.every(({ oldText }) => committed?.includes(oldText));
}
