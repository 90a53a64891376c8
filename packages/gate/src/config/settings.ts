import {
  type Config,
  DEFAULT_SETTINGS,
  type Settings,
  settingsOf,
  type Trust,
} from "@pi-permissions/policy-core";
import type { LoadedFile } from "./load.ts";
import type { ParsedFile } from "./parse.ts";

type Tighteners = {
  readonly [Key in keyof Settings]: (inForce: Settings[Key], wanted: Settings[Key]) => Settings[Key];
};

const either = (inForce: boolean, wanted: boolean): boolean => inForce || wanted;
const unchanged = <T>(inForce: T): T => inForce;
const alwaysWanted = <T>(_inForce: T, wanted: T): T => wanted;

const SANDBOX_LEVELS: readonly Settings["sandbox"][] = ["off", "auto", "required"];

export function higherSandbox(a: Settings["sandbox"], b: Settings["sandbox"]): Settings["sandbox"] {
  return SANDBOX_LEVELS.indexOf(b) > SANDBOX_LEVELS.indexOf(a) ? b : a;
}

/** What a file that may only tighten can do to each setting. A new setting does not compile without a row. */
const TIGHTENERS: Tighteners = {
  yoloMode: (inForce, wanted) => inForce && wanted,
  permissionReviewLog: either,
  debugLog: either,
  maskSecrets: either,
  checkpoints: either,
  sandbox: higherSandbox,
  doublePressToConfirm: either,
  // Less room would hide part of a call from the human or from the log.
  promptMaxRows: Math.max,
  promptFieldMaxWidth: Math.max,
  reviewLogFieldMaxWidth: Math.max,
  piInfrastructureReadPaths: (inForce, wanted) => inForce.filter((path) => wanted.includes(path)),
  // An authorizer may allow or deny, so neither adding nor removing one is safe.
  authorizerChain: unchanged,
  judge: unchanged,
  shellTools: unchanged,
  commandEffects: unchanged,
  // An ask that expires is refused, so no timeout loosens the policy.
  forwardingTimeoutMs: alwaysWanted,
  promptTimeoutMs: alwaysWanted,
  promptNotifications: alwaysWanted,
  bashCwd: alwaysWanted,
};

/** Merges the settings of files, given in the order of their scopes. */
export function mergeSettings(versions: LoadedFile["versions"]): Settings {
  const configs = (trust: Trust): Config[] =>
    versions.filter((version) => version.trust === trust).map(({ parsed }) => parsed.config);
  // While a file is faulty every call asks, so its shell tools can only make the denies apply to more calls.
  const shellTools = configs("faulty").map((config) => ({ shellTools: config.shellTools ?? {} }));
  const trusted = settingsOf([...shellTools, ...configs("trusted")]);
  const sandbox = sandboxOf(versions.filter(({ trust }) => trust === "trusted").map(({ parsed }) => parsed));
  return [...configs("tighten-only"), ...configs("faulty")].reduce(tighten, { ...trusted, sandbox });
}

/** A project's file can only raise this setting, even if it is trusted. */
function sandboxOf(files: readonly ParsedFile[]): Settings["sandbox"] {
  return files.reduce(
    (inForce, { location, config: { sandbox = inForce } }) =>
      location.scope === "global" ? sandbox : higherSandbox(inForce, sandbox),
    DEFAULT_SETTINGS.sandbox,
  );
}

function tighten(inForce: Settings, config: Config): Settings {
  const wanted = settingsOf([config]);
  const tightened = <Key extends keyof Settings>(key: Key): [Key, Settings[Key]] => [
    key,
    TIGHTENERS[key](inForce[key], wanted[key]),
  ];
  const given = (Object.keys(TIGHTENERS) as (keyof Settings)[]).filter((key) => key in config);
  return { ...inForce, ...Object.fromEntries(given.map(tightened)) };
}
