import { resolve } from "node:path";
import { loadAnalyser } from "@pi-permissions/bash-access-intent";
import { createPaths, homeDirectory } from "@pi-permissions/path-canon";
import { decide, followLinks, type Grant, isFullyDenied } from "@pi-permissions/policy-core";
import type { CallAccesses, ToolCall } from "./access/call.ts";
import type { CallContext } from "./access/context.ts";
import { createEvidence, type Evidence } from "./access/evidence.ts";
import { createLineFilter } from "./access/output-filter.ts";
import { isDeniedByName } from "./access/shell.ts";
import { accessesOf, toolOf } from "./access/tools.ts";
import type { Assessment } from "./assessment.ts";
import type { ConfigOptions } from "./config/files.ts";
import { type ConfigStore, openConfig } from "./config/store.ts";
import type { Environment, Host, Workspace } from "./host/host.ts";
import { piHost } from "./host/pi.ts";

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
   * directory that holds a denied file is then allowed. Otherwise such a search asks.
   */
  readonly filtersOutput?: boolean | undefined;
}

export interface AssessOptions {
  /** The agent that makes the call. The rules in its file apply too. */
  readonly agent?: string | null | undefined;
  /** What a human has approved for this session. */
  readonly grants?: readonly Grant[] | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** A gate runs nothing and asks nobody. Each method reads the policy files and the disk as they are now. */
export interface Gate extends Workspace {
  readonly config: ConfigStore;
  /** Rejects if the call lacks a name or an input, or if the signal aborts a long walk. Treat that as a deny. */
  assess(call: ToolCall, options?: AssessOptions): Promise<Assessment>;
  /**
   * For a caller that cannot wait. It walks no directory tree, so whatever depends on one is unresolved, unless the
   * `earlier` assessment has walked the same tree.
   */
  assessSync(call: ToolCall, options?: AssessOptions & { readonly earlier?: Assessment }): Assessment;
  /** Whether every call of the tool would be denied, so that it can be hidden from the model. */
  isToolDenied(tool: string, agent?: string | null): boolean;
}

/** Finds the user's policy files, and loads the Bash parser. */
export async function openGate(options: GateOptions): Promise<Gate> {
  if (typeof options?.cwd !== "string")
    throw new TypeError('openGate needs "cwd", the project\'s directory.');
  const { home = homeDirectory(), env = process.env } = options;
  const cwd = resolve(options.cwd);
  const host = { ...piHost({ cwd, home, env }), ...options.host };
  const analyse = await loadAnalyser();
  const store = openConfig({ cwd, home, host }, options);
  const filtersOutput = options.filtersOutput === true;
  const evidenceOf = new WeakMap<Assessment, Evidence>();

  const contextFor = (agent: AssessOptions["agent"]): CallContext => {
    const config = store.current(agent);
    const paths = createPaths({ cwd, home });
    return { host, env, analyse, filtersOutput, config, paths, policy: followLinks(config.policy, paths) };
  };
  const conclude = (
    { subject, inputKeys, search, items }: CallAccesses,
    evidence: Evidence,
    { config, paths, policy }: CallContext,
    { agent, grants }: AssessOptions,
  ): Assessment => {
    const accesses = items.flatMap((item) =>
      item.kind === "tree-check" ? item.accessesFor(evidence.of(item)) : item,
    );
    const assessment: Assessment = {
      verdict: decide(policy, accesses, grants),
      subject,
      accesses,
      inputKeys,
      config,
      paths,
      createLineFilter: search && (() => createLineFilter(search, contextFor(agent))),
    };
    if (items.some(({ kind }) => kind === "tree-check")) evidenceOf.set(assessment, evidence);
    return assessment;
  };

  return {
    cwd,
    home,
    host,
    config: store,
    async assess(call, given = {}) {
      const context = contextFor(given.agent);
      const found = accessesOf(call, context);
      const evidence = createEvidence(context.paths);
      for (const item of found.items)
        if (item.kind === "tree-check") await evidence.gather(item, given.signal);
      return conclude(found, evidence, context, given);
    },
    assessSync(call, given = {}) {
      const context = contextFor(given.agent);
      const evidence = (given.earlier && evidenceOf.get(given.earlier)) ?? createEvidence(context.paths);
      return conclude(accessesOf(call, context), evidence, context, given);
    },
    isToolDenied(tool, agent) {
      const config = store.current(agent);
      return toolOf(tool, host, config)?.kind === "shell"
        ? isFullyDenied(config.policy, "bash") || isDeniedByName(config.policy, tool)
        : isFullyDenied(config.policy, tool);
    },
  };
}
