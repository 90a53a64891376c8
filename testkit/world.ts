import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";

export const REPOSITORY: string = resolve(import.meta.dirname, "..");
export const GATE_PACKAGE: string = join(REPOSITORY, "packages/pi-permission-system");
export const GATE: string = join(GATE_PACKAGE, "src/index.ts");
export const PROGRAM: string = join(REPOSITORY, "packages/pi-permission-system/src/cli/main.ts");
export const SCRIPTED_MODEL: string = join(import.meta.dirname, "scripted-model.ts");
export const STOP: string = join(import.meta.dirname, "stop.ts");

export interface WorldOptions {
  /** Contents by path. A path is relative to the project, or starts with `~/`. */
  readonly files?: Readonly<Record<string, string>>;
  /** Link targets by path. */
  readonly links?: Readonly<Record<string, string>>;
  /** The gate's global config. */
  readonly config?: object | string;
  /** What pi has installed after the scripted model. Defaults to the gate. */
  readonly extensions?: readonly string[];
  /** More of pi's own settings. */
  readonly settings?: object;
}

/** A scratch home that holds a project and a pi whose model is scripted. All paths are real. */
export interface ScratchWorld {
  readonly home: string;
  readonly project: string;
  readonly agentDir: string;
  readonly configFile: string;
  readonly logDir: string;
  /** The environment for anything that runs here. Programs in `~/bin` come first. */
  readonly env: Readonly<Record<string, string>>;
  path(name: string): string;
  write(name: string, content: string, mode?: number): string;
  read(name: string): string;
  configure(config: object | string): void;
  /** Runs the real git in the project, and gives what it printed. It throws if git fails. */
  git(...args: string[]): string;
  /** The entries of the review log, or of another log beside it. */
  log(name?: string): Record<string, unknown>[];
  remove(): void;
}

const TOOLS = ["read", "write", "edit", "bash", "grep", "find", "ls"];

export function createWorld(options: WorldOptions = {}): ScratchWorld {
  // Policies commonly allow the temp directory, so nothing in it would count as outside.
  const root = realpathSync(mkdtempSync(join(existsSync("/var/tmp") ? "/var/tmp" : tmpdir(), "pi-world-")));
  const home = join(root, "home");
  const project = join(home, "project");
  const agentDir = join(home, ".pi/agent");
  const configFile = join(agentDir, "extensions/pi-permission-system/config.json");
  const logDir = join(dirname(configFile), "logs");
  const env = environment(home);

  const path = (name: string): string =>
    name.startsWith("~/") ? join(home, name.slice(2)) : resolve(project, name);
  const withParent = (name: string): string => {
    mkdirSync(dirname(path(name)), { recursive: true });
    return path(name);
  };
  const write = (name: string, content: string, mode = 0o644): string => {
    writeFileSync(withParent(name), content, { mode });
    return path(name);
  };
  const configure = (config: object | string): void => {
    write(configFile, typeof config === "string" ? config : JSON.stringify(config, null, 2));
  };

  mkdirSync(project, { recursive: true });
  for (const [name, content] of Object.entries(options.files ?? {})) write(name, content);
  for (const [name, target] of Object.entries(options.links ?? {})) {
    symlinkSync(target.startsWith("~/") ? path(target) : target, withParent(name));
  }
  if (options.config !== undefined) configure(options.config);
  const settings = {
    defaultProvider: "scripted",
    defaultModel: "agent",
    defaultTools: TOOLS,
    compaction: { enabled: false },
    extensions: [SCRIPTED_MODEL, ...(options.extensions ?? [GATE])],
    ...options.settings,
  };
  write(join(agentDir, "settings.json"), JSON.stringify(settings, null, 2));
  // pi may pick its model before a provider has said that it needs no key.
  write(join(agentDir, "auth.json"), JSON.stringify({ scripted: { type: "api_key", key: "none" } }), 0o600);

  return {
    home,
    project,
    agentDir,
    configFile,
    logDir,
    env,
    path,
    write,
    read: (name) => readFileSync(path(name), "utf8"),
    configure,
    git: (...args) => execFileSync("git", args, { cwd: project, env, encoding: "utf8", stdio: "pipe" }),
    log: (name = "pi-permission-system-permission-review.jsonl") => readJsonLines(join(logDir, name)),
    remove: () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }),
  };
}

function environment(home: string): Record<string, string> {
  return {
    HOME: home,
    USER: "dev",
    PATH: [join(home, "bin"), dirname(process.execPath), process.env.PATH].join(delimiter),
    // Shared between worlds, because pi keeps compiled extensions there.
    TMPDIR: tmpdir(),
    LANG: "C.UTF-8",
    TERM: "xterm-256color",
    PI_OFFLINE: "1",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_AUTHOR_NAME: "dev",
    GIT_AUTHOR_EMAIL: "dev@example.com",
    GIT_COMMITTER_NAME: "dev",
    GIT_COMMITTER_EMAIL: "dev@example.com",
  };
}

function readJsonLines(file: string): Record<string, unknown>[] {
  if (!existsSync(file)) return [];
  const lines = readFileSync(file, "utf8").split("\n");
  return lines.filter((line) => line !== "").map((line) => JSON.parse(line));
}
