import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Model } from "@pi-permissions/judge";

/**
 * Finds the model named `provider/id`, where the id may contain slashes. The default is the session's model. One that
 * pi does not know has a `problem`, and every request to it fails.
 */
export function findModel(
  pi: ExtensionAPI,
  context: ExtensionContext,
  name: string | undefined,
): Model & { readonly problem?: string } {
  const { modelRegistry } = context;
  const [provider = "", ...id] = name?.split("/") ?? [];
  const model = name === undefined ? context.model : modelRegistry.find(provider, id.join("/"));
  if (!model) {
    const problem = name
      ? `pi has no model "${name}"; write it as provider/id`
      : 'the session has no model, and "judge.model" is not set';
    return { name: name ?? "none", problem, complete: () => Promise.reject(new Error(problem)) };
  }
  return {
    name: `${model.provider}/${model.id}`,
    async complete({ system, user, maxTokens = Infinity }, signal) {
      const messages = [{ role: "user" as const, content: user, timestamp: Date.now() }];
      const options = { signal, maxTokens: Math.min(maxTokens, model.maxTokens || Infinity) };
      // Unlike `complete`, this routes a virtual model.
      const reply = await modelRegistry
        .streamSimple(model, { systemPrompt: system, messages }, options)
        .result();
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
