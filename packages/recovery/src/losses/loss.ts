import type { Analysis, PathUse, Span } from "@pi-permissions/bash-access-intent";
import type { Limits } from "../checkpoints/options.ts";
import type { GitOptions } from "../git.ts";

/** A call to check. Symbolic links in `cwd` and `path` must already be resolved. */
export type LossCall = {
  /** The project's directory. */
  readonly cwd: string;
} & (
  | { readonly kind: "command"; readonly analysis: Analysis }
  | { readonly kind: "write"; readonly path: string; readonly content: string }
  | { readonly kind: "edit"; readonly path: string; readonly edits: readonly Edit[] }
);

export interface Edit {
  readonly oldText: string;
  readonly newText: string;
}

export interface LossOptions extends Pick<GitOptions, "env" | "signal"> {
  /** Also report what the call is not known to lose but might, as with a git alias or an unknown path. */
  readonly includePossible?: boolean | undefined;
  /** Set this if a checkpoint is taken before the call runs. What it will hold is then no loss. */
  readonly checkpoint?:
    | {
        /** As for `openCheckpoints`. */
        readonly isExcluded?: ((path: string) => boolean) | undefined;
        readonly limits?: Partial<Limits> | undefined;
      }
    | undefined;
  /**
   * Lists what a path from a listing, such as the output of `git ls-files`, can be. It gives the real paths of the
   * entries that `takes` accepts, and looks only into directories that `enters` accepts. Without it, or if it
   * gives undefined, every entry that fits the known parts of the path counts.
   */
  readonly listSelected?: ((use: PathUse, search: EntrySearch) => Promise<string[] | undefined>) | undefined;
}

/** Both functions take a real path. */
export interface EntrySearch {
  takes(path: string, isDirectory: boolean): boolean;
  enters(directory: string): boolean;
}

/** The part of a command line that causes a loss. */
export interface Cause {
  /** The index in the analysis's `commands`. A file tool and the redirect of a group have none. */
  readonly command?: number | undefined;
  readonly span?: Span | undefined;
}

export interface Loss extends Cause {
  /** Says what is lost, such as "it deletes 3 untracked files in drafts/". */
  readonly why: string;
  readonly basis: Basis;
}

export type Basis =
  /** The command's words say so, wherever it runs. */
  | "command"
  /** The files, the repository or the command's input say so. The same words may lose something else tomorrow. */
  | "evidence"
  /** The call destroys something, and it could not be found out whether git holds that. */
  | "unchecked"
  /** The call is not known to destroy anything, but it might. */
  | "possible";

export interface LossReport {
  readonly losses: readonly Loss[];
  /** For each thing that was checked and is no loss, a sentence that says why. */
  readonly checked: readonly string[];
  /** The real paths of the files that are no loss only because a checkpoint will hold them. */
  readonly reliesOnCheckpoint: readonly string[];
}
