import { accessSync, constants, existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { Grant, PresetName } from "@pi-permissions/policy-core";
import { canonical, withAncestors } from "../../disk.ts";
import type { ConfigScope } from "../../host/host.ts";
import { encode } from "../encoding.ts";
import type { Files } from "../files.ts";
import {
  agentLocations,
  type ConfigLocation,
  configLocation,
  localLocation,
  sharedLocations,
} from "../location.ts";
import { isFault, type ParsedFile, parseContent, parseText } from "../parse.ts";
import type { Version } from "../state.ts";
import { type Content, contentText, MAX_CONFIG_BYTES, readContent } from "../watch.ts";
import { addGrant, dropGrant, type GrantTarget } from "./grant.ts";
import { removeValue, setValue } from "./json.ts";
import { keepOutOfGit } from "./local.ts";
import { withLock } from "./lock.ts";
import { presetFor } from "./preset.ts";
import { replaceFile } from "./replace.ts";

/** A grant, and perhaps the config that holds it. */
export type SavedGrant = Grant & { readonly file?: string | undefined };

interface Saved {
  readonly file: string;
}

/** A grant for the project is personal, so it goes to the local config, which git must not see. */
export async function saveGrants(files: Files, scope: ConfigScope, grants: readonly Grant[]): Promise<Saved> {
  const location = scope === "project" ? localLocation(files.own.project) : configLocation(files.own.global);
  requireTrust(files, location);
  const isLocal = location.file === files.own.project.layout.localConfigFile;
  if (isLocal)
    await keepOutOfGit(location.file).catch((cause) => Promise.reject(notSaved(location.file, cause)));
  return editRules(files, location, (text, target) =>
    grants.reduce((edited, grant) => addGrant(edited, grant, { ...target, isLocal }), text),
  );
}

/** Without a `file`, the grant is removed from the scope's config and from its local config. */
export async function removeGrant(files: Files, scope: ConfigScope, grant: SavedGrant): Promise<Saved> {
  const shared = configLocation(files.own[scope]);
  requireTrust(files, shared);
  const named = [shared, ...otherLocations(files, shared)].filter(
    ({ kind, file }) => kind === "config" && file === grant.file,
  );
  const exists = ({ file }: ConfigLocation): boolean => readContent(file).kind !== "missing";
  let saved: Saved = { file: shared.file };
  for (const location of named.length > 0
    ? named
    : [shared, localLocation(files.own[scope])].filter(exists)) {
    await editRules(files, location, (text, target) => {
      const edited = dropGrant(text, grant, target);
      if (edited !== text) saved = { file: location.file };
      return edited;
    });
  }
  return saved;
}

function requireTrust({ scopes }: Files, { scope, file }: ConfigLocation): void {
  if (!scopes.includes(scope)) throw notSaved(file, "pi does not trust this project");
}

function editRules(
  files: Files,
  location: ConfigLocation,
  change: (text: string, target: GrantTarget) => string,
): Promise<Saved> {
  const { cwd, home } = files;
  return edit(files, location, (text) =>
    change(text, { location, others: otherFiles(files, location), cwd, home }),
  );
}

/** Where the other files with rules may be, those of agents that are not running too. */
export function otherLocations({ sources }: Files, location: ConfigLocation): ConfigLocation[] {
  return sources
    .filter(({ role }) => role !== "other")
    .flatMap((source) => [...sharedLocations(source), ...agentLocations(source)])
    .filter(({ kind, file }) => kind !== "legacy" && file !== location.file);
}

export function otherFiles(files: Files, location: ConfigLocation): ParsedFile[] {
  return otherLocations(files, location).flatMap((other) =>
    files.load(other).versions.map(({ parsed }) => parsed),
  );
}

export function saveSettings(files: Files, settings: Record<string, boolean | undefined>): Promise<Saved> {
  return edit(files, configLocation(files.own.global), (text) =>
    Object.entries(settings).reduce(
      (edited, [key, value]) =>
        value === undefined ? removeValue(edited, [key]) : setValue(edited, [key], value),
      text,
    ),
  );
}

export function init(files: Files, preset: PresetName, scope: ConfigScope): Promise<Saved> {
  const text = presetFor(preset, files);
  const location = configLocation(files.own[scope]);
  return locked(location, (real, content) => {
    if (content.kind !== "missing")
      throw new Error("it already exists, and a preset never overwrites. To start afresh, move it away");
    replaceFile(real, Buffer.from(text), () => files.acceptanceOf(location)?.accept(location, { text }));
  });
}

export function edit(
  files: Files,
  location: ConfigLocation,
  change: (text: string) => string,
): Promise<Saved> {
  return locked(location, (real, content) => {
    refuseFaulty(parseContent(location, content), "it has a fault");
    const before = contentText(content);
    const text = change(before ?? "");
    if (text === (before ?? "")) return;
    const bytes = bytesOf(location, content, text);
    const accepted = acceptedAfter(files, location, before, (old) =>
      old === (before ?? "") ? text : change(old),
    );
    replaceFile(real, bytes, () => accepted && files.acceptanceOf(location)?.accept(location, accepted));
    // Loading saves the accepted version for other processes again, if another change is still not accepted.
    if (accepted) files.load(location);
  });
}

/** Throws if saving `text` over `before` is sure to fail. An edit of several files checks each before it writes any. */
export function checkEdit(location: ConfigLocation, before: string | null, text: string): void {
  try {
    const content = readContent(location.file);
    if (contentText(content) !== before) throw new Error("it has changed in the meantime");
    bytesOf(location, content, text);
    const existing = withAncestors(canonical(location.file)).filter((path) => existsSync(path));
    for (const path of existing.slice(0, before === null ? 1 : 2)) accessSync(path, constants.W_OK);
  } catch (cause) {
    throw notSaved(location.file, cause);
  }
}

function bytesOf(location: ConfigLocation, content: Content, text: string): Uint8Array {
  refuseFaulty(parseText(location, text), "that would give it a fault");
  const bytes = encode({ encoding: "utf-8", bom: false, ...content, text });
  if (bytes.length > MAX_CONFIG_BYTES) throw new Error("it would be over the limit of 2 MB");
  return bytes;
}

/** The human accepts this edit but not other pending changes, so the edit is also made to the accepted version. */
function acceptedAfter(
  { acceptanceOf, load }: Files,
  location: ConfigLocation,
  before: string | null,
  change: (text: string) => string,
): Omit<Version, "revision"> | undefined {
  const acceptance = acceptanceOf(location);
  if (!acceptance) return undefined;
  load(location);
  const { text, unaccepted } = acceptance.inForce(location, before);
  if (parseText(location, text).faulty) throw new Error('it waits for "/permission-system accept"');
  return { text: change(text ?? ""), unaccepted };
}

function refuseFaulty({ problems }: ParsedFile, why: string): void {
  const fault = problems.find(isFault);
  if (fault) throw new Error(`${why}${fault.line ? ` on line ${fault.line}` : ""}. ${fault.message}`);
}

/** `real` is the target of any symbolic link, so that a config kept with the user's dotfiles stays linked. */
async function locked(
  { file }: ConfigLocation,
  work: (real: string, content: Content) => void,
): Promise<Saved> {
  try {
    const found = readContent(file);
    if (found.kind === "unreadable" && found.brokenLink) throw new Error(`it has a fault. ${found.why}`);
    mkdirSync(dirname(file), { recursive: true });
    const real = canonical(file);
    await withLock(real, () => work(real, readContent(file)));
    return { file };
  } catch (cause) {
    throw notSaved(file, cause);
  }
}

function notSaved(file: string, cause: unknown): Error {
  const why = cause instanceof Error ? cause.message : String(cause);
  return new Error(`Could not save ${file}: ${why}${/[.?]$/.test(why) ? "" : "."}`, { cause });
}
