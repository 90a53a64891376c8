/** The Judge as one session of an agent uses it: as an authorizer that shows what it does, and for scoring. */
import type { AnalyseOptions } from "@pi-permissions/bash-access-intent";
import { maskAndCut } from "@pi-permissions/review-log";
import { type Ask, callOf } from "./ask.ts";
import type { Mode } from "./authority.ts";
import { summaryOf } from "./call.ts";
import type { Authorizer } from "./chain.ts";
import { createJudge, type JudgeOptions, type JudgeRequest, type JudgeVerdict } from "./judge.ts";
import { type Model, missingModel } from "./model.ts";
import { type Score, scoreModel } from "./scoring/score.ts";
import type { SessionState } from "./status/status.ts";
import { type Conversation, userMessagesIn } from "./user-messages.ts";

type Key = "ctrl+r" | "ctrl+c" | "escape";

interface Settings extends Pick<AnalyseOptions, "commandEffects"> {
  readonly authorizerChain: readonly string[];
  readonly judge: { readonly mode: Mode; readonly model?: string | undefined; readonly timeoutMs: number };
}

/** What the agent's program provides. The texts may quote the agent or the model, so escape them for a terminal. */
export interface JudgeHost extends JudgeOptions {
  readonly sessionId: string;
  readonly home: string;
  /** Whether the session has not been replaced. If this throws, it has. */
  isOpen(): boolean;
  /** An allow is used only if this returns the same object as when the call was made. */
  config(agentName?: string | null): { readonly settings: Settings };
  /** Without a name, this is the session's own model. */
  findModel(name: string | undefined): Model | undefined;
  conversation(): Conversation;
  /** `undefined` ends the wait. */
  showWait(text: string | undefined): void;
  showAllow(text: string): void;
  /** Takes the keys until the function that it returns is called. Absent where there is no keyboard. */
  readonly onKeys?: ((keys: readonly Key[], pressed: () => void) => () => void) | undefined;
}

export interface SessionJudge extends Authorizer<Ask> {
  /** Call this once a request is finally decided. An allow of the Judge's is shown only then, and only if it was used. */
  conclude(requestId: string, wasAllowUsed: boolean): void;
  state(): SessionState;
  /** Scores the named model, or else the Judge's. Rejects if there is no such model. */
  score(name: string | undefined, showProgress: (text: string | undefined) => void): Promise<Score>;
  close(): Promise<void>;
}

const SUMMARY_WIDTH = 50;

/** If the Judge is in the chain, this warns at once of an audit log that is unhealthy. */
export function openSessionJudge(host: JudgeHost): SessionJudge {
  const judge = createJudge(host);
  const closing = new AbortController();
  const allowLines = new Map<string, string>();
  let waiting = 0;
  if (host.config().settings.authorizerChain.includes("judge")) judge.check();

  const modelOf = (name: string | undefined): Model & { problem?: string } =>
    host.findModel(name) ?? missingModel(name);
  const hint = (text: string): string => (host.onKeys ? text : "");

  /** Runs work whose signal aborts if one of the keys is pressed. */
  function untilKey<T>(keys: readonly Key[], work: (pressed: AbortSignal) => Promise<T>): Promise<T> {
    const pressed = new AbortController();
    const stopListening = host.onKeys?.(keys, () => pressed.abort());
    return work(pressed.signal).finally(stopListening);
  }

  async function enforce(request: JudgeRequest): Promise<JudgeVerdict> {
    if (waiting++ === 0)
      host.showWait(`The Judge is reviewing the call.${hint(" Ctrl+R skips to the dialog.")}`);
    try {
      const verdict = await untilKey(["ctrl+r"], (skip) => judge.evaluate({ ...request, skip }));
      const summary = maskAndCut(summaryOf(request.call), SUMMARY_WIDTH);
      if (verdict.kind === "allow")
        allowLines.set(request.requestId, `The Judge allowed ${summary}: ${verdict.reason}`);
      return verdict;
    } finally {
      if (--waiting === 0) host.showWait(undefined);
    }
  }

  return {
    async authorize(ask, signal) {
      const { agentName } = ask.requester;
      const config = host.config(agentName);
      const { mode, model, timeoutMs } = config.settings.judge;
      const call = await callOf(ask, { ...config.settings, home: host.home });
      if (typeof call === "string")
        return { kind: "defer", reason: mode === "enforce" ? `not asked, because ${call}` : undefined };
      const request: JudgeRequest = {
        requestId: ask.id,
        sessionId: host.sessionId,
        call,
        userMessages: userMessagesIn(host.conversation()),
        mode,
        model: modelOf(model),
        timeoutMs,
        signal,
        isCurrent: () => host.isOpen() && host.config(agentName) === config,
      };
      return mode === "enforce" ? enforce(request) : judge.evaluate(request);
    },
    conclude(requestId, wasAllowUsed) {
      const line = allowLines.get(requestId);
      allowLines.delete(requestId);
      if (line !== undefined && wasAllowUsed) host.showAllow(line);
    },
    state() {
      const model = modelOf(host.config().settings.judge.model);
      return { pause: judge.pauseOf(model.name), modelProblem: model.problem };
    },
    async score(name, showProgress) {
      const { model: configured, timeoutMs } = host.config().settings.judge;
      const model = modelOf(name ?? configured);
      if (model.problem) throw new Error(model.problem);
      const onProgress = (done: number, total: number): void =>
        showProgress(`Scoring the Judge: ${done} of ${total}${hint(". Esc stops.")}`);
      return untilKey(["escape", "ctrl+c"], (stop) =>
        scoreModel({ model, timeoutMs, signal: AbortSignal.any([stop, closing.signal]), onProgress }),
      ).finally(() => showProgress(undefined));
    },
    close() {
      closing.abort();
      return judge.close();
    },
  };
}
