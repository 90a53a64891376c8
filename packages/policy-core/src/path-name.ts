import { contains, expandHome, type Paths } from "@pi-permissions/path-canon";
import type { Direction, PathAccess, PathName } from "./access.ts";
import { checkDirection } from "./arguments.ts";

/** What the caller has already found out about a path. */
interface Known {
  /** The directory that a relative spelling starts from. Defaults to the project. */
  readonly from?: string | undefined;
  readonly real?: string | undefined;
  readonly directory?: boolean | undefined;
}

export function hasDotDot(path: string): boolean {
  return path.includes("..") && /(?:^|[/\\])\.\.(?:[/\\]|$)/.test(path);
}

/**
 * Every name of a file. A path that cannot be resolved, as in a loop of links, counts as outside. With
 * `known`, the path is taken literally. Without it, a leading `~` or `$HOME` is the home directory.
 */
export function pathName(paths: Paths, written: string, known?: Known): PathName {
  if (typeof written !== "string") throw new TypeError("A path must be a string.");
  return known
    ? literalName(paths, written, known)
    : { ...literalName(paths, expanded(paths, written), {}), written };
}

function expanded(paths: Paths, written: string): string {
  if (/^file:\//i.test(written)) throw new TypeError(`${written} is a URL. Convert it with fileURLToPath.`);
  const path = expandHome(written, paths.home);
  if (path === written) return written;
  // If the project has an entry named `~`, the caller may be about to open that one.
  const [first = ""] = written.split(/[/\\]/);
  const entry = paths.resolve(first, paths.cwd, { follow: false });
  if (entry.kind === "resolved" && entry.entry === "missing") return path;
  throw new TypeError(`${written} may mean two files. Write ./${written} or ${path}.`);
}

function literalName(paths: Paths, written: string, known: Known): PathName {
  const { flavour, realCwd, projects = [realCwd] } = paths;
  const { real, directory, certain } = locate(paths, written, known);
  const absolute = absoluteName(paths, written, known.from ?? paths.cwd, real);
  const outside = !certain || !projects.some((project) => contains(project, real, flavour));
  const beneath = (root: string, path: string): string | undefined => {
    if (!contains(root, path, flavour)) return undefined;
    return path.slice(root.endsWith(flavour.path.sep) ? root.length : root.length + 1) || ".";
  };
  const spelt = projects.map(
    (project) =>
      (project === realCwd ? beneath(paths.cwd, absolute) : undefined) ?? beneath(project, absolute),
  );
  const resolved = projects.map((project) => beneath(project, real));
  const relative = [...new Set([...spelt, ...resolved])].filter((name) => name !== undefined);
  const aboveProject = outside && projects.some((project) => contains(real, project, flavour));
  const [main = realCwd] = projects;
  const inWorktree = resolved.findLast((name, index) => index > 0 && name !== undefined);
  return {
    ...{ written, absolute, real, relative, outside, directory },
    ...(aboveProject && { aboveProject }),
    ...(inWorktree !== undefined && { counterpart: flavour.path.join(main, inWorktree) }),
  };
}

export function pathAccess(paths: Paths, direction: Direction, written: string): PathAccess {
  checkDirection(direction);
  return { kind: "path", direction, path: pathName(paths, written) };
}

type Location = { real: string; directory: boolean; certain: boolean };

function locate(paths: Paths, written: string, { from, real, directory }: Known): Location {
  if (real !== undefined) return { real, directory: directory ?? false, certain: true };
  const found = paths.resolve(written, from);
  const certain = found.kind === "resolved";
  return { real: found.path, directory: directory ?? (certain && found.entry === "directory"), certain };
}

function absoluteName(paths: Paths, written: string, from: string, real: string): string {
  const { flavour } = paths;
  const lexical = flavour.path.resolve(paths.cwd, flavour.native(from), flavour.native(written));
  if (lexical === real || !hasDotDot(written)) return lexical;
  // If `link/..` was dropped from the text, the result may name a different file than the one that is opened.
  return paths.resolve(lexical).path === real ? lexical : real;
}
