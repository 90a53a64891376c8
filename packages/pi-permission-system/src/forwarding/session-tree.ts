/** Finds a session's parent, and the sessions that serve. A session serves if it answers its subagents' asks. */

import { join } from "node:path";
import { contains } from "@pi-permissions/path-canon";
import { sharedGlobal } from "../common/globals.ts";

/** Holds the id of the nearest serving session. Every process that pi starts inherits it. */
const SERVING_VARIABLE = "PI_PERMISSION_SERVING_SESSION";
const PARENT_VARIABLES = ["PI_AGENT_ROUTER_PARENT_SESSION_ID", "PI_SUBAGENT_PARENT_SESSION"];
const CHILD_VARIABLES = [
  "PI_IS_SUBAGENT",
  "PI_AGENT_ROUTER_SUBAGENT",
  "PI_SUBAGENT_SESSION_ID",
  "PI_SUBAGENT_CHILD",
  "PI_SUBAGENT_RUN_ID",
  "PI_SUBAGENT_DEPTH",
  "PI_SUBAGENT_ID",
  "PI_SUBAGENT_SESSION",
  "PI_SUBAGENT_ACTIVITY_FILE",
  "PI_SUBAGENT_CHILD_AGENT",
  "PI_SUBAGENT_NAME",
];

interface Subagent {
  readonly parentSessionId?: string | undefined;
}

interface SubagentRegistry {
  register(sessionId: string, subagent: Subagent): void;
  unregister(sessionId: string): void;
  get(sessionId: string): Subagent | undefined;
  has(sessionId: string): boolean;
}

function subagentRegistry(): SubagentRegistry {
  return sharedGlobal<SubagentRegistry>("subagent-registry", () => {
    const subagents = new Map<string, Subagent>();
    return {
      register: (id, subagent) => void subagents.set(id, subagent),
      unregister: (id) => void subagents.delete(id),
      get: (id) => subagents.get(id),
      has: (id) => subagents.has(id),
    };
  });
}

interface ServingRegistry {
  markServing(sessionId: string): void;
  clearServing(sessionId: string): void;
  isServing(sessionId: string): boolean;
  servingIds(): readonly string[];
}

export function servingRegistry(): ServingRegistry {
  return sharedGlobal<ServingRegistry>("serving-registry", () => {
    const ids = new Set<string>();
    return {
      markServing: (id) => void ids.add(id),
      clearServing: (id) => void ids.delete(id),
      isServing: (id) => ids.has(id),
      servingIds: () => [...ids],
    };
  });
}

/** Whether some session of this process has a UI, and so may be drawing on the terminal. */
export function hasTerminalOwner(): boolean {
  return servingRegistry().servingIds().length > 0;
}

/** What the variable held before any session of this process replaced it. */
function inherited(): { id?: string | undefined } {
  return sharedGlobal("inherited-serving-session", () => ({}));
}

/** Lets children in this process and in others find the session. Returns a function that undoes it. */
export function announceServing(sessionId: string): () => void {
  const registry = servingRegistry();
  if (!hasTerminalOwner()) inherited().id = process.env[SERVING_VARIABLE];
  registry.markServing(sessionId);
  process.env[SERVING_VARIABLE] = sessionId;
  return () => {
    registry.clearServing(sessionId);
    const next = registry.servingIds().at(-1) ?? inherited().id;
    if (next === undefined) delete process.env[SERVING_VARIABLE];
    else process.env[SERVING_VARIABLE] = next;
  };
}

/** Keeps the registry up to date with what in-process spawners announce. */
export function watchSpawners(
  bus: { on(channel: string, listener: (payload: unknown) => void): void },
  onBound: (sessionId: string) => void,
): void {
  const registry = subagentRegistry();
  const on = (event: string, handle: (sessionId: string, subagent: Subagent) => void): void =>
    bus.on(`subagents:child:${event}`, (payload) => {
      const { sessionId, parentSessionId } = (payload ?? {}) as Record<string, unknown>;
      if (typeof sessionId === "string") handle(sessionId, { parentSessionId: usableId(parentSessionId) });
    });
  on("session-created", (id, subagent) => registry.register(id, subagent));
  on("disposed", (id) => registry.unregister(id));
  on("bound", (id) => onBound(id));
}

export interface Parent {
  /** Null if the session is marked as a subagent but nothing says whose. */
  readonly parentId: string | null;
  /** The parent, if the spawner has named it. Otherwise `parentId` is only the nearest session that serves. */
  readonly namedId: string | null;
}

interface SessionFacts {
  readonly sessionId: string;
  readonly sessionDir: string | undefined;
  readonly agentDir: string;
  readonly hasUI: boolean;
  readonly env?: NodeJS.ProcessEnv;
}

/** Returns `undefined` for a session that is nobody's subagent. */
export function findParent(session: SessionFacts): Parent | undefined {
  const { sessionId, sessionDir, agentDir, hasUI, env = process.env } = session;
  const firstOther = (...ids: unknown[]): string | undefined =>
    ids.map(usableId).find((id) => id !== undefined && id !== sessionId);
  const named = firstOther(...PARENT_VARIABLES.map((name) => env[name]));
  const serving = firstOther(env[SERVING_VARIABLE]);

  const registered = subagentRegistry().get(sessionId);
  if (registered) {
    const namedId = firstOther(registered.parentSessionId, named) ?? null;
    return { parentId: namedId ?? serving ?? null, namedId };
  }
  const isChild =
    named !== undefined ||
    CHILD_VARIABLES.some((name) => env[name]?.trim()) ||
    (sessionDir !== undefined && contains(join(agentDir, "subagent-sessions"), sessionDir)) ||
    // A pi that somebody opens in a terminal started from pi inherits the variable, but has its own human.
    (serving !== undefined && !hasUI);
  return isChild ? { parentId: named ?? serving ?? null, namedId: named ?? null } : undefined;
}

function usableId(value: unknown): string | undefined {
  const id = typeof value === "string" ? value.trim() : "";
  return id === "" || id === "unknown" ? undefined : id;
}

/** The sessions that may answer for a child, nearest first. Those in between have no human and do not serve. */
export function ancestors(sessionId: string, parentId: string | null): string[] {
  const registry = subagentRegistry();
  const chain = new Set([sessionId]);
  for (
    let id = parentId ?? undefined;
    id !== undefined && !chain.has(id);
    id = registry.get(id)?.parentSessionId
  ) {
    chain.add(id);
  }
  // In a process that holds several unrelated sessions, the latest to serve is not an ancestor.
  const outer = hasTerminalOwner() ? inherited().id : process.env[SERVING_VARIABLE];
  const further = [...PARENT_VARIABLES.map((name) => process.env[name]), outer].flatMap(
    (id) => usableId(id) ?? [],
  );
  return [...new Set([...chain, ...further])].slice(1);
}
