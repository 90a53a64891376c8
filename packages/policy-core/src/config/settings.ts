import * as v from "valibot";
import { type Config, JudgeSchema, SettingsSchema } from "./schema.ts";

/** Everything in a config that is not a rule, with the defaults filled in. */
export interface Settings
  extends Readonly<Omit<v.InferOutput<typeof SettingsSchema>, "promptTimeoutMs" | "judge">> {
  readonly promptTimeoutMs: number | undefined;
  readonly judge: Readonly<Omit<v.InferOutput<typeof JudgeSchema>, "model"> & { model?: string | undefined }>;
}

export const DEFAULT_SETTINGS: Settings = {
  ...v.getDefaults(SettingsSchema),
  judge: v.parse(JudgeSchema, {}),
};

/** Later configs win. `shellTools` and `commandEffects` merge by their top keys; the rest is replaced. */
export function settingsOf(configs: readonly Config[]): Settings {
  return configs.reduce(overlay, DEFAULT_SETTINGS);
}

function overlay(settings: Settings, config: Config): Settings {
  const given = Object.entries(config).filter(([key, value]) => key in settings && value !== undefined);
  return {
    ...settings,
    ...Object.fromEntries(given),
    shellTools: { ...settings.shellTools, ...config.shellTools },
    commandEffects: { ...settings.commandEffects, ...config.commandEffects },
    judge: config.judge ? { ...DEFAULT_SETTINGS.judge, ...config.judge } : settings.judge,
  };
}
