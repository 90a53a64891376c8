/** Gives the Judge pi's models, screen and keys. */
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type JudgeHost, type Model, openSessionJudge, type SessionJudge } from "@pi-permissions/judge";
import { JUDGE_ALLOWED, logFiles } from "../common/names.ts";
import { visible } from "../common/visible.ts";
import type { Loader } from "./loader.ts";
import type { PiSession } from "./session.ts";

export function openJudge(
  pi: ExtensionAPI,
  context: ExtensionContext,
  { id: sessionId, gate, warn, inputs }: PiSession,
  { tui }: Loader,
): SessionJudge {
  const [ui, isTui] = [context.ui, context.mode === "tui"];
  const onKeys: JudgeHost["onKeys"] = (keys, pressed) =>
    ui.onTerminalInput((data) => {
      const consume = keys.some((key) => tui.matchesKey(data, key));
      if (consume) pressed();
      return { consume };
    });
  return openSessionJudge({
    auditFile: logFiles(gate).judge,
    warn,
    home: gate.home,
    sessionId,
    isOpen: () => context.sessionManager.getSessionId() === sessionId,
    config: gate.config.current,
    findModel: (name) => findModel(pi, context, name),
    conversation: inputs.conversation,
    showWait: (text) => ui.setWidget("pi-permission-system:judge", text ? [text] : undefined),
    // In a terminal each notice replaces the one before it, and an RPC client draws no entries.
    showAllow: (text) => (isTui ? pi.appendEntry(JUDGE_ALLOWED, text) : ui.notify(visible(text), "info")),
    onKeys: isTui ? onKeys : undefined,
  });
}

/** The name is `provider/id`, where the id may contain slashes. */
function findModel(pi: ExtensionAPI, context: ExtensionContext, name: string | undefined): Model | undefined {
  const { modelRegistry } = context;
  const [provider = "", ...id] = name?.split("/") ?? [];
  const model = name === undefined ? context.model : modelRegistry.find(provider, id.join("/"));
  if (!model) return undefined;
  return {
    name: `${model.provider}/${model.id}`,
    async complete({ system: systemPrompt, user, maxTokens = Infinity }, signal) {
      const messages = [{ role: "user" as const, content: user, timestamp: Date.now() }];
      const options = { signal, maxTokens: Math.min(maxTokens, model.maxTokens || Infinity) };
      // Unlike `complete`, this routes a virtual model.
      const reply = await modelRegistry.streamSimple(model, { systemPrompt, messages }, options).result();
      const { usage, stopReason, errorMessage = `it stopped with "${stopReason}"` } = reply;
      if (usage.totalTokens > 0)
        pi.appendUsage({ kind: "judge", provider: reply.provider, model: reply.model, usage });
      return {
        text: reply.content.map((block) => (block.type === "text" ? block.text : "")).join(""),
        tokens: { input: usage.input + usage.cacheRead + usage.cacheWrite, output: usage.output },
        cost: usage.cost.total,
        error: stopReason === "stop" ? undefined : errorMessage,
        reachedLimit: stopReason === "length",
      };
    },
  };
}
