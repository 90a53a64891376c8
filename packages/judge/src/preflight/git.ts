import { execFile } from "node:child_process";
import { lstatSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";

/** The git status of all or part of a work tree. Every path is absolute. */
export interface Status {
  /** Tracked, and the same as in the last commit. */
  readonly committed: ReadonlySet<string>;
  /** Tracked, and either modified or marked so that git does not check it (such as `assume-unchanged`). */
  readonly changed: ReadonlySet<string>;
  /** A directory in this set means that everything in it is untracked. */
  readonly untracked: ReadonlySet<string>;
  readonly ignored: ReadonlySet<string>;
}

/** The path, or the directory above it, that an ignore rule matches. */
export function ignoredAs(path: string, { ignored }: Status): string | undefined {
  for (let at = path; dirname(at) !== at; at = dirname(at)) if (ignored.has(at)) return at;
  return undefined;
}

export interface Repository {
  readonly root: string;
  /** The repository's config. Each entry is a name, a newline and a value. */
  readonly settings: readonly string[];
  /** Runs a read-only git command, and rejects if it fails. */
  git(args: readonly string[], from?: string): Promise<string>;
  /** The status of the whole work tree, or of some pathspecs relative to the directory `from`. */
  status(scope?: { readonly from: string; readonly pathspecs: readonly string[] }): Promise<Status>;
}

/** The repository that holds a directory, if any does. */
export type FindRepository = (directory: string) => Promise<Repository | undefined>;

/** The finder caches what it reads, so each preflight needs a new one. */
export function repositoryFinder(signal: AbortSignal | undefined): FindRepository {
  const opened = new Map<string, Promise<Repository>>();
  return async (directory) => {
    let root = directory;
    while (!lstatSync(join(root, ".git"), { throwIfNoEntry: false })) {
      if (dirname(root) === root) return undefined;
      root = dirname(root);
    }
    const repository = opened.get(root) ?? openRepository(root, signal);
    opened.set(root, repository);
    return repository;
  };
}

type Settings = readonly (readonly [key: string, value: string])[];

/** The agent may have edited git's config. These stop git from running its programs or missing a change. */
const SAFE_SETTINGS: Settings = [
  ["core.fsmonitor", ""],
  ["core.hooksPath", "/dev/null"],
  ["core.untrackedCache", "false"],
  ["core.trustctime", "true"],
  ["core.checkStat", "default"],
];

async function openRepository(root: string, signal: AbortSignal | undefined): Promise<Repository> {
  const [top, config] = await Promise.all([
    run(["rev-parse", "--show-toplevel"], root, SAFE_SETTINGS, signal),
    run(["config", "--list", "-z"], root, SAFE_SETTINGS, signal),
  ]);
  if (resolve(top.replace(/\n$/, "")) !== root) throw new Error(`the work tree of ${root} is elsewhere`);
  const settings = config.split("\0");
  const keys = settings.map((setting) => setting.split("\n", 1)[0] ?? "");
  // No setting turns off all filters, so each one is overridden by name.
  const filters = keys.filter((key) => key.startsWith("filter."));
  // Git before 2.31 ignores overrides in the environment, and then this key from SAFE_SETTINGS is missing.
  if (!keys.includes("core.untrackedcache")) throw new Error("git 2.31 or later is needed");
  const overrides: Settings = [...SAFE_SETTINGS, ...filters.map((key) => [key, ""] as const)];
  const git: Repository["git"] = (args, from = root) => run(args, from, overrides, signal);

  const read = async (from: string, pathspecs: readonly string[]): Promise<Status> => {
    const [index, changes] = await Promise.all([
      git(["ls-files", "-z", "-v", "--full-name", "--", ...pathspecs], from),
      git([...STATUS, "--", ...pathspecs], from),
    ]);
    return parseStatus(root, index, changes);
  };
  let whole: Promise<Status> | undefined;
  const status: Repository["status"] = (scope) => {
    if (scope) return read(scope.from, scope.pathspecs);
    whole ??= read(root, []);
    return whole;
  };
  return { root, settings, git, status };
}

/** Submodules are skipped as they have their own config, and rename detection as it may fetch objects. */
const STATUS = [
  ...["status", "--porcelain", "-z", "--untracked-files=normal", "--ignored=matching"],
  ...["--ignore-submodules=all", "--no-renames"],
];

function parseStatus(root: string, index: string, changes: string): Status {
  const committed = new Set<string>();
  const changed = new Set<string>();
  const untracked = new Set<string>();
  const ignored = new Set<string>();
  const entries = (output: string): string[] => output.split("\0").filter((entry) => entry !== "");
  for (const entry of entries(index)) {
    const path = resolve(root, entry.slice(2));
    if (entry.startsWith("H")) committed.add(path);
    else if (lstatSync(path, { throwIfNoEntry: false })) changed.add(path);
  }
  for (const entry of entries(changes)) {
    const [code, path] = [entry.slice(0, 2), resolve(root, entry.slice(3))];
    committed.delete(path);
    if (code === "??") untracked.add(path);
    else if (code === "!!") ignored.add(path);
    else if (code.trim() !== "D") changed.add(path);
  }
  return { committed, changed, untracked, ignored };
}

function run(
  args: readonly string[],
  cwd: string,
  settings: Settings,
  signal?: AbortSignal,
): Promise<string> {
  const options = { env: environment(settings), signal, maxBuffer: 256 * 2 ** 20, windowsHide: true };
  return new Promise((done, fail) => {
    execFile("git", ["--no-pager", "-C", cwd, ...args], options, (error, stdout, stderr) => {
      if (error) fail(new Error(`git ${args[0]}: ${stderr.trim().split("\n")[0] || error.message}`));
      else done(stdout);
    });
  });
}

function environment(settings: Settings): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^GIT_(?!CONFIG_(?:GLOBAL|NOSYSTEM)$)/.test(name),
  );
  return Object.fromEntries([
    ...inherited,
    // A relative entry in PATH could run a program named `git` from the project.
    ["PATH", (process.env.PATH ?? "").split(delimiter).filter(isAbsolute).join(delimiter)],
    ["GIT_OPTIONAL_LOCKS", "0"],
    // A partial clone fetches missing objects on demand, through whatever transport it configures.
    ["GIT_NO_LAZY_FETCH", "1"],
    ["GIT_ALLOW_PROTOCOL", "none"],
    ["GIT_CONFIG_COUNT", String(settings.length)],
    ...settings.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, value],
    ]),
  ]);
}
