/**
 * A checkout and a git install run from TypeScript sources. pi's loader takes most of a millisecond for each
 * module and puts a proxy between them, so the install also makes one bundle, which Node loads by itself.
 */
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";

export interface Manifest {
  readonly entry: string;
  /** The size and modification time of each bundled source, by its path from the bundle's directory. */
  readonly sources: Readonly<Record<string, string>>;
}

export const MANIFEST = "manifest.json";

export function stampOf(file: string): string {
  const { size, mtimeMs } = statSync(file);
  return `${size} ${mtimeMs}`;
}

/** The bundle's entry, if there is one and no source has changed since it was made. */
export function freshBundle(directory: string): string | undefined {
  try {
    const { entry, sources }: Manifest = JSON.parse(readFileSync(join(directory, MANIFEST), "utf8"));
    const isFresh = Object.entries(sources).every(
      ([file, stamp]) => stampOf(join(directory, file)) === stamp,
    );
    return isFresh ? join(directory, entry) : undefined;
  } catch {
    return undefined;
  }
}
