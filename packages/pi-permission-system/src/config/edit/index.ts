import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { Grant, PresetName } from "@pi-permissions/policy-core";
import { encode } from "../encoding.ts";
import type { Files } from "../files.ts";
import type { ConfigScope } from "../layout.ts";
import { agentSlots, configSlot, type Slot } from "../slot.ts";
import { isFault, parseSource, type Source, sourceOf } from "../source.ts";
import type { Version } from "../state.ts";
import { canonical } from "../trust.ts";
import { type Content, MAX_CONFIG_BYTES, readContent, textOf } from "../watch.ts";
import { addGrant, dropGrant, type Setting } from "./grant.ts";
import { removeValue, setValue } from "./json.ts";
import { withLock } from "./lock.ts";
import { presetFor } from "./preset.ts";
import { replaceFile } from "./replace.ts";

interface Saved {
  readonly file: string;
}

export function saveGrants(files: Files, scope: ConfigScope, grants: readonly Grant[]): Promise<Saved> {
  return editRules(files, scope, (text, setting) =>
    grants.reduce((edited, grant) => addGrant(edited, grant, setting), text),
  );
}

export function removeGrant(files: Files, scope: ConfigScope, grant: Grant): Promise<Saved> {
  return editRules(files, scope, (text, setting) => dropGrant(text, grant, setting));
}

async function editRules(
  files: Files,
  scope: ConfigScope,
  change: (text: string, setting: Setting) => string,
): Promise<Saved> {
  const { place, homes } = files;
  const slot = configSlot(place, scope);
  if (!homes.includes(scope)) throw new Error(`Could not save ${slot.file}: pi does not trust this project.`);
  return edit(files, slot, (text) => {
    const others = homes
      .flatMap((home) => [configSlot(place, home), ...agentSlots(place, home)])
      .filter(({ file }) => file !== slot.file)
      .flatMap((other) => files.read(other).parts.map(({ source }) => source));
    return change(text, { slot, others, home: place.home });
  });
}

export function saveSettings(files: Files, settings: Record<string, boolean | undefined>): Promise<Saved> {
  return edit(files, configSlot(files.place, "global"), (text) =>
    Object.entries(settings).reduce(
      (edited, [key, value]) =>
        value === undefined ? removeValue(edited, [key]) : setValue(edited, [key], value),
      text,
    ),
  );
}

export function init(files: Files, preset: PresetName, scope: ConfigScope): Promise<Saved> {
  const text = presetFor(preset, files.place);
  const slot = configSlot(files.place, scope);
  return locked(slot, (real, content) => {
    if (content.kind !== "missing")
      throw new Error("it already exists, and a preset never overwrites. To start afresh, move it away");
    replaceFile(real, Buffer.from(text), () => {
      if (scope === "project") files.acceptance?.accept(slot, { text });
    });
  });
}

function edit(files: Files, slot: Slot, change: (text: string) => string): Promise<Saved> {
  return locked(slot, (real, content) => {
    refuseFaulty(sourceOf(slot, content), "it has a fault");
    const before = textOf(content);
    const text = change(before ?? "");
    if (text === (before ?? "")) return;
    refuseFaulty(parseSource(slot, text), "that would give it a fault");
    const bytes = encode({ encoding: "utf-8", bom: false, ...content, text });
    if (bytes.length > MAX_CONFIG_BYTES) throw new Error("it would be over the limit of 2 MB");
    const accepted = acceptedAfter(files, slot, before, (old) =>
      old === (before ?? "") ? text : change(old),
    );
    replaceFile(real, bytes, () => accepted && files.acceptance?.accept(slot, accepted));
    // Renews the note for other processes, if somebody else's change still waits.
    if (accepted) files.read(slot);
  });
}

/** The human stands behind this edit, but not behind a change that waits, so it is made to both versions. */
function acceptedAfter(
  { acceptance, read }: Files,
  slot: Slot,
  before: string | null,
  change: (text: string) => string,
): Omit<Version, "revision"> | undefined {
  if (slot.home !== "project" || !acceptance) return undefined;
  read(slot);
  const { text, unaccepted } = acceptance.inForce(slot, before);
  if (parseSource(slot, text).faulty) throw new Error('it waits for "/permission-system accept"');
  return { text: change(text ?? ""), unaccepted };
}

function refuseFaulty({ problems }: Source, why: string): void {
  const fault = problems.find(isFault);
  if (fault) throw new Error(`${why}${fault.line ? ` on line ${fault.line}` : ""}. ${fault.message}`);
}

/** `real` is the file behind any link, so that a config kept with the user's dotfiles stays linked. */
async function locked({ file }: Slot, work: (real: string, content: Content) => void): Promise<Saved> {
  try {
    mkdirSync(dirname(file), { recursive: true });
    const real = canonical(file);
    await withLock(real, () => work(real, readContent(file)));
    return { file };
  } catch (cause) {
    const why = cause instanceof Error ? cause.message : String(cause);
    throw new Error(`Could not save ${file}: ${why}${/[.?]$/.test(why) ? "" : "."}`, { cause });
  }
}
