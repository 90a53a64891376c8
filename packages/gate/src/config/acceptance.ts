import { randomUUID } from "node:crypto";
import { agentLocations, type ConfigLocation, nameOf, type Source, sharedLocations } from "./location.ts";
import type { State, Version } from "./state.ts";
import { contentText, readContent } from "./watch.ts";

/** Tracks the accepted version of each file of one source. Any other version can only tighten the policy. */
export interface Acceptance {
  /** Call this when the file's text has changed. If the agent could not have changed it, the new text is in force. */
  notice(location: ConfigLocation, text: string | null): void;
  /** Returns the accepted version, as the same object until it changes. `text` is what the file holds now. */
  inForce(location: ConfigLocation, text: string | null): Version;
  /** Saves the accepted version on disk, so that a process started later does not trust the changed file. */
  hold(location: ConfigLocation, waiting: string | null): void;
  /** Records that the file means the same as the accepted version, although its text may differ. */
  keepEquivalent(location: ConfigLocation, text: string | null): void;
  /** Records that a human accepted this version. */
  accept(location: ConfigLocation, version: Omit<Version, "revision">): void;
  /** Every file that exists, or whose removal a human has not accepted yet. */
  locations(): ConfigLocation[];
}

export interface AcceptanceOptions {
  readonly savesState: boolean;
  /** Whether the files that are there at the start count as accepted. */
  isCoveredByTrust(): boolean;
  /** Whether the agent's everyday work could change the file. */
  isExposed(location: ConfigLocation): boolean;
}

interface SourceVersions {
  readonly isCoveredByTrust: boolean;
  readonly versions: Map<string, Version>;
  /** The files that have been exposed at any time. Replacing one with a link to elsewhere is a change too. */
  readonly exposed: Set<string>;
}

// The versions are kept in a global, because `/reload` and `/new` open a new store and must not accept a change.
const PROJECTS_KEY: unique symbol = Symbol.for("@pi-permissions/pi-permission-system:project-files");

function processSources(): Map<string, SourceVersions> {
  const globals: typeof globalThis & { [PROJECTS_KEY]?: Map<string, SourceVersions> } = globalThis;
  globals[PROJECTS_KEY] ??= new Map();
  return globals[PROJECTS_KEY];
}

/** The versions of one source as plain data, for a subagent in another process. */
export interface PassedVersions {
  readonly key: string;
  readonly isCoveredByTrust: boolean;
  readonly versions: readonly [string, Version][];
  readonly exposed: readonly string[];
}

/** The sources of this process in which a change would wait for a human. */
export function knownVersions(): PassedVersions[] {
  return [...processSources()]
    .filter(([, { exposed }]) => exposed.size > 0)
    .map(([key, source]) => ({
      ...source,
      key,
      versions: [...source.versions],
      exposed: [...source.exposed],
    }));
}

export function adoptVersions(passed: readonly PassedVersions[]): void {
  const sources = processSources();
  for (const { key, isCoveredByTrust, versions, exposed } of passed.filter(({ key }) => !sources.has(key)))
    sources.set(key, { isCoveredByTrust, versions: new Map(versions), exposed: new Set(exposed) });
}

/** Stores with the same `key` share their versions. */
export function openAcceptance(
  key: string,
  source: Source,
  state: State,
  options: AcceptanceOptions,
): Acceptance {
  const sources = options.savesState ? processSources() : new Map<string, SourceVersions>();
  const known = sources.get(key);
  const { isCoveredByTrust, versions, exposed }: SourceVersions = known ?? {
    isCoveredByTrust: options.isCoveredByTrust(),
    versions: new Map(),
    exposed: new Set(),
  };
  sources.set(key, { isCoveredByTrust, versions, exposed });

  const isExposed = (location: ConfigLocation): boolean => {
    if (!exposed.has(location.file) && options.isExposed(location)) exposed.add(location.file);
    return exposed.has(location.file);
  };
  const remember = (location: ConfigLocation, version: Version): Version => {
    versions.set(nameOf(location), version);
    return version;
  };
  const versionOf = (location: ConfigLocation, atStart: string | null = null): Version =>
    versions.get(nameOf(location)) ??
    remember(location, firstVersion(state, nameOf(location), atStart, isCoveredByTrust));
  const locations = (): ConfigLocation[] => [
    ...sharedLocations(source),
    ...agentLocations(source, [...versions.keys(), ...state.held()]),
  ];
  if (!known) {
    const atStart = locations().filter(isExposed);
    const texts = new Map(
      atStart.map((location) => [nameOf(location), contentText(readContent(location.file))]),
    );
    state.followMove(texts);
    for (const location of atStart) versionOf(location, texts.get(nameOf(location)));
  }

  return {
    locations,
    notice(location, text) {
      // A hold that a session in another project has saved still counts.
      if (!isExposed(location)) remember(location, firstVersion(state, nameOf(location), text, true));
    },
    inForce(location, text) {
      const version = versionOf(location);
      if (version.text === text && version.unaccepted === undefined) return version;
      const accepted = state.read(nameOf(location), "accepted");
      return accepted && accepted.revision !== version.revision ? remember(location, accepted) : version;
    },
    hold: (location, waiting) => state.hold(nameOf(location), versionOf(location), waiting),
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
