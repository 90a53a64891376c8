/** The files that decide what the agent may do. Only a human may let it change them. */
import { join, sep } from "node:path";
import type { CautionAccess, PartialPathAccess, PathName } from "@pi-permissions/policy-core";
import { configFile, forwardingRoot, legacyFile, logsDirectory, scopeDirectory } from "../config/index.ts";
import type { Moment } from "./scene.ts";
import { childrenOf } from "./tree.ts";

/** How far a change to a path reaches. */
export type Change = "entry" | "writes-tree" | "removes-tree";

export interface Guard {
  check(path: PathName, change: Change, span?: CautionAccess["span"]): CautionAccess[];
  checkPartial(access: PartialPathAccess): CautionAccess[];
}

const POLICY = "the permission policy";
const AGENTS = "an agent definition";
const EXTENSION = "an extension of pi";
const PIS_FILES = "pi's files";
const SETTINGS = "pi's settings";

/** By their names in pi's agent directory, and in the `.pi` of any project, where a subagent may start. */
const IN_EITHER: Readonly<Record<string, string>> = {
  extensions: EXTENSION,
  npm: EXTENSION,
  git: EXTENSION,
  agents: AGENTS,
  "settings.json": SETTINGS,
  "mcp.json": SETTINGS,
};
const IN_AGENT_DIRECTORY: Readonly<Record<string, string>> = {
  ...IN_EITHER,
  bin: "a program that pi runs",
  "models.json": SETTINGS,
  "trust.json": "pi's trust in projects",
};

// A disk may ignore case, and a missing directory has no case on disk to go by.
const IN_ANY_PROJECT = /(?:^|[/\\])\.pi(?:[/\\]+([^/\\]+)|[/\\]*$)/gi;
const OWN_DIRECTORY = /pi-permission-system[/\\](?:config\.json|logs|state)|permission-forwarding/i;

/** Its two paths are keys: see `keyOf`. */
interface Guarded {
  readonly spelt: string;
  readonly real: string;
  readonly exists: boolean;
  readonly what: string;
}

/** It looks at the disk when it is first used, since most calls change nothing. */
export function createGuard(moment: Moment): Guard {
  let places: Guarded[] | undefined;
  const agentDirectory = (): string => moment.paths.resolve(moment.place.agentDir).path;
  const whatIsAt = (path: PathName, change: Change): string | undefined => {
    places ??= guardedPlaces(moment);
    const place = placeTouched(path, change, places, moment);
    const whole = path.real === agentDirectory() ? PIS_FILES : undefined;
    return place?.what ?? whole ?? inAnyProject(path.real) ?? inAnyProject(path.absolute);
  };
  return {
    check: (path, change, span) => caution(path.real, whatIsAt(path, change), span),
    checkPartial({ root, prefix, sources, suffix, span }) {
      const start = root ? `${root.real}/${prefix}` : prefix;
      const named = OWN_DIRECTORY.test(suffix) ? POLICY : (inAnyProject(suffix) ?? inAnyProject(start));
      const what = named ?? (root && whatIsAt(root, "entry"));
      return caution(start + sources.join("") + suffix, what, span);
    },
  };
}

function caution(value: string, what: string | undefined, span: CautionAccess["span"]): CautionAccess[] {
  return what ? [{ kind: "caution", caution: "protected", span, value, why: `it may change ${what}` }] : [];
}

/** With its case folded and a separator at its end, so that one holds another if it is that one's start. */
function keyOf(path: string): string {
  return path.toLowerCase() + (path.endsWith(sep) ? "" : sep);
}

function placeTouched(
  path: PathName,
  change: Change,
  places: readonly Guarded[],
  moment: Moment,
): Guarded | undefined {
  const [real, spelt] = [keyOf(path.real), keyOf(path.absolute)];
  return places.find((place) => {
    if (real.startsWith(place.real) || spelt.startsWith(place.spelt)) return true;
    return (
      (place.real.startsWith(real) || place.spelt.startsWith(spelt)) &&
      reachesDown(path, change, place, moment)
    );
  });
}

/** Whether a change to an ancestor of the place reaches it. */
function reachesDown(
  path: PathName,
  change: Change,
  place: Guarded,
  { paths, place: { agentDir } }: Moment,
): boolean {
  if (change === "removes-tree") return place.exists;
  // Unpacking or checking out into the project is everyday work. A project file that changes so only tightens,
  // but a project that holds the agent directory has no such net.
  if (change === "writes-tree")
    return path.real !== paths.realCwd || place.real.startsWith(keyOf(paths.resolve(agentDir).path));
  // A link or a directory that takes the place of a missing ancestor brings its own files along.
  return !path.directory;
}

function inAnyProject(path: string): string | undefined {
  for (const [, name] of path.matchAll(IN_ANY_PROJECT)) {
    if (name === undefined) return PIS_FILES;
    if (Object.hasOwn(IN_EITHER, name.toLowerCase())) return IN_EITHER[name.toLowerCase()];
  }
  return undefined;
}

/** The most specific come first, because the first that is touched gives the reason. */
function guardedPlaces({ place, paths, host }: Moment): Guarded[] {
  const locate = (spelt: string, what: string, found = paths.resolve(spelt)): Guarded => {
    const exists = found.kind === "unresolved" || found.entry !== "missing";
    return { spelt: keyOf(spelt), real: keyOf(found.path), exists, what };
  };
  const beneath = (directory: string, names: Readonly<Record<string, string>>): Guarded[] =>
    Object.entries(names).map(([name, what]) =>
      locate(directory + sep + name, what, paths.resolve(name, directory)),
    );
  const linksIn = (directory: string, name: string, what: string): Guarded[] => {
    const found = paths.resolve(name, directory);
    const children = found.kind === "resolved" && found.entry === "directory" ? childrenOf(found.path) : [];
    return children
      .filter((child) => child.isSymbolicLink())
      .map((link) => locate(join(directory, name, link.name), what));
  };
  const [global, project] = [place.agentDir, scopeDirectory(place, "project")];
  const extensions = [
    ...linksIn(global, "extensions", EXTENSION),
    ...linksIn(project, "extensions", EXTENSION),
    ...(host?.extensionPaths() ?? []).map((path) => locate(path, EXTENSION)),
  ];
  // Whoever develops an extension in this project means the agent to edit it.
  const here = keyOf(paths.realCwd);
  const isOwnWork = ({ real }: Guarded): boolean => here.startsWith(real) || real.startsWith(here);

  return [
    locate(configFile(place, "global"), POLICY),
    locate(configFile(place, "project"), POLICY),
    locate(legacyFile(place, "global"), POLICY),
    locate(logsDirectory(global), "the permission logs"),
    locate(forwardingRoot(global), "the requests of subagents"),
    ...beneath(global, IN_AGENT_DIRECTORY),
    ...beneath(project, IN_EITHER),
    ...linksIn(global, "agents", AGENTS),
    ...linksIn(project, "agents", AGENTS),
    ...extensions.filter((extension) => !isOwnWork(extension)),
  ];
}
