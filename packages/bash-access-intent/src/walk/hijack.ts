import type { Use, Word } from "../analysis.ts";
import { type State, variableOf } from "../state/state.ts";

/** Variables that hold a command for some program to run. */
const COMMANDS =
  /^(?:\w*PAGER|\w*EDITOR|VISUAL|BROWSER|\w*ASKPASS|GIT_(?:SSH|SSH_COMMAND|EXTERNAL_DIFF|PROXY_COMMAND)|RSYNC_RSH|PROMPT_COMMAND|BASH_FUNC_.*)$/;

/** Variables that decide where code, or configuration that can name code, is found. */
const LOADERS = new RegExp(
  `^(?:${[
    "PATH|EXECIGNORE|SHELL|ENV|BASH_ENV|BASHOPTS|SHELLOPTS|ZDOTDIR|HOME|XDG_CONFIG_HOME",
    "LD_\\w+|DYLD_\\w+|GCONV_PATH|LESS(?:OPEN|CLOSE)|MANOPT|AWK(?:LIB)?PATH",
    "GIT_(?:CONFIG\\w*|EXEC_PATH|DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|TEMPLATE_DIR|ALLOW_PROTOCOL|TRACE\\w*)",
    "NODE_(?:OPTIONS|PATH)|(?:npm_config|NPM_CONFIG)_(?:script_shell|SCRIPT_SHELL|node_options|NODE_OPTIONS|userconfig|USERCONFIG)",
    "PYTHON(?:PATH|HOME|STARTUP|USERBASE)|PERL5?(?:LIB|OPT|DB)|RUBY(?:LIB|OPT)|CLASSPATH|(?:_|JDK_)?JAVA(?:_TOOL)?_OPTIONS",
    "RUSTC(?:_\\w*WRAPPER)?|GOFLAGS|MAKEFILES|MAKEFLAGS|CC|CXX|TAR_OPTIONS|RIPGREP_CONFIG_PATH|CURL_HOME|WGETRC",
  ].join("|")})$`,
);

/** Variables that do the work of an option which takes a path. */
export const FILE_VARIABLES: ReadonlyMap<string, Use> = new Map([
  ["BASH_ENV", "read"],
  ["KUBECONFIG", "read"],
  ["DOCKER_CONFIG", "read"],
  ["GIT_DIR", "unknown"],
  ["GIT_WORK_TREE", "unknown"],
  ["GIT_INDEX_FILE", "unknown"],
]);

/** `GIT_PAGER=cat` and `GIT_EDITOR=true` are how agents keep a program from waiting. */
const INERT_COMMANDS = new Set<Word>(["", "cat", "true", "false", ":"]);

/** Stands for a variable whose name is only known at run time. */
export const ANY_NAME = "any name";

/** Whether a variable that names a command, such as a pager, is set to one that does nothing. */
export function holdsInertCommand(name: string, value: Word): boolean {
  return COMMANDS.test(name) && INERT_COMMANDS.has(value);
}

export function holdsCommand(name: string, value: Word | undefined): boolean {
  return COMMANDS.test(name) && value !== undefined && !INERT_COMMANDS.has(value);
}

/** Whether giving a variable this value, or unsetting it, changes which code a program runs. */
export function hijacks(name: string, value: Word | undefined): boolean {
  if (value === undefined) return name === "PATH";
  return name === ANY_NAME || LOADERS.test(name) || holdsCommand(name, value);
}

/** The assignments in force that change which code runs, as typed. */
export function hijackOf(state: State): string | undefined {
  if (state.hijackers.length === 0) return undefined;
  return state.hijackers.flatMap((name) => variableOf(state, name).hijack ?? []).join(" ") || undefined;
}
