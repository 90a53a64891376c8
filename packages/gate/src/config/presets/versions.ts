/** Tells from a config's content which preset it came from, and what that preset has gained since. */
import { type Config, PRESETS, type PresetName, presetConfig } from "@pi-permissions/policy-core";
import { isMapping } from "../document.ts";

/** A setting or a rule: the keys that lead to it in a config, and its value. */
export interface Entry {
  readonly path: readonly string[];
  readonly value: unknown;
}

export interface Origin {
  readonly preset: PresetName;
  /** Whether this entry of today's preset is later than the version that the config came from. */
  isNew(entry: Entry): boolean;
}

/**
 * What each version of the presets added, oldest first: settings, whole surfaces, and a surface's patterns. A new
 * version needs a row here, its own `SIGNS_OF_TODAY`, and its predecessor's text in `test/older-presets`.
 */
const VERSIONS: readonly Readonly<Record<string, true | readonly string[]>>[] = [
  {
    maskSecrets: true,
    checkpoints: true,
    irreversible: true,
    path: `*.envrc *.dev.vars *.dev.vars.* *.dev.vars.example *.pem *cert.pem *chain.pem */ca.pem *bundle.pem
      *public.pem *.key *.p12 *.pfx *.ppk *.tfstate *.tfstate.backup */id_dsa */credentials.json */.credentials.json
      */service-account.json */secrets.json */secrets.toml */secrets.yaml */secrets.yml */templates/secrets.yaml
      */.htpasswd */.pgpass */.my.cnf */.pypirc */.vault-token */.terraformrc */.terraform.d/credentials*
      */.cargo/credentials* */.gem/credentials */.codex/auth.json */.config/git/credentials
      */.config/rclone/rclone.conf */.password-store/* */.local/share/keyrings/* */Library/Keychains/* /proc/*environ`.split(
      /\s+/,
    ),
  },
  {
    bashCwd: true,
    bash: ["@file-changes", "@git-local"],
    path: ["*"],
    path_load: true,
    path_write: ["*/.git/commondir", "*/.git/*config.worktree"],
    external_directory_read: true,
  },
];

/** How the first comment of each preset has always begun. */
const HEADINGS: Readonly<Record<PresetName, string>> = {
  strict: "// strict: the agent may read",
  balanced: "// balanced: the agent may read",
  auto: "// auto: as balanced",
  open: "// open: everything runs",
};

/** Only today's presets have these texts, so one of them tells the version even if most of the rules were removed. */
const SIGNS_OF_TODAY = [
  "// balanced: the agent may read, edit and commit",
  "// The bash tool takes a",
  "// With your approval, a program may take in",
  '"*/.git/*config.worktree"',
];

/** The share of a preset's first rules that a config without its heading has to hold. */
const LEAST_SHARE = 0.75;
/** A user may have thought of a few of a version's additions, but not of this many. */
const TELLING_COUNT = 8;

/** It is undefined for a config that the user wrote from nothing. */
export function originOf(config: Config, text = ""): Origin | undefined {
  const fits = (Object.keys(PRESETS) as PresetName[]).flatMap((preset) => {
    const entries = entriesOf(presetConfig(preset));
    const first = entries.filter((entry) => versionOf(preset, entry) < 0);
    const held = first.filter(({ path, value }) => valueAt(config, path) === value).length;
    const isNamed = text.includes(HEADINGS[preset]);
    const score = isNamed ? Infinity : held - (first.length - held);
    return isNamed || held >= first.length * LEAST_SHARE ? { preset, entries, score } : [];
  });
  const [best] = fits.toSorted((a, b) => b.score - a.score);
  if (!best) return undefined;
  const { preset, entries } = best;
  if (SIGNS_OF_TODAY.some((sign) => text.includes(sign))) return { preset, isNew: () => false };
  const version = VERSIONS.findLastIndex((_added, index) => {
    const added = entries.filter((entry) => versionOf(preset, entry) === index);
    const held = added.filter(({ path }) => valueAt(config, path) !== undefined);
    return held.length >= Math.min(added.length / 2, TELLING_COUNT);
  });
  return { preset, isNew: (entry) => versionOf(preset, entry) > version };
}

/** The index of the version that added the entry, or -1 if the preset has always had it. */
function versionOf(preset: PresetName, entry: Entry): number {
  // This preset came with the last version.
  if (preset === "auto") return -1;
  return VERSIONS.findIndex(
    ({ [subjectOf(entry)]: added }) => added === true || added?.includes(entry.path[2] ?? ""),
  );
}

/** The name of the setting, or the surface of the rule. */
export function subjectOf({ path: [key = "", surface] }: Entry): string {
  return surface ?? key;
}

export function entriesOf({ examples: _examples, ...config }: Config): Entry[] {
  const within = (value: unknown, path: readonly string[]): Entry[] =>
    isMapping(value)
      ? Object.entries(value).flatMap(([key, inner]) => within(inner, [...path, key]))
      : [{ path, value }];
  return within(config, []);
}

export function valueAt(config: Config, path: readonly string[]): unknown {
  return path.reduce<unknown>((value, key) => (isMapping(value) ? value[key] : undefined), config);
}
