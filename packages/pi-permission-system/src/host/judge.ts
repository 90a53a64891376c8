/** The authorizer named `judge`: the Judge, on a model from pi's registry. */
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { KeyId } from "@earendil-works/pi-tui";
import {
  type Authorizer,
  callOf,
  createJudge,
  describeScore,
  type JudgeRequest,
  type JudgeVerdict,
  type SessionState,
  scoreModel,
  summaryOf,
  userMessagesIn,
} from "@pi-permissions/judge";
import { maskAndCut } from "@pi-permissions/review-log";
import type { Report } from "../cli/report.ts";
import { JUDGE_ALLOWED, logFiles } from "../common/names.ts";
import type { Request } from "../common/request.ts";
import { visible } from "../common/visible.ts";
import { findModel } from "./judge-model.ts";
import type { Loader } from "./loader.ts";
import type { PiSession } from "./session.ts";

export interface SessionJudge extends Authorizer<Request> {
  /** Warns if the audit log is unhealthy. */
  checkAuditLog(): void;
  state(): SessionState;
  /** Scores `provider/id`, or else the Judge's model. Rejects if pi has no such model. */
  score(name: string | undefined, progress: (text: string | undefined) => void): Promise<Report>;
  close(): Promise<void>;
}

const WAITING = "pi-permission-system:judge";

export function openJudge(
  pi: ExtensionAPI,
  context: ExtensionContext,
  { id: sessionId, gate, warn, inputs }: PiSession,
  { tui }: Loader,
): SessionJudge {
  const judge = createJudge({ auditFile: logFiles(gate).judge, warn });
  const closing = new AbortController();
  const [ui, isTui] = [context.ui, context.mode === "tui"];
  let waiting = 0;

  /** Runs work whose signal aborts if one of the keys is pressed. pi does not see that key. */
  async function untilKey<T>(keys: readonly KeyId[], work: (pressed: AbortSignal) => Promise<T>): Promise<T> {
    const pressed = new AbortController();
    if (!isTui) return work(pressed.signal);
    const stopListening = ui.onTerminalInput((data) => {
      if (!keys.some((key) => tui.matchesKey(data, key))) return undefined;
      pressed.abort();
      return { consume: true };
    });
    return work(pressed.signal).finally(stopListening);
  }

  async function enforce(request: JudgeRequest, signal: AbortSignal): Promise<JudgeVerdict> {
    const text = `The Judge is reviewing the call.${isTui ? " Ctrl+R skips to the dialog." : ""}`;
    if (waiting++ === 0) ui.setWidget(WAITING, [text]);
    const verdict = await untilKey(["ctrl+r"], (skip) =>
      judge.evaluate({ ...request, signal, skip }),
    ).finally(() => {
      if (--waiting === 0) ui.setWidget(WAITING, undefined);
    });
    if (verdict.kind !== "allow") return verdict;
    const line = `The Judge allowed ${maskAndCut(summaryOf(request.call), 50)}: ${verdict.reason}`;
    // In a terminal each notice replaces the one before it, and an RPC client draws no entries.
    if (isTui) pi.appendEntry(JUDGE_ALLOWED, line);
    else ui.notify(visible(line), "info");
    return verdict;
  }

  return {
    async authorize(request, signal) {
      const { agentName } = request.requester;
      const config = gate.config.current(agentName);
      const { mode, model: name, timeoutMs } = config.settings.judge;
      const call = await callOf(request, { ...config.settings, home: gate.home });
      if (typeof call === "string")
        return { kind: "defer", reason: mode === "enforce" ? `not asked, because ${call}` : undefined };
      // pi's context throws once its session has been replaced.
      const isCurrent = (): boolean =>
        context.sessionManager.getSessionId() === sessionId && gate.config.current(agentName) === config;
      const [model, userMessages] = [findModel(pi, context, name), userMessagesIn(inputs.conversation())];
      const about = { requestId: request.id, sessionId, call, userMessages };
      const asked = { ...about, mode, model, timeoutMs, isCurrent };
      return mode === "enforce" ? enforce(asked, signal) : judge.evaluate(asked);
    },
    state() {
      const model = findModel(pi, context, gate.config.current().settings.judge.model);
      return { pause: judge.pauseOf(model.name), modelProblem: model.problem };
    },
    async score(name, progress) {
      const { model: configured, timeoutMs } = gate.config.current().settings.judge;
      const model = findModel(pi, context, name ?? configured);
      if (model.problem) throw new Error(model.problem);
      const score = await untilKey(["escape", "ctrl+c"], (stop) =>
        scoreModel({
          model,
          timeoutMs,
          signal: AbortSignal.any([stop, closing.signal]),
          onProgress: (done, total) =>
            progress(`Scoring the Judge: ${done} of ${total}${isTui ? ". Esc stops." : ""}`),
        }),
      ).finally(() => progress(undefined));
      return { json: score, lines: describeScore(score).map((line) => [line]) };
    },
    checkAuditLog: () => void judge.check(),
    close() {
      closing.abort();
      return judge.close();
    },
  };
}
