import { relative } from "node:path";
import { lookup } from "@pi-permissions/policy-core";
import { scratch } from "../../../testkit/index.ts";
import type { WorldOptions } from "../../../testkit/world.ts";
import { type Config, type ConfigStore, openConfig } from "../src/config/index.ts";

export const PROJECT_CONFIG = ".pi/extensions/pi-permission-system/config.json";

const MEMORY = Symbol.for("@pi-permissions/pi-permission-system:project-files");

/** A scratch world, with the config store opened as a session would open it. */
export function configWorld(options: WorldOptions & { project?: object | string } = {}) {
  const world = scratch(options);
  const place = { agentDir: world.agentDir, cwd: world.project, home: world.home };
  const setProject = (config: object | string) =>
    world.write(PROJECT_CONFIG, typeof config === "string" ? config : JSON.stringify(config, null, 2));
  if (options.project !== undefined) setProject(options.project);
  const open = (projectTrusted = true): ConfigStore => openConfig(place, { projectTrusted });
  return {
    ...world,
    place,
    setProject,
    /** As at the start, or after `/reload`. */
    open,
    /** As a new process would: only what is on disk is left. */
    restart(): ConfigStore {
      Reflect.deleteProperty(globalThis, MEMORY);
      return open();
    },
    problems: ({ problems }: Config) =>
      problems.map(({ severity, file, line, message }) => [
        severity,
        relative(world.home, file),
        line,
        message,
      ]),
  };
}

/** The verdict on each command, in one string. `ask!` is an ask that only a human clears. */
export function verdicts({ policy }: Config, ...commands: string[]): string {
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
