import { randomUUID } from "node:crypto";
import { canonical } from "../disk.ts";
import type { Workspace } from "../host/host.ts";
import { agentLocations, type ConfigLocation, configLocation, legacyLocation, nameOf } from "./location.ts";
import type { State, Version } from "./state.ts";
import { readContent, textOf } from "./watch.ts";

/** Tracks the accepted version of each project file. Any other version can only tighten the policy. */
export interface Acceptance {
  /** Returns the accepted version, as the same object until it changes. `text` is what the file holds now. */
  inForce(location: ConfigLocation, text: string | null): Version;
  /** Saves the accepted version on disk, so that a process started later does not trust the changed file. */
  hold(location: ConfigLocation): void;
  /** Records that the file means the same as the accepted version, although its text may differ. */
  keepEquivalent(location: ConfigLocation, text: string | null): void;
  /** Records that a human accepted this version. */
  accept(location: ConfigLocation, version: Omit<Version, "revision">): void;
  /** Every project file that exists, or whose removal a human has not accepted yet. */
  locations(): ConfigLocation[];
}

interface ProjectVersions {
  /** Whether pi's trust in the project covered the files that were there at the start. */
  readonly isCoveredByTrust: boolean;
  readonly versions: Map<string, Version>;
}

// The versions are kept in a global, because `/reload` and `/new` open a new store and must not accept a change.
const PROJECTS_KEY: unique symbol = Symbol.for("@pi-permissions/pi-permission-system:project-files");

export function openAcceptance({ cwd, host }: Workspace, state: State, savesState: boolean): Acceptance {
  const globals: typeof globalThis & { [PROJECTS_KEY]?: Map<string, ProjectVersions> } = globalThis;
  globals[PROJECTS_KEY] ??= new Map();
  const projects = savesState ? globals[PROJECTS_KEY] : new Map<string, ProjectVersions>();
  const key = `${host.layout.stateDirectory}\0${canonical(cwd)}`;
  const known = projects.get(key);
  const project = known ?? { isCoveredByTrust: host.isTrustDecided(), versions: new Map<string, Version>() };
  const { versions } = project;
  projects.set(key, project);

  const remember = (location: ConfigLocation, version: Version): Version => {
    versions.set(nameOf(location), version);
    return version;
  };
  const versionOf = (location: ConfigLocation, atStart: string | null = null): Version =>
    versions.get(nameOf(location)) ??
    remember(location, firstVersion(state, nameOf(location), atStart, project.isCoveredByTrust));
  const locations = (): ConfigLocation[] => [
    legacyLocation(host.layout, "project"),
    configLocation(host.layout, "project"),
    ...agentLocations(host.layout, "project", [...versions.keys(), ...state.held()]),
  ];
  if (!known) for (const location of locations()) versionOf(location, textOf(readContent(location.file)));

  return {
    locations,
    inForce(location, text) {
      const version = versionOf(location);
      if (version.text === text && version.unaccepted === undefined) return version;
      const accepted = state.read(nameOf(location), "accepted");
      return accepted && accepted.revision !== version.revision ? remember(location, accepted) : version;
    },
    hold: (location) => state.write(nameOf(location), "held", versionOf(location)),
    keepEquivalent(location, text) {
      const { revision, ...version } = versionOf(location);
      if (version.text !== text || version.unaccepted !== undefined) remember(location, { text, revision });
      state.remove(nameOf(location), "held");
    },
    accept(location, version) {
      const accepted = { ...version, revision: randomUUID() };
      state.write(nameOf(location), "accepted", accepted);
      // The revision is read back so that, if the write failed, the older record on disk is not taken for a newer one.
      remember(location, { ...accepted, revision: state.read(nameOf(location), "accepted")?.revision ?? "" });
    },
  };
}

function firstVersion(state: State, name: string, text: string | null, isCoveredByTrust: boolean): Version {
  const accepted = state.read(name, "accepted");
  const revision = accepted?.revision ?? "";
  const held = state.read(name, "held");
  if (held?.revision === revision) return held;
  if (isCoveredByTrust || text === null || text === accepted?.text) return { text, revision };
  return { text: accepted?.text ?? null, unaccepted: text, revision };
}
