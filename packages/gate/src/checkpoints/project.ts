/** The project's checkpoints, which are kept among the gate's state. */
import type { Checkpoint, Checkpoints, StartedCheckpoint } from "@pi-permissions/recovery";
import { maskAndCut } from "@pi-permissions/review-log";
import type { ToolCall } from "../access/call.ts";
import type { CallContext } from "../access/context.ts";
import type { Assessment } from "../assessment.ts";
import { checkpointDirectory, checkpointExclusion } from "./excluded.ts";
import { type Writes, writesOf } from "./writes.ts";

export interface CheckpointCallOptions {
  /** The agent that makes the call. The files that its rules deny are not stored. */
  readonly agent?: string | null | undefined;
  /** The same for every call since the user's last message. */
  readonly turn?: string | undefined;
  /** The id of the call that makes this one, if a tool calls other tools. */
  readonly caller?: string | undefined;
}

export interface ProjectCheckpoints {
  /**
   * Takes the checkpoint of a call that is about to run. Finish it when the call has ended. It resolves to undefined
   * if the `checkpoints` setting is off or the call only reads. It rejects if the checkpoint fails, or does not hold
   * every path in `reliesOnCheckpoint`: if there are such paths, assess the call again with `withoutCheckpoint`.
   */
  start(
    call: ToolCall,
    assessment: Assessment,
    options?: CheckpointCallOptions,
  ): Promise<StartedCheckpoint | undefined>;
  /**
   * Whether `start` would cover what the call may change: a file tool's file, or else the whole project. That is not
   * so outside a repository, nor for an ignored file. It never rejects.
   */
  wouldCover(assessment: Assessment, options?: Pick<CheckpointCallOptions, "agent">): Promise<boolean>;
  /** For listing and undoing. It works whether or not the setting is on. */
  open(): Promise<Checkpoints>;
}

/** A checkpoint, and the calls that share it because nobody can tell their changes apart. */
interface Running {
  readonly started: StartedCheckpoint;
  readonly caller: string | undefined;
  readonly writes: Writes;
  readonly labels: string[];
  unfinished: number;
}

const LABEL_WIDTH = 200;

export function createProjectCheckpoints(
  contextFor: (agent: CheckpointCallOptions["agent"]) => CallContext,
): ProjectCheckpoints {
  const running = new Set<Running>();
  let library: Promise<typeof import("./library.ts")> | undefined;
  // One handle serves every call, because it remembers git's index. What it excludes follows the latest policy.
  let opened: { directory: string; checkpoints: Checkpoints } | undefined;
  let isExcluded = (_path: string): boolean => true;

  const open = async (agent?: string | null): Promise<Checkpoints> => {
    library ??= import("./library.ts");
    const { openCheckpoints, isPlaceholder } = await library;
    const context = contextFor(agent);
    isExcluded = checkpointExclusion(context);
    // The state may move during a session.
    const directory = checkpointDirectory(context.host.layout);
    if (opened?.directory !== directory) {
      const options = { directory, project: context.paths.realCwd, env: context.env };
      opened = {
        directory,
        checkpoints: openCheckpoints({ ...options, isExcluded: (path) => isExcluded(path), isPlaceholder }),
      };
    }
    return opened.checkpoints;
  };
  const join = (shared: Running, label: string): StartedCheckpoint => {
    running.add(shared);
    shared.labels.push(label);
    shared.unfinished++;
    const leave = async (): Promise<Checkpoint | undefined> => {
      if (--shared.unfinished > 0) return undefined;
      running.delete(shared);
      return shared.started.finish(shared.labels.join(", together with "));
    };
    let leaving: Promise<Checkpoint | undefined> | undefined;
    return { ...shared.started, finish: () => (leaving ??= leave()) };
  };

  return {
    open: () => open(),
    async wouldCover(assessment, { agent } = {}) {
      const writes = writesToSave(assessment);
      if (!writes) return false;
      return open(agent)
        .then((checkpoints) => checkpoints.wouldCover(writes))
        .catch(() => false);
    },
    async start(call, assessment, { agent, turn, caller } = {}) {
      const writes = writesToSave(assessment);
      if (!writes) return undefined;
      const label = labelOf(call, assessment);
      const sibling = [...running].find((other) => other.caller === caller && covers(other, writes));
      if (sibling) return join(sibling, label);

      const started = await (await open(agent)).start({ ...writes, label, turn });
      const missing = assessment.reliesOnCheckpoint?.find((path) => !started.holds(path));
      if (missing === undefined) return join({ started, caller, writes, labels: [], unfinished: 0 }, label);
      await started.finish();
      throw new Error(`It cannot hold all of ${missing}.`);
    },
  };
}

function writesToSave(assessment: Assessment): Writes | undefined {
  return assessment.config.settings.checkpoints ? writesOf(assessment) : undefined;
}

function covers({ started, writes: own }: Running, writes: Writes): boolean {
  return (writes.onlyPaths || !own.onlyPaths) && writes.paths.every(started.holds);
}

function labelOf({ toolName }: ToolCall, { subject }: Assessment): string {
  if (subject.kind === "command") return maskAndCut(subject.command, LABEL_WIDTH);
  const what = subject.kind === "skill" ? subject.name : subject.path;
  // The name of an MCP proxy does not say which tool it calls.
  const target = subject.kind === "other" && !toolName.startsWith("mcp__") ? subject.target : undefined;
  return maskAndCut([toolName, target, what].filter(Boolean).join(" "), LABEL_WIDTH);
}
