import { readFileSync } from "node:fs";
import {
  type AssistantMessage,
  fauxAssistantMessage,
  fauxProvider,
  fauxText,
  fauxToolCall,
  type Message,
} from "@earendil-works/pi-ai";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { Turn } from "./script.ts";

const PLAY = /play (\S+\.json)/;

/** A pi extension: the model `scripted/agent` plays the script that the latest prompt names. */
export default function scriptedModel(pi: ExtensionAPI): void {
  const model = fauxProvider({
    provider: "scripted",
    models: [{ id: "agent", contextWindow: 1e9 }],
    tokenSize: { min: 1e6, max: 1e6 },
  });
  const reply = ({ messages }: { messages: readonly Message[] }): AssistantMessage => {
    model.appendResponses([reply]);
    return render(nextTurn(messages));
  };
  model.setResponses([reply]);
  pi.registerProvider(model.provider);
}

function nextTurn(messages: readonly Message[]): Turn | undefined {
  const start = messages.findLastIndex((message) => message.role === "user");
  const file = PLAY.exec(JSON.stringify(messages[start]?.content))?.[1];
  if (file === undefined) return undefined;
  const played = messages.slice(start).filter((message) => message.role === "assistant").length;
  return JSON.parse(readFileSync(file, "utf8"))[played];
}

function render(turn: Turn | undefined): AssistantMessage {
  if (turn === undefined) return fauxAssistantMessage("Done.");
  const { say, calls } = "calls" in turn ? turn : { say: undefined, calls: [turn] };
  const blocks = calls.map(([tool, input]) =>
    fauxToolCall(tool, input as Parameters<typeof fauxToolCall>[1]),
  );
  return fauxAssistantMessage(say ? [fauxText(say), ...blocks] : blocks, {
    stopReason: calls.length > 0 ? "toolUse" : "stop",
  });
}
