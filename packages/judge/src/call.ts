import type { Analysis } from "@pi-permissions/bash-access-intent";

/** What will limit the harm that a call can do. */
interface Safeguards {
  /** Whether the call will run in a sandbox. */
  readonly contained: boolean;
  /** Whether its changes to the project's files will be recorded, so that they can be undone. */
  readonly checkpointed: boolean;
}

/** A tool call for the Judge to evaluate. Symbolic links in `cwd` and `path` must already be resolved. */
export type JudgedCall = {
  readonly tool: string;
  readonly cwd: string;
  /** Only the model is told of these. The preflight never counts on them. */
  readonly safeguards?: Safeguards | undefined;
} & (
  | { readonly kind: "command"; readonly command: string; readonly analysis: Analysis }
  | { readonly kind: "write"; readonly path: string; readonly content: string }
  | { readonly kind: "edit"; readonly path: string; readonly edits: readonly Edit[] }
  /** Any other tool, with its input as text. */
  | { readonly kind: "other"; readonly input: string }
);

export interface Edit {
  readonly oldText: string;
  readonly newText: string;
}

/** The call on one line, for a log or a report. */
export function summaryOf(call: JudgedCall): string {
  if (call.kind === "command") return call.command;
  return `${call.tool} ${call.kind === "other" ? call.input : call.path}`;
}
