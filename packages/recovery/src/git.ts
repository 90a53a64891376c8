/** Runs git so that it only reads, and runs nothing that a repository configures. */
import { execFile } from "node:child_process";
import { lstatSync, readFileSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { contains, decodePath, encodePath, yieldIfDue } from "@pi-permissions/path-canon";

export interface Repository {
  /** The real path of the top of its work tree. */
  readonly top: string;
  readonly gitDirectory: string;
}

export interface GitOptions {
  /** The default is `process.env`. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
  readonly signal?: AbortSignal | undefined;
  /** No program named `git` is run from this directory, as none is from the work tree. */
  readonly project?: string | undefined;
}

export interface Git {
  /** The repository's config. Each entry is a name, a newline and a value. */
  readonly settings: readonly string[];
  /** Returns the command's output. It rejects if git fails. */
  run(args: readonly string[], options?: RunOptions): Promise<Buffer>;
  /** As `run`, for a command with `-z`. It returns the items, and lets the event loop run while it splits them. */
  list(args: readonly string[], options?: RunOptions): Promise<string[]>;
}

export interface RunOptions {
  /** The directory to run in. The default is the top of the work tree. */
  readonly from?: string | undefined;
  readonly input?: Buffer | undefined;
  /** An exit code that is no failure. */
  readonly accepts?: number | undefined;
}

type Setting = readonly [key: string, value: string];

/** The agent may have edited git's config. These stop git from running its programs or missing a change. */
const SAFE_SETTINGS: readonly Setting[] = [
  ["core.fsmonitor", ""],
  ["core.hooksPath", "/dev/null"],
  ["core.untrackedCache", "false"],
  ["core.trustctime", "true"],
  ["core.checkStat", "default"],
];

const LARGEST_OUTPUT = 2 ** 30;
const BYTES_IN_A_STEP = 65_536;

/** The repository whose work tree starts at this directory, if one does. */
export function repositoryAt(top: string): Repository | undefined {
  const entry = join(top, ".git");
  try {
    const stats = lstatSync(encodePath(entry), { throwIfNoEntry: false });
    if (!stats?.isFile()) return stats && { top, gitDirectory: entry };
    // In a submodule or a linked worktree, `.git` is a file that names the directory.
    const named = /^gitdir: (.+?)\r?\n?$/s.exec(readFileSync(encodePath(entry), "utf8"))?.[1];
    return named === undefined ? undefined : { top, gitDirectory: resolve(top, named) };
  } catch {
    // `top` is a file, or cannot be searched.
    return undefined;
  }
}

/** The repository that holds a real path. */
export function findRepository(path: string): Repository | undefined {
  return repositoryAt(path) ?? (dirname(path) === path ? undefined : findRepository(dirname(path)));
}

export async function openGit(repository: Repository, options: GitOptions): Promise<Git> {
  const config = await runGit(repository, SAFE_SETTINGS, options, ["config", "--list", "-z"]);
  const settings = config.toString().split("\0");
  const keys = settings.map((setting) => setting.split("\n", 1)[0] ?? "");
  // Git before 2.31 ignores settings in the environment, and then this one is missing.
  if (!keys.includes("core.untrackedcache")) throw new Error("git 2.31 or later is needed");
  // No setting turns off all filters, so each one is overridden by name.
  const filters = keys.filter((key) => key.startsWith("filter.")).map((key): Setting => [key, ""]);
  const overrides = [...SAFE_SETTINGS, ...filters];
  const run: Git["run"] = (args, more) => runGit(repository, overrides, options, args, more);
  return { settings, run, list: async (args, more) => splitInSteps(await run(args, more), options.signal) };
}

async function splitInSteps(output: Buffer, signal: AbortSignal | undefined): Promise<string[]> {
  const items: string[] = [];
  for (let start = 0; start < output.length; ) {
    await yieldIfDue(signal);
    const end = output.indexOf(0, start + BYTES_IN_A_STEP) + 1 || output.length;
    items.push(...splitNul(output.subarray(start, end)));
    start = end;
  }
  return items;
}

async function runGit(
  { top, gitDirectory }: Repository,
  settings: readonly Setting[],
  { env = process.env, signal, project = top }: GitOptions,
  args: readonly string[],
  { from = top, input, accepts }: RunOptions = {},
): Promise<Buffer> {
  const where = ["--no-pager", "-C", from, `--git-dir=${gitDirectory}`, `--work-tree=${top}`];
  const options = {
    env: environment(env, [top, project], settings),
    signal,
    maxBuffer: LARGEST_OUTPUT,
    windowsHide: true,
  };
  // To start a process takes milliseconds, which add up if many calls do it at once.
  await yieldIfDue(signal);
  return new Promise((done, fail) => {
    const child = execFile(
      "git",
      [...where, ...args],
      { ...options, encoding: "buffer" },
      (error, stdout, stderr) => {
        if (!error || error.code === accepts) done(stdout);
        else
          fail(
            new Error(`git failed in ${top}: ${stderr.toString().trim().split("\n")[0] || error.message}`),
          );
      },
    );
    // If git exits before it has read its input, its exit code says why.
    child.stdin?.on("error", () => {}).end(input);
  });
}

function environment(
  env: NonNullable<GitOptions["env"]>,
  writable: readonly string[],
  settings: readonly Setting[],
): NodeJS.ProcessEnv {
  const inherited = Object.entries(env).filter(
    ([name]) => !/^GIT_(?!CONFIG_(?:GLOBAL|NOSYSTEM)$)/.test(name),
  );
  // The agent could put a program named `git` into the work tree. A work tree that is the home holds real ones too.
  const untrusted = writable.filter((directory) => env.HOME === undefined || !contains(directory, env.HOME));
  const isInstalled = (entry: string): boolean =>
    isAbsolute(entry) && !untrusted.some((directory) => contains(directory, entry));
  return Object.fromEntries([
    ...inherited,
    ["PATH", (env.PATH ?? "").split(delimiter).filter(isInstalled).join(delimiter) || "/usr/bin"],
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

/** The items of git's `-z` output. Bytes that are not UTF-8 are kept, in the form that `encodePath` reverses. */
export function splitNul(output: Buffer): string[] {
  return decodePath(output).split("\0").slice(0, -1);
}

/** The input for a git command that takes `-z --stdin`. */
export function joinNul(items: readonly string[]): Buffer {
  return Buffer.from(encodePath(items.map((item) => `${item}\0`).join("")));
}
