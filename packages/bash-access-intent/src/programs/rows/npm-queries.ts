import type { Word } from "../../analysis.ts";
import { INERT, type Row, type RowCall, type Table } from "../row.ts";
import { inside, isKnown } from "../words.ts";

/**
 * Whether npm runs with the user's own settings only. A project's `.npmrc` can name any registry, which gets
 * even a plain query's check for updates together with any variable, and any directory for npm's logs.
 */
function hasOwnSettings({ cwd, home, entryAt }: RowCall): boolean {
  if (cwd === undefined) return false;
  const parts = cwd.split("/");
  return parts.every((_, index) => {
    const directory = parts.slice(0, index + 1).join("/") || "/";
    return directory === home || entryAt(inside(directory, ".npmrc")) === "missing";
  });
}

/** Matches a package of the registry, with or without a version. npm would fetch a URL, a path or `owner/repo`. */
const REGISTRY_PACKAGE =
  /^(?!.*\.(?:tgz|tar|tar\.gz)$)(?:@\w[\w.-]*\/)?\w[\w.-]*(?:@(?!\.)[\w.^~<>=*| -]+)?$/i;

function isRegistryName(word: Word | undefined): boolean {
  return isKnown(word) && (REGISTRY_PACKAGE.test(word) || /^@\w[\w.-]*$/.test(word));
}

function query(options: string, holds: (call: RowCall) => boolean = () => true): Row {
  return {
    ...INERT,
    options: `--json -g,--global -s,--silent -p,--parseable -l,--long ${options}`,
    readOnly: (call) => holds(call) && hasOwnSettings(call),
  };
}

const TREE = `-a,--all --depth= --omit= --include= --link --package-lock-only --prod,--production --dev -w,--workspace=
  -ws,--workspaces --include-workspace-root`;

/** The subcommands of npm that run no script and write nothing in the project. */
export const NPM_QUERIES: Table = {
  "ls list ll la explain why": query(TREE),
  "root prefix whoami": query(""),
  "search s find": query("--searchlimit= --no-description"),
  "owner access dist-tag": query(
    "",
    ({ operands: [action, ...names] }) =>
      isKnown(action) &&
      /^(?:ls|list|ls-packages|ls-collaborators)$/.test(action) &&
      names.every(isRegistryName),
  ),
  "view info show v": query("", ({ operands: [name] }) => isRegistryName(name)),
};
