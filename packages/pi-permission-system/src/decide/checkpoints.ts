/** The checkpoints of a session's calls, from just before each call runs until it has ended. */
import type { Assessment, Gate, SessionGate } from "@pi-permissions/gate";
import type { StartedCheckpoint } from "@pi-permissions/recovery";
import type { Log } from "@pi-permissions/review-log";
import { type IncomingCall, messageOf } from "../common/request.ts";

/** No method rejects. */
export interface CallCheckpoints {
  /** Resolves to the checkpoint's id or to the cause of its failure. A call that needs no checkpoint has neither. */
  start(call: IncomingCall, assessment: Assessment): Promise<{ checkpoint?: string; failure?: string }>;
  of(call: IncomingCall): StartedCheckpoint | undefined;
  finish(toolCallId: string): Promise<void>;
  finishAll(): Promise<void>;
}

interface Owner {
  readonly id: string;
  readonly gate: Gate & Partial<Pick<SessionGate, "turn">>;
  readonly log: Log;
  warn(message: string): void;
}

export function createCallCheckpoints({ id: sessionId, gate, log, warn }: Owner): CallCheckpoints {
  // This is a list, because some providers give several calls the same id.
  const running: { toolCallId: string | undefined; started: StartedCheckpoint }[] = [];
  const finishAt = async (index: number): Promise<void> => {
    try {
      const saved = await running.splice(index, 1)[0]?.started.finish();
      if (saved) log.review({ event: "checkpoint.saved", checkpoint: saved.id, sessionId, cwd: gate.cwd });
    } catch (error) {
      warn(`What a call changed could not be recorded, so undo may not take it back: ${messageOf(error)}`);
    }
  };

  return {
    async start(call, assessment) {
      if (!assessment.config.settings.checkpoints) return {};
      try {
        const options = { agent: call.agentName, turn: gate.turn?.(), caller: call.parentToolCallId };
        const started = await gate.checkpoints.start(call, assessment, options);
        if (!started) return {};
        running.push({ toolCallId: call.toolCallId, started });
        return { checkpoint: started.id };
      } catch (error) {
        return { failure: messageOf(error) };
      }
    },
    of: (call) => running.findLast(({ toolCallId }) => toolCallId === call.toolCallId)?.started,
    async finish(ended) {
      const index = running.findIndex(({ toolCallId }) => toolCallId === ended);
      if (index >= 0) await finishAt(index);
    },
    async finishAll() {
      // A call that another call made comes later in the list, and has to record its own changes first.
      while (running.length > 0) await finishAt(running.length - 1);
    },
  };
}
