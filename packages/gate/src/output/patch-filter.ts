/** Keeps the hunks of denied files out of the patches that git prints. */
import { join, relative } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { TrackedContent } from "@pi-permissions/bash-access-intent";
import { pathName } from "@pi-permissions/policy-core";
import type { CallContext } from "../access/context.ts";
import { isDenied } from "../access/uses.ts";
import { exists } from "../disk.ts";
import { unquoted } from "./search-filter.ts";

/** A patch in a call's output. `top` is the top of the work tree, and `directory` is where git runs. */
export interface Patch extends TrackedContent {
  readonly top: string;
  readonly directory: string;
}

/** The line that starts a file's part of a patch. With `-z`, it may follow a NUL. */
const FILE_HEADER = /(?:^|\0)diff --(?:git|cc|combined) (.*)/s;
const NAME_LINE = /^(?:---|\+\+\+|(?:rename|copy) (?:from|to)) (.*)/s;
const HUNK_HEADER = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
/** The id of the content is withheld too, because git prints the content for it. */
const HIDDEN_HEADER = /^(?:index [\da-f]|@@|GIT binary patch|\\ )/;
const COMMIT_HEADER = /^(?:commit|From) [\da-f]{7,64}\b/;
/** `a/` and `b/`, and the letters that `diff.mnemonicPrefix` uses. */
const USUAL_PREFIX = /^[abciow12]\//;
const LONGEST_HEADER = 40_000;

/** Git stores a symbolic link as text and never follows it, so the name alone decides. */
export function isDeniedInRepository(directory: string, name: string, context: CallContext): boolean {
  const real = join(directory, name);
  return isDenied(pathName(context.paths, real, { real, directory: false }), "read", context);
}

/**
 * Returns a function that tells, for each line of the output in turn, whether it is part of a denied file's hunks.
 * If the output has lost its start, the lines before the first file's header are withheld.
 */
export function createPatchFilter(
  patches: readonly Patch[],
  context: CallContext,
  lacksStart: boolean,
): (line: string) => boolean {
  const namesDenied = nameChecker(patches, context);
  const isCounted = patches.every(({ format }) => format === "patch");
  let inDenied = lacksStart;
  // How many lines the hunk still has, on its two sides together. If that is unknown, it lasts until a header.
  let remaining = lacksStart ? Number.POSITIVE_INFINITY : 0;

  return (whole) => {
    const line = stripVTControlCharacters(whole.slice(0, LONGEST_HEADER)).replace(/\n$/, "");
    const isContent = remaining > 0 && /^[-+ ]/.test(line);
    const names = isContent ? undefined : FILE_HEADER.exec(line)?.[1];
    if (names !== undefined) {
      inDenied = namesDenied(lastName(names));
      remaining = 0;
      return false;
    }
    if (remaining === Number.POSITIVE_INFINITY && COMMIT_HEADER.test(line)) remaining = 0;
    if (remaining > 0) {
      // A warning may land inside a hunk, and does not count. `diff.suppressBlankEmpty` prints empty context.
      remaining -= /^[-+]/.test(line) ? 1 : Number(/^(?: |$)/.test(line)) * 2;
      return line !== "";
    }
    const name = NAME_LINE.exec(line)?.[1];
    if (name !== undefined) inDenied ||= namesDenied(name);
    if (!inDenied || !HIDDEN_HEADER.test(line)) return false;
    if (/^[@G]/.test(line)) remaining = isCounted ? lengthOfHunk(line) : Number.POSITIVE_INFINITY;
    return true;
  };
}

function lengthOfHunk(header: string): number {
  const [found, before = 1, after = 1] = HUNK_HEADER.exec(header) ?? [];
  return found ? Number(before) + Number(after) : Number.POSITIVE_INFINITY;
}

/** Names may hold spaces. Unless the file is renamed, which later lines say, the two names have the same length. */
function lastName(names: string): string {
  const middle = (names.length - 1) / 2;
  return names.slice((names[middle] === " " ? middle : names.lastIndexOf(" ")) + 1);
}

/** Git's config decides how a name is printed, so each way to read it is tried. */
function nameChecker(patches: readonly Patch[], context: CallContext): (printed: string) => boolean {
  const deniedByName = new Map<string, boolean>();
  const isDeniedIn = ({ top, directory, prefixes = [], relativeTo = [] }: Patch, name: string): boolean =>
    [...new Set(["", relative(top, directory), ...relativeTo])].some((start) => {
      const base = join(top, start);
      const given = prefixes.flatMap((prefix) => (name.startsWith(prefix) ? name.slice(prefix.length) : []));
      return [...given, ...withoutPrefix(base, name)].some((each) =>
        isDeniedInRepository(base, each, context),
      );
    });
  return (printed) => {
    const name = unquoted(printed.replace(/\t$/, ""));
    if (name === "/dev/null") return false;
    const denied = deniedByName.get(name) ?? patches.some((patch) => isDeniedIn(patch, name));
    deniedByName.set(name, denied);
    return denied;
  };
}

/** The first part of a name may be a prefix, a directory, or either. */
function withoutPrefix(base: string, name: string): string[] {
  const cut = name.indexOf("/") + 1;
  if (cut === 0) return [name];
  const [isUsual, isOnDisk] = [USUAL_PREFIX.test(name), exists(join(base, name.slice(0, cut)))];
  return [...(isUsual && !isOnDisk ? [] : [name]), ...(isOnDisk && !isUsual ? [] : [name.slice(cut)])];
}
