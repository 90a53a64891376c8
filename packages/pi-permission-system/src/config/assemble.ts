import {
  createPolicy,
  type Example,
  lintPolicy,
  type Policy,
  type Scope,
  type Settings,
} from "@pi-permissions/policy-core";
import { type ConfigScope, configFile, type Place } from "./layout.ts";
import type { Problem } from "./problem.ts";
import type { Reading } from "./reading.ts";
import { mergeSettings } from "./settings.ts";
import { scopeOf } from "./slot.ts";
import { layerOf, type Standing } from "./source.ts";

/** Everything that the policy files say, for one agent at one moment. */
export interface Config {
  readonly policy: Policy;
  readonly settings: Settings;
  readonly problems: readonly Problem[];
  /** There is no global config and no rule anywhere else, so everything asks. */
  readonly unconfigured: boolean;
  /** Where a grant can be saved. */
  readonly lasting: readonly ConfigScope[];
  /** The files that exist or still count, in the order of their scopes. */
  readonly files: readonly PolicyFile[];
}

interface PolicyFile {
  readonly file: string;
  readonly scope: Scope;
  readonly standing: Standing;
  readonly examples: readonly (Example & { readonly line: number | undefined })[];
}

export function assemble(place: Place, readings: readonly Reading[], more: readonly Problem[]): Config {
  const { home } = place;
  const modern = readings.filter(({ slot }) => slot.kind !== "legacy");
  const layers = modern.flatMap(({ parts }) =>
    parts.map(({ source, standing }) => layerOf(source, standing)),
  );
  const configs = modern.filter(({ slot }) => slot.kind === "config");
  const hasGlobal = configs.some(({ slot, exists }) => slot.home === "global" && exists);
  const sound = modern.filter(({ current }) => !current.faulty).map(({ current }) => layerOf(current));
  const lint = lintPolicy(sound, { home }).map(
    ({ file = "", line, message }): Problem => ({ severity: "warning", file, line, message }),
  );
  return {
    policy: createPolicy(layers, { home }),
    settings: mergeSettings(
      readings.flatMap(({ parts }) =>
        parts.map(({ source, standing }) => ({ config: source.config, standing })),
      ),
    ),
    problems: [...readings.flatMap((reading) => problemsOf(place, reading)), ...lint, ...more],
    unconfigured: !hasGlobal && layers.length === 0,
    // While any file is faulty, a saved allow would only ask again.
    lasting: layers.some(({ standing }) => standing === "faulty")
      ? []
      : configs.map(({ slot }) => slot.home).reverse(),
    files: modern.filter(({ exists, parts }) => exists || parts.length > 0).map(fileOf),
  };
}

function problemsOf(place: Place, { slot, exists, problems }: Reading): readonly Problem[] {
  if (slot.kind !== "legacy" || !exists) return problems;
  const move = `Move its rules and settings to ${configFile(place, slot.home)}, then delete it.`;
  const message = `The rules in this old file are not read, only its settings. ${move}`;
  return [{ severity: "warning", file: slot.file, message }, ...problems];
}

function fileOf({ slot, current, parts }: Reading): PolicyFile {
  const examples = (current.config.examples ?? []).map((example, index) => ({
    ...example,
    line: current.locate(["examples", index])?.line,
  }));
  return { file: slot.file, scope: scopeOf(slot), standing: parts.at(-1)?.standing ?? "trusted", examples };
}
