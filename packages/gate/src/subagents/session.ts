/** The gate of one of pi's sessions. It inherits the policy of the session's parent, and passes its own on. */
import { resolve } from "node:path";
import { homeDirectory } from "@pi-permissions/path-canon";
import type { ToolCall } from "../access/call.ts";
import { toolOf } from "../access/tools.ts";
import { isAgentFile } from "../config/location.ts";
import type { Problem } from "../config/problem.ts";
import { openConfig } from "../config/store.ts";
import { canonical, isDirectory, withAncestors } from "../disk.ts";
import { createGate, type Gate, type GateOptions, type Inherited } from "../gate.ts";
import type { Host } from "../host/host.ts";
import { piHost } from "../host/pi.ts";
import { type ModeOptions, openModes, type SessionModes } from "../modes/session.ts";
import { adoptAccepted, trackAccepted } from "./accepted.ts";
import { agentsDirectoryIn } from "./agent-files.ts";
import { projectRoots } from "./boundary.ts";
import {
  type AgentClues,
  delegationsOf,
  type Identity,
  identify,
  promptFileName,
  spawnersName,
  variableName,
} from "./identity.ts";
import {
  type Delegation,
  encode,
  findParent,
  type Inheritance,
  type Parent,
  type PolicySource,
  publish,
  type SessionFacts,
} from "./inheritance.ts";

export interface SessionGateOptions extends GateOptions, SessionFacts, ModeOptions {
  clues(): AgentClues;
  /** When the session got its last message from the user. */
  lastMessageTime?(): number | undefined;
}

export interface SessionGate extends Gate {
  /** The id of the session whose policy this one has inherited. */
  readonly parentId: string | undefined;
  readonly modes: SessionModes;
  /** The name of the active agent. */
  agent(): string | null;
  /** Names the user's last message, for checkpoints. A subagent is in the turn in which it was started. */
  turn(): string | undefined;
  /** Whether this is a subagent whose agent is not known, although some agent's file has rules. */
  mayMissAgentRules(): boolean;
  /**
   * Call this before a tool runs, since it may start a subagent. It returns the problems in the files of the agents
   * that the call names. Show them here, because a subagent has nobody to tell.
   */
  callStarted(id: string, call: ToolCall): Problem[];
  /** Without an id, every call has ended. */
  callEnded(id?: string): void;
  /** What this session passes on, as text. */
  inheritance(): string;
  /** Withdraws what the session passes on. */
  close(): void;
}

export async function openSessionGate(options: SessionGateOptions): Promise<SessionGate> {
  const { sessionId, home = homeDirectory(), env = process.env } = options;
  const cwd = resolve(options.cwd);
  const ownHost = { ...piHost({ cwd, home, env }), ...options.host };
  const found = findParent(options);
  const parent = found && "source" in found ? found : undefined;
  const source = parent?.source ?? sourceOf(cwd, home, ownHost, options);
  const directories = [...new Set([...(parent?.directories ?? []), canonical(cwd)])].filter(
    (directory) => directory !== source.project,
  );
  const isChild = found !== undefined || options.parentId !== undefined;
  const given = isChild ? spawnersName(parent, env, process.argv) : undefined;
  const identity = (): Identity => {
    const clues = options.clues();
    const task = clues.task ?? (parent?.isInProcess ? undefined : process.argv.at(-1));
    const { name, others } = identify(parent, givenWithFile, { ...clues, task }, hasFile);
    return { name: name ?? given ?? null, others };
  };
  const refusal =
    found && "damage" in found ? found.damage : parent?.accepted && adoptAccepted(parent.accepted);
  const inherited = parent && inherit(parent, directories, { ...options, cwd, home, host: ownHost });
  const { sources, ...modes } = openModes(
    options,
    ownHost.layout,
    isChild ? (parent?.modes ?? []) : undefined,
  );
  const gate = await createGate(options, {
    ...inherited,
    otherAgents: () => identity().others,
    refusal,
    mode: modes.current,
  });

  const hasFile = (agent: string): boolean =>
    gate.config.agents().some((name) => [name, promptFileName(name)].includes(agent));
  // A spawner may give a name that is only for display. It must not displace a name that selects a file.
  const givenWithFile = given !== undefined && hasFile(given) ? given : undefined;

  const turn = (): string | undefined => {
    const time = options.lastMessageTime?.();
    return parent?.turn ?? (time === undefined ? undefined : `${sessionId} ${time}`);
  };
  const running = new Map<string, readonly Delegation[] | "shell">();
  const accepted = trackAccepted(gate.host.layout);
  let isOpen = true;
  const inheritance = (): Inheritance => {
    const { name, others } = identity();
    const calls = [...running.values()];
    return {
      sessionId,
      source,
      directories,
      agents: [name, ...others].filter((agent) => agent !== null),
      isTopLevel: !isChild,
      variableName: variableName(env),
      delegations: calls.flatMap((call) => (call === "shell" ? [] : call)),
      runsShell: calls.includes("shell"),
      turn: turn(),
      modes: sources(),
    };
  };
  // A session that could not read its own inheritance leaves the damaged one in place for its children.
  const update = (): void => {
    if (isOpen && !refusal) publish(sessionId, inheritance(), accepted());
  };
  update();

  return {
    ...gate,
    parentId: parent?.sessionId,
    modes,
    agent: () => identity().name,
    turn,
    mayMissAgentRules: () =>
      isChild &&
      identity().name === null &&
      gate.config
        .agents()
        .some((name) =>
          gate.config.current(name).policy.rules.some(({ origin }) => origin.endsWith("agent")),
        ),
    callStarted(id, call) {
      // The host's own tools need no second look at the policy files.
      const { kind } =
        gate.host.tools[call.toolName] ?? toolOf(call.toolName, gate.host, gate.config.current()) ?? {};
      if (kind === "file") return [];
      const started = kind === "shell" || kind === "other-shell" ? "shell" : delegationsOf(call);
      running.set(id, started);
      update();
      const named = new Set(started === "shell" ? [] : started.flatMap(({ agent }) => agent ?? []));
      return [...named]
        .flatMap((name) => gate.config.current(name).problems)
        .filter(({ file }) => isAgentFile(file));
    },
    callEnded(id) {
      if (id === undefined) running.clear();
      if (id === undefined || running.delete(id)) update();
    },
    inheritance: () => encode([{ ...inheritance(), delegations: [], runsShell: false }], accepted()),
    close() {
      isOpen = false;
      publish(sessionId, undefined);
    },
  };
}

function sourceOf(cwd: string, home: string, host: Host, options: GateOptions): PolicySource {
  return {
    project: canonical(cwd),
    home,
    agentDirectory: host.layout.global.directory,
    projectFiles: options.projectFiles ?? (host.trustsProject() ? "trusted" : "tighten-only"),
    isTrustDecided: host.isTrustDecided(),
  };
}

/** The parent's files and boundary. Whatever the child would have read by itself can only tighten. */
function inherit(
  { source }: Parent,
  directories: readonly string[],
  own: GateOptions & { readonly home: string; readonly host: Host },
): Inherited {
  const { project, home, agentDirectory, isTrustDecided } = source;
  const table = piHost({ cwd: project, home, env: { PI_CODING_AGENT_DIR: agentDirectory } });
  const host: Host = {
    ...own.host,
    layout: table.layout,
    protectedPaths: [...table.protectedPaths, ...own.host.protectedPaths],
    trustsProject: table.trustsProject,
    isTrustDecided: () => isTrustDecided,
  };
  const isTrustedHere = canonical(own.cwd) === project && own.projectFiles === "trusted";
  const projectFiles =
    source.projectFiles === "ignored" && isTrustedHere ? "tighten-only" : source.projectFiles;
  // pi's example takes its agents from the nearest directory that has some, even beyond the repository.
  const owner = withAncestors(project).find((above) => isDirectory(agentsDirectoryIn(above, table.layout)));
  const otherProjects = owner === undefined ? directories : [...directories, owner];
  const store = openConfig(
    { cwd: project, home, host },
    { projectFiles, savesState: own.savesState, otherProjects },
  );
  const hasOwnDirectory = canonical(own.host.layout.global.directory) !== canonical(agentDirectory);
  const otherStore = hasOwnDirectory ? openConfig(own, { projectFiles: "ignored" }) : undefined;
  return { store, otherStore, otherProjects, host, projects: projectRoots(project, directories) };
}
