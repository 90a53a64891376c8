/** Wires the gate to pi's events. */
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { isBash, loadAnalyser } from "@pi-permissions/bash-access-intent";
import { createPaths } from "@pi-permissions/path-canon";
import { lazy } from "../common/lazy.ts";
import { JUDGE_ALLOWED } from "../common/names.ts";
import { visible } from "../common/visible.ts";
import { describeProblem } from "../common/wording.ts";
import { watchSpawners } from "../forwarding/session-tree.ts";
import { sessionServices } from "../siblings/service.ts";
import { trackCalls } from "./callers.ts";
import { onSkillInput, onToolCall, onToolResult, onToolUpdate } from "./calls.ts";
import { hideSkills, hideTools } from "./hiding.ts";
import type { Loader } from "./loader.ts";
import { maskResult, maskUpdate } from "./mask-secrets.ts";
import { installModes, isSentByUser } from "./modes.ts";
import { openSession, type PiSession } from "./session.ts";

const commands = lazy(() => import("./command/index.ts"));

export async function installGate(pi: ExtensionAPI, loader: Loader): Promise<void> {
  // The parser loads now, so that the entry file can report a failure and block every call.
  await loadAnalyser();
  let opening: Promise<PiSession> | undefined;
  let session: PiSession | undefined;
  // A program that embeds pi may never start a session, and its calls are gated all the same.
  const sessionOf = async (context: ExtensionContext): Promise<PiSession> => {
    opening ??= openSession(pi, context, loader);
    try {
      session = await opening;
      return session;
    } catch (error) {
      // The next event tries again.
      opening = undefined;
      throw error;
    }
  };
  let isFirstRun = true;
  const sequentialTools = lazy(loader.sequentialTools);
  const endOf = trackCalls(pi);

  pi.on("tool_call", async (event, context) =>
    onToolCall(event, context, session ?? (await sessionOf(context)), endOf),
  );
  // pi reaches this handler only if the one above has let the call pass.
  pi.on("tool_call", ({ toolCallId, toolName, input }) => {
    const call = { toolName, input: input as Record<string, unknown> };
    for (const problem of session?.gate.callStarted(toolCallId, call) ?? [])
      session?.warn(describeProblem(problem));
  });
  pi.on("tool_execution_end", ({ toolCallId }) => session?.gate.callEnded(toolCallId));
  pi.on("tool_execution_update", (event) => session && onToolUpdate(event, session));
  pi.on("tool_execution_update", (event) => session && maskUpdate(event, session));
  pi.on("tool_result", onToolResult);
  pi.on("tool_result", (event) => session && maskResult(event, session));
  // pi sends this for every call, also for one that failed, was aborted or was blocked by another extension.
  pi.on("tool_execution_end", ({ toolCallId }) => session?.checkpoints.finish(toolCallId));
  pi.on("message_start", ({ message }) => {
    if (message.role === "user") session?.beginTurn(message.timestamp);
  });
  pi.on("turn_end", () => session?.tellOfUndos());

  pi.on("input", async (event, context) => {
    const current = await sessionOf(context);
    const refusal = await onSkillInput(event, context, current);
    // A subagent's task is written by a model, although pi calls it interactive.
    if (!refusal && !current.isChild()) await current.inputs.record(event);
    // Tools are hidden before the turn's prompt is built, since another extension may freeze its text.
    hideTools(pi, context, current);
    return refusal;
  });

  pi.on("session_start", async (_event, context) => start(pi, context, await sessionOf(context), loader));
  // By now other extensions have registered their tools, and their bash is never replaced.
  pi.on("resources_discover", () => session?.sandbox.provideTool());
  pi.on("before_agent_start", async (event, context) => {
    const current = await sessionOf(context);
    // An extension that loads after this one was not yet listening at the start.
    if (isFirstRun) announceReady(pi, current);
    isFirstRun = false;
    current.agent.notePrompt(event.systemPrompt, "prompt" in event ? event.prompt : undefined);
    await current.sandbox.provideTool();
    if (current.config().settings.checkpoints) (await sequentialTools()).makeToolsSequential(pi, context.cwd);
    await current.tellOfUndos();
    hideTools(pi, context, current);
    hideSkills(event, current.config());
  });
  // By now every extension has made its changes to the system prompt.
  pi.on("agent_start", async (_event, context) => {
    const current = await sessionOf(context);
    current.agent.notePrompt(context.getSystemPrompt());
    await current.checkAgent();
  });
  pi.on("agent_end", async () => {
    session?.gate.config.pending();
    // This tells the user if the run's last call changed a policy file, or if such a change could not be recorded.
    session?.config();
    session?.filtering.clear();
    session?.gate.callEnded();
    await session?.checkpoints.finishAll();
  });

  installModes(pi, sessionOf);

  pi.on("session_shutdown", async ({ reason }) => {
    // A session that is still opening has to be closed too.
    const ending = session ?? (await opening?.catch(() => undefined));
    [session, opening] = [undefined, undefined];
    ending?.gate.config.pending();
    if (reason !== "quit") ending?.gate.modes.handOver();
    await ending?.close();
  });

  watchSpawners(pi.events, (child) => {
    if (!session || sessionServices().has(child)) return;
    session.log.review({ event: "child_node_absent", sessionId: session.id, name: child });
    session.warn(`The subagent session ${child} has no permission gate, so its calls are not checked.`);
  });

  pi.registerEntryRenderer(
    JUDGE_ALLOWED,
    ({ data }, _options, theme) => new loader.tui.Text(theme.fg("dim", visible(String(data))), 1, 0),
  );
  pi.registerCommand("permission-system", {
    description: "Explain, check and change what the agent may do",
    getArgumentCompletions: async (typed) => (await commands()).completeCommand(typed),
    async handler(args, context) {
      const isTyped = isSentByUser();
      const current = await sessionOf(context);
      const changed = (): void => {
        // Reading the config also shows its new problems, and the mode.
        current.config();
        hideTools(pi, context, current);
      };
      await (await commands()).runCommand(args, context, current, changed, isTyped);
      if (session === current && context.isIdle()) await current.sandbox.provideTool();
    },
  });
}

async function start(
  pi: ExtensionAPI,
  context: ExtensionContext,
  session: PiSession,
  loader: Loader,
): Promise<void> {
  const { log, id: sessionId } = session;
  const { cwd } = session.gate;
  const config = session.config();
  log.review({ event: "config.resolved", sessionId, cwd, files: config.files.map(({ file }) => file) });
  if (!context.isProjectTrusted()) log.review({ event: "project_trust.skipped", sessionId, cwd });
  announceReady(pi, session);
  warnOfOtherShell(session);
  // This comes before the settings are read, so that a preset which is chosen now applies in full.
  if (config.unconfigured && !session.isChild())
    await (await import("./command/offer.ts")).offerPresets(context, session);
  else if (context.hasUI && !session.isChild())
    (await session.gate.config.takeUpgradeNews()).forEach(session.warn);
  const { bashCwd, checkpoints } = session.config().settings;
  if (bashCwd) (await loader.bashCwd()).enableBashCwd(pi, checkpoints ? { executionMode: "sequential" } : {});
}

function warnOfOtherShell({ gate, warn, isChild }: PiSession): void {
  const shell = gate.host.shellOf?.("bash")?.path;
  if (shell === undefined || isBash(shell, createPaths({ cwd: gate.cwd, home: gate.home })) || isChild())
    return;
  warn(
    `pi runs commands with ${shell}, but only Bash is analysed, so all but plain commands are unresolved and may ask. ` +
      `To avoid that, set "shellPath" in pi's settings to bash.`,
  );
}

function announceReady(pi: ExtensionAPI, session: PiSession): void {
  pi.events.emit("permissions:ready", { sessionId: session.id, adjudicatesLocally: !session.parent() });
}
