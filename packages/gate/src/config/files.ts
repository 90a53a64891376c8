import { canonical } from "../disk.ts";
import type { ConfigScope, Workspace } from "../host/host.ts";
import { type Acceptance, openAcceptance } from "./acceptance.ts";
import { followProject, followTrusted, type LoadedFile } from "./load.ts";
import {
  agentLocation,
  type ConfigLocation,
  configLocation,
  isAgentName,
  legacyLocation,
} from "./location.ts";
import { isBlank } from "./parse.ts";
import type { Problem } from "./problem.ts";
import { openState, type State } from "./state.ts";

export interface ConfigOptions {
  /**
   * How far the project's own policy files count. The default is `trusted` if the host trusts the project, and
   * otherwise `tighten-only`.
   * - `trusted`: in full, but a change made while the gate is open can only tighten until a human accepts it.
   * - `as-is`: in full and as they are now. This is for a human who asks what the files say.
   * - `tighten-only`: they can make a verdict stricter, and never looser.
   * - `ignored`: not at all.
   */
  readonly projectFiles?: "trusted" | "as-is" | "tighten-only" | "ignored" | undefined;
  /** Record the last good and the accepted version of each file on disk, for later processes. */
  readonly savesState?: boolean | undefined;
  /** A file to read in place of one scope's config, to try it out. */
  readonly substitute?: { readonly scope: ConfigScope; readonly file: string } | undefined;
}

/** The policy files of one project. */
export interface Files extends Workspace {
  /** The scopes whose files count. */
  readonly scopes: readonly ConfigScope[];
  /** Undefined if the project's files need no acceptance, or do not count. */
  readonly acceptance: Acceptance | undefined;
  load(location: ConfigLocation): LoadedFile;
  /** The files that apply to an agent, in the order of their scopes. */
  locationsFor(agent: string | null, scopes?: readonly ConfigScope[]): ConfigLocation[];
  /** Says why some files do not count for an agent. */
  skipped(agent: string | null): Problem[];
}

/** Agent names come from outside, so whatever is cached for each name needs a limit. */
export const CACHE_LIMIT = 256;

export function openFiles(workspace: Workspace, options: ConfigOptions): Files {
  const { cwd, host } = workspace;
  const { layout } = host;
  const {
    projectFiles = host.trustsProject() ? "trusted" : "tighten-only",
    savesState = false,
    substitute,
  } = options;
  const hasProject = canonical(layout.project.directory) !== canonical(layout.global.directory);
  const isIgnored = hasProject && projectFiles === "ignored";
  const scopes: ConfigScope[] = hasProject && !isIgnored ? ["global", "project"] : ["global"];
  const needsAcceptance = hasProject && projectFiles === "trusted";
  const state: Record<ConfigScope, State> = {
    global: openState(layout.stateDirectory, "global", savesState),
    // The state is keyed by the project's directory, since the `.pi` in it may not exist yet.
    project: openState(layout.stateDirectory, canonical(cwd), savesState && needsAcceptance),
  };
  const acceptance = needsAcceptance ? openAcceptance(workspace, state.project, savesState) : undefined;
  const loaders = new Map<string, () => LoadedFile>();

  const follow = (location: ConfigLocation): (() => LoadedFile) => {
    if (location.scope === "global") return followTrusted(location, state.global, "trusted");
    if (acceptance) return followProject(location, state.project, acceptance);
    return followTrusted(location, state.project, projectFiles === "as-is" ? "trusted" : "tighten-only");
  };
  const load: Files["load"] = (location) => {
    if (loaders.size > CACHE_LIMIT) loaders.clear();
    const loader = loaders.get(location.file) ?? follow(location);
    loaders.set(location.file, loader);
    return loader();
  };
  const config = (scope: ConfigScope): ConfigLocation =>
    substitute?.scope === scope ? { kind: "config", ...substitute } : configLocation(layout, scope);
  const locationsFor: Files["locationsFor"] = (agent, among = scopes) => [
    ...among.flatMap((scope) => [legacyLocation(layout, scope), config(scope)]),
    ...(agent && isAgentName(agent) ? among.map((scope) => agentLocation(layout, scope, agent)) : []),
  ];

  return {
    ...workspace,
    scopes,
    acceptance,
    load,
    locationsFor,
    skipped(agent) {
      const ignored = isIgnored ? locationsFor(agent, ["project"]) : [];
      const problems = ignored.filter((location) => !isBlank(load(location).current)).map(untrustedFile);
      return agent && !isAgentName(agent)
        ? [...problems, unusableName(layout.global.directory, agent)]
        : problems;
    },
  };
}

function untrustedFile({ file }: ConfigLocation): Problem {
  const message =
    "Skipped, because pi does not trust this project. Use /trust in pi, or start it with --approve.";
  return { severity: "warning", file, message, skipped: true };
}

function unusableName(file: string, name: string): Problem {
  const message = `The agent's name ${JSON.stringify(name.slice(0, 80))} is no file name, so no agent file applies.`;
  return { severity: "warning", file, message };
}
