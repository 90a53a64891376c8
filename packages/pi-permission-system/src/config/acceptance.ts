import { randomUUID } from "node:crypto";
import type { Place } from "./layout.ts";
import { agentSlots, configSlot, legacySlot, nameOf, type Slot } from "./slot.ts";
import type { Records, Version } from "./state.ts";
import { canonical, isTrustDecided } from "./trust.ts";
import { readContent, textOf } from "./watch.ts";

/** Which version of each project file somebody stands behind. Any other version only tightens. */
export interface Acceptance {
  /** The same object for as long as the answer is the same. `text` is what the file holds now. */
  inForce(slot: Slot, text: string | null): Version;
  /** Leaves a note for other processes, which would otherwise start from the changed file. */
  hold(slot: Slot): void;
  /** The file says what the version in force says, though perhaps in other words. */
  settle(slot: Slot, text: string | null): void;
  /** A human stands behind this version. */
  accept(slot: Slot, version: Omit<Version, "revision">): void;
  /** Every project file that exists, or whose absence waits for a human. */
  slots(): Slot[];
}

interface Memory {
  /** Whether pi's trust in the project covered the files that were there at the start. */
  readonly covered: boolean;
  readonly versions: Map<string, Version>;
}

// `/reload` evaluates this module again and `/new` opens another store. Neither is a human's yes.
const MEMORY: unique symbol = Symbol.for("@pi-permissions/pi-permission-system:project-files");

export function openAcceptance(place: Place, records: Records, readOnly: boolean): Acceptance {
  const host: typeof globalThis & { [MEMORY]?: Map<string, Memory> } = globalThis;
  host[MEMORY] ??= new Map();
  const projects = readOnly ? new Map<string, Memory>() : host[MEMORY];
  const key = `${place.agentDir}\0${canonical(place.cwd)}`;
  const known = projects.get(key);
  const memory = known ?? { covered: isTrustDecided(place), versions: new Map<string, Version>() };
  const { versions } = memory;
  projects.set(key, memory);

  const remember = (slot: Slot, version: Version): Version => {
    versions.set(nameOf(slot), version);
    return version;
  };
  const versionOf = (slot: Slot, atStart: string | null = null): Version =>
    versions.get(nameOf(slot)) ??
    remember(slot, firstVersion(records, nameOf(slot), atStart, memory.covered));
  const slots = (): Slot[] => [
    legacySlot(place, "project"),
    configSlot(place, "project"),
    ...agentSlots(place, "project", [...versions.keys(), ...records.held()]),
  ];
  if (!known) for (const slot of slots()) versionOf(slot, textOf(readContent(slot.file)));

  return {
    slots,
    inForce(slot, text) {
      const version = versionOf(slot);
      if (version.text === text && version.unaccepted === undefined) return version;
      const accepted = records.read(nameOf(slot), "accepted");
      return accepted && accepted.revision !== version.revision ? remember(slot, accepted) : version;
    },
    hold: (slot) => records.write(nameOf(slot), "held", versionOf(slot)),
    settle(slot, text) {
      const { revision, ...version } = versionOf(slot);
      if (version.text !== text || version.unaccepted !== undefined) remember(slot, { text, revision });
      records.remove(nameOf(slot), "held");
    },
    accept(slot, version) {
      const accepted = { ...version, revision: randomUUID() };
      records.write(nameOf(slot), "accepted", accepted);
      // If that write failed, the older record on disk must not pass for a newer one.
      remember(slot, { ...accepted, revision: records.read(nameOf(slot), "accepted")?.revision ?? "" });
    },
  };
}

function firstVersion(records: Records, name: string, text: string | null, covered: boolean): Version {
  const accepted = records.read(name, "accepted");
  const revision = accepted?.revision ?? "";
  const held = records.read(name, "held");
  if (held?.revision === revision) return held;
  if (covered || text === null || text === accepted?.text) return { text, revision };
  return { text: accepted?.text ?? null, unaccepted: text, revision };
}
