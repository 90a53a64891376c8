/** A filter may rely on files: ignore files, git's index, a file of options. This keeps only what will still hold. */
import { isAbsolute } from "node:path";
import type { Analysis, Command, PathUse, TreeFilter } from "@pi-permissions/bash-access-intent";
import { canonical, statOf, textOf } from "../disk.ts";
import type { Environment } from "../host/host.ts";

const DECIDING_FILE = /(?:[./](?:git|rg|fd)?ignore|[/\\]\.(?:git|jj)(?:[/\\].*)?)$/i;
const REPOSITORY_VARIABLES = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];
/** The options of ripgrep that change only how it matches and prints, or that make it skip more. */
const NARROW_OPTION =
  /^(?:#.*|-[SinN]|--(?:smart-case|ignore-case|(?:no-)?(?:line-number|heading)|max-columns-preview|trim|(?:max-columns|colors?|sort|threads|engine)=.*|glob=!.*)|)$/;

/** Returns a function that gives a use of this line with the filters that can be relied on. */
export function createFilterCheck(analysis: Analysis, env: Environment): (use: PathUse) => PathUse {
  let line: Line | undefined;
  return (use) => {
    const { target } = use;
    if (!use.filter && (target.kind === "known" || !target.filter)) return use;
    line ??= lineOf(analysis, env);
    const filter = trusted(use.filter, use, line);
    if (target.kind === "known") return { ...use, filter };
    return { ...use, filter, target: { ...target, filter: trusted(target.filter, use, line) } };
  };
}

interface Line {
  /** Whether the line may write an ignore file, or set a variable that gives a program other options. */
  readonly mayShowHidden: boolean;
  readonly mayChangeRepository: boolean;
  /** The commands that change files which they do not name, one of which may be an ignore file. */
  readonly changers: ReadonlySet<number | undefined>;
  readonly written: ReadonlySet<string>;
}

function lineOf({ commands, paths }: Analysis, env: Environment): Line {
  const changes = paths.filter(({ use }) => use !== "read" && use !== "inspect");
  const written = changes.flatMap(({ target }) => (target.kind === "known" ? target.real : []));
  const changesUnnamed = ({ target, use, recursive }: PathUse): boolean =>
    target.kind === "partial" || use === "move" || (recursive && use !== "delete");
  return {
    mayShowHidden: commands.some(({ hijack }) => hijack) || written.some((path) => DECIDING_FILE.test(path)),
    mayChangeRepository: commands.some(mayChangeRepository) || REPOSITORY_VARIABLES.some((name) => env[name]),
    changers: new Set(changes.filter(changesUnnamed).map(({ command }) => command)),
    written: new Set(written),
  };
}

/** A query is not read-only if its output is redirected, but it still leaves the repository as it is. */
function mayChangeRepository({ repository, readOnly, words }: Command): boolean {
  const isQuery = readOnly || words[1] === "grep" || words[1] === "ls-files";
  return repository !== undefined && (!isQuery || repository.directory === undefined);
}

function trusted(given: TreeFilter | undefined, use: PathUse, line: Line): TreeFilter | undefined {
  if (!given) return undefined;
  const filter = given.optionsFile ? withOptionsFile(given, given.optionsFile, line) : given;
  const withoutFiles = { ...filter, git: undefined, ignoreFiles: undefined };
  if (line.mayShowHidden) return { ...withoutFiles, skipsHidden: false };
  // The command that takes a listing changes its files only after they are listed.
  const isChangedByOthers = line.changers.size > (line.changers.has(use.command) ? 1 : 0);
  return line.mayChangeRepository || isChangedByOthers ? withoutFiles : filter;
}

function withOptionsFile(
  { selects, followsLinks }: TreeFilter,
  { file, filter }: NonNullable<TreeFilter["optionsFile"]>,
  { written }: Line,
): TreeFilter {
  const text = statOf(file) ? textOf(file) : "";
  if (text === undefined || !isAbsolute(file) || written.has(canonical(file))) return { followsLinks: true };
  const options = text.split("\n").map((option) => option.trim());
  if (options.every((option) => NARROW_OPTION.test(option))) return { ...filter, selects };
  return { followsLinks: followsLinks || options.some((option) => /^(?:--follow|-\w*L)/.test(option)) };
}
