import type { Paths, Resolution } from "@pi-permissions/path-canon";
import type { Word } from "../analysis.ts";
import { optionsOf } from "./builtins/arguments.ts";
import type { Call, Walk } from "./context.ts";
import { targetOf } from "./targets.ts";

/** After `ln -s`, later paths are resolved as if its links were on disk already. */
export function noteLinks(call: Call): void {
  const { walk } = call.context;
  const { given, operands } = optionsOf(call.words, "t");
  if (!given.has("s")) return;
  const into = given.get("t") ?? (operands.length > 1 ? operands.at(-1) : ".") ?? ".";
  const targets = given.has("t") || operands.length === 1 ? operands : operands.slice(0, -1);
  for (const target of targets) {
    const link = placeOf(call, into, target, given.has("n") || given.has("T"));
    if (link === undefined) continue;
    const text = typeof target === "string" ? spelling(call, target, given.has("r")) : undefined;
    const agreed = walk.links.has(link) && walk.links.get(link) !== text ? undefined : text;
    if (walk.links.size === 0) walk.world = { ...walk.world, paths: withLinks(walk.world.paths, walk.links) };
    if (!walk.links.has(link) || walk.links.get(link) !== agreed) walk.version++;
    walk.links.set(link, agreed);
  }
}

function placeOf(
  { context, directory }: Call,
  into: Word,
  target: Word,
  isName: boolean,
): string | undefined {
  const { paths } = context.walk.world;
  const [own, reached] = [targetOf(paths, into, directory, false), targetOf(paths, into, directory)];
  if (own.kind !== "known" || reached.kind !== "known") return undefined;
  const isDirectory = own.written.endsWith("/") || (isName ? own : reached).entry === "directory";
  if (!isDirectory) return own.real;
  const { join, basename } = paths.flavour.path;
  return typeof target === "string" ? join(reached.real, basename(target)) : undefined;
}

/** With `-r`, the target is meant from the working directory, not from the link's. */
function spelling({ context, directory }: Call, target: string, isRelative: boolean): string | undefined {
  if (!isRelative) return target;
  const resolved = targetOf(context.walk.world.paths, target, directory);
  return resolved.kind === "known" ? resolved.real : undefined;
}

/** No real path has more names than this, counting those of the links on the way. */
const MOST_STEPS = 256;

function withLinks(paths: Paths, links: Walk["links"]): Paths {
  const namesOf = (path: string): string[] => [
    ...path.split("/").reverse(),
    ...(path.startsWith("/") ? ["/"] : []),
  ];
  const resolve: Paths["resolve"] = (spelling, from = paths.cwd, { follow = true } = {}) => {
    const ahead = namesOf(paths.flavour.path.isAbsolute(spelling) ? spelling : `${from}/${spelling}`);
    let at: Resolution = { kind: "resolved", path: paths.realCwd, entry: "directory" };
    for (let steps = 0; steps < MOST_STEPS; steps++) {
      const name = ahead.pop();
      if (name === undefined) return at;
      const own: Resolution = paths.resolve(name, at.path, { follow: false });
      const isFollowed = follow || ahead.length > 0;
      const target = links.get(own.path);
      if (!isFollowed || !links.has(own.path)) at = isFollowed ? paths.resolve(name, at.path) : own;
      else if (target === undefined) break;
      else ahead.push(...namesOf(target.slice(0, 4096)));
      if (at.kind === "unresolved") return at;
    }
    return { kind: "unresolved", path: spelling, why: "it leads through a link that this line makes" };
  };
  return { ...paths, resolve };
}
