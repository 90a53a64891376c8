/** Records what the human types, for the Judge. pi stores an extension's message just as it stores the human's. */
import type { ExtensionAPI, ExtensionContext, InputEvent } from "@earendil-works/pi-coding-agent";
import type { Gate } from "@pi-permissions/gate";
import type { Conversation, Input } from "@pi-permissions/judge";

export interface Inputs {
  record(event: InputEvent): Promise<void>;
  conversation(): Conversation;
}

const ENTRY = "pi-permission-system:input";
const MOST_UNSAVED = 20;

export function trackInputs(pi: ExtensionAPI, context: ExtensionContext, gate: Gate): Inputs {
  // While the Judge is off, nothing is added to the session's file.
  const unsaved: Input[] = [];
  const expand = async (text: string): Promise<string> => {
    const typed = /^\/(\S+)/.exec(text)?.[1];
    const template = pi.getCommands().find(({ name, source }) => source === "prompt" && name === typed);
    if (!template || template.sourceInfo.scope === "project") return text;
    return (await import("@pi-permissions/judge")).withTemplate(text, template.sourceInfo.path, gate.cwd);
  };
  return {
    async record({ text, source }) {
      const input = { time: Date.now(), text: source === "extension" ? undefined : await expand(text) };
      if (gate.config.current().settings.authorizerChain.includes("judge")) pi.appendEntry(ENTRY, input);
      else if (unsaved.push(input) > MOST_UNSAVED) unsaved.shift();
    },
    conversation() {
      const [inputs, messageTimes] = [[...unsaved], [] as number[]];
      for (const entry of context.sessionManager.getBranch()) {
        if (entry.type === "custom" && entry.customType === ENTRY) inputs.push(Object(entry.data));
        if (entry.type === "message" && entry.message.role === "user")
          messageTimes.push(entry.message.timestamp);
      }
      return { inputs, messageTimes, hasQueued: context.hasPendingMessages() };
    },
  };
}
