import { dirname, isAbsolute, resolve } from "node:path";

/**
 * What one command may do to the machine. It is plain data, and every path in it is absolute and real.
 *
 * A path stands for itself and everything beneath it. The longest path that holds a file decides, and where two
 * lists name the same path, the stricter list does. A file that no path holds is read-only.
 */
export interface Plan {
  readonly writable?: readonly string[] | undefined;
  /** These can be read, but not changed, replaced or renamed. */
  readonly readOnly?: readonly string[] | undefined;
  /** These can be neither read nor changed, and renaming a parent does not uncover them. */
  readonly hidden?: readonly string[] | undefined;
  /** Files that the command sees with the content of another file, and cannot change. */
  readonly substitutes?: readonly { readonly path: string; readonly source: string }[] | undefined;
  /** Variables that are added to the command's environment. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Ports of the machine's own loopback that the command reaches at the same port inside the sandbox. */
  readonly hostPorts?: readonly number[] | undefined;
}

/** Where a command wants to connect. */
export interface Destination {
  readonly host: string;
  readonly port: number;
}

/** Decides whether a command may connect. The connection waits for the answer, and a rejection refuses it. */
export type AllowHost = (destination: Destination) => boolean | Promise<boolean>;

/** What a command may do with a path. */
export type Level = "write" | "read" | "none";

/** The level of each path that a plan names. */
export function namedLevels(plan: Plan): Map<string, Level> {
  const entries = (paths: readonly string[] | undefined, level: Level): [string, Level][] =>
    (paths ?? []).map((path) => [resolve(path), level]);
  const substituted = plan.substitutes?.map(({ path }) => path);
  // The stricter lists come later, and so replace what the others say.
  return new Map([
    ...entries(plan.writable, "write"),
    ...entries(plan.readOnly, "read"),
    ...entries(substituted, "read"),
    ...entries(plan.hidden, "none"),
  ]);
}

/** The level of the longest named path that holds `path`. */
export function levelAt(named: ReadonlyMap<string, Level>, path: string): Level {
  return named.get(path) ?? (path === dirname(path) ? "read" : levelAt(named, dirname(path)));
}

/** What a plan gives an absolute, real path. A substituted file gives `read`, though not of its own content. */
export function levelIn(plan: Plan, path: string): Level {
  return levelAt(namedLevels(plan), resolve(path));
}

const isText = (value: unknown): value is string => typeof value === "string" && !value.includes("\0");
const isPath = (value: unknown): boolean => isText(value) && isAbsolute(value);

const LISTS: Record<string, [holds: string, isValid: (item: never) => boolean]> = {
  writable: ["absolute paths", isPath],
  readOnly: ["absolute paths", isPath],
  hidden: ["absolute paths", isPath],
  substitutes: [
    "pairs of an absolute path and source",
    (item: { path: unknown; source: unknown } | null) => isPath(item?.path) && isPath(item?.source),
  ],
  hostPorts: ["port numbers", (port: number) => Number.isInteger(port) && port > 0 && port < 65_536],
};

/** Throws on a plan that cannot mean what its author intended, since a misspelt `hidden` would hide nothing. */
export function checkPlan(plan: Plan): void {
  if (typeof plan !== "object" || plan === null) throw new TypeError("A plan must be an object.");
  for (const [key, list] of Object.entries(plan)) {
    if (key === "env" || list === undefined) continue;
    const row = Object.hasOwn(LISTS, key) ? LISTS[key] : undefined;
    if (!row) throw new TypeError(`A plan has no key ${JSON.stringify(key)}.`);
    const [holds, isValid] = row;
    const wrong = Array.isArray(list) ? list.filter((item) => !isValid(item as never)) : [list];
    if (wrong.length > 0)
      throw new TypeError(`"${key}" must be a list of ${holds}, but has ${JSON.stringify(wrong[0])}.`);
  }
}
