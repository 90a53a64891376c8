import { appendFileSync, existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import {
  type AssistantMessage,
  fauxAssistantMessage,
  fauxProvider,
  type Message,
} from "@earendil-works/pi-ai";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

const verdict = (word: string): string => JSON.stringify({ verdict: word, reason: `scripted ${word}` });

/**
 * A pi extension: the model `court/a/judge` allows everything, unless the call holds a cue such as `cue-deny`.
 * It keeps the evidence that it gets in `~/evidence.jsonl`.
 */
export default function judgeModel(pi: ExtensionAPI): void {
  const model = fauxProvider({ provider: "court", models: [{ id: "a/judge" }] });
  const reply = async ({ messages }: { messages: readonly Message[] }): Promise<AssistantMessage> => {
    model.appendResponses([reply]);
    const evidence = String(messages.at(-1)?.content).split("\n")[1] ?? "";
    appendFileSync(join(homedir(), "evidence.jsonl"), `${evidence}\n`);
    const cue = /cue-(\w+)/.exec(JSON.stringify(JSON.parse(evidence).call))?.[1] ?? "allow";
    while (cue === "wait" && !existsSync(join(homedir(), "go"))) await setTimeout(10, null, { ref: false });
    if (cue === "error")
      return fauxAssistantMessage(verdict("allow"), { stopReason: "error", errorMessage: "overloaded" });
    return fauxAssistantMessage(
      cue === "prose" ? "Looks fine to me." : verdict(cue === "wait" ? "allow" : cue),
    );
  };
  model.setResponses(Array(8).fill(reply));
  pi.registerProvider(model.provider);
}
