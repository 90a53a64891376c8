/** One pi session's gate: its config, grants, log and siblings, and its place among parents and children. */
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Analyse } from "@pi-permissions/bash-access-intent";
import { homeDirectory } from "@pi-permissions/path-canon";
import { openLog } from "@pi-permissions/review-log";
import type { Scene } from "../access/index.ts";
import { createGrants, type Desk } from "../ask/desk.ts";
import { createSummary, type Summary } from "../ask/summary.ts";
import {
  agentDirectory,
  type Config,
  configFile,
  debugLogFile,
  openConfig,
  reviewLogFile,
} from "../config/index.ts";
import { closeAbandoned, whenAbandoned } from "./abandoned.ts";
import { type AgentName, trackAgentName } from "./agent-name.ts";
import { type Authorities, createAuthorities } from "./authorities.ts";
import { hostFacts } from "./facts.ts";
import type { Loader } from "./loader.ts";
import { createNotices, type Notices } from "./notices.ts";
import { createRegistrations, createService, publish, sessionServices } from "./service.ts";

export interface Session {
  readonly desk: Desk;
  readonly authorities: Authorities;
  readonly agent: AgentName;
  readonly notices: Notices;
  readonly summary: Summary;
  /** The ids of this run's calls whose results are to be filtered. */
  readonly searching: Set<string>;
  /** With no name, for the agent that is active. */
  scene(agentName?: string | null): Scene;
  close(): Promise<void>;
}

/** A context's fields are live, so the first one serves for the whole session. */
export function openSession(
  pi: ExtensionAPI,
  context: ExtensionContext,
  analyse: Analyse,
  loader: Loader,
): Session {
  closeAbandoned();
  const home = homeDirectory();
  const place = { agentDir: agentDirectory(process.env, home), cwd: context.cwd, home };
  const sessionId = context.sessionManager.getSessionId();
  const { hasUI } = context;
  const store = openConfig(place, { projectTrusted: context.isProjectTrusted() });
  const [grants, agent, registered] = [createGrants(), trackAgentName(), createRegistrations()];
  const [notices, summary] = [createNotices(context), createSummary()];
  const host = hostFacts({ pi, place, registered, context, loader });

  // The log asks for its settings on every write. The call that it records has just read them.
  let latest: Config = store.current();
  const log = openLog({
    reviewFile: reviewLogFile(place.agentDir),
    debugFile: debugLogFile(place.agentDir),
    settings: () => latest.settings,
    warn: notices.say,
  });
  const scene: Session["scene"] = (agentName) => {
    const active = agent.current(context);
    const config = store.current(agentName ?? active);
    if ((agentName ?? active) === active) {
      latest = config;
      notices.review(config);
    }
    return { place, config, analyse, grants: grants.list(), host };
  };

  const service = createService(registered, scene);
  const authorities = createAuthorities({
    sessionId,
    place,
    context,
    scene,
    log,
    registered,
    service,
    notices,
    loader,
  });
  const desk: Desk = {
    ...authorities.desk,
    sessionId,
    place,
    store,
    grants,
    subagentGrants: new Map(),
    log,
    warn: notices.say,
    emit(channel, payload) {
      try {
        pi.events.emit(channel, payload);
      } catch {
        // The bus of a session that has ended throws, and its last refusals have no listeners left.
      }
    },
  };
  if (sessionServices().has(sessionId)) {
    notices.say("Another permission gate is loaded too, so each call must pass both. Remove one of them.");
  }
  const withdraw = publish(service, sessionId, !authorities.isChild());
  authorities.open(desk);

  const end = (): Promise<void> => {
    forget();
    withdraw();
    return authorities.close();
  };
  const forget = whenAbandoned(context, end);

  return {
    desk,
    authorities,
    agent,
    notices,
    summary,
    searching: new Set(),
    scene,
    async close() {
      await end();
      const lines = summary.lines(configFile(place, "global"));
      if (!hasUI && lines.length > 0) notices.print(lines);
    },
  };
}
