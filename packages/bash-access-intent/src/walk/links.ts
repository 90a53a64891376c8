import { readlinkSync } from "node:fs";
import { decodePath, encodePath, type Paths, type Resolution } from "@pi-permissions/path-canon";
import type { Word } from "../analysis.ts";
import { LONGEST_PATH } from "../limits.ts";
import type { Behaviour, Links } from "../programs/behaviour.ts";
import { ancestorsOf, targetOf } from "../state/targets.ts";
import type { Call, Walk } from "./context.ts";

/** Records the links and directories that a command creates, so that later paths resolve through them. */
export function noteCreated(call: Call, { links, directories = [] }: Behaviour): void {
  const { walk } = call.context;
  if (links) noteLinks(call, links);
  for (const word of directories) {
    const target = targetOf(walk.options.paths, word, call.directory);
    if (target.kind !== "known" || target.real.length > LONGEST_PATH) continue;
    for (const ancestor of ancestorsOf(walk.options.paths, target.real)) walk.directories.add(ancestor);
  }
}

function noteLinks(call: Call, { action, sources, destination, noFollow, fromCwd }: Links): void {
  for (const source of sources) {
    const text = action === "create" ? spelling(call, source, fromCwd) : linkText(call, source);
    if (action === "move" && text === undefined) continue;
    const link = linkPath(call, destination, source, noFollow);
    if (link !== undefined) addLink(call.context.walk, link, text);
  }
}

/** The target of the link that a word names, or undefined if it names no link. */
function linkText({ context: { walk }, directory }: Call, word: Word): string | undefined {
  const own = targetOf(walk.options.paths, word, directory, false);
  if (own.kind !== "known") return undefined;
  const reached = targetOf(walk.options.paths, word, directory);
  if (reached.kind === "known" && reached.real === own.real) return undefined;
  try {
    return walk.links.get(own.real) ?? decodePath(readlinkSync(encodePath(own.real), "buffer"));
  } catch {
    // The path has just been looked up, so this fails only if it is no link.
    return undefined;
  }
}

function addLink(walk: Walk, link: string, target: string | undefined): void {
  const { links, options } = walk;
  if (links.size === 0) walk.options = { ...options, paths: withLinks(options.paths, links) };
  const isNew = !links.has(link);
  if (!isNew && (links.get(link) === target || links.get(link) === undefined)) return;
  links.set(link, isNew ? target : undefined);
  walk.version++;
}

/** The real path of a new link: `into` itself or, if that is a directory, the target's name inside it. */
function linkPath(call: Call, into: Word, target: Word, isName: boolean): string | undefined {
  const { directory } = call;
  const { walk } = call.context;
  const { paths } = walk.options;
  const [own, reached] = [targetOf(paths, into, directory, false), targetOf(paths, into, directory)];
  if (own.kind !== "known" || walk.links.has(own.real)) return own.kind === "known" ? own.real : undefined;
  const found = isName ? own : reached;
  if (found.kind !== "known") return undefined;
  const isDirectory =
    found.entry === "directory" || walk.directories.has(found.real) || /(?:\/|XXX)$/.test(own.written);
  if (!isDirectory) return own.real;
  const { join, basename } = paths.flavour.path;
  return typeof target === "string" ? join(found.real, basename(target)) : undefined;
}

/** The text of a new link. With `isRelative`, the target is resolved from the working directory. */
function spelling({ context, directory }: Call, target: Word, isRelative: boolean): string | undefined {
  if (typeof target !== "string") return undefined;
  if (!isRelative) return target;
  const resolved = targetOf(context.walk.options.paths, target, directory);
  return resolved.kind === "known" ? resolved.real : undefined;
}

/** The most path components that are resolved, including those of the links on the way. */
const MAX_STEPS = 256;

function withLinks(paths: Paths, links: Walk["links"]): Paths {
  return {
    ...paths,
    resolve(spelling, from = paths.cwd, { follow = true } = {}) {
      const path = paths.flavour.path.isAbsolute(spelling) ? spelling : `${from}/${spelling}`;
      const why = "it leads through a link that this line makes";
      return resolveThrough(paths, links, path, follow) ?? { kind: "unresolved", path, why };
    },
  };
}

function resolveThrough(
  paths: Paths,
  links: Walk["links"],
  path: string,
  follow: boolean,
): Resolution | undefined {
  const ahead = namesOf(path);
  let at: Resolution = { kind: "resolved", path: paths.realCwd, entry: "directory" };
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    const name = ahead.pop();
    if (name === undefined || at.kind === "unresolved") return at;
    const own: Resolution = paths.resolve(name, at.path, { follow: false });
    if (!follow && ahead.length === 0) return own;
    const target = links.get(own.path);
    if (!links.has(own.path)) at = paths.resolve(name, at.path);
    else if (target === undefined || target.length > LONGEST_PATH) return undefined;
    else ahead.push(...namesOf(target));
  }
  return undefined;
}

/** The components of a path, in reverse order. */
function namesOf(path: string): string[] {
  return [...path.split("/").reverse(), ...(path.startsWith("/") ? ["/"] : [])];
}
