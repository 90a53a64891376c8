/** Plans to add what a preset has gained to a config that came from it. Nothing is written until the plan is applied. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { PRESETS, type PresetName } from "@pi-permissions/policy-core";
import { attempt } from "../../disk.ts";
import type { ConfigScope } from "../../host/host.ts";
import { checkEdit, edit, otherFiles } from "../edit/index.ts";
import type { Files } from "../files.ts";
import { configLocation } from "../location.ts";
import { isFault, parseContent, parseText } from "../parse.ts";
import { digest, writeAtomically } from "../state.ts";
import { stateDirectoryOf } from "../state-directory.ts";
import { contentText, readContent } from "../watch.ts";
import { addEntries, missingEntries, type Upgraded } from "./additions.ts";
import { type Entry, originOf, subjectOf } from "./versions.ts";

export interface UpgradePlan {
  readonly file: string;
  /** The preset that the config came from. It is undefined if the user wrote the config from nothing. */
  readonly preset: PresetName | undefined;
  /** What would be added, by setting or surface. There is nothing if the config is up to date. */
  readonly additions: readonly UpgradeGroup[];
  /** What the preset has gained too, but would go against a choice of the user's. */
  readonly leftOut: readonly UpgradeGroup[];
  /** It rejects, with nothing written, if the config has changed since the plan was made. */
  apply(): Promise<void>;
}

interface UpgradeGroup {
  /** What the entries bring, or why they are left out. */
  readonly why: string;
  /** Each names a setting or a rule, with its value: `path "*.pem": "deny"`. */
  readonly entries: readonly string[];
}

/** What the additions to each setting or surface bring. */
const NEWS: Readonly<Record<string, string>> = {
  maskSecrets: "secrets are masked in tool results",
  checkpoints: "a call can be undone",
  bashCwd: "bash takes a directory, from the next session on",
  bash: "file changes and local git run unasked",
  irreversible: "what cannot be taken back asks",
  path: "secret files are better protected",
  path_load: "a program may load a .env file if you approve",
  path_write: "more of git's own files are protected",
  external_directory_read: "skills, worktrees and dependency caches may be read",
};

export function planUpgrade(files: Files, scope: ConfigScope): UpgradePlan {
  const location = configLocation(files.own[scope]);
  const { file } = location;
  const refuse = (why: string): Error => new Error(`${why} Nothing was upgraded.`);
  if (!files.scopes.includes(scope)) throw refuse("pi does not trust this project. Use /trust.");
  const content = readContent(file);
  if (content.kind === "missing") throw refuse(`There is no ${file}. "init" writes one.`);
  const parsed = parseContent(location, content);
  const merged = files.locationsFor(null).map((other) => files.load(other).current);
  const fault = [parsed, ...merged].flatMap(({ problems }) => problems).find(isFault);
  if (fault) throw refuse(`${fault.file}${fault.line ? `:${fault.line}` : ""}: ${fault.message}`);

  const before = contentText(content) ?? "";
  const target = { location, merged, others: otherFiles(files, location), cwd: files.cwd, home: files.home };
  const upgraded = (text: string, isWanted = (_entry: Entry): boolean => true): Upgraded => {
    const version = parseText(location, text);
    const origin = originOf(version.config, text);
    if (!origin) return { text, added: [], leftOut: [] };
    return addEntries(text, missingEntries(version, origin).filter(isWanted), origin, target);
  };
  const { text, added, leftOut } = upgraded(before);
  const shown = new Set(added.map(describe));
  return {
    file,
    preset: originOf(parsed.config, before)?.preset,
    additions: grouped(added, (entry) => NEWS[subjectOf(entry)] ?? subjectOf(entry)),
    leftOut: grouped(leftOut, ({ why }) => why),
    async apply() {
      if (text === before) return;
      checkEdit(location, before, text);
      await edit(files, location, (other) =>
        other === before ? text : upgraded(other, (entry) => shown.has(describe(entry))).text,
      );
    },
  };
}

function grouped<T extends Entry>(entries: readonly T[], whyOf: (entry: T) => string): UpgradeGroup[] {
  return [...Map.groupBy(entries, whyOf)].map(([why, group]) => ({ why, entries: group.map(describe) }));
}

function describe(entry: Entry): string {
  const [, , pattern] = entry.path;
  return `${subjectOf(entry)}${pattern ? ` "${pattern}"` : ""}: ${JSON.stringify(entry.value)}`;
}

/** A file in the state directory marks each config whose user has been told of today's presets. */
export function takeUpgradeNews(files: Files): string[] {
  const directory = join(stateDirectoryOf(files.host.layout), "told");
  return files.scopes.flatMap((scope) => {
    const marker = join(directory, digest(JSON.stringify([files.own[scope].layout.configFile, PRESETS])));
    const plan = existsSync(marker) ? undefined : attempt(() => planUpgrade(files, scope));
    if (!plan) return [];
    // Planning is slow for an older config, so it is marked even if all that is new is left out.
    if (plan.additions.length + plan.leftOut.length > 0) attempt(() => writeAtomically(marker, ""));
    if (plan.additions.length === 0) return [];
    const [whose, option] = scope === "global" ? ["Your", ""] : ["This project's", " --project"];
    const news = plan.additions.map(({ why }) => why).join("; ");
    return `${whose} config came from an older ${plan.preset} preset. What is new: ${news}. To see the additions and decide: /permission-system init --upgrade${option}`;
  });
}
