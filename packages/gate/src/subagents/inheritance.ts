/** What a session passes on to its subagents, and how a subagent finds it: in this process, or in the environment. */
import { hash } from "node:crypto";
import type { ConfigOptions } from "../config/files.ts";
import type { ModeSource } from "../modes/saved.ts";

/** Where a session's policy comes from. Every descendant of a session has the same. */
export interface PolicySource {
  /** The real directory of the project. */
  readonly project: string;
  readonly home: string;
  readonly agentDirectory: string;
  readonly projectFiles: NonNullable<ConfigOptions["projectFiles"]>;
  readonly isTrustDecided: boolean;
}

/** A subagent that a running tool call may start. The task is given by the length and digest of its known start. */
export interface Delegation {
  readonly agent: string | null;
  readonly length: number;
  readonly digest: string;
}

/** The accepted versions of the policy files, as JSON text or in a file that holds it. */
export type Accepted = { readonly text: string } | { readonly file: string; readonly digest: string };

/** It is plain data, because it is passed to other processes as JSON. */
export interface Inheritance {
  readonly sessionId: string;
  readonly source: PolicySource;
  /** The real working directories of the session and its ancestors, other than the project. */
  readonly directories: readonly string[];
  /** The agents whose rules apply to the session. */
  readonly agents: readonly string[];
  /** Whether the session is nobody's child. Its agent then gives way to a child's own. */
  readonly isTopLevel: boolean;
  /** The agent's name that the session had in its environment, which its children merely inherit. */
  readonly variableName: string | undefined;
  readonly delegations: readonly Delegation[];
  readonly runsShell: boolean;
  /** Names the user's last message, so that the checkpoints of a subagent belong to the same turn. */
  readonly turn?: string | undefined;
  /** The modes of the session and its ancestors. A session of an earlier release has none. */
  readonly modes?: readonly ModeSource[];
}

export interface Parent extends Inheritance {
  readonly isInProcess: boolean;
  /** Sessions in one process share their accepted versions, so only a parent in another process has this. */
  readonly accepted?: Accepted;
  /** Whether a shell command started the child, in which case the model wrote its arguments and variables. */
  readonly isThroughShell: boolean;
}

/** What the host knows about a session that is opening. */
export interface SessionFacts {
  readonly sessionId: string;
  /** Set if something marks the session as a subagent. It is null unless its spawner has named the parent. */
  readonly parentId: string | null | undefined;
  /** `terminal` is a human's own terminal, and `remote` is a UI that another program provides. */
  readonly ui: "terminal" | "remote" | "none";
  /** What the parent's `inheritance()` returned, for a child whose environment was cleaned. */
  readonly inheritance?: string | undefined;
}

const VARIABLE = "PI_PERMISSION_INHERITANCE";

interface ProcessState {
  /** What the variable held before any session of this process replaced it. */
  inherited: string | undefined;
  readonly sessions: Map<string, Inheritance>;
  accepted?: Accepted | undefined;
}

// Each session loads its own copy of this module, so the state is kept in a global.
const STATE_KEY: unique symbol = Symbol.for("@pi-permissions/gate:sessions");

function processState(): ProcessState {
  const globals: typeof globalThis & { [STATE_KEY]?: ProcessState } = globalThis;
  globals[STATE_KEY] ??= { inherited: undefined, sessions: new Map() };
  const state = globals[STATE_KEY];
  if (state.sessions.size === 0) state.inherited = process.env[VARIABLE];
  return state;
}

export function digestOf(text: string): string {
  return hash("sha256", text).slice(0, 32);
}

/** The checksum covers the format's number, so a value of another format counts as damaged. */
function withChecksum(json: string): string {
  return `${digestOf(`1 ${json}`)} ${json}`;
}

export function encode(sessions: readonly Inheritance[], accepted: Accepted | undefined): string {
  return withChecksum(JSON.stringify({ sessions, accepted }));
}

function decode(text: string): { sessions: Inheritance[]; accepted: Accepted } | undefined {
  const json = text.slice(text.indexOf(" ") + 1);
  return withChecksum(json) === text ? JSON.parse(json) : undefined;
}

/** Publishes or, with `undefined`, withdraws a session. The variable lists every open session of this process. */
export function publish(sessionId: string, inheritance: Inheritance | undefined, accepted?: Accepted): void {
  const state = processState();
  const { sessions, inherited } = state;
  state.accepted = accepted ?? state.accepted;
  if (inheritance) sessions.set(sessionId, inheritance);
  else sessions.delete(sessionId);
  const text = sessions.size > 0 ? encode([...sessions.values()], state.accepted) : inherited;
  if (text === undefined) delete process.env[VARIABLE];
  else process.env[VARIABLE] = text;
}

/** Returns undefined for a session that is nobody's child, and the reason if what it inherited is unusable. */
export function findParent(facts: SessionFacts): Parent | { readonly damage: string } | undefined {
  const { sessionId, parentId, ui } = facts;
  const isMarked = parentId !== undefined;
  // A human who opens pi in a terminal below another pi inherits the variable too.
  if (ui === "terminal" && !isMarked) return undefined;

  const { sessions, inherited = facts.inheritance } = processState();
  const local = [...sessions.values()].filter((session) => session.sessionId !== sessionId);
  // A program may embed several unrelated sessions. One that opens during no tool call is no child of the others.
  if (local.some(isDelegating) || (isMarked && local.length > 0))
    return { ...likelyParent(local, parentId), isInProcess: true, isThroughShell: false };

  if (inherited === undefined) return undefined;
  const outer = decode(inherited);
  if (ui === "remote" && !isMarked && !outer?.sessions.some(isDelegating)) return undefined;
  if (!outer) return { damage: `the policy that this subagent inherited in ${VARIABLE} is damaged` };
  // pi gives this variable to shell commands, and not to what an extension starts.
  const shell = outer.sessions.find((session) => session.sessionId === process.env.PI_SESSION_ID);
  const parent = shell ?? likelyParent(outer.sessions, parentId);
  const isThroughShell = shell !== undefined || (parent.runsShell && !isDelegating(parent));
  return { ...parent, accepted: outer.accepted, isInProcess: false, isThroughShell };
}

function isDelegating({ delegations }: Inheritance): boolean {
  return delegations.length > 0;
}

/** If several sessions may have started the child, the rules of all their agents apply to it. */
function likelyParent(sessions: readonly Inheritance[], parentId: SessionFacts["parentId"]): Inheritance {
  const busy = sessions.filter(isDelegating);
  const named = sessions.filter((session) => session.sessionId === parentId);
  const inShell = sessions.filter(({ runsShell }) => runsShell);
  const candidates = [named, busy, inShell].find(({ length }) => length > 0) ?? sessions;
  return candidates.reduce((earlier, later) =>
    earlier.source.project === later.source.project
      ? {
          ...later,
          directories: [...new Set([...earlier.directories, ...later.directories])],
          agents: [...new Set([...earlier.agents, ...later.agents])],
          isTopLevel: earlier.isTopLevel && later.isTopLevel,
          delegations: [...earlier.delegations, ...later.delegations],
          modes: [...(earlier.modes ?? []), ...(later.modes ?? [])],
        }
      : later,
  );
}
