/** Plans the import of Claude Code's permission settings. Nothing is written until the plan is applied. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { contains } from "@pi-permissions/path-canon";
import { createPolicy } from "@pi-permissions/policy-core";
import { canonical } from "../../disk.ts";
import { findRepository } from "../../git/repository.ts";
import type { Environment } from "../../host/host.ts";
import type { GrantTarget } from "../edit/grant.ts";
import { checkEdit, edit, otherFiles, otherLocations } from "../edit/index.ts";
import { removeValue } from "../edit/json.ts";
import { keepOutOfGit, whyGitSees } from "../edit/local.ts";
import { presetFor } from "../edit/preset.ts";
import type { Files } from "../files.ts";
import { type ConfigLocation, configLocation, localLocation } from "../location.ts";
import { isFault, layerOf, type ParsedFile, parseContent, parseText } from "../parse.ts";
import { describeProblem } from "../problem.ts";
import { contentText, readContent } from "../watch.ts";
import { type Added, addRules, whyOverridden } from "./add-rules.ts";
import { PROJECT } from "./paths.ts";
import { type Entry, readSettings } from "./settings.ts";
import type { PlainRule } from "./translation.ts";

export interface ImportPlan {
  /** The settings files that were read. */
  readonly sources: readonly string[];
  /** The configs that would change. There are none if they already hold every rule. */
  readonly edits: readonly ImportEdit[];
  /** The entries that are left out, and those that mean something else here. */
  readonly notes: readonly ImportNote[];
  /** It rejects, with nothing written, if a config has changed since the plan was made. */
  apply(): Promise<void>;
}

interface ImportEdit {
  readonly file: string;
  /** Set if the user has no config yet, so that this one starts as a preset. */
  readonly preset?: "strict" | undefined;
  readonly rules: readonly PlainRule[];
}

interface ImportNote {
  readonly file: string;
  readonly line: number;
  /** The entry's key and its text: `allow Bash(make)`. */
  readonly entry: string;
  readonly isCarriedOver: boolean;
  readonly why: string;
}

/** One settings file, and the config that takes its rules. */
interface Source {
  readonly file: string;
  readonly location: ConfigLocation;
  readonly entries: readonly Entry[];
}

interface Draft extends ImportEdit {
  readonly location: ConfigLocation;
  readonly before: string | null;
  readonly text: string;
  /** The entries, with what became of them. */
  readonly entries: readonly Entry[];
  /** Makes the same edit to another version of the config. */
  redo(text: string): string;
}

export async function planClaudeImport(files: Files, env: Environment): Promise<ImportPlan> {
  const { sources, configs } = readAll(files, env);
  const isUnconfigured = configs.every(({ location }) => !existsSync(location.file));
  const global = configLocation(files.own.global);
  const planned = new Map(configs.map((parsed) => [parsed.location.file, parsed]));
  const needsPreset = isUnconfigured && sources.some(({ entries }) => entries.some(hasRules));
  const withoutRules = { file: "", location: global, entries: [] };
  const hasGlobal = sources.some(({ location }) => location.scope === "global");

  const drafts: (Draft & { source: string })[] = [];
  for (const source of hasGlobal ? sources : [withoutRules, ...sources]) {
    const { location } = source;
    const obstacle = await whyUnwritable(files, source);
    const entries = source.entries.map((entry) =>
      obstacle && hasRules(entry) ? { ...entry, rules: [], why: obstacle } : entry,
    );
    const others = [
      ...otherFiles(files, location).filter((other) => other.location.kind === "agent"),
      ...[...planned.values()].filter((other) => other.location.file !== location.file),
    ];
    const base = needsPreset && location.scope === "global" ? strictPreset(files) : undefined;
    const draft = draftOf(entries, base, { location, others, cwd: files.cwd, home: files.home });
    planned.set(location.file, parseText(location, draft.text));
    drafts.push({ ...draft, source: source.file });
  }

  const changed = drafts.filter(({ before, text }) => text !== (before ?? ""));
  const check = (): void => {
    for (const { location, before, text } of changed) checkEdit(location, before, text);
  };
  check();
  return {
    sources: sources.map(({ file }) => file),
    edits: changed.map(({ file, preset, rules }) => ({ file, preset, rules })),
    notes: [...notesOn(drafts, [...planned.values()], files), ...settingsAbove(files)],
    async apply() {
      check();
      const local = changed.find(({ file }) => file === files.own.project.layout.localConfigFile);
      if (local) await keepOutOfGit(local.file);
      for (const { location, redo } of changed) await edit(files, location, redo);
    },
  };
}

function hasRules({ rules }: Entry): boolean {
  return rules.length > 0;
}

/** Reads Claude Code's files and our own. It throws if any of them is broken. */
function readAll(files: Files, env: Environment): { sources: Source[]; configs: ParsedFile[] } {
  try {
    const global = configLocation(files.own.global);
    const locations = [global, ...otherLocations(files, global).filter(({ kind }) => kind === "config")];
    const configs = locations.map((location) => parseContent(location, readContent(location.file)));
    const fault = configs.flatMap(({ problems }) => problems).find(isFault);
    if (fault) throw new Error(describeProblem(fault));
    return { sources: findSources(files, env), configs };
  } catch (cause) {
    throw new Error(`${(cause as Error).message} Nothing was imported.`, { cause });
  }
}

function findSources(files: Files, env: Environment): Source[] {
  const { cwd, home, own } = files;
  const user = resolve(home, env.CLAUDE_CONFIG_DIR?.replace(/^~(?=\/|$)/, ".") || ".claude");
  const project = join(cwd, ".claude");
  const userRoot = contains(home, user) ? `~${user.slice(home.length)}` : user;
  const candidates = [
    { file: join(user, "settings.json"), root: userRoot, location: configLocation(own.global) },
    { file: join(project, "settings.json"), root: PROJECT, location: configLocation(own.project) },
    { file: join(project, "settings.local.json"), root: PROJECT, location: localLocation(own.project) },
    // In the home directory, the project's settings are the user's.
  ].filter((_candidate, at) => at !== 1 || canonical(project) !== canonical(user));
  const sources = candidates.flatMap(({ file, root, location }) => {
    const entries = readSettings(file, root);
    return entries ? { file, location, entries } : [];
  });
  if (sources.length > 0 || settingsAbove(files).length > 0) return withOneMode(sources);
  throw new Error(`Claude Code has no settings in ${user} or ${project}.`);
}

/** The settings at the top of the repository belong in its configs, so they are only named from a subdirectory. */
function settingsAbove({ cwd, home }: Files): ImportNote[] {
  const top = findRepository(canonical(cwd))?.top;
  if (top === undefined || [cwd, home].map(canonical).includes(top)) return [];
  const why = `it is above the project, so run the import in ${top}`;
  return ["settings.json", "settings.local.json"]
    .map((name) => ({ file: join(top, ".claude", name), line: 1, entry: name, isCarriedOver: false, why }))
    .filter(({ file }) => existsSync(file));
}

/** Only the last file that sets `defaultMode` decides it. */
function withOneMode(sources: readonly Source[]): Source[] {
  const last = sources.flatMap(({ entries }) => entries).findLast(({ key }) => key === "defaultMode");
  const isOverridden = (entry: Entry): boolean => entry.key === last?.key && entry.text !== last.text;
  return sources.map((source) => ({
    ...source,
    entries: source.entries.map((entry) =>
      isOverridden(entry) ? { ...entry, rules: [], why: "a later settings file sets another mode" } : entry,
    ),
  }));
}

async function whyUnwritable(
  { scopes, own }: Files,
  { location, entries }: Source,
): Promise<string | undefined> {
  if (!entries.some(hasRules)) return undefined;
  if (!scopes.includes(location.scope)) return "pi does not trust this project. Use /trust, and import again";
  return location.file === own.project.layout.localConfigFile ? whyGitSees(location.file) : undefined;
}

/** It allows no more than Claude Code does with no rules. Its examples go, since an imported rule may change them. */
function strictPreset(files: Files): string {
  return removeValue(presetFor("strict", files).replace(/^.*pi-permissions test.*\n/m, ""), ["examples"]);
}

function draftOf(given: readonly Entry[], base: string | undefined, target: GrantTarget): Draft {
  const { location } = target;
  const before = contentText(readContent(location.file));
  const addAll = (start: string): Added =>
    addRules(
      start || (base ?? ""),
      given.flatMap(({ rules }) => rules),
      target,
    );
  const { text, rules, failures } = addAll(before ?? "");
  const entries = given.map((entry) => ({
    ...entry,
    rules: entry.rules.filter((rule) => !failures.has(rule)),
    why: entry.rules.map((rule) => failures.get(rule)).find(Boolean) ?? entry.why,
  }));
  const redo = (other: string): string => (other === (before ?? "") ? text : addAll(other).text);
  return {
    file: location.file,
    preset: base ? "strict" : undefined,
    rules,
    location,
    before,
    text,
    entries,
    redo,
  };
}

function notesOn(
  drafts: readonly (Draft & { source: string })[],
  configs: readonly ParsedFile[],
  { cwd, home }: Files,
): ImportNote[] {
  const policy = createPolicy(
    configs.map((config) => layerOf(config)),
    { cwd, home },
  );
  return drafts.flatMap(({ source: file, entries }) =>
    entries.flatMap(({ line, key, text, rules, why: own }) => {
      const overridden = rules.map((rule) => whyOverridden(policy, rule, { cwd, home })).find(Boolean);
      const why = [own, overridden].filter(Boolean).join("; ");
      return why ? { file, line, entry: `${key} ${text}`, isCarriedOver: rules.length > 0, why } : [];
    }),
  );
}
