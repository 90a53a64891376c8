import { statSync } from "node:fs";
import { resolve } from "node:path";
import { loadAnalyser } from "@pi-permissions/bash-access-intent";
import { expandHome } from "@pi-permissions/path-canon";
import type { Scene } from "../access/index.ts";
import {
  type Config,
  type ConfigOptions,
  type ConfigStore,
  configFile,
  openConfig,
  type Place,
  type Problem,
  wouldPiTrust,
} from "../config/index.ts";
import { type Line, type Paint, UsageError } from "./report.ts";

/** Where the commands are run: a shell, or a session of pi. */
export interface Desk {
  /** What the user types before a command. */
  readonly name: string;
  readonly place: Place;
  /** The store through which changes are made. */
  store(): ConfigStore;
  /** Present in pi: the session's policy, grants and tools. */
  readonly liveScene?: (() => Promise<Scene>) | undefined;
  /** A model gave the command, so it may change nothing. */
  readonly byAgent: boolean;
  readonly paint?: Paint | undefined;
  print(text: string): void;
  complain(text: string): void;
  /** `undefined` takes it away. */
  progress(text: string | undefined): void;
  /** Absent where nobody can answer. */
  readonly confirm?: ((question: string, details: readonly Line[]) => Promise<boolean>) | undefined;
  /** Resolves to the index of the chosen option. Absent where there is no menu. */
  readonly choose?: ((title: string, options: readonly string[]) => Promise<number | undefined>) | undefined;
}

export function requireHuman(desk: Desk): void {
  if (desk.byAgent) throw new Error("An agent cannot change its own policy. Run this command yourself.");
}

/** The options that say which policy a command is about. */
export interface ViewOptions {
  readonly agent?: string | undefined;
  readonly config?: string | undefined;
  readonly asProject?: boolean | undefined;
  readonly globalOnly?: boolean | undefined;
}

export interface View {
  readonly place: Place;
  readonly store: ConfigStore;
  readonly config: Config;
  /** How to open the same policy again. */
  readonly options: ConfigOptions;
  /** Where pi would not apply the project's files as this view does. */
  readonly caveats: readonly Problem[];
  scene(): Promise<Scene>;
}

/**
 * In pi, the session's own policy. In a shell, the project's files count as they are, because whoever asks
 * about a project means its config too.
 */
export async function openView(desk: Desk, given: ViewOptions): Promise<View> {
  const { place } = desk;
  const file = given.config === undefined ? undefined : existingFile(desk, given.config);
  const scope = given.asProject || file === configFile(place, "project") ? "project" : "global";
  const options: ConfigOptions = {
    projectTrusted: !given.globalOnly,
    projectAccepted: true,
    readOnly: true,
    substitute: file === undefined ? undefined : { scope, file },
  };
  if (desk.liveScene && file === undefined && !given.globalOnly) {
    const live = await desk.liveScene();
    const config = given.agent === undefined ? live.config : desk.store().current(given.agent);
    return {
      place,
      store: desk.store(),
      config,
      options,
      caveats: [],
      scene: async () => ({ ...live, config }),
    };
  }
  const store = openConfig(place, options);
  if (given.agent !== undefined && !store.agents().includes(given.agent)) {
    throw new UsageError(
      `No agent named "${given.agent}" has a file. Known: ${store.agents().join(", ") || "none"}.`,
    );
  }
  const current = store.current(given.agent);
  // pi warns of a project that it skips. Here the user asked for that.
  const problems = current.problems.filter((problem) => !(given.globalOnly && problem.skipped));
  const config = { ...current, problems };
  return {
    place,
    store,
    config,
    options,
    caveats: given.globalOnly ? [] : caveatsOf(place, config),
    scene: async () => ({ place, config, analyse: await loadAnalyser() }),
  };
}

function caveatsOf(place: Place, { files }: Config): Problem[] {
  const notice = (file: string, message: string): Problem => ({ severity: "notice", file, message });
  if (!wouldPiTrust(place)) {
    const message = "It counts here, but pi skips it until you trust this project (/trust, or --approve).";
    return files.filter(({ scope }) => scope.startsWith("project")).map(({ file }) => notice(file, message));
  }
  const message =
    'It counts here as it is, but in pi it only tightens until you run "pi-permissions accept".';
  const pending = openConfig(place, { projectTrusted: true, readOnly: true }).pending();
  return pending.map(({ file }) => notice(file, message));
}

/** The absolute path of a file that the user named. */
export function existingFile({ place }: Desk, given: string): string {
  const path = resolve(place.cwd, expandHome(given, place.home));
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) return path;
  throw new UsageError(`There is no file ${path}.`);
}

/** The scene, for a call whose `cwd` is known to have been honoured. */
export function honouringCwd(scene: Scene): Scene {
  const { config, host } = scene;
  return {
    ...scene,
    config: { ...config, settings: { ...config.settings, bashCwd: true } },
    host: host && { ...host, bashTakesCwd: () => true },
  };
}
