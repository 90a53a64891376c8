import type { GitOptions } from "../git.ts";

export interface Limits {
  /** A larger file is not stored. */
  readonly fileBytes: number;
  /** The total size of the uncommitted files that one checkpoint may store. */
  readonly checkpointBytes: number;
  readonly checkpointFiles: number;
  /** Past this, a project's oldest checkpoints are dropped. */
  readonly projectBytes: number;
  readonly ageDays: number;
}

const MEGABYTE = 2 ** 20;

export const CHECKPOINT_LIMITS: Limits = {
  fileBytes: 10 * MEGABYTE,
  checkpointBytes: 100 * MEGABYTE,
  checkpointFiles: 10_000,
  projectBytes: 500 * MEGABYTE,
  ageDays: 7,
};

export interface CheckpointOptions extends Pick<GitOptions, "env"> {
  /** The project's directory. Nothing outside it is stored or written. */
  readonly project: string;
  /** Holds the checkpoints of every project. It is made private. */
  readonly directory: string;
  /** Takes an absolute path. If it returns true, the file or directory is never stored. */
  readonly isExcluded?: ((path: string) => boolean) | undefined;
  /** Takes a directory's absolute path. If it returns true, the directory counts as absent, so no undo touches it. */
  readonly isPlaceholder?: ((path: string) => boolean) | undefined;
  readonly limits?: Partial<Limits> | undefined;
}

/** The options with their defaults filled in, and with the project's real path. */
export interface Settings extends CheckpointOptions {
  readonly isExcluded: (path: string) => boolean;
  readonly limits: Limits;
  /** Whether the project is the home directory, or lies above it. */
  readonly containsHome: boolean;
}
