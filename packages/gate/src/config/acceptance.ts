import { randomUUID } from "node:crypto";
import { canonical } from "../disk.ts";
import type { Workspace } from "../host/host.ts";
import { agentLocations, type ConfigLocation, configLocation, legacyLocation, nameOf } from "./location.ts";
import type { State, Version } from "./state.ts";
import { readContent, textOf } from "./watch.ts";

/** Which version of each project file somebody stands behind. Any other version only tightens. */
export interface Acceptance {
  /** The same object for as long as the answer is the same. `text` is what the file holds now. */
  inForce(location: ConfigLocation, text: string | null): Version;
  /** Leaves a note for other processes, which would otherwise start from the changed file. */
  hold(location: ConfigLocation): void;
  /** The file says what the version in force says, though perhaps in other words. */
  keepEquivalent(location: ConfigLocation, text: string | null): void;
  /** A human stands behind this version. */
  accept(location: ConfigLocation, version: Omit<Version, "revision">): void;
  /** Every project file that exists, or whose absence waits for a human. */
  locations(): ConfigLocation[];
}

interface Memory {
  /** Whether pi's trust in the project covered the files that were there at the start. */
  readonly covered: boolean;
  readonly versions: Map<string, Version>;
}

// `/reload` evaluates this module again and `/new` opens another store. Neither is a human's yes.
const MEMORY: unique symbol = Symbol.for("@pi-permissions/pi-permission-system:project-files");

export function openAcceptance({ cwd, host }: Workspace, state: State, savesState: boolean): Acceptance {
  const globals: typeof globalThis & { [MEMORY]?: Map<string, Memory> } = globalThis;
  globals[MEMORY] ??= new Map();
  const projects = savesState ? globals[MEMORY] : new Map<string, Memory>();
  const key = `${host.layout.stateDirectory}\0${canonical(cwd)}`;
  const known = projects.get(key);
  const memory = known ?? { covered: host.isTrustDecided(), versions: new Map<string, Version>() };
  const { versions } = memory;
  projects.set(key, memory);

  const remember = (location: ConfigLocation, version: Version): Version => {
    versions.set(nameOf(location), version);
    return version;
  };
  const versionOf = (location: ConfigLocation, atStart: string | null = null): Version =>
    versions.get(nameOf(location)) ??
    remember(location, firstVersion(state, nameOf(location), atStart, memory.covered));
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
      // If that write failed, the older record on disk must not pass for a newer one.
      remember(location, { ...accepted, revision: state.read(nameOf(location), "accepted")?.revision ?? "" });
    },
  };
}

function firstVersion(state: State, name: string, text: string | null, covered: boolean): Version {
  const accepted = state.read(name, "accepted");
  const revision = accepted?.revision ?? "";
  const held = state.read(name, "held");
  if (held?.revision === revision) return held;
  if (covered || text === null || text === accepted?.text) return { text, revision };
  return { text: accepted?.text ?? null, unaccepted: text, revision };
}
