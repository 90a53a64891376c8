/** Reads one of Claude Code's settings files, and translates each entry that is about permissions. */

import type { Action } from "@pi-permissions/policy-core";
import { own } from "../../own.ts";
import { type Document, isMapping } from "../document.ts";
import { parseJsonc } from "../jsonc.ts";
import { isFault } from "../parse.ts";
import { readContent } from "../watch.ts";
import { PROJECT, plainPath } from "./paths.ts";
import { translateHost, translateRule } from "./rules.ts";
import { leftOut, type Translation, toRules } from "./translation.ts";

export interface Entry extends Translation {
  readonly line: number;
  /** The key that holds it, such as `allow` or `sandbox.enabled`. */
  readonly key: string;
  readonly text: string;
}

/** `root` is the directory that the file belongs to, as the start of a pattern. */
type Translate = (text: string, root: string) => Translation;

const rules =
  (action: Action): Translate =>
  (text, root) =>
    translateRule(text, action, root);

const deniedPaths =
  (surface: string): Translate =>
  (text, root) => {
    const path = plainPath(text, root).replace(/\/\*\*$/, "");
    const pattern = path.replaceAll("**/", "*").replace(/\[[^\]]+\]/g, "?");
    return toRules(
      [surface],
      [pattern || "/", `${pattern}/*`],
      "deny",
      "it also holds for the file tools here",
    );
  };

/** The lists of texts, by their paths in the file. */
const LISTS: Readonly<Record<string, Translate>> = {
  "permissions.deny": rules("deny"),
  "permissions.ask": rules("ask"),
  "permissions.allow": rules("allow"),
  "permissions.additionalDirectories": (text) => {
    if (text.trim() === "" || /[*?]/.test(text)) return leftOut("it does not name one directory");
    const path = plainPath(text, PROJECT);
    return toRules(["external_directory"], [path || "/", `${path}/*`], "allow");
  },
  "sandbox.network.deniedDomains": (text) => translateHost(text, "deny"),
  "sandbox.network.allowedDomains": (text) => translateHost(text, "allow"),
  "sandbox.filesystem.denyRead": deniedPaths("path_read"),
  "sandbox.filesystem.denyWrite": deniedPaths("path_write"),
};

const MODES: ReadonlyMap<unknown, Translation> = new Map([
  ["default", { rules: [] }],
  ["acceptEdits", toRules(["edit", "write"], [`${PROJECT}/*`], "allow")],
  ["plan", leftOut("a mode is not saved in a config here. Start pi with --permission-mode plan")],
  ["bypassPermissions", leftOut('an import never switches prompts off. The nearest setting is "yoloMode"')],
  ["dontAsk", leftOut('what no rule allows asks here. To refuse it, write "*": "deny"')],
]);

const MISPLACED = 'Claude Code reads rules only from the lists in "permissions"';

/** Why a setting is left out, where there is more to say than that it has no equivalent. */
const REASONS: Readonly<Record<string, string>> = {
  "sandbox.enabled": 'the sandbox here has other limits. To switch it on, write "sandbox": "auto"',
  "sandbox.autoAllowBashIfSandboxed": 'the nearest rule is "@contained" on bash, as in the auto preset',
  "sandbox.excludedCommands": 'a command leaves the sandbox here by a rule on "unsandboxed"',
  "sandbox.filesystem.allowWrite": 'a rule on "external_directory_write" would also hold for the file tools',
  "hooks.PreToolUse": "hooks are not run here, so what they block is not blocked",
  "hooks.PermissionRequest": "hooks are not run here",
  ignorePatterns: 'Claude Code has replaced it by Read rules in "deny"',
  ...Object.fromEntries(
    ["allow", "ask", "deny", "permission", "allowedTools", "disallowedTools"].map((key) => [key, MISPLACED]),
  ),
};

const GROUPS = ["", "permissions", "sandbox", "sandbox.network", "sandbox.filesystem", "hooks"];

/** Returns undefined if there is no such file. It throws if the file is broken. */
export function readSettings(file: string, root: string): Entry[] | undefined {
  const content = readContent(file);
  if (content.kind === "missing") return undefined;
  if (content.kind === "unreadable") throw new Error(`${file}: ${content.why}`);
  const document = parseJsonc(content.text);
  const fault = document.problems.find(isFault);
  if (fault) throw new Error(`${file}:${fault.line}: ${fault.message}`);
  const repeated = document.problems.map(({ line = 1, message }) => ({
    ...leftOut(message.replace(/\.$/, "")),
    line,
    key: "key",
    text: "given twice",
  }));
  return [...repeated, ...entriesAt([], document.value, { file, root, locate: document.locate })];
}

interface Settings extends Pick<Document, "locate"> {
  readonly file: string;
  readonly root: string;
}

function entriesAt(path: readonly string[], value: unknown, settings: Settings): Entry[] {
  const name = path.join(".");
  const key = name.replace(/^permissions\./, "");
  const lineOf = (...index: number[]): number => settings.locate([...path, ...index])?.line ?? 1;
  const broken = (expected: string, ...index: number[]): Error =>
    new Error(
      `${settings.file}:${lineOf(...index)}: ${name ? `"${name}"` : "The file"} must be ${expected}.`,
    );

  if (value === null && path.length > 0) return [];
  if (GROUPS.includes(name) && path.at(-1) !== "") {
    if (!isMapping(value)) throw broken("an object in { braces }");
    return Object.entries(value).flatMap(([inner, item]) => entriesAt([...path, inner], item, settings));
  }
  const translate = own(LISTS, name);
  if (translate) {
    if (!Array.isArray(value)) throw broken("a list in [brackets]");
    return value.map((text: unknown, index) => {
      if (typeof text !== "string") throw broken("a list of texts in double quotes", index);
      return { ...translate(text, settings.root), line: lineOf(index), key, text };
    });
  }
  const translation = translateSetting(name, value);
  const text = typeof value === "object" ? "…" : String(value);
  return translation ? [{ ...translation, line: lineOf(), key, text }] : [];
}

/** Translates a setting that is not a list of rules. It is undefined if the setting is not about permissions. */
function translateSetting(name: string, value: unknown): Translation | undefined {
  if (name === "permissions.defaultMode") return MODES.get(value) ?? leftOut("there is no such mode here");
  if (Object.hasOwn(REASONS, name) && value !== false) return leftOut(String(REASONS[name]));
  const isAboutPermissions = /^(?:permissions|sandbox)\./.test(name) && name !== "sandbox.enabled";
  return isAboutPermissions ? leftOut("it has no equivalent here") : undefined;
}
