/** Turns a request for approval into the call that the Judge evaluates. */
import { type AnalyseOptions, loadAnalyser } from "@pi-permissions/bash-access-intent";
import { createPaths, workingDirectory } from "@pi-permissions/path-canon";
import type { Edit, JudgedCall } from "./call.ts";

/** A call that a policy asks about. `subject` and `findings` are as `@pi-permissions/gate` gives them. */
export interface Ask {
  readonly id: string;
  readonly toolName: string;
  readonly requester: { readonly cwd: string; readonly agentName?: string | null | undefined };
  readonly subject:
    | { readonly kind: "command"; readonly command: string; readonly cwd?: string | undefined }
    | { readonly kind: "file"; readonly path: string; readonly change?: Change | undefined }
    | { readonly kind: "skill"; readonly name: string }
    /** `whole` is the tool's input as text. Without it, `preview` is. */
    | { readonly kind: "other"; readonly whole?: string | undefined; readonly preview?: string | undefined };
  readonly findings: readonly { readonly value: string; readonly clearedBy: string }[];
  /** Where a command would run. It is in a sandbox only if this is `contained`. */
  readonly containment?: string | undefined;
  /** Whether a checkpoint will cover what the call may change. */
  readonly checkpointed?: boolean | undefined;
}

type Change = { readonly real: string } & (
  | { readonly kind: "write"; readonly content: string }
  | { readonly kind: "edit"; readonly edits: readonly Edit[] }
);

type Surroundings = Pick<AnalyseOptions, "commandEffects"> & { readonly home: string };

/** Whether no authorizer may clear the finding. */
export function needsHuman({ clearedBy }: Ask["findings"][number]): boolean {
  return clearedBy !== "link";
}

/** The call as it would run in the requester's directory, or the reason why the Judge must not be asked. */
export async function callOf(ask: Ask, { home, commandEffects }: Surroundings): Promise<JudgedCall | string> {
  const { subject, toolName: tool } = ask;
  if (ask.findings.some(needsHuman)) return "only a human may allow part of this call";
  if (tool === "powershell") return "what PowerShell would destroy cannot be checked";
  // A subagent sends only the start of a very large change.
  const isChangeKnown = subject.kind === "file" && subject.change !== undefined;
  if ((tool === "write" || tool === "edit") && !isChangeKnown) return "the change is not known in full";
  const paths = createPaths({ cwd: ask.requester.cwd, home });
  const safeguards = { contained: ask.containment === "contained", checkpointed: ask.checkpointed === true };
  const base = { tool, cwd: paths.realCwd, safeguards };
  switch (subject.kind) {
    case "command": {
      const { command } = subject;
      const cwd = subject.cwd === undefined ? paths.realCwd : workingDirectory(paths, subject.cwd).path;
      const analysis = (await loadAnalyser())(command, { paths, cwd, env: process.env, commandEffects });
      return { ...base, cwd, kind: "command", command, analysis };
    }
    case "file":
      if (subject.change) return { ...base, ...subject.change, path: subject.change.real };
      return { ...base, kind: "other", input: subject.path };
    case "skill":
      return { ...base, kind: "other", input: `load the skill ${subject.name}` };
    case "other":
      return { ...base, kind: "other", input: subject.whole ?? subject.preview ?? "" };
  }
}
