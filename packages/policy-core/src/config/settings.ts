import type { Config } from "./schema.ts";

/** The keys that load but have no effect, and what to tell whoever set them. */
export const IGNORED_KEYS = {
  toolInputPreviewMaxLength: "promptFieldMaxWidth sets the width of a preview",
  toolTextSummaryMaxLength: "promptFieldMaxWidth sets the width of a preview",
  permissionDialogKeys: "the dialog's keys are fixed",
  wrapperFloors: "the command inside a wrapper is always judged",
} as const satisfies Partial<Record<keyof Config, string>>;

type NoSetting = "$schema" | "permission" | "examples" | keyof typeof IGNORED_KEYS;

/** Everything in a config that is not a rule, with the defaults filled in. */
export interface Settings extends Readonly<Required<Omit<Config, NoSetting | "promptTimeoutMs" | "judge">>> {
  readonly promptTimeoutMs: number | undefined;
  readonly judge: {
    readonly mode: "shadow" | "enforce";
    readonly model?: string | undefined;
    readonly timeoutMs: number;
  };
}

export const DEFAULT_SETTINGS: Settings = {
  yoloMode: false,
  debugLog: false,
  permissionReviewLog: true,
  doublePressToConfirm: true,
  bashCwd: false,
  forwardingTimeoutMs: 600_000,
  promptMaxRows: 24,
  promptFieldMaxWidth: 400,
  promptTimeoutMs: undefined,
  promptNotifications: [],
  reviewLogFieldMaxWidth: 1000,
  piInfrastructureReadPaths: [],
  authorizerChain: [],
  shellTools: {},
  commandEffects: {},
  judge: { mode: "shadow", timeoutMs: 15_000 },
};

/** Later configs win. `shellTools` and `commandEffects` merge by their top keys; the rest is replaced. */
export function settingsOf(configs: readonly Config[]): Settings {
  return configs.reduce(overlay, DEFAULT_SETTINGS);
}

function overlay(settings: Settings, config: Config): Settings {
  const given = Object.entries(config).filter(
    ([key, value]) => key in DEFAULT_SETTINGS && value !== undefined,
  );
  return {
    ...settings,
    ...Object.fromEntries(given),
    shellTools: { ...settings.shellTools, ...config.shellTools },
    commandEffects: { ...settings.commandEffects, ...config.commandEffects },
    judge: config.judge ? { ...DEFAULT_SETTINGS.judge, ...config.judge } : settings.judge,
  };
}
