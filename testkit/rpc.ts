import { EventEmitter, once } from "node:events";
import { type PiEvent, type PiOptions, type PiProcess, spawnPi, type ToolResult, toolResults } from "./pi.ts";
import { script, type Turn } from "./script.ts";
import type { ScratchWorld } from "./world.ts";

export interface Dialog {
  readonly id: string;
  readonly method: "select" | "confirm" | "input" | "editor";
  readonly title: string;
  readonly options?: readonly string[];
}

/** An option's text or index, typed text, yes or no. `undefined` cancels. */
export type Reply = string | number | boolean | undefined;

/** Answers a dialog. A promise that never settles leaves it open. */
export type Human = (dialog: Dialog) => Reply | Promise<Reply>;

/** A real pi in RPC mode, where the test is the human. */
export interface RpcPi extends PiProcess {
  readonly dialogs: Dialog[];
  /** The messages that extensions have shown. */
  notices(): string[];
  /** Plays the turns to their end. By default every dialog is cancelled. */
  play(turns: readonly Turn[], human?: Human): Promise<ToolResult[]>;
  /** Types a prompt and waits for the agent to finish. */
  prompt(text: string, human?: Human): Promise<ToolResult[]>;
  /** Types an extension's slash command and returns the messages that it showed. */
  command(text: string, human?: Human): Promise<string[]>;
  send(message: object): void;
  /** The first event from index `since` on that matches, now or later. */
  until(matches: (event: PiEvent) => boolean, since?: number): Promise<PiEvent>;
  stop(): Promise<void>;
}

const DIALOGS = new Set<unknown>(["select", "confirm", "input", "editor"]);
const cancel: Human = () => undefined;

export function startPi(world: ScratchWorld, options: PiOptions = {}): RpcPi {
  const dialogs: Dialog[] = [];
  const activity = new EventEmitter().setMaxListeners(0);
  let human = cancel;
  let running = true;

  const send = (message: object): void => void pi.child.stdin.write(`${JSON.stringify(message)}\n`);
  const pi = spawnPi(
    world,
    { ...options, args: ["--mode", "rpc", ...(options.args ?? [])] },
    async (event) => {
      activity.emit("change");
      if (event.type !== "extension_ui_request" || !DIALOGS.has(event.method)) return;
      const dialog = event as unknown as Dialog;
      dialogs.push(dialog);
      send({ type: "extension_ui_response", id: dialog.id, ...response(dialog, await human(dialog)) });
    },
  );
  void pi.closed.then(() => {
    running = false;
    activity.emit("change");
  });

  const until: RpcPi["until"] = async (matches, since = 0) => {
    for (let index = since; ; index++) {
      while (running && index >= pi.events.length) await once(activity, "change");
      const event = pi.events[index];
      if (event === undefined) throw new Error(`pi ended while the test waited for it\n${pi.stderr()}`);
      if (matches(event)) return event;
    }
  };
  const type = async (
    message: string,
    answer: Human,
    isEnd: (event: PiEvent) => boolean,
  ): Promise<PiEvent[]> => {
    const since = pi.events.length;
    human = answer;
    send({ type: "prompt", message });
    const end = await until((event) => isEnd(event) || event.success === false, since);
    if (end.success === false) throw new Error(`pi refused the prompt: ${end.error}`);
    return pi.events.slice(since);
  };
  const prompt: RpcPi["prompt"] = async (text, answer = cancel) =>
    toolResults(await type(text, answer, (event) => event.type === "agent_settled"));

  return {
    ...pi,
    dialogs,
    notices: () => notices(pi.events),
    play: (turns, answer) => prompt(script(world, turns), answer),
    prompt,
    command: async (text, answer = cancel) =>
      notices(await type(text, answer, (event) => event.type === "response")),
    send,
    until,
    async stop() {
      pi.child.stdin.end();
      await pi.closed;
    },
  };
}

function response(dialog: Dialog, reply: Reply): object {
  if (reply === undefined) return { cancelled: true };
  if (typeof reply === "boolean") return { confirmed: reply };
  return { value: typeof reply === "number" ? dialog.options?.[reply] : reply };
}

function notices(events: readonly PiEvent[]): string[] {
  return events.filter((event) => event.method === "notify").map((event) => String(event.message));
}
