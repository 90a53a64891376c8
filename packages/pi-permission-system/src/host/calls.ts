/** Handles pi's events for a tool call: before it runs, and when the output of a search comes back. */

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
import type { Assessment } from "@pi-permissions/gate";
import { lazy } from "../common/lazy.ts";
import type { IncomingCall } from "../common/request.ts";
import { decideCall, decideEditedCall } from "../decide/call.ts";
import { withheldResult } from "./agent-messages.ts";
import type { EndOfCall } from "./callers.ts";
import { guardInput } from "./input-guard.ts";
import type { PiSession } from "./session.ts";

/** The key is the call's input, the one object that pi passes to both events. It is weak, as a call may never run. */
const lineFilters = new WeakMap<object, Assessment["createLineFilter"]>();

const outputFilter = lazy(() => import("./output-filter.ts"));

export async function onToolCall(
  { toolName, toolCallId, parentToolCallId, input: given }: ToolCallEvent,
  context: ExtensionContext,
  session: PiSession,
  endOf: EndOfCall,
): Promise<ToolCallEventResult | undefined> {
  const input = given as Record<string, unknown>;
  const callerEnded = parentToolCallId ? endOf(parentToolCallId) : undefined;
  const call = { ...originOf(context, session), toolName, toolCallId, parentToolCallId, input, callerEnded };
  const result = await decideCall(call, session);
  if ("denial" in result) {
    const news = parentToolCallId ? undefined : session.gate.modes.news();
    return { block: true, reason: news ? `${result.denial}\n${news}` : result.denial };
  }

  const { assessment } = result;
  const runAs = (assessed: Assessment): void => {
    if (toolName === "bash") session.sandbox.clear(call, assessed);
    if (!assessed.createLineFilter) return;
    lineFilters.set(input, assessed.createLineFilter);
    session.filtering.add(toolCallId);
  };
  runAs(assessment);
  // An unknown tool may start a subagent, which has to find any change to the project's policy recorded on disk.
  if (assessment.subject.kind === "other") session.gate.config.pending();
  guardInput(input, assessment.inputKeys, () => {
    const again = decideEditedCall({ ...call, id: randomUUID() }, assessment, session);
    if ("denial" in again) throw new Error(again.denial);
    runAs(again.assessment);
  });
  return undefined;
}

/** Partial output reaches the screen, pi's JSON stream and a parent agent. A handler cannot replace it, only empty it. */
export function onToolUpdate(
  { toolCallId, partialResult }: ToolExecutionUpdateEvent,
  session: PiSession,
): void {
  if (session.filtering.has(toolCallId)) Object.assign(partialResult, { content: [], details: undefined });
}

export async function onToolResult(
  event: ToolResultEvent,
  { signal }: ExtensionContext,
): Promise<ToolResultEventResult | undefined> {
  const createLineFilter = lineFilters.get(event.input);
  if (!createLineFilter) return undefined;
  try {
    return await (await outputFilter()).withholdDeniedLines(event, createLineFilter, signal);
  } catch (error) {
    return withheldResult(
      "The results are withheld, because they could not be checked for denied files",
      error,
    );
  }
}

/** `/skill:name` loads a skill with no tool call. */
export async function onSkillInput(
  { text }: InputEvent,
  context: ExtensionContext,
  session: PiSession,
): Promise<InputEventResult | undefined> {
  const name = /^\s*\/skill:(\S+)/.exec(text)?.[1];
  if (name === undefined) return undefined;
  const result = await decideCall(
    { ...originOf(context, session), toolName: "/skill", input: { name } },
    session,
  );
  if (!("denial" in result)) return undefined;
  if (context.hasUI) context.ui.notify(result.denial, "warning");
  return { action: "handled" };
}

function originOf(
  { signal }: ExtensionContext,
  session: PiSession,
): Pick<IncomingCall, "id" | "agentName" | "signal"> {
  return { id: randomUUID(), agentName: session.agent.current(), signal };
}
