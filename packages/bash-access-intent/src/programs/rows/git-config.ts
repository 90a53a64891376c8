/** Git's settings: which are harmless, which run a command, and which commands write them. */
import type { Word } from "../../analysis.ts";
import { concat, startOf, trim } from "../../partial.ts";
import type { Inner, WordUse } from "../behaviour.ts";
import { script, usedAs } from "../facts.ts";
import { has, valuesOf } from "../options.ts";
import type { Facts, Row, RowCall } from "../row.ts";
import { isKnown } from "../words.ts";
import { blobOf, fromTop } from "./git-paths.ts";
import { configures, runsHooks } from "./git-writes.ts";

/** The settings whose value is a command. */
const COMMAND_SETTING =
  /^(?:core\.(?:pager|editor|sshcommand|fsmonitor|askpass|gitproxy)|sequence\.editor|diff\.external|interactive\.difffilter|pager\..*|.*\.(?:cmd|command|textconv|driver|clean|smudge|process|program|uploadpack|receivepack))$/i;

/** The settings that are harmless with any value. */
const HARMLESS_SETTING = new RegExp(
  `^(?:${[
    "(?:color|advice|column)\\.[\\w.-]+|user\\.(?:name|email)|init\\.defaultbranch|gc\\.auto",
    "core\\.(?:quotepath|abbrev|autocrlf|eol|safecrlf|filemode|longpaths|whitespace|preloadindex|symlinks)",
    "diff\\.(?:noprefix|mnemonicprefix|renames|renamelimit|algorithm|context|colormoved|relative|indentheuristic)",
    "log\\.(?:date|decorate|abbrevcommit|mailmap)|status\\.(?:short|branch|showuntrackedfiles|relativepaths|renames)",
    "grep\\.(?:linenumber|column|patterntype|extendedregexp)|(?:branch|tag)\\.sort|versionsort\\.suffix|blame\\.date",
  ].join("|")})(?:=|$)`,
  "i",
);
/** The settings that switch a program off. */
const SWITCHES_OFF =
  /^(?:core\.pager=(?:cat)?|pager\.[\w-]+=(?:cat|false)|(?:core\.fsmonitor|log\.showsignature)=false|core\.hookspath=\/dev\/null)$/i;

/** Whether a `-c name=value` leaves a query a query. */
export function isHarmlessSetting(setting: Word): boolean {
  if (isKnown(setting)) return HARMLESS_SETTING.test(setting) || SWITCHES_OFF.test(setting);
  return setting.prefix.includes("=") && HARMLESS_SETTING.test(setting.prefix);
}

/** The settings that switch off a program which only a command that writes would run. */
const SWITCHES_OFF_FOR_WRITES =
  /^(?:(?:core|sequence)\.editor=(?:true|:|cat)|(?:commit|tag)\.gpgsign=false)$/i;

/** Whether a `-c name=value` adds no program to a command that writes. */
export function runsNothing(setting: Word): boolean {
  return isHarmlessSetting(setting) || (isKnown(setting) && SWITCHES_OFF_FOR_WRITES.test(setting));
}

/** What a `-c name=value` makes git run. */
export function commandOf(setting: Word, operands: readonly Word[]): Inner[] {
  const [subcommand] = operands;
  const [name = ""] = startOf(setting).split("=", 1);
  const value = trim(setting, name.length + 1);
  const shell = startOf(value).startsWith("!") ? trim(value, 1) : undefined;
  if (isKnown(subcommand) && name.toLowerCase() === `alias.${subcommand.toLowerCase()}`) {
    return [script(concat([shell ?? concat(["git ", value]), ' "$@"']), operands)];
  }
  if (/^credential\..*helper$/i.test(name)) return shell === undefined ? [] : [script(shell)];
  // These are the usual ways to switch a pager, an editor or a monitor off.
  const off = isKnown(value) && /^(?:|true|false|cat|:|0|1)$/.test(value);
  return COMMAND_SETTING.test(name) && !off ? [script(value)] : [];
}

/** A remote such as `ext::sh -c …` names a program. An ordinary URL does not, so it is not reported. */
export function setsRemote(call: RowCall): Facts {
  const namesProgram = call.operands.some((word) => /^[\w+.-]+::/.test(startOf(word)));
  return namesProgram ? { uses: usedAs([fromTop(call, ".git/config")], "write") } : {};
}

/** The files of a new repository whose content `git init` or `git clone` takes from its options. */
export function configuresNew(call: RowCall, directory: Word): WordUse[] {
  const hasTemplate = valuesOf(call, "--template").some((word) => word !== "");
  const files = [
    ...(hasTemplate || !valuesOf(call, "-c").every(isHarmlessSetting) ? [".git/config"] : []),
    ...(hasTemplate ? [".git/hooks"] : []),
    ...(has(call, "--separate-git-dir") ? [".git"] : []),
  ];
  return files.map((file) => ({ word: concat([directory, "/", file]), use: "write" }));
}

/** Newer git accepts these subcommands in place of the options with the same names. */
const VERBS = new Set<Word>(["get", "list", "set", "unset", "edit", "rename-section", "remove-section"]);
/** A name, or a pattern for names, that asks for credentials. */
const CREDENTIALS =
  /cred|header|token|passw|pass$|secret|cookie|oauth|api-?key|^\W*(?:http|url)\W*$|proxy|insteadof/i;

function onlyReads(call: RowCall): boolean {
  if (call.unlisted || call.mayHideOptions || call.options.some(({ option }) => option.unsafe)) return false;
  return has(call, "--get", "--list") || call.operands.length <= 1;
}

/** The files that a call may write. */
function filesOf(call: RowCall): Word[] {
  const { env = {}, home = "~" } = call;
  if (has(call, "--system")) return [env.GIT_CONFIG_SYSTEM || "/etc/gitconfig"];
  if (has(call, "--global")) {
    const [usual, other] = [`${home}/.gitconfig`, `${env.XDG_CONFIG_HOME || `${home}/.config`}/git/config`];
    const usesOther = call.entryAt(usual) === "missing" && call.entryAt(other) === "file";
    return [env.GIT_CONFIG_GLOBAL || (usesOther ? other : usual)];
  }
  const names = has(call, "--worktree") ? ["config", "config.worktree"] : ["config"];
  return names.map((name) => fromTop(call, `.git/${name}`));
}

function config(call: RowCall): Facts {
  const named = valuesOf(call, "-f");
  if (!onlyReads(call))
    return { uses: named.length > 0 ? usedAs(named, "edit") : usedAs(filesOf(call), "write") };
  const blobs = valuesOf(call, "--blob").flatMap((word) => blobOf(call, word) ?? []);
  const isPlain = (word: Word): boolean =>
    isKnown(word) ? !CREDENTIALS.test(word) : word.prefix.startsWith("branch.");
  return {
    uses: usedAs([...named, ...blobs], "read"),
    readOnly: has(call, "--name-only") || call.operands.slice(0, 1).every(isPlain),
  };
}

export const CONFIG: Row = {
  options: `--get,--get-all,--get-regexp,--get-urlmatch,--get-color,--get-colorbool -l,--list --global --system --local --worktree
    --show-origin --show-scope --show-names --name-only --bool --int --bool-or-int --path --expiry-date --[no-]includes
    --all --regexp --fixed-value -z,--null -t,--type= --default= --value= --url= --comment= --blob= -f,--file= !--append
    !--add,--set !--replace-all !--unset !--unset-all !--rename-section !--remove-section !-e,--edit`,
  operands: "text...",
  help: "--help -h",
  // Whatever follows the setting's name is its value, even `--list`.
  ordered: true,
  normalise: (args) => args.map((word, at) => (at === 0 && VERBS.has(word) ? `--${word}` : word)),
  readOnly: onlyReads,
  facts: config,
  ...configures("settings", runsHooks(""), (call) => !onlyReads(call) && !has(call, "-f")),
};
