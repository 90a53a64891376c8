/** Writes the new entries of a preset into a config, so that each of the user's own choices still holds. */

import {
  createPolicy,
  overlappingRules,
  type Permission,
  PRESETS,
  type PresetName,
  presetConfig,
  type Rule,
} from "@pi-permissions/policy-core";
import { own } from "../../own.ts";
import { isMapping } from "../document.ts";
import { actionOf, type GrantTarget, isLooser, isUnmerged, rulesOn } from "../edit/grant.ts";
import { commentAbove, insertValue, type Json, keysAt } from "../edit/json.ts";
import { layerOf, type ParsedFile, parseText } from "../parse.ts";
import { type Entry, entriesOf, type Origin, originOf, subjectOf, valueAt } from "./versions.ts";

export interface UpgradeTarget extends GrantTarget {
  /** The files that apply to every agent, in the order in which they merge. The config itself is one of them. */
  readonly merged: readonly ParsedFile[];
}

export interface Upgraded {
  readonly text: string;
  readonly added: readonly Entry[];
  readonly leftOut: readonly (Entry & { readonly why: string })[];
}

/** The new rules on these surfaces build on older ones. A user who has changed one of those has chosen otherwise. */
const BUILDS_ON: Readonly<Record<string, readonly string[]>> = {
  bash: ["write", "edit", "bash @read-only"],
  external_directory_read: ["read", "external_directory *"],
  path_load: ["*.env", ".env.*", "*/.env.*", "*.env.example", "*.env.sample", "*.env.template"].map(
    (pattern) => `path ${pattern}`,
  ),
};

const OLDER_HEADING = /^\/\/ balanced: .* run commands that change nothing\.(\r?\n)/m;

/** The entries that the preset has gained since the config was written, and for which the config has no value. */
export function missingEntries({ config }: ParsedFile, { preset, isNew }: Origin): Entry[] {
  return entriesOf(presetConfig(preset)).filter(
    (entry) => isNew(entry) && valueAt(config, entry.path) === undefined,
  );
}

export function addEntries(
  start: string,
  entries: readonly Entry[],
  origin: Origin,
  target: UpgradeTarget,
): Upgraded {
  const { location } = target;
  const original = parseText(location, start);
  const presets = new Map(target.merged.map((file) => [file.location.file, originOf(file.config)?.preset]));
  const isOwn = ownRules(presets.set(location.file, origin.preset));
  const isPresets = (path: readonly string[]): boolean =>
    !origin.isNew({ path, value: undefined }) || valueAt(original.config, path) === undefined;

  let [text, before] = [start, original];
  const added: Entry[] = [];
  const leftOut: Upgraded["leftOut"][number][] = [];
  for (const entry of entries) {
    const choice = otherChoice(entry, original, origin, target);
    const edited = choice ? text : withEntry(text, before, entry, origin.preset, isPresets);
    const after = parseText(location, edited);
    const why = choice ?? overriddenRule(entry, before, after, target, isOwn);
    if (why) leftOut.push({ ...entry, why });
    else {
      [text, before] = [edited, after];
      added.push(entry);
    }
  }
  return { text: withTrueHeading(text, added), added, leftOut };
}

/** The older heading of `balanced` names all that runs unasked, so new allows on `bash` are noted beneath it. */
function withTrueHeading(text: string, added: readonly Entry[]): string {
  const patterns = added.filter((entry) => subjectOf(entry) === "bash").map(({ path }) => path[2]);
  if (patterns.length === 0) return text;
  return text.replace(OLDER_HEADING, `$&// Since an upgrade, it may also run ${patterns.join(" and ")}.$1`);
}

/** A rule is the user's own unless the preset of its file has it. `presets` is by file. */
function ownRules(presets: ReadonlyMap<string | undefined, PresetName | undefined>): (rule: Rule) => boolean {
  const configs = new Map([...presets].map(([file, preset]) => [file, preset && presetConfig(preset)]));
  return ({ file, surface, pattern, action }) => {
    const rules = own(configs.get(file)?.permission, surface);
    return own(typeof rules === "string" ? { "*": rules } : rules, pattern) !== action;
  };
}

/** Names a choice of the user's that the entry goes against, wherever it were written. */
function otherChoice(
  entry: Entry,
  { config }: ParsedFile,
  { preset, isNew }: Origin,
  { location, merged, others }: UpgradeTarget,
): string | undefined {
  const [subject, today] = [subjectOf(entry), presetConfig(preset)];
  if (entry.path.length === 1) {
    const position = merged.findIndex((file) => file.location.file === location.file);
    const last = merged.slice(0, position).findLast((file) => subject in file.config);
    const differs = last && valueAt(last.config, entry.path) !== entry.value;
    return differs ? `you set it otherwise in ${last.location.file}` : undefined;
  }
  const written = own(config.permission, subject);
  const isOlder = entriesOf(today).some((other) => subjectOf(other) === subject && !isNew(other));
  if (written === undefined && isOlder) return `you removed ${subject}`;
  if (typeof written === "string") return `you set all of ${subject} to "${written}"`;
  const ordered = Object.entries(written ?? {}).filter(([, value]) => !isUnmerged(value));
  if (ordered.slice(1).some(([pattern]) => isCatchAll(pattern)))
    return `your "*" on ${subject} comes after other rules, so the order is unclear`;

  const changed = BUILDS_ON[subject]?.find((keys) => {
    const path = ["permission", ...keys.split(" ")];
    return valueAt(config, path) !== valueAt(today, path);
  });
  if (changed) return `you changed the rule on ${changed}`;

  // A later file's "*" would move to this one's position, and so in front of this file's allows.
  const isStrict = (file: ParsedFile): boolean =>
    rulesOn(file, subject).some((rules) => isMapping(rules) && (actionOf(rules["*"]) ?? "allow") !== "allow");
  const strict = entry.path[2] === "*" ? others.find(isStrict) : undefined;
  return strict && `it would weaken your "*" in ${strict.location.file}`;
}

/**
 * The last match wins, so an entry goes before the user's own, and before all that follow it in the preset. Only a
 * "*" has to stay in front, or it would hide the entry.
 */
function withEntry(
  text: string,
  { config }: ParsedFile,
  entry: Entry,
  preset: PresetName,
  isPresets: (path: readonly string[]) => boolean,
): string {
  const today = presetConfig(preset);
  const depth = entry.path.findIndex(
    (_key, at) => valueAt(config, entry.path.slice(0, at + 1)) === undefined,
  );
  const [parent, path] = [entry.path.slice(0, depth), entry.path.slice(0, depth + 1)];
  const order = Object.keys(valueAt(today, parent) ?? {});
  const earlier = order.slice(0, order.indexOf(path.at(-1) ?? ""));
  const staysInFront = (key: string): boolean => {
    const sibling = [...parent, key];
    const isRule = parent.length === 2;
    const isUntouched = isPresets(sibling) && valueAt(config, sibling) === valueAt(today, sibling);
    return isRule ? earlier.includes(key) && isUntouched : !order.includes(key) || earlier.includes(key);
  };
  const keys = keysAt(text, parent);
  const rules = valueAt(config, parent) as Exclude<Permission[string], string>;
  const start = keys.findIndex((key) => isCatchAll(key) && !isUnmerged(own(rules, key))) + 1;
  const index = keys.findIndex((key, at) => at >= start && !staysInFront(key));
  const value = entry.path.slice(depth + 1).reduce((inner, key) => ({ [key]: inner }), entry.value) as Json;
  // A file whose comments were all removed may be read by a program that allows none.
  const comment = /^\s*\/\//m.test(text) ? commentAbove(PRESETS[preset], path) : undefined;
  return insertValue(text, path, value, index < 0 ? keys.length : index, comment);
}

function isCatchAll(pattern: string): boolean {
  return /^\*+$/.test(pattern);
}

/**
 * Names a rule that the entry would override. Its position in its own map cannot prevent that for the rules that merge
 * before the map: those of earlier files, and those on `path` for a rule on `path_load`.
 */
function overriddenRule(
  { path: [, surface, pattern = "*"], value }: Entry,
  before: ParsedFile,
  after: ParsedFile,
  { location, merged, cwd, home }: UpgradeTarget,
  isOwn: (rule: Rule) => boolean,
): string | undefined {
  if (surface === undefined) return undefined;
  const action = value as Rule["action"];
  // The text of a class does not say what it matches, and `{cwd}` may be any project.
  const widest = pattern.startsWith("@") ? "*" : pattern.replace("{cwd}", "*");
  const overlapping = (version: ParsedFile, on: string): Rule[] => {
    const files = merged.map((file) => (file.location.file === location.file ? version : file));
    const layers = files.filter((file) => file.location.kind === "config").map((file) => layerOf(file));
    const rules = overlappingRules(createPolicy(layers, { cwd, home }), { surface: on, pattern: widest });
    const lastCatchAll = rules.findLastIndex((rule) => isCatchAll(rule.pattern));
    return rules.slice(Math.max(lastCatchAll, 0));
  };
  const matters = (rule: Rule): boolean => {
    if (rule.action === action || rule.surface === "*") return false;
    if (isCatchAll(pattern)) return true;
    // A looser "*" is only a default, and says nothing of what the entry names.
    return isOwn(rule) && !(isCatchAll(rule.pattern) && isLooser(rule.action, action));
  };
  const name = (rule: Rule): string => `${rule.surface} ${JSON.stringify(rule.pattern)}`;

  const [lost] = (surface === "path" ? ["path_read", "path_write"] : [surface]).flatMap((on) => {
    const atRisk = overlapping(before, on).filter(matters);
    const rules = atRisk.length > 0 ? overlapping(after, on) : [];
    const position = rules.findIndex((rule) => rule.surface === surface && rule.pattern === pattern);
    // An unordered rule overrides any other, except one on `path_load`.
    const holding = rules
      .slice(Math.max(position, 0))
      .filter((rule) => !rule.unordered || on !== "path_load");
    const holds = (rule: Rule): boolean =>
      holding.some((other) => other.file === rule.file && name(other) === name(rule));
    return atRisk.filter((rule) => !holds(rule));
  });
  const elsewhere = lost?.file === location.file ? "" : ` in ${lost?.file}`;
  return lost && `it would override your rule ${name(lost)}${elsewhere}`;
}
