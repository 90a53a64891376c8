import type { Word } from "../../analysis.ts";
import { mayFindProjectFile } from "../facts.ts";
import { INERT, type Row, type RowCall, type Table } from "../row.ts";
import { isKnown } from "../words.ts";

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
    // A project's `.npmrc` can name any directory for npm's logs, and any registry for its check for updates.
    readOnly: (call) => holds(call) && !mayFindProjectFile(call, ".npmrc"),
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
