import { relative } from "node:path";
import { openConfig } from "../packages/gate/src/config/store.ts";
import { type ConfigStore, type MergedConfig, piHost } from "../packages/gate/src/index.ts";
import { lookup } from "../packages/policy-core/src/index.ts";
import { scratch } from "./index.ts";
import type { WorldOptions } from "./world.ts";

export const PROJECT_CONFIG = ".pi/extensions/pi-permission-system/config.json";
export const PROJECT_LOCAL = ".pi/extensions/pi-permission-system/config.local.json";

const MEMORY = Symbol.for("@pi-permissions/pi-permission-system:project-files");

/** A scratch world, with the config store opened as a session would open it. */
export function configWorld(options: WorldOptions & { project?: object | string } = {}) {
  const world = scratch(options);
  const directories = { cwd: world.project, home: world.home };
  const host = piHost({ ...directories, env: world.env });
  const setProject = (config: object | string) =>
    world.write(PROJECT_CONFIG, typeof config === "string" ? config : JSON.stringify(config, null, 2));
  if (options.project !== undefined) setProject(options.project);
  const open = (projectTrusted = true): ConfigStore =>
    openConfig(
      { ...directories, host },
      { projectFiles: projectTrusted ? "trusted" : "ignored", savesState: true },
    );
  return {
    ...world,
    stateDirectory: host.layout.stateDirectory,
    setProject,
    /** As at the start, or after `/reload`. */
    open,
    /** As a new process would: only what is on disk is left. */
    restart(): ConfigStore {
      Reflect.deleteProperty(globalThis, MEMORY);
      return open();
    },
    problems: ({ problems }: MergedConfig) =>
      problems.map(({ severity, file, line, message }) => [
        severity,
        relative(world.home, file),
        line,
        message,
      ]),
  };
}

/** The verdict on each command, in one string. `ask!` is an ask that only a human clears. */
export function verdicts({ policy }: MergedConfig, ...commands: string[]): string {
  return commands
    .map((command) => lookup(policy, "bash", command))
    .map(({ action, clearedBy }) => (action === "ask" && clearedBy === "human" ? "ask!" : action))
    .join(" ");
}

export const bashRules = (rules: object | string, settings: object = {}) => ({
  ...settings,
  permission: { bash: rules },
});

export const agentFile = (...lines: string[]) =>
  ["---", "name: x", ...lines, "---", "Do the task.", ""].join("\n");

/** Every setting that can loosen, loosened. */
export const LOOSE = {
  yoloMode: true,
  permissionReviewLog: false,
  doublePressToConfirm: false,
  reviewLogFieldMaxWidth: 1,
  promptMaxRows: 1,
  promptFieldMaxWidth: 1,
  authorizerChain: ["anyone"],
  piInfrastructureReadPaths: ["/"],
  commandEffects: { rm: { effects: [] } },
};
