/** Says in plain words what would be lost. */
import { dirname } from "node:path";
import { contains } from "@pi-permissions/path-canon";
import { type Item, MOST_ITEMS } from "./files.ts";
import { displayPath, type Found, type Scan } from "./scan.ts";

interface Phrases {
  one(name: string): string;
  many(count: string, place: string): string;
}

const CHANGES: Phrases = {
  one: (name) => `uncommitted changes to ${name}`,
  many: (count, place) => `uncommitted changes to ${count} files in ${place}`,
};

function files(adjective: string): Phrases {
  return {
    one: (name) => `the ${adjective} file ${name}`,
    many: (count, place) => `${count} ${adjective} files in ${place}`,
  };
}

/** The gravest comes first. */
const PHRASES: readonly (readonly [states: readonly Item["state"][], Phrases])[] = [
  [["disk"], { one: (name) => `the disk ${name}`, many: (count) => `${count} disks` }],
  [
    ["history"],
    {
      one: (name) => `a repository's history in ${name}`,
      many: (_, place) => `repository history in ${place}`,
    },
  ],
  [["changed", "staged"], CHANGES],
  [["untracked"], files("untracked")],
  [["ignored"], files("ignored")],
  [
    ["unversioned"],
    {
      one: (name) => `${name}, which is in no git repository`,
      many: (count, place) => `${count} files in ${place} that are in no git repository`,
    },
  ],
];

/** The loss of these items, if there are any: "it deletes 3 untracked files in drafts/". */
export function lossOf(verb: string, items: readonly Item[], scan: Scan): Found | undefined {
  const distinct = [...new Map(items.map((item) => [item.path, item])).values()];
  const lead = distinct.length + scan.covered.size >= MOST_ITEMS ? "at least " : "";
  const parts = PHRASES.flatMap(([states, phrases]) => {
    const paths = distinct.filter(({ state }) => states.includes(state)).map(({ path }) => path);
    const [first] = paths.sort();
    if (first === undefined) return [];
    if (paths.length === 1) return phrases.one(displayPath(first, scan));
    return phrases.many(lead + paths.length.toLocaleString("en-US"), placeOf(paths, first, scan));
  });
  if (parts.length === 0) return undefined;
  const list = [parts.slice(0, -1).join(", "), parts.at(-1)].filter(Boolean).join(" and ");
  return { basis: "evidence", why: `it ${verb} ${list}` };
}

/** The deepest directory that holds all the paths. "The project" alone says too little, so one file is named. */
function placeOf(paths: readonly string[], first: string, scan: Scan): string {
  let place = dirname(first);
  for (const path of paths) while (!contains(place, path) && dirname(place) !== place) place = dirname(place);
  if (place === scan.project) return `the project (such as ${displayPath(first, scan)})`;
  return `${displayPath(place, scan).replace(/\/$/, "")}/`;
}
