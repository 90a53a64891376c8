/** Decides whether a repository's config and hooks can make a read-only git command run a program. */

import { isAbsolute, join } from "node:path";
import { canonical, exists } from "../disk.ts";
import { own } from "../own.ts";
import type { Repository } from "./repository.ts";
import { settingsIn } from "./settings.ts";

/** The keys that name no program, whatever their value, by section. */
const HARMLESS_KEYS: Readonly<Record<string, string>> = {
  core: `repositoryformatversion filemode bare logallrefupdates ignorecase precomposeunicode symlinks autocrlf eol
    safecrlf sparsecheckout sparsecheckoutcone untrackedcache longpaths quotepath abbrev commitgraph compression
    preloadindex fscache sharedrepository whitespace commentchar trustctime multipackindex`,
  remote: "fetch push tagopt prune prunetags mirror promisor partialclonefilter pushdefault gh-resolved",
  submodule: "active branch ignore shallow recurse fetchrecursesubmodules",
  extensions: "objectformat refstorage worktreeconfig partialclone relativeworktrees",
  diff: "noprefix mnemonicprefix renames renamelimit algorithm colormoved context relative",
  status: "short branch showuntrackedfiles relativepaths",
  log: "date decorate follow abbrevcommit",
  commit: "gpgsign verbose template",
  tag: "gpgsign sort",
  merge: "ff conflictstyle",
  gc: "auto",
  lfs: "repositoryformatversion access locksverify",
  http: "postbuffer version",
};
const HARMLESS_SECTIONS =
  /^(?:advice|branch|color|feature|fetch|gui|index|init|pack|pull|push|rebase|rerere|user)\./;

/** The only hook that a read-only command runs: `git status` and `git diff` may refresh the index. */
const QUERY_HOOK = "post-index-change";

/** Whether the config that all work trees share, and the hooks, are known to run nothing. */
export function sharedFilesRunNothing(repository: Repository): boolean {
  const { commonDirectory } = repository;
  return (
    !exists(join(commonDirectory, "hooks", QUERY_HOOK)) &&
    runsNothing(join(commonDirectory, "config"), repository)
  );
}

export function worktreeConfigRunsNothing(repository: Repository): boolean {
  return runsNothing(join(repository.gitDirectory, "config.worktree"), repository);
}

function runsNothing(file: string, repository: Repository): boolean {
  if (!exists(file)) return true;
  return settingsIn(file)?.every(([name, value]) => isHarmless(name, value, repository)) ?? false;
}

function isHarmless(fullName: string, value: string, { top, gitDirectory }: Repository): boolean {
  const parts = fullName.split(".");
  const [section = "", key = ""] = [parts[0], parts.at(-1)];
  const name = `${section}.${key}`;
  const keys = own(HARMLESS_KEYS, section);
  if (HARMLESS_SECTIONS.test(name) || keys?.split(/\s+/).includes(key)) return true;
  const from = (directory: string): string => (isAbsolute(value) ? value : `${directory}/${value}`);
  if (section === "alias") return /^[a-z]/.test(value);
  switch (name) {
    case "remote.url":
    case "remote.pushurl":
    case "submodule.url":
      // `name::address`, or a scheme that git does not know, runs the program `git-remote-name`.
      return !/^[\w+.-]*(?:::|:\/\/)/.test(value) || /^(?:https?|ssh|git|file):\/\//.test(value);
    case "core.fsmonitor":
      return value === "false";
    case "core.hookspath":
      return /^[\w./][\w./-]*$/.test(value) && !exists(`${from(top)}/${QUERY_HOOK}`);
    case "core.worktree":
      return canonical(from(gitDirectory)) === top;
    default:
      return false;
  }
}
