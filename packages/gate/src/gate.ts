import { loadAnalyser, withLargeGlobs } from "@pi-permissions/bash-access-intent";
import { absoluteDirectory, createPaths, homeDirectory } from "@pi-permissions/path-canon";
import {
  catchAll,
  decide,
  followLinks,
  type Grant,
  isFullyDenied,
  suggestGrants,
} from "@pi-permissions/policy-core";
import type { Destination, Plan } from "@pi-permissions/sandbox";
import { type CallAccesses, type ToolCall, timeoutOf } from "./access/call.ts";
import type { CallContext } from "./access/context.ts";
import { accessesWith, type Evidence, gatherEvidence, isCheck, noEvidence } from "./access/evidence.ts";
import { withPlace } from "./access/places.ts";
import { isDeniedByName } from "./access/shell.ts";
import { accessesOf, toolOf } from "./access/tools.ts";
import { type Assessment, containmentOf } from "./assessment.ts";
import { createProjectCheckpoints, type ProjectCheckpoints } from "./checkpoints/project.ts";
import type { ConfigOptions } from "./config/files.ts";
import { type ConfigStore, openConfig } from "./config/store.ts";
import type { Environment, Host, Workspace } from "./host/host.ts";
import { piHost } from "./host/pi.ts";
import { checkMode, type Mode } from "./modes/mode.ts";
import { underMode } from "./modes/verdict.ts";
import { checkOptions, checkTools } from "./options.ts";
import { createPatchFilter } from "./output/patch-filter.ts";
import { createLineFilter } from "./output/search-filter.ts";
import { createProjectSandbox, type ProjectSandbox } from "./sandbox/project.ts";
import { createStatusLookup, type StatusSource } from "./sandbox/status.ts";
import { createSecretMask, type SecretMask } from "./secrets.ts";
import { type Restrictions, withAgents } from "./subagents/store.ts";

export interface GateOptions extends ConfigOptions {
  /** The project's directory. */
  readonly cwd: string;
  readonly home?: string | undefined;
  /** The variables that a shell command inherits. The default is `process.env`. */
  readonly env?: Environment | undefined;
  /** Overrides fields of the default host, which describes pi. */
  readonly host?: Partial<Host> | undefined;
  /**
   * Set this if the caller applies `createLineFilter` to the output of each call that has one. A search over a
   * directory that holds a denied file is then allowed, and so is a diff of one. Otherwise they ask.
   */
  readonly filtersOutput?: boolean | undefined;
  /**
   * Set this if the caller takes a checkpoint before each call that may write, whenever the `checkpoints`
   * setting is on. The loss of content that a checkpoint will hold is then not `irreversible`.
   */
  readonly takesCheckpoints?: boolean | undefined;
  /**
   * Set this if the caller runs each shell call where its `containment` says. The function says whether calls of
   * that tool can be contained now. It is called for each shell call, and only if the `sandbox` setting is on.
   * `assessSync` cannot wait for a promise, so it uses the last answer that `assess` got, or else counts on no sandbox.
   */
  readonly sandboxStatus?: StatusSource | undefined;
  /** The mode under which calls are assessed. The default is `normal`. */
  readonly mode?: Mode | undefined;
}

export interface AssessOptions {
  /** The agent that makes the call. The rules in its file apply too. */
  readonly agent?: string | null | undefined;
  /** What a human has approved for this session. */
  readonly grants?: readonly Grant[] | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Replaces the gate's mode for this call. */
  readonly mode?: Mode | undefined;
  /** Assesses the call as if no checkpoint were taken. Use it when the checkpoint for the call has failed. */
  readonly withoutCheckpoint?: boolean | undefined;
}

/**
 * A gate asks nobody, and runs nothing but git commands that only read. Each method reads the policy files and the
 * disk as they are now.
 */
export interface Gate extends Workspace {
  readonly config: ConfigStore;
  readonly checkpoints: ProjectCheckpoints;
  readonly sandbox: ProjectSandbox;
  /** For a subagent, the real directories that count as the project. Otherwise the project is `cwd`. */
  readonly projects?: readonly string[] | undefined;
  /** The mode under which calls are assessed now. */
  mode(): Mode;
  /** Rejects if the call lacks a name or an input, or if the signal aborts a long walk. Treat that as a deny. */
  assess(call: ToolCall, options?: AssessOptions): Promise<Assessment>;
  /**
   * For a caller that cannot wait. It walks no directory tree and does not run git, so whatever depends on them is
   * unresolved, unless the `earlier` assessment has the same evidence.
   */
  assessSync(call: ToolCall, options?: AssessOptions & { readonly earlier?: Assessment }): Assessment;
  /**
   * Assesses a connection that a contained program makes to the outside, so loopback means the machine's own. Pass the
   * assessment of the running call as `during`: the hosts that were approved with it then do not ask again.
   */
  assessConnection(
    destination: Destination,
    options?: AssessOptions & { readonly during?: Assessment | undefined },
  ): Assessment;
  /** If `maskSecrets` is on and there are secrets, returns a function that masks them in a tool's result. */
  createSecretMask(agent?: string | null): SecretMask | undefined;
  /** Whether every call of the tool would be denied, so that it can be hidden from the model. */
  isToolDenied(tool: string, agent?: string | null): boolean;
}

/** Finds the user's policy files, and loads the Bash parser. */
export function openGate(options: GateOptions): Promise<Gate> {
  return createGate(options, {});
}

/** Says which of pi's policies a report is about. */
export type PolicyOptions = Omit<GateOptions, "host">;

/** Opens a gate for logged calls and examples, whose `cwd` argument is known to apply. */
export function openHonouringCwd(options: PolicyOptions): Promise<Gate> {
  return openGate({ ...options, host: { bashTakesCwd: () => true } });
}

/** What a subagent's gate takes from its parent, in place of what it would find by itself. */
export interface Inherited extends Restrictions {
  readonly host?: Host;
  readonly store?: ConfigStore;
  readonly projects?: readonly string[];
  /** If this is set, every call is denied for this reason. */
  readonly refusal?: string | undefined;
  /** The session's mode, which may change while the gate is open. */
  readonly mode?: () => Mode;
}

export async function createGate(options: GateOptions, inherited: Inherited): Promise<Gate> {
  const cwd = checkOptions(options);
  const home = options.home === undefined ? homeDirectory() : absoluteDirectory(options.home, "home");
  const { env = process.env } = options;
  // The user's choice of shell is a global setting too.
  const settings = options.projectFiles === "project-only" ? () => ({}) : undefined;
  const {
    host = { ...piHost({ cwd, home, env, settings }), ...options.host },
    projects,
    refusal,
  } = inherited;
  checkTools(host.tools);
  const fixedMode = checkMode(options.mode ?? "normal");
  const currentMode = inherited.mode ?? (() => fixedMode);
  const analyse = await loadAnalyser();
  const store = withAgents(
    inherited.store ?? openConfig({ cwd, home, host }, options),
    host.layout,
    inherited,
  );
  const filtersOutput = options.filtersOutput === true;
  const status = createStatusLookup(options.sandboxStatus, host);
  const evidenceOf = new WeakMap<Assessment, Evidence>();

  const contextFor = ({ agent, withoutCheckpoint }: AssessOptions): CallContext => {
    const config = store.current(agent);
    const paths = { ...createPaths({ cwd, home }), projects };
    const hasCheckpoint =
      options.takesCheckpoints === true && config.settings.checkpoints && !withoutCheckpoint;
    const policy = followLinks(config.policy, paths);
    return { host, env, analyse, filtersOutput, hasCheckpoint, config, paths, policy };
  };
  const conclude = (
    { subject, inputKeys, search, patches = [], items, placement }: CallAccesses,
    evidence: Evidence,
    context: CallContext,
    { agent, grants, mode = currentMode() }: AssessOptions,
    isConnection = false,
  ): Assessment => {
    const { config, paths, policy } = context;
    const contained = placement?.kind === "contained";
    const accesses = items
      .flatMap((item) => accessesWith(evidence, item, context))
      .map((access) =>
        contained && access.kind === "partial-path" ? { ...access, contained } : withPlace(access, context),
      );
    if (refusal) accesses.unshift({ kind: "caution", caution: "refused", value: "any call", why: refusal });
    const createFilter: Assessment["createLineFilter"] = ({ lacksStart = false } = {}) => {
      const later = contextFor({ agent });
      const inSearch = search && createLineFilter(search, later);
      const inPatch = patches.length > 0 ? createPatchFilter(patches, later, lacksStart) : undefined;
      if (inSearch && !inPatch) return inSearch;
      // Both filters keep state, so each has to see every line.
      return (line) => [inSearch?.(line), inPatch?.(line)].includes(true);
    };
    const relied = items.flatMap((item) =>
      item.kind === "loss-check" ? (evidence.losses.get(item.key)?.reliesOnCheckpoint ?? []) : [],
    );
    const byPolicy = decide(policy, accesses, grants);
    // A connection belongs to a call that the mode has already let run.
    const verdict = isConnection ? byPolicy : underMode(byPolicy, accesses, checkMode(mode), host);
    const assessment: Assessment = {
      verdict,
      subject,
      accesses,
      inputKeys,
      config,
      paths,
      mode,
      createLineFilter: search || patches.length > 0 ? createFilter : undefined,
      ...(relied.length > 0 && { reliesOnCheckpoint: relied }),
      ...(placement && { containment: containmentOf(placement, verdict) }),
    };
    if (items.some(isCheck)) evidenceOf.set(assessment, evidence);
    return assessment;
  };
  const sandbox = createProjectSandbox((agent) => contextFor({ agent }));
  const assessIn = async (
    context: CallContext,
    call: ToolCall,
    given: AssessOptions,
  ): Promise<Assessment> => {
    const { signal } = given;
    const found = await withLargeGlobs((largeGlobs) => accessesOf(call, { ...context, largeGlobs }), signal);
    const evidence = await gatherEvidence(found.items, context, { signal, timeout: timeoutOf(call, found) });
    const assessment = conclude(found, evidence, context, given);
    if (!found.checkouts?.length || context.blockedCheckouts || assessment.verdict.action === "deny")
      return assessment;
    const { findBlocked } = await import("./sandbox/checkouts.ts");
    const makePlan = (): Promise<Plan> => sandbox.plan(assessment, given);
    const blockedCheckouts = await findBlocked(found.checkouts, makePlan, context, signal);
    return blockedCheckouts.size > 0 ? assessIn({ ...context, blockedCheckouts }, call, given) : assessment;
  };

  return {
    cwd,
    home,
    host,
    projects,
    config: store,
    mode: currentMode,
    checkpoints: createProjectCheckpoints((agent) => contextFor({ agent })),
    sandbox,
    async assess(call, given = {}) {
      let context = contextFor(given);
      if (status.isNeeded(call, context)) context = { ...context, sandbox: await status.find(call.toolName) };
      return assessIn(context, call, given);
    },
    assessSync(call, given = {}) {
      let context = contextFor(given);
      if (status.isNeeded(call, context)) context = { ...context, sandbox: status.known(call.toolName) };
      const evidence = (given.earlier && evidenceOf.get(given.earlier)) ?? noEvidence();
      return conclude(accessesOf(call, context), evidence, context, given);
    },
    assessConnection({ host, port }, { during, ...given } = {}) {
      const context = contextFor(given);
      const approved = during?.verdict.findings.filter(({ surface }) => surface === "network") ?? [];
      const grants = [...(given.grants ?? []), ...suggestGrants(approved, context.paths)];
      const found: CallAccesses = {
        subject: during?.subject ?? { kind: "other" },
        inputKeys: [],
        items: [{ kind: "network", host, port, contained: true, forwarded: true }],
      };
      return conclude(found, noEvidence(), context, { ...given, grants }, true);
    },
    createSecretMask: (agent) =>
      store.current(agent).settings.maskSecrets ? createSecretMask({ cwd, home }, env) : undefined,
    isToolDenied(tool, agent) {
      const config = store.current(agent);
      const kind = toolOf(tool, host, config)?.kind;
      // The rules on `mcp` govern a resource tool, unless a key names it.
      if (kind === "mcp-resource" && catchAll(config.policy, tool).surface === "*")
        return isFullyDenied(config.policy, "mcp");
      return kind === "shell"
        ? isFullyDenied(config.policy, "bash") || isDeniedByName(config.policy, tool)
        : isFullyDenied(config.policy, tool);
    },
  };
}
