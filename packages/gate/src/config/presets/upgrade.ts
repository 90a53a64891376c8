/** Plans to add what a preset has gained to a config that came from it. Nothing is written until the plan is applied. */
import { join } from "node:path";
import { PRESETS, type PresetName } from "@pi-permissions/policy-core";
import { attempt, textOf } from "../../disk.ts";
import type { ConfigScope } from "../../host/host.ts";
import { checkEdit, edit, otherFiles } from "../edit/index.ts";
import type { Files } from "../files.ts";
import { configLocation } from "../location.ts";
import { isFault, parseContent, parseText } from "../parse.ts";
import { describeProblem } from "../problem.ts";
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
  /** A line for each setting, and for the rules of each surface and action: `path: deny *.pem, *.key`. */
  readonly lines: readonly string[];
}

/** What the additions to each setting, surface or rule bring. */
const NEWS: Readonly<Record<string, string>> = {
  maskSecrets: "secrets are masked in tool results",
  checkpoints: "a call can be undone",
  bashCwd: "bash takes a directory, from the next session on",
  bash: "file changes and local git run unasked",
  irreversible: "what cannot be taken back asks",
  path: "more secret files are denied",
  "path *": `a project's "*" on path no longer lifts the denies`,
  path_load: "a program may load a .env file if you approve",
  path_write: "more of git's own files are protected",
  external_directory_read: "skills, worktrees and dependency caches may be read",
};

const TOLD = "told";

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
  if (fault) throw refuse(describeProblem(fault));

  const before = contentText(content) ?? "";
  const target = { location, merged, others: otherFiles(files, location), cwd: files.cwd, home: files.home };
  const upgraded = (text: string, isWanted = (_entry: Entry): boolean => true): Upgraded => {
    const version = parseText(location, text);
    const origin = originOf(version.config, text);
    if (!origin) return { text, added: [], leftOut: [] };
    return addEntries(text, missingEntries(version, origin).filter(isWanted), origin, target);
  };
  const { text, added, leftOut } = upgraded(before);
  const shown = new Set(added.map(({ path }) => path.join(" ")));
  return {
    file,
    preset: originOf(parsed.config, before)?.preset,
    additions: grouped(added, newsOf),
    leftOut: grouped(leftOut, ({ why }) => why),
    async apply() {
      if (text === before) return;
      checkEdit(location, before, text);
      await edit(files, location, (other) =>
        other === before ? text : upgraded(other, ({ path }) => shown.has(path.join(" "))).text,
      );
    },
  };
}

function newsOf(entry: Entry): string {
  const subject = subjectOf(entry);
  return NEWS[`${subject} ${entry.path[2]}`] ?? NEWS[subject] ?? subject;
}

function grouped<T extends Entry>(entries: readonly T[], whyOf: (entry: T) => string): UpgradeGroup[] {
  return [...Map.groupBy(entries, whyOf)].map(([why, group]) => ({ why, lines: linesOf(group) }));
}

function linesOf(entries: readonly Entry[]): string[] {
  const alike = Map.groupBy(entries, (entry) => `${subjectOf(entry)}: ${entry.value}`);
  return [...alike].map(([start, group]) =>
    `${start} ${group.flatMap(({ path }) => path.slice(2)).join(", ")}`.trimEnd(),
  );
}

/**
 * The state directory has a record for each config and version of the presets. It says that the user was told, or
 * else which text had no news, so that a start need not plan again.
 */
export function takeUpgradeNews(files: Files): string[] {
  const directory = join(stateDirectoryOf(files.host.layout), "preset-news");
  return files.scopes.flatMap((scope) => {
    const { configFile } = files.own[scope].layout;
    const record = join(directory, digest(JSON.stringify([configFile, PRESETS])));
    const text = contentText(readContent(configFile));
    if (text === null || [TOLD, digest(text)].includes(textOf(record) ?? "")) return [];
    // A fault in a config is reported elsewhere.
    const plan = attempt(() => planUpgrade(files, scope));
    if (!plan) return [];
    attempt(() => writeAtomically(record, plan.additions.length > 0 ? TOLD : digest(text)));
    if (plan.additions.length === 0) return [];
    const [whose, option] = scope === "global" ? ["Your", ""] : ["This project's", " --project"];
    const news = plan.additions.map(({ why }) => why).join("; ");
    return `${whose} config came from an older ${plan.preset} preset. What is new: ${news}. To see the additions and decide: /permission-system init --upgrade${option}`;
  });
}
