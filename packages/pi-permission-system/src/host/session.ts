/** One pi session: its gate, grants and log, and everybody who can decide its asks. */

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type MergedConfig, openSessionGate, type SessionGate } from "@pi-permissions/gate";
import type { SessionJudge } from "@pi-permissions/judge";
import { openLog } from "@pi-permissions/review-log";
import { lazy } from "../common/lazy.ts";
import { logFiles } from "../common/names.ts";
import { isAllowedByJudge } from "../common/request.ts";
import { loadAsk } from "../decide/call.ts";
import { createCallCheckpoints } from "../decide/checkpoints.ts";
import { createGrants, type GateSession } from "../decide/session.ts";
import { forward, serve } from "../forwarding/index.ts";
import { ancestors, findParent, type Parent } from "../forwarding/session-tree.ts";
import { createSummary } from "../record/summary.ts";
import {
  createRegistrations,
  createService,
  publish,
  registeredAuthorizer,
  sessionServices,
} from "../siblings/service.ts";
import { closeAbandoned, whenAbandoned } from "./abandoned.ts";
import { tellAgent } from "./agent-messages.ts";
import { type AgentClues, trackAgentClues } from "./agent-name.ts";
import { type Inputs, trackInputs } from "./inputs.ts";
import { liveHost } from "./live-host.ts";
import type { Loader } from "./loader.ts";
import { createNotices } from "./notices.ts";
import { createSessionSandbox, type SessionSandbox } from "./sandbox.ts";
import { watchUndos } from "./undo-notice.ts";

export interface PiSession extends GateSession {
  readonly gate: SessionGate;
  readonly sandbox: SessionSandbox;
  readonly agent: { current(): string | null; notePrompt: AgentClues["notePrompt"] };
  /** Warns if this is a subagent whose agent is not known, although an agent's rules could apply to it. */
  checkAgent(): Promise<void>;
  readonly inputs: Inputs;
  judge(): Promise<SessionJudge>;
  /** The ids of this run's calls whose output is to be filtered. */
  readonly filtering: Set<string>;
  /** Takes the time stamp of a message from the user. */
  beginTurn(timestamp: number): void;
  /** Tells the agent of the undos that it has not heard of, wherever they were made. */
  tellOfUndos(): Promise<void>;
  /** Whether this is a subagent, whose prompts are written by a model. */
  isChild(): boolean;
  /** The config for the active agent. Its new problems are shown to the user. */
  config(): MergedConfig;
  close(): Promise<void>;
}

const UNKNOWN_AGENT =
  "The gate cannot tell which agent a subagent is, so the rules in its agent file may not apply. " +
  'Put <active_agent name="…"> in the body of that file, or have the spawner set PI_SUBAGENT_CHILD_AGENT.';

const parentFiles = lazy(() => import("../forwarding/parent-files.ts"));

/** The fields of a context are live, so the first context serves for the whole session. */
export async function openSession(
  pi: ExtensionAPI,
  context: ExtensionContext,
  loader: Loader,
): Promise<PiSession> {
  closeAbandoned();
  const { hasUI, cwd, sessionManager } = context;
  const [id, sessionDir] = [sessionManager.getSessionId(), sessionManager.getSessionDir()];
  const [grants, clues, registered] = [createGrants(), trackAgentClues(context), createRegistrations()];
  const notices = createNotices(context);
  const host = liveHost(pi, cwd, registered, loader);
  const parentOf = (): Parent | undefined =>
    findParent({ sessionId: id, sessionDir, agentDir: host.layout.global.directory, hasUI });
  const { parentId, namedId } = parentOf() ?? {};
  // A resumed session is still in the turn of its last message.
  let turnBegan = lastMessageTime(context, "user");
  const gate = await openSessionGate({
    cwd,
    host,
    sessionId: id,
    parentId: namedId,
    ui: hasUI ? (context.mode === "tui" ? "terminal" : "remote") : "none",
    inheritance: parentId
      ? (await parentFiles()).readInheritance(host.layout.forwardingDirectory, parentId)
      : undefined,
    clues: clues.current,
    projectFiles: context.isProjectTrusted() ? "trusted" : "ignored",
    savesState: true,
    filtersOutput: true,
    takesCheckpoints: true,
    sandboxStatus: (toolName) => session.sandbox.status(toolName),
    lastMessageTime: () => turnBegan,
    modeFlag: pi.getFlag("permission-mode")?.toString(),
    forkedFrom: sessionManager.getHeader()?.parentSession,
    warn: notices.warn,
  });
  const { layout } = gate.host;
  const agent = { current: gate.agent, notePrompt: clues.notePrompt };
  // The log reads its settings on every write, so it is given those that the last call was assessed by.
  let { settings } = gate.config.current();
  const { review: reviewFile, debug: debugFile } = logFiles(gate);
  const log = openLog({ reviewFile, debugFile, settings: () => settings, warn: notices.warn });
  const service = createService(
    gate,
    (name) => ({ agent: name ?? agent.current(), grants: grants.list() }),
    registered,
  );

  // The prompt and the Judge load on first use. They close in the order in which they opened.
  const closing = new AbortController();
  const closers: (() => void | Promise<void>)[] = [];
  const closeLater = <T extends { close(): void | Promise<void> }>(opened: T): T => {
    closers.push(opened.close);
    return opened;
  };
  const prompter = lazy(async () => {
    const { createPrompter } = await import("./prompter.ts");
    return closeLater(createPrompter(context, loader.dialog, () => session.config().settings));
  });
  let openedJudge: SessionJudge | undefined;
  const judge = lazy(async () => {
    openedJudge = (await import("./judge.ts")).openJudge(pi, context, session, loader);
    return closeLater(openedJudge);
  });
  const forwarding = { directory: layout.forwardingDirectory, sessionId: id, log: log.review };
  // A resumed session has not heard of what was undone while it was closed.
  const findUndos = watchUndos(gate, lastMessageTime(context, "assistant") ?? Date.now());

  const session: PiSession = {
    id,
    gate,
    sandbox: createSessionSandbox(pi, context, loader, gate, () => session),
    grants,
    subagentGrants: new Map(),
    log,
    summary: createSummary(),
    registered,
    agent,
    inputs: trackInputs(pi, context, gate),
    judge,
    filtering: new Set(),
    checkpoints: createCallCheckpoints({ id, gate, log, warn: notices.warn }),
    beginTurn(timestamp) {
      turnBegan = timestamp;
    },
    async tellOfUndos() {
      if (settings.checkpoints) tellAgent(pi, await findUndos());
    },
    warn: notices.warn,
    isChild: () => gate.parentId !== undefined || parentOf() !== undefined,
    async checkAgent() {
      if (!gate.mayMissAgentRules()) return;
      notices.warn(UNKNOWN_AGENT);
      if (!hasUI) (await parentFiles()).reportUnnamed(forwarding.directory, ancestors(id, parentId ?? null));
    },
    askHuman: hasUI ? async (question) => (await prompter()).ask(question) : undefined,
    parent() {
      const found = hasUI ? undefined : parentOf();
      if (!found) return undefined;
      return (request, signal) =>
        forward(request, {
          ...forwarding,
          parentId: found.parentId,
          timeoutMs: settings.forwardingTimeoutMs,
          signal: signal ? AbortSignal.any([signal, closing.signal]) : closing.signal,
        });
    },
    keepSubagentWaiting: async (requestId) =>
      (await parentFiles()).reportAttended(forwarding.directory, id, requestId),
    findAuthorizer: (name) =>
      name === "judge"
        ? // The Judge keeps its own deadlines, and says which one passed.
          { authorize: async (...given) => (await judge()).authorize(...given), timeoutMs: Infinity }
        : registeredAuthorizer(name, registered, service, log),
    tellJudge: (requestId, outcome) => openedJudge?.conclude(requestId, isAllowedByJudge(outcome)),
    config() {
      const config = gate.config.current(agent.current());
      session.onConfig(config);
      return config;
    },
    onConfig(config) {
      settings = config.settings;
      notices.showState(config, gate.mode());
    },
    emit(channel, payload) {
      try {
        pi.events.emit(channel, payload);
      } catch {
        // The event bus throws once its session has ended, and by then nobody is listening.
      }
    },
    async close() {
      await end();
      const lines = session.summary.lines(layout.global.configFile);
      if (!hasUI && lines.length > 0) notices.print(lines);
    },
  };

  if (sessionServices().has(id))
    notices.warn("Another permission gate is loaded too, so each call must pass both. Remove one of them.");
  const unpublish = publish(service, id, !session.isChild());
  // Serving opens first and so closes first, which tells a waiting subagent that its parent is gone.
  if (hasUI)
    closeLater(
      serve({
        ...forwarding,
        decide: async (...given) => (await loadAsk()).resolveForwardedAsk(...given, session),
        inheritance: gate.inheritance,
        onUnnamedChild: () => notices.warn(UNKNOWN_AGENT),
      }),
    );
  if (session.config().settings.authorizerChain.includes("judge") && !session.parent())
    judge().catch((error) => notices.warn(`The Judge failed to load: ${error}`));
  const end = async (): Promise<void> => {
    stopWatching();
    unpublish();
    gate.close();
    closing.abort();
    for (const close of closers) await close();
    await session.sandbox.close();
    await session.checkpoints.finishAll();
  };
  const stopWatching = whenAbandoned(context, end);
  return session;
}

function lastMessageTime(
  { sessionManager }: ExtensionContext,
  role: "user" | "assistant",
): number | undefined {
  const messages = sessionManager
    .getBranch()
    .flatMap((entry) => (entry.type === "message" ? entry.message : []));
  return messages.findLast((message) => message.role === role)?.timestamp;
}
