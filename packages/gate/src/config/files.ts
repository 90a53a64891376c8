import { dirname } from "node:path";
import { canonical } from "../disk.ts";
import type { ConfigScope, Workspace } from "../host/host.ts";
import { type Acceptance, openAcceptance } from "./acceptance.ts";
import { removeLeftovers } from "./leftovers.ts";
import { followAccepted, followTrusted, type LoadedFile, type Loader } from "./load.ts";
import {
  agentLocation,
  agentsDirectoryLocation,
  type ConfigLocation,
  isAgentFile,
  isAgentName,
  type Source,
  sharedLocations,
} from "./location.ts";
import { isBlank } from "./parse.ts";
import type { Problem } from "./problem.ts";
import { findSources } from "./sources.ts";
import { openState, type State } from "./state.ts";
import { moveStateIfUnsafe, stateDirectoryOf } from "./state-directory.ts";
import type { Look } from "./watch.ts";

export interface ConfigOptions {
  /**
   * How far the project's own policy files count. The default is `trusted` if the host trusts the project, and
   * otherwise `tighten-only`.
   * - `trusted`: in full, but a change made while the gate is open can only tighten until a human accepts it.
   * - `as-is`: in full and as they are now. This is for a human who asks what the files say.
   * - `tighten-only`: they can make a verdict stricter, and never looser.
   * - `ignored`: not at all. The files above the project count as they do under `trusted`.
   * - `global-only`: not at all, and nor do the files above the project.
   * - `project-only`: as under `as-is`, but without any global file or local config, so the same for every teammate.
   */
  readonly projectFiles?: ProjectFiles | undefined;
  /**
   * The directories of other projects. Their policy files, and those above them, can only tighten the policy. Relative
   * patterns start at the directory that each file belongs to.
   */
  readonly otherProjects?: readonly string[] | undefined;
  /** Record the last good and the accepted version of each file on disk, for later processes. */
  readonly savesState?: boolean | undefined;
  /**
   * A file to read in place of one scope's config, to try it out. A `.md` file stands in for the scope's agent file.
   * With `bytes`, the file is only its name.
   */
  readonly substitute?:
    | { readonly scope: ConfigScope; readonly file: string; readonly bytes?: Uint8Array | undefined }
    | undefined;
}

/** The policy files of one project. */
export interface Files extends Workspace {
  /** The scopes whose files count. */
  readonly scopes: readonly ConfigScope[];
  /** The sources whose files count, in the order in which they merge. */
  readonly sources: readonly Source[];
  /** The sources that can be saved to. */
  readonly own: Readonly<Record<ConfigScope, Source>>;
  /** Undefined if the file needs no acceptance, or does not count. */
  acceptanceOf(location: ConfigLocation): Acceptance | undefined;
  /** Every file that could have a change to accept. */
  acceptable(): ConfigLocation[];
  load(location: ConfigLocation, look?: Look): LoadedFile;
  /** The files that apply to an agent, in the order in which they merge. */
  locationsFor(agent: string | null): ConfigLocation[];
  /** Says why the state could not be saved, if that has happened. */
  unsaved(): Problem | undefined;
  /** Says why some files do not count for an agent. */
  skipped(agent: string | null): Problem[];
}

/** Agent names come from outside, so whatever is cached for each name needs a limit. */
export const CACHE_LIMIT = 256;

type ProjectFiles = "trusted" | "as-is" | "tighten-only" | "ignored" | "global-only" | "project-only";

/** How a source's files count. Under `accepted`, only the version that a human has accepted counts in full. */
type Treatment = "accepted" | "trusted" | "tighten-only" | "skipped";

const TREATMENTS: Readonly<Record<ProjectFiles, Readonly<Record<Source["role"], Treatment>>>> = {
  trusted: { global: "accepted", above: "accepted", project: "accepted", other: "tighten-only" },
  "as-is": { global: "trusted", above: "trusted", project: "trusted", other: "tighten-only" },
  "tighten-only": {
    global: "accepted",
    above: "tighten-only",
    project: "tighten-only",
    other: "tighten-only",
  },
  ignored: { global: "accepted", above: "accepted", project: "skipped", other: "tighten-only" },
  "global-only": { global: "trusted", above: "skipped", project: "skipped", other: "skipped" },
  "project-only": { global: "skipped", above: "trusted", project: "trusted", other: "skipped" },
};

interface OpenSource {
  readonly state: State;
  readonly acceptance: Acceptance | undefined;
  readonly treatment: Treatment;
}

export function openFiles(workspace: Workspace, options: ConfigOptions): Files {
  const { cwd, host } = workspace;
  const { projectFiles = host.trustsProject() ? "trusted" : "tighten-only", savesState = false } = options;
  const { all, own, isInRepository } = findSources(workspace, options.otherProjects ?? []);
  const treatments = TREATMENTS[projectFiles];
  const sources = all.filter(({ role }) => treatments[role] !== "skipped");
  const realCwd = canonical(cwd);
  if (savesState) {
    moveStateIfUnsafe(workspace, isInRepository);
    for (const file of sources.flatMap(savedFilesOf)) removeLeftovers(canonical(file));
  }

  const open = (source: Source): OpenSource => {
    const { role, directory = realCwd } = source;
    const treatment = treatments[role];
    const writes = savesState && (role === "global" || treatment === "accepted");
    // The state is keyed by the project's directory, since the `.pi` in it may not exist yet.
    const state = openState(
      () => stateDirectoryOf(host.layout),
      role === "global" ? "global" : directory,
      writes,
    );
    if (treatment !== "accepted") return { state, treatment, acceptance: undefined };
    const acceptance = openAcceptance(
      [host.layout.stateDirectory, role, directory].join("\0"),
      source,
      state,
      {
        savesState,
        isCoveredByTrust: () => role === "global" || (role === "project" && host.isTrustDecided()),
        isExposed: ({ file }) => role !== "global" || isInRepository(file),
      },
    );
    return { state, treatment, acceptance };
  };
  const global = open(own.global);
  const projects = new Map(
    all.filter(({ role }) => role !== "global").map((one) => [one.directory, open(one)]),
  );
  const opened = [global, ...projects.values()];
  const sourceOf = ({ scope, directory }: ConfigLocation): OpenSource | undefined =>
    scope === "global" ? global : projects.get(directory);

  const configsOf = (source: Source): ConfigLocation[] =>
    sharedLocations(source).filter(
      ({ file }) => projectFiles !== "project-only" || file !== source.layout.localConfigFile,
    );

  // A file that is read anyway stands in for nothing.
  const isFound = sources
    .flatMap(configsOf)
    .some(({ kind, file }) => kind === "config" && file === options.substitute?.file);
  const substitute = isFound ? undefined : options.substitute;
  const substituted = (location: ConfigLocation): ConfigLocation =>
    substitute && standsIn(substitute.file, location, own[substitute.scope])
      ? { ...location, ...substitute, isDirectory: false }
      : location;

  const follow = (location: ConfigLocation): Loader => {
    const { state, acceptance, treatment } = sourceOf(location) ?? global;
    const isPlain =
      location.isDirectory || (location.scope === "global" && location.file === substitute?.file);
    if (acceptance && !isPlain) return followAccepted(location, state, acceptance);
    return followTrusted(location, state, treatment === "tighten-only" ? treatment : "trusted");
  };
  const loaders = { global: new Map<string, Loader>(), project: new Map<string, Loader>() };
  const load: Files["load"] = (location, look) => {
    const known = loaders[location.scope];
    if (known.size > CACHE_LIMIT) known.clear();
    const loader = known.get(location.file) ?? follow(location);
    known.set(location.file, loader);
    return loader(look);
  };
  const locationsIn = (among: readonly Source[], agent: string | null): ConfigLocation[] => [
    ...among.flatMap(configsOf).map(substituted),
    ...among
      .map((source) =>
        agent && isAgentName(agent) ? agentLocation(source, agent) : agentsDirectoryLocation(source),
      )
      .map(substituted),
  ];

  return {
    ...workspace,
    scopes: (["global", "project"] as const).filter((scope) => sources.includes(own[scope])),
    sources,
    own,
    load,
    acceptanceOf: (location) => sourceOf(location)?.acceptance,
    acceptable: () => opened.flatMap(({ acceptance }) => acceptance?.locations() ?? []),
    locationsFor: (agent) => locationsIn(sources, agent),
    unsaved: () => opened.find(({ state }) => state.failure())?.state.failure(),
    skipped(agent) {
      const untrusted = all.filter((source) => source === own.project && !sources.includes(source));
      const problems = locationsIn(untrusted, agent)
        .filter((location) => !isBlank(load(location).current))
        .map(untrustedFile);
      return agent && !isAgentName(agent)
        ? [...problems, unusableName(host.layout.global.directory, agent)]
        : problems;
    },
  };
}

/** The files of a source that the gate may have saved to. */
function savedFilesOf({ role, layout }: Source): string[] {
  if (role === "other") return [];
  return [layout.configFile, layout.localConfigFile].filter((file) => file !== undefined);
}

/** An agent file stands in for the agent files of the source, and any other file for its config. */
function standsIn(file: string, location: ConfigLocation, { layout }: Source): boolean {
  return isAgentFile(file)
    ? [location.file, dirname(location.file)].includes(layout.agentsDirectory)
    : location.file === layout.configFile;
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
