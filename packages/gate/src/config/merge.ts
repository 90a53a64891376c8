import {
  createPolicy,
  type Example,
  lintPolicy,
  type Policy,
  type Scope,
  type Settings,
  type Trust,
} from "@pi-permissions/policy-core";
import { isDirectory } from "../disk.ts";
import type { ConfigScope, Layout, ScopeLayout } from "../host/host.ts";
import type { Files } from "./files.ts";
import type { LoadedFile } from "./load.ts";
import { ruleScopeOf } from "./location.ts";
import { layerOf } from "./parse.ts";
import type { Problem } from "./problem.ts";
import { mergeSettings } from "./settings.ts";

/** Everything that the policy files say, for one agent at one moment. */
export interface MergedConfig {
  readonly policy: Policy;
  readonly settings: Settings;
  readonly problems: readonly Problem[];
  /** There is no global config and no rule anywhere else, so everything asks. */
  readonly unconfigured: boolean;
  /** The scopes whose files count. */
  readonly scopes: readonly ConfigScope[];
  /** The scopes in which a grant can be saved, narrowest first. */
  readonly saveScopes: readonly ConfigScope[];
  /** The files that exist or still count, in the order of their scopes. */
  readonly files: readonly PolicyFile[];
  /** The other directories in which policy files are looked for: those above the project, and other projects. */
  readonly otherDirectories?:
    | readonly { readonly directory: string; readonly layout: ScopeLayout }[]
    | undefined;
}

interface PolicyFile {
  readonly file: string;
  readonly scope: Scope;
  readonly trust: Trust;
  readonly examples: readonly (Example & { readonly line: number | undefined })[];
}

export function mergeFiles(
  { cwd, home, host, scopes, sources }: Files,
  loaded: readonly LoadedFile[],
  otherProblems: readonly Problem[],
): MergedConfig {
  const withRules = loaded.filter(({ location }) => location.kind !== "legacy");
  const layers = withRules.flatMap(({ versions }) =>
    versions.map(({ parsed, trust }) => layerOf(parsed, trust)),
  );
  const hasGlobal = withRules.some(({ location, exists }) => ruleScopeOf(location) === "global" && exists);
  const faultless = withRules.filter(({ current }) => !current.faulty).map(({ current }) => layerOf(current));
  const warnings = lintPolicy(faultless, { cwd, home, isDirectory }).map(
    ({ file = "", line, message }): Problem => ({ severity: "warning", file, line, message }),
  );
  // One broken link can hide several files, and is reported for the first.
  const isReported = (file: LoadedFile): boolean =>
    file.brokenLink === undefined ||
    file === (withRules.find(({ brokenLink }) => brokenLink === file.brokenLink) ?? file);
  const reported = loaded.filter(isReported);
  const policy = createPolicy(layers, { cwd, home });
  return {
    policy,
    settings: mergeSettings(loaded.flatMap(({ versions }) => versions)),
    problems: [
      ...reported.flatMap((file) => problemsOf(file, host.layout)),
      ...warnings,
      ...missingSandbox(policy, loaded),
      ...otherProblems,
    ],
    unconfigured: !hasGlobal && layers.length === 0,
    scopes,
    // While any file is faulty, a saved allow would only ask again.
    saveScopes: layers.some(({ trust }) => trust === "faulty") ? [] : scopes.toReversed(),
    files: withRules.filter(({ exists, versions }) => exists || versions.length > 0).map(policyFile),
    otherDirectories: sources.flatMap(({ directory, layout }) =>
      directory === undefined ? [] : { directory, layout },
    ),
  };
}

/** A file that says `"sandbox": "off"` has made that choice, so it gets no warning. */
function missingSandbox({ rules }: Policy, loaded: readonly LoadedFile[]): Problem[] {
  const rule = rules.find(({ pattern }) => pattern === "@contained");
  if (!rule?.file || loaded.some(({ current }) => current.faulty || "sandbox" in current.config)) return [];
  const message =
    '"@contained" matches nothing without a sandbox. Add "sandbox": "auto" beside "permission".';
  return [{ severity: "warning", file: rule.file, line: rule.line, message }];
}

function problemsOf(
  { location, exists, brokenLink, problems }: LoadedFile,
  layout: Layout,
): readonly Problem[] {
  if (location.kind !== "legacy" || !exists || brokenLink) return problems;
  const move = `Move its rules and settings to ${layout[location.scope].configFile}, then delete it.`;
  const message = `The rules in this old file are not read, only its settings. ${move}`;
  return [{ severity: "warning", file: location.file, message }, ...problems];
}

function policyFile({ location, current, versions }: LoadedFile): PolicyFile {
  const examples = (current.config.examples ?? []).map((example, index) => ({
    ...example,
    line: current.locate(["examples", index])?.line,
  }));
  return {
    file: location.file,
    scope: ruleScopeOf(location),
    trust: versions.at(-1)?.trust ?? "trusted",
    examples,
  };
}
