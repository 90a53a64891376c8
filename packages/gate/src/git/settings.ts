/** Reads git's config as git does, from the disk alone: the system's, the user's, a repository's, and their includes. */
import { dirname, isAbsolute, join } from "node:path";
import { exists, textOf } from "../disk.ts";
import type { Environment } from "../host/host.ts";
import type { Repository } from "./repository.ts";

export interface GitSetting {
  /** `section.key` or `section.subsection.key`. Only the subsection keeps its case. */
  readonly name: string;
  readonly value: string;
  /** Set if it comes through an `includeIf`, whose condition is not evaluated. */
  readonly isConditional: boolean;
}

export interface GitConfig {
  /** In git's order, so a later one wins. */
  readonly settings: readonly GitSetting[];
  /** Every file that git would read, even if it does not exist. */
  readonly files: readonly string[];
  /** A file that could not be read or parsed, so that some settings may be missing. */
  readonly unreadable: string | undefined;
}

/** The most files that are read, which also ends a cycle of includes. */
const MAX_FILES = 64;

export function readGitConfig(repository: Repository | undefined, home: string, env: Environment): GitConfig {
  const settings: GitSetting[] = [];
  const files: string[] = [];
  let unreadable: string | undefined;
  const add = (name: string, value: string, from: string, isConditional: boolean): void => {
    settings.push({ name, value, isConditional });
    if (!isInclude(name)) return;
    const file = pathFrom(from, value, home);
    if (file === undefined) unreadable ??= value;
    else read(file, isConditional || name !== "include.path");
  };
  const read = (file: string, isConditional: boolean): void => {
    files.push(file);
    if (file === "/dev/null" || !exists(file)) return;
    const found = files.length > MAX_FILES ? undefined : settingsIn(file);
    if (!found) unreadable ??= file;
    for (const [name, value] of found ?? []) add(name, value, dirname(file), isConditional);
  };
  for (const file of userFiles(home, env)) read(file, false);
  if (repository) {
    read(join(repository.commonDirectory, "config"), false);
    // Git reads this one only if an extension is switched on.
    read(join(repository.gitDirectory, "config.worktree"), true);
  }
  for (const [name, value] of inVariables(env)) add(canonicalName(name), value, "/", false);
  return { settings, files, unreadable };
}

export function isInclude(name: string): boolean {
  return /^include(?:if\..*)?\.path$/s.test(name);
}

/** Every config outside a repository that git may read, also if a command changes the variables that choose them. */
export function possibleUserConfigs(home: string, env: Environment): string[] {
  const { XDG_CONFIG_HOME, GIT_CONFIG_SYSTEM, GIT_CONFIG_GLOBAL } = env;
  const choices = [{}, { XDG_CONFIG_HOME }, { GIT_CONFIG_SYSTEM, GIT_CONFIG_GLOBAL }];
  return [...new Set(choices.flatMap((variables) => userFiles(home, variables)))];
}

function userFiles(home: string, env: Environment): string[] {
  // The system's file lies under the prefix that git was built for.
  const usual = ["/etc/gitconfig", "/usr/local/etc/gitconfig", "/opt/homebrew/etc/gitconfig"];
  const system = env.GIT_CONFIG_SYSTEM === undefined ? usual : [env.GIT_CONFIG_SYSTEM];
  const own = [join(env.XDG_CONFIG_HOME || join(home, ".config"), "git/config"), join(home, ".gitconfig")];
  return [
    ...(isOn(env.GIT_CONFIG_NOSYSTEM ?? "") ? [] : system),
    ...(env.GIT_CONFIG_GLOBAL === undefined ? own : [env.GIT_CONFIG_GLOBAL]),
  ].filter((file) => file !== "");
}

/** The settings in `GIT_CONFIG_KEY_0` and its like, and those that `git -c` passes on to the programs it starts. */
function inVariables(env: Environment): (readonly [string, string])[] {
  const count = Math.min(Number(env.GIT_CONFIG_COUNT) || 0, Object.keys(env).length);
  const numbered = Array.from(
    { length: count },
    (_, at) => [env[`GIT_CONFIG_KEY_${at}`] ?? "", env[`GIT_CONFIG_VALUE_${at}`] ?? ""] as const,
  );
  const passed = (env.GIT_CONFIG_PARAMETERS ?? "").matchAll(/'([^'=]+)(?:(?:'='|=)([^']*))?'/g);
  return [...numbered, ...[...passed].map(([, name = "", value = "true"]) => [name, value] as const)];
}

function canonicalName(name: string): string {
  return name.replace(/^[^.]*|[^.]*$/g, (part) => part.toLowerCase());
}

/** The path that a setting names, or undefined if it starts from another user's home or from git's own prefix. */
export function pathFrom(directory: string, value: string, home: string): string | undefined {
  if (value === "~" || value.startsWith("~/")) return home + value.slice(1);
  if (/^(?:~|%\(prefix\)|:\()/.test(value)) return undefined;
  // `join` would drop a `..` that follows a symbolic link.
  return isAbsolute(value) ? value : `${directory}/${value}`;
}

export function isOn(value: string): boolean {
  return !/^(?:false|no|off|0|)$/i.test(value);
}

/** The values that a setting may have: its last certain one, and each conditional one after that. */
export function possibleValues({ settings }: GitConfig, name: string): (string | undefined)[] {
  const all = settings.filter((setting) => setting.name === name);
  const last = all.findLastIndex(({ isConditional }) => !isConditional);
  return [all[last]?.value, ...all.slice(last + 1).map(({ value }) => value)];
}

const HEADER = /\[([a-z\d.-]+)(?:[ \t]+"((?:[^"\\\n]|\\.)*)")?\]/;
const VALUE = /((?:"(?:[^"\\\n]|\\[\s\S])*"|\\[\s\S]|[^"\\#;\n])*)/;
/** White space, a comment, a section's header, or a key with or without a value. */
const ENTRY = new RegExp(
  String.raw`\s+|[#;][^\n]*|${HEADER.source}|([a-z][a-z\d-]*)[ \t]*(?:=${VALUE.source})?`,
  "giy",
);
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", b: "\b", "\n": "" };

/** The names and values in one file, without its includes. Undefined if it cannot be read, or git would refuse it. */
export function settingsIn(file: string): (readonly [name: string, value: string])[] | undefined {
  const text = textOf(file)?.replaceAll("\r\n", "\n");
  if (text === undefined) return undefined;
  const found: (readonly [string, string])[] = [];
  let section = "";
  let length = 0;
  for (const [entry, header, subsection, key, value = "true"] of text.matchAll(ENTRY)) {
    length += entry.length;
    if (header !== undefined)
      section = header.toLowerCase() + (subsection === undefined ? "" : `.${unquoted(subsection, {})}`);
    if (key !== undefined) found.push([`${section}.${key.toLowerCase()}`, unquoted(value.trim(), ESCAPES)]);
  }
  return length === text.length ? found : undefined;
}

function unquoted(text: string, escapes: typeof ESCAPES): string {
  return text.replace(/\\(.)|"/gs, (_, letter = "") => escapes[letter] ?? letter);
}
