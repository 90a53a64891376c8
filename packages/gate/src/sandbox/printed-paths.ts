/** Finds the paths in a program's error message. */
import { dirname, resolve } from "node:path";
import { expandHome } from "@pi-permissions/path-canon";
import { canonical, exists, isDirectory, withAncestors } from "../disk.ts";

const QUOTED_OR_BARE = /['"‘`]([^'"’`]+)['"’`]|[^\s'"‘’`:,()[\]]+/g;
const PATH_START = /(?<=^|[\s'"‘`])(?:~|\.{1,2})?\//;

/** A last name ends at a quote, at the colon before the error, or else with its word. */
const LAST_NAME = /^[^'"’`:]*(?=['"’`](?!\w)|: )|^[^\s'"’`:,()[\]]*/;

/** The real paths that a line of output may name. */
export function pathsIn(line: string, cwd: string, home: string): string[] {
  const absolute = (text: string): string => resolve(cwd, expandHome(text, home));
  // The first word of `bash: x: Read-only file system` is the program that complains.
  let rest = line.replace(/^\S+: (?=.*: )/, "").replace(/'\\''|\\'/g, "'");
  const paths: string[] = [];
  for (let start = rest.search(PATH_START); start >= 0; start = rest.search(PATH_START)) {
    const path = leadingPath(rest.slice(start), absolute);
    paths.push(absolute(path));
    rest = `${rest.slice(0, start).replace(/['"‘`]$/, "")} ${rest.slice(start + path.length).replace(/^['"’`]/, "")}`;
  }
  for (const [word, quoted] of rest.matchAll(QUOTED_OR_BARE)) {
    const path = absolute(quoted ?? word);
    if (quoted !== undefined || word.includes("/") || exists(path)) paths.push(path);
  }
  return paths.map(realPathOf);
}

/** A directory's name may hold spaces and quotes, so only the disk can say how far the path goes. */
function leadingPath(text: string, absolute: (text: string) => string): string {
  const starts = [...text.matchAll(/\//g)].map(({ index }) => text.slice(0, index + 1));
  const directory = starts.findLast((start) => isDirectory(absolute(start))) ?? starts[0] ?? "";
  return directory + (LAST_NAME.exec(text.slice(directory.length))?.[0] ?? "");
}

function realPathOf(path: string): string {
  const existing = withAncestors(path).find(exists) ?? dirname(path);
  return resolve(canonical(existing), `.${existing === "/" ? path : path.slice(existing.length)}`);
}
