/** The gate's place in the life of a tool call: before it runs, and when a search comes back. */
import { randomUUID } from "node:crypto";
import type {
  ExtensionContext,
  InputEvent,
  InputEventResult,
  ToolCallEvent,
  ToolCallEventResult,
  ToolExecutionUpdateEvent,
  ToolResultEvent,
  ToolResultEventResult,
} from "@earendil-works/pi-coding-agent";
import { type Assessment, assess, assessSkill, type Reading } from "../access/index.ts";
import { admit, readmit } from "../ask/gate.ts";
import { lazy } from "../ask/lazy.ts";
import type { Arrival } from "../ask/record.ts";
import { EXTENSION_ID } from "../config/index.ts";
import { guardInput } from "./input-guard.ts";
import type { Session } from "./session.ts";

/** By input, which is the one object that pi hands to both events. A call that never runs leaves nothing behind. */
const searches = new WeakMap<object, Reading>();

const withholding = lazy(() => import("./withhold.ts"));

export async function onToolCall(
  { toolName, toolCallId, input: given }: ToolCallEvent,
  context: ExtensionContext,
  session: Session,
): Promise<ToolCallEventResult | undefined> {
  const input = given as Record<string, unknown>;
  const arrival = { ...arrivalIn(context, session), toolName, toolCallId, input };
  const assessNow = (): Assessment => assess(arrival, session.scene());
  const decision = await admit(arrival, assessNow, session.desk);
  if (!decision.allowed) {
    session.summary.add(decision);
    return { block: true, reason: decision.reason };
  }

  const { accesses, keys, verdict, gist } = decision.assessment;
  const watchResults = (reading: Reading): void => {
    if (!reading.searches?.length) return;
    searches.set(input, reading);
    session.searching.add(toolCallId);
  };
  watchResults(decision.assessment);
  // A tool that is not pi's own may start a subagent, which must find any change to the project's policy on record.
  if (gist.kind === "other") session.desk.store.pending();
  guardInput(input, keys, () => {
    const now = assessNow();
    if (JSON.stringify(now.accesses) === JSON.stringify(accesses)) return;
    const again = readmit({ ...arrival, id: randomUUID() }, verdict, now, session.desk);
    if (again.allowed) return watchResults(now);
    session.summary.add(again);
    throw new Error(again.reason);
  });
  return undefined;
}

/** Output in passing cannot be replaced, only edited. It reaches the screen, pi's JSON stream and a parent agent. */
export function onToolUpdate(
  { toolCallId, partialResult }: ToolExecutionUpdateEvent,
  session: Session,
): void {
  if (session.searching.has(toolCallId)) Object.assign(partialResult, { content: [], details: undefined });
}

export async function onToolResult(
  event: ToolResultEvent,
  session: Session,
): Promise<ToolResultEventResult | undefined> {
  const reading = searches.get(event.input);
  if (!reading) return undefined;
  try {
    return await (await withholding()).withhold(event, reading, session.scene());
  } catch (error) {
    // pi lets the original through if this throws.
    const text = `[${EXTENSION_ID}] The results are withheld, because they could not be checked for denied files: ${error}`;
    return { content: [{ type: "text", text }], details: {}, isError: true };
  }
}

/** `/skill:name` loads a skill with no tool call. */
export async function onSkillInput(
  { text }: InputEvent,
  context: ExtensionContext,
  session: Session,
): Promise<InputEventResult | undefined> {
  const name = /^\s*\/skill:(\S+)/.exec(text)?.[1];
  if (name === undefined) return undefined;
  const arrival = { ...arrivalIn(context, session), toolName: "skill", input: { name } };
  const decision = await admit(arrival, () => assessSkill(name, session.scene()), session.desk);
  if (decision.allowed) return undefined;
  session.summary.add(decision);
  if (context.hasUI) context.ui.notify(decision.reason, "warning");
  return { action: "handled" };
}

function arrivalIn(
  context: ExtensionContext,
  session: Session,
): Pick<Arrival, "id" | "agentName" | "signal"> {
  return { id: randomUUID(), agentName: session.agent.current(context), signal: context.signal };
}
