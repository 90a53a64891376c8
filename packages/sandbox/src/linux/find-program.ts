/** Finds the programs that the sandbox itself runs. They run outside it, so no command may be able to replace them. */
import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { contains } from "@pi-permissions/path-canon";
import { attempt, realPath } from "../disk.ts";

function isProgram(path: string): boolean {
  const check = (): boolean => {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  };
  return attempt(check) ?? false;
}

/**
 * The first program of this name on `searchPath` that lies outside the untrusted places, in its real directory.
 * If it is a link its own name is kept, because BusyBox and its like choose what to do by that name.
 */
export function findProgram(
  name: string,
  searchPath: string,
  untrusted: readonly string[],
): string | undefined {
  const isTrusted = (path: string): boolean => !untrusted.some((place) => contains(place, path));
  for (const entry of searchPath.split(delimiter)) {
    if (!isAbsolute(entry) || !isProgram(join(entry, name))) continue;
    const program = join(realPath(entry), name);
    // An entry that is a link in an untrusted place could be pointed at any program of this name.
    if ([resolve(entry), program, realPath(program)].every(isTrusted)) return program;
  }
  return undefined;
}
