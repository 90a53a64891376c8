/** The gate's side of the sandbox. All of its work is in `planner.ts`, which loads on first use. */
import type { Grant } from "@pi-permissions/policy-core";
import type { Destination, Guard, Plan } from "@pi-permissions/sandbox";
import type { CallContext } from "../access/context.ts";
import type { Assessment } from "../assessment.ts";
import { openedDirectories } from "./approved.ts";

export interface PlanOptions {
  /** The agent that makes the call. The rules in its file apply too. */
  readonly agent?: string | null | undefined;
  /** What a human has approved for this session. */
  readonly grants?: readonly Grant[] | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** How a contained command ended. */
export interface CommandResult {
  /** What it printed on both streams. The end of a long output is enough. */
  readonly output: string;
  readonly exitCode: number | null | undefined;
  readonly refusedHosts?: readonly Destination[] | undefined;
  /** Where relative paths in the output start. The default is the call's directory. */
  readonly cwd?: string | undefined;
}

export interface ProjectSandbox {
  /**
   * The plan for a shell call whose asks were all approved. Make it just before the call runs. It rejects if the
   * project cannot be searched for denied files, and the call must then not run.
   */
  plan(assessment: Assessment, options?: PlanOptions): Promise<Plan>;
  /**
   * Call this when the command has ended, however it ended. It takes back the changes to git's and the host's files that
   * a plan cannot prevent, and resolves to a message that names them, if there were any.
   */
  finish(plan: Plan): Promise<string | undefined>;
  /** The entries that `finish` will put back. Give them to the sandbox as `restoreIfKilled`. */
  guardsOf(plan: Plan): Guard[];
  /**
   * The directories outside the project in which the call could create any file. The kernel cannot allow one new name,
   * so a path that is created, replaced or removed opens its directory. What is already there stays read-only. Tell
   * the human who approves the call.
   */
  openedDirectories(assessment: Assessment): string[];
  /** A short note for the agent, if the sandbox probably blocked the command. */
  noteFor(plan: Plan, result: CommandResult): string | undefined;
  /** The places that commands may write without an approval. A sandbox must take no program of its own from them. */
  untrusted(options?: PlanOptions): Promise<string[]>;
  /** Stops watching the project's directories. A later plan starts again. */
  close(): void;
}

export type Planner = Omit<ProjectSandbox, "openedDirectories">;

export function createProjectSandbox(
  contextFor: (agent: PlanOptions["agent"]) => CallContext,
): ProjectSandbox {
  let loading: Promise<Planner> | undefined;
  let loaded: Planner | undefined;
  const load = (): Promise<Planner> =>
    (loading ??= import("./planner.ts").then(({ createPlanner }) => (loaded = createPlanner(contextFor))));
  return {
    plan: async (assessment, options) => (await load()).plan(assessment, options),
    finish: async (plan) => loaded?.finish(plan),
    guardsOf: (plan) => loaded?.guardsOf(plan) ?? [],
    openedDirectories: (assessment) => openedDirectories(assessment, contextFor(undefined)),
    noteFor: (plan, result) => loaded?.noteFor(plan, result),
    untrusted: async (options) => (await load()).untrusted(options),
    close: () => loaded?.close(),
  };
}
