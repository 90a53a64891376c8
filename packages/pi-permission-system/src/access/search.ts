/** Keeps the lines of denied files out of a search's results. */
import { lookup, type PathName, pathName } from "@pi-permissions/policy-core";
import { momentOf } from "./assess.ts";
import type { Scene } from "./scene.ts";
import { childrenOf } from "./tree.ts";
import { isDenied } from "./uses.ts";

const LONGEST_PATH = 4096;
/** A terminal's colour codes, which a config file or `GREP_OPTIONS` can switch on unseen. */
const COLOUR = new RegExp(`${"\u001b"}\\[[\\d;]*[mK]`, "g");

/** Tells whether a line starts with the name of a denied file, spelt from one of the directories. */
export function deniedLineTest(
  toolName: string,
  directories: readonly string[],
  scene: Scene,
): (line: string) => boolean {
  const moment = momentOf(scene);
  const listings = new Map<string, ReadonlySet<string>>();
  const verdicts = new Map<string, boolean>();

  const namesIn = (from: string, directory: string): ReadonlySet<string> => {
    const key = `${from}\0${directory}`;
    const names =
      listings.get(key) ??
      new Set(childrenOf(moment.paths.resolve(directory || ".", from).path).map((child) => child.name));
    listings.set(key, names);
    return names;
  };
  // The catch-all on `grep` is about where a search may start, and has had its say.
  const isDeniedToGrep = (path: PathName): boolean => {
    const { action, rule } = lookup(moment.policy, "grep", path);
    return action === "deny" && rule.pattern !== "*";
  };
  const isWithheld = (path: PathName): boolean =>
    isDenied(path, "read", moment) || (toolName === "grep" && isDeniedToGrep(path));
  const isDeniedFile = (from: string, written: string): boolean => {
    const key = `${from}\0${written}`;
    const denied = verdicts.get(key) ?? isWithheld(pathName(moment.paths, written, { from }));
    verdicts.set(key, denied);
    return denied;
  };

  // The `:` or `-` that ends the name may also stand inside one, so each is tried against the disk.
  const startsWithDenied = (from: string, line: string): boolean => {
    let directory = "";
    for (const { 0: mark, index } of line.matchAll(/[-:/\0]/g)) {
      const name = line.slice(directory.length, index);
      const exists = namesIn(from, directory).has(name);
      if (mark !== "/" && exists && isDeniedFile(from, directory + name)) return true;
      if (mark !== "/") continue;
      if (namesIn(from, line.slice(0, index + 1)).size === 0) return false;
      directory = line.slice(0, index + 1);
    }
    return false;
  };
  return (line) => {
    const start = line.slice(0, LONGEST_PATH).replace(COLOUR, "");
    const spelling = moment.paths.flavour.name === "windows" ? start.replaceAll("\\", "/") : start;
    return directories.some((from) => startsWithDenied(from, spelling));
  };
}
