/** Wires the gate to pi's events. */
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { loadAnalyser } from "@pi-permissions/bash-access-intent";
import { lazy } from "../ask/lazy.ts";
import { watchSpawners } from "../forwarding/index.ts";
import { onSkillInput, onToolCall, onToolResult, onToolUpdate } from "./calls.ts";
import type { Live } from "./command/live.ts";
import { hideSkills, hideTools } from "./hiding.ts";
import type { Loader } from "./loader.ts";
import { sessionServices } from "./service.ts";
import { openSession, type Session } from "./session.ts";

const commands = lazy(() => import("./command/index.ts"));

export async function installGate(pi: ExtensionAPI, loader: Loader): Promise<void> {
  const analyse = await loadAnalyser();
  let session: Session | undefined;
  // A program that embeds pi may never start a session, and its calls are gated all the same.
  const sessionOf = (context: ExtensionContext): Session =>
    (session ??= openSession(pi, context, analyse, loader));
  let isFirstRun = true;

  pi.on("tool_call", (event, context) => onToolCall(event, context, sessionOf(context)));
  pi.on("tool_execution_update", (event) => session && onToolUpdate(event, session));
  pi.on("tool_result", (event, context) => onToolResult(event, sessionOf(context)));

  pi.on("input", async (event, context) => {
    const current = sessionOf(context);
    const refusal = await onSkillInput(event, context, current);
    // A subagent's task is written by a model, though pi calls it interactive.
    const isHuman = event.source !== "extension" && !current.authorities.isChild();
    if (isHuman && !refusal) current.authorities.hear(event.text);
    // Before the turn's prompt is drawn up, since another extension may fix its text.
    hideTools(pi, context, current.scene().config);
    return refusal;
  });

  pi.on("session_start", (_event, context) => start(pi, context, sessionOf(context), loader));
  pi.on("before_agent_start", (event, context) => {
    const current = sessionOf(context);
    // An extension that loads after this one was not yet listening at the start.
    if (isFirstRun) announceReady(pi, current);
    isFirstRun = false;
    current.agent.notePrompt(event.systemPrompt);
    const { config } = current.scene();
    hideTools(pi, context, config);
    hideSkills(event, config);
  });
  // By now every extension has had its say in the prompt.
  pi.on("agent_start", (_event, context) => sessionOf(context).agent.notePrompt(context.getSystemPrompt()));
  pi.on("agent_end", () => {
    session?.desk.store.pending();
    session?.searching.clear();
  });

  pi.on("session_shutdown", async () => {
    const ending = session;
    session = undefined;
    ending?.desk.store.pending();
    await ending?.close();
  });

  watchSpawners(pi.events, (child) => {
    if (!session || sessionServices().has(child)) return;
    session.desk.log.review({ event: "child_node_absent", sessionId: session.desk.sessionId, name: child });
    session.notices.say(
      `The subagent session ${child} has no permission gate, so its calls are not checked.`,
    );
  });

  pi.registerCommand("permission-system", {
    description: "Explain, check and change what the agent may do",
    getArgumentCompletions: async (typed) => (await commands()).completeCommand(typed),
    handler: async (args, context) =>
      (await commands()).runCommand(args, context, liveOf(pi, context, sessionOf(context))),
  });
}

async function start(
  pi: ExtensionAPI,
  context: ExtensionContext,
  session: Session,
  loader: Loader,
): Promise<void> {
  const { log, sessionId, place } = session.desk;
  const { config } = session.scene();
  log.review({
    event: "config.resolved",
    sessionId,
    cwd: place.cwd,
    files: config.files.map(({ file }) => file),
  });
  if (!context.isProjectTrusted()) log.review({ event: "project_trust.skipped", sessionId, cwd: place.cwd });
  announceReady(pi, session);
  if (config.settings.bashCwd) (await loader.bashCwd()).enableBashCwd(pi);
  if (config.unconfigured && !session.authorities.isChild())
    (await import("./command/offer.ts")).offerPresets(context);
}

function announceReady(pi: ExtensionAPI, { desk }: Session): void {
  pi.events.emit("permissions:ready", { sessionId: desk.sessionId, adjudicatesLocally: !desk.parent() });
}

function liveOf(pi: ExtensionAPI, context: ExtensionContext, session: Session): Live {
  const { place, store, grants } = session.desk;
  return {
    place,
    store,
    grants,
    isChild: session.authorities.isChild(),
    scene: async () => session.scene(),
    changed: () => hideTools(pi, context, session.scene().config),
  };
}
