import { type Acceptance, openAcceptance } from "./acceptance.ts";
import { type ConfigScope, type Place, scopeDirectory, stateDirectory } from "./layout.ts";
import type { Problem } from "./problem.ts";
import { followProject, followTrusted, type Reading } from "./reading.ts";
import { agentSlot, configSlot, isAgentName, legacySlot, type Slot } from "./slot.ts";
import { isBlank } from "./source.ts";
import { openRecords, type Records } from "./state.ts";
import { canonical } from "./trust.ts";

export interface ConfigOptions {
  readonly projectTrusted: boolean;
  /** Count the project's files as they are now, as a human who asks about them on the command line expects. */
  readonly projectAccepted?: boolean | undefined;
  /** Leave no record on disk. */
  readonly readOnly?: boolean | undefined;
  /** A file to read in place of one scope's config, to try it out. */
  readonly substitute?: { readonly scope: ConfigScope; readonly file: string } | undefined;
}

/** The policy files of one session. */
export interface Files {
  readonly place: Place;
  /** The scopes whose files count. */
  readonly homes: readonly ConfigScope[];
  /** Undefined where the project's files need no acceptance, or do not count. */
  readonly acceptance: Acceptance | undefined;
  read(slot: Slot): Reading;
  /** The files that bear on an agent, in the order of their scopes. */
  slotsFor(agentName: string | null, homes?: readonly ConfigScope[]): Slot[];
  /** Why some files do not count for it. */
  skipped(agentName: string | null): Problem[];
}

/** Agent names come from outside, so what is kept for each must be bounded. */
export const MOST_KEPT = 256;

export function openFiles(place: Place, options: ConfigOptions): Files {
  const { projectTrusted, projectAccepted, readOnly = false, substitute } = options;
  const directory = (home: ConfigScope): string => canonical(scopeDirectory(place, home));
  const hasProject = directory("project") !== directory("global");
  const homes: ConfigScope[] = hasProject && projectTrusted ? ["global", "project"] : ["global"];
  const stateDir = stateDirectory(place.agentDir);
  const records: Record<ConfigScope, Records> = {
    global: openRecords(stateDir, "global", readOnly),
    // Named after the project, since its `.pi` may not exist yet.
    project: openRecords(stateDir, canonical(place.cwd), readOnly),
  };
  const guarded = homes.includes("project") && !projectAccepted;
  const acceptance = guarded ? openAcceptance(place, records.project, readOnly) : undefined;
  const followers = new Map<string, () => Reading>();

  const follow = (slot: Slot): (() => Reading) => {
    if (slot.home === "global") return followTrusted(slot, records.global);
    if (acceptance) return followProject(slot, records.project, acceptance);
    return followTrusted(slot, openRecords(stateDir, canonical(place.cwd), true));
  };
  const read = (slot: Slot): Reading => {
    if (followers.size > MOST_KEPT) followers.clear();
    const follower = followers.get(slot.file) ?? follow(slot);
    followers.set(slot.file, follower);
    return follower();
  };
  const config = (home: ConfigScope): Slot =>
    substitute?.scope === home ? { kind: "config", home, file: substitute.file } : configSlot(place, home);
  const slotsFor: Files["slotsFor"] = (agentName, among = homes) => [
    ...among.flatMap((home) => [legacySlot(place, home), config(home)]),
    ...(agentName && isAgentName(agentName) ? among.map((home) => agentSlot(place, home, agentName)) : []),
  ];

  return {
    place,
    homes,
    acceptance,
    read,
    slotsFor,
    skipped(agentName) {
      const untrusted = hasProject && !projectTrusted ? slotsFor(agentName, ["project"]) : [];
      const problems = untrusted.filter((slot) => !isBlank(read(slot).current)).map(untrustedFile);
      return agentName && !isAgentName(agentName) ? [...problems, unusableName(place, agentName)] : problems;
    },
  };
}

function untrustedFile({ file }: Slot): Problem {
  const message =
    "Skipped, because pi does not trust this project. Use /trust in pi, or start it with --approve.";
  return { severity: "warning", file, message, skipped: true };
}

function unusableName(place: Place, name: string): Problem {
  const message = `The agent's name ${JSON.stringify(name.slice(0, 80))} is no file name, so no agent file applies.`;
  return { severity: "warning", file: place.agentDir, message };
}
