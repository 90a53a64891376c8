import type { Access } from "@pi-permissions/policy-core";

/** A tool call, as the live gate sees it or as the command line describes it. */
export interface ToolCall {
  readonly toolName: string;
  readonly input: Readonly<Record<string, unknown>>;
}

/** What a call would do. */
export interface Reading {
  readonly gist: Gist;
  readonly accesses: readonly Access[];
  /** The keys of the input that the accesses were read from. */
  readonly keys: readonly string[];
  /** Where the file names in a search's results start from, if some of those files may be denied. */
  readonly searches?: readonly string[];
  /** Whether other commands print too, so that a result may start in the middle of a line. */
  readonly sharesOutput?: boolean;
}

/** The part of the input that says what the call is about. */
export type Gist =
  /** `cwd` is the directory argument, as given and as resolved. */
  | {
      readonly kind: "command";
      readonly command: string;
      readonly cwd?: { readonly given: string; readonly real: string } | undefined;
    }
  | {
      readonly kind: "file";
      readonly path: string;
      readonly real: string;
      readonly skill?: string | undefined;
    }
  | { readonly kind: "skill"; readonly name: string }
  | { readonly kind: "other"; readonly path?: string | undefined; readonly target?: string | undefined };

export function textAt(input: ToolCall["input"], key: string | undefined): string | undefined {
  const value = key === undefined ? undefined : input[key];
  return typeof value === "string" && value !== "" ? value : undefined;
}
