import type { Access } from "@pi-permissions/policy-core";
import type { SandboxStatus } from "@pi-permissions/sandbox";
import type { Patch } from "../output/patch-filter.ts";
import type { TreeCheck } from "./evidence.ts";
import type { TrackedCheck } from "./git-tracked.ts";
import type { LossCheck } from "./losses.ts";

export interface ToolCall {
  readonly toolName: string;
  readonly input: Readonly<Record<string, unknown>>;
}

/** What a call is about, in the same form for every tool of a kind. It is plain data. */
export type Subject =
  /** If the call has a directory argument, `cwd` is its real path and `givenCwd` its spelling. */
  | {
      readonly kind: "command";
      readonly command: string;
      readonly cwd?: string | undefined;
      readonly givenCwd?: string | undefined;
      /** Why the agent asks for more than the sandbox gives, in its own words. */
      readonly reason?: string | undefined;
    }
  /** `skill` is set if the call reads a file of that skill. */
  | {
      readonly kind: "file";
      readonly path: string;
      readonly skill?: string | undefined;
      readonly change?: FileChange | undefined;
    }
  | { readonly kind: "skill"; readonly name: string }
  /** `target` is set for an MCP call. */
  | { readonly kind: "other"; readonly path?: string | undefined; readonly target?: string | undefined };

/** What a file tool would do to the file at the path `real`. */
export type FileChange =
  | { readonly kind: "write"; readonly real: string; readonly content: string }
  | {
      readonly kind: "edit";
      readonly real: string;
      readonly edits: readonly { readonly oldText: string; readonly newText: string }[];
    };

/** What can be found out about a call without walking a directory tree. */
export interface CallAccesses {
  readonly subject: Subject;
  readonly inputKeys: readonly string[];
  readonly items: readonly AccessItem[];
  /** Set if the call's output has to be filtered. */
  readonly search?: Search | undefined;
  /** The patches in the call's output that have to be filtered. */
  readonly patches?: readonly Patch[] | undefined;
  /** Where a shell call runs, if the config has a sandbox. */
  readonly placement?: Placement | undefined;
  /** Those of a contained call. If one would change a protected file, the call has to run outside after all. */
  readonly checkouts?: readonly Checkout[] | undefined;
}

/** A git command that writes the differences of some ranges of commits into the work tree around `directory`. */
export interface Checkout {
  readonly typed: string;
  readonly directory: string;
  readonly ranges: readonly string[];
}

export type Placement =
  /** The call must run in the sandbox. Its `access` argument is among the accesses, as paths and hosts. */
  | {
      readonly kind: "contained";
      /** The real directories in which the line runs a git command that writes to its repository. */
      readonly gitWritesIn: readonly string[];
      /** Those of them in which git checks files out, if no hook, patch or other command of the line changes files. */
      readonly gitChecksOutIn?: readonly string[] | undefined;
      /** The one of them, if the line does nothing but read, fetch and work on the branches there. */
      readonly gitTracksIn?: string | undefined;
    }
  /** The call runs outside a working sandbox. Its findings on `unsandboxed` say why. */
  | { readonly kind: "unsandboxed" }
  /** There is no sandbox for the call. If the setting is `required`, the verdict is a deny. */
  | Extract<SandboxStatus, { kind: "unavailable" }>;

/** An access, or a placeholder for the accesses that depend on what a directory holds or git tracks. */
export type AccessItem = Access | TreeCheck | TrackedCheck | LossCheck;

/** A search whose output may hold lines of denied files. */
export interface Search {
  /** The directories that the file names in the output are relative to. */
  readonly directories: readonly string[];
  /** Set if the search is a call of the grep tool, whose own rules then apply to each file too. */
  readonly byGrepTool?: boolean | undefined;
  /** Whether other commands print too, so that a result may start in the middle of a line. */
  readonly sharesOutput?: boolean | undefined;
}

/** The argument's value, if it is a string that is not empty. */
export function textAt(input: ToolCall["input"], key: string | undefined): string | undefined {
  const value = key === undefined ? undefined : input[key];
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** The seconds that a command is given to run, if the call says. */
export function timeoutOf({ input: { timeout } }: ToolCall, { subject }: CallAccesses): number | undefined {
  return subject.kind === "command" && typeof timeout === "number" && timeout > 0 ? timeout : undefined;
}
