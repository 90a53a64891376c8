/** A config store that knows agents by name, and that can hold a session to the policies of several agents. */
import { dirname } from "node:path";
import { combinePolicies } from "@pi-permissions/policy-core";
import { CACHE_LIMIT } from "../config/files.ts";
import type { MergedConfig } from "../config/merge.ts";
import { higherSandbox } from "../config/settings.ts";
import type { ConfigStore } from "../config/store.ts";
import { withAncestors } from "../disk.ts";
import type { Layout } from "../host/host.ts";
import { agentsDirectoryIn, openAgentFiles } from "./agent-files.ts";

/** What a subagent's calls have to pass besides the policy of its own agent. */
export interface Restrictions {
  otherAgents?(): readonly (string | null)[];
  /** The directories of other projects, whose agent files count too. */
  readonly otherProjects?: readonly string[];
  /** The global files of the subagent's own agent directory, if that is not its parent's. */
  readonly otherStore?: ConfigStore | undefined;
}

export function withAgents(store: ConfigStore, layout: Layout, restrictions: Restrictions): ConfigStore {
  const project = dirname(layout.project.directory);
  const files = openAgentFiles(() => {
    const projects = [project, ...(restrictions.otherProjects ?? [])].flatMap(withAncestors);
    const global = store.current().scopes.includes("global") ? [layout.global.agentsDirectory] : [];
    return [...new Set([...global, ...projects.map((path) => agentsDirectoryIn(path, layout))])];
  });
  const cache = new Map<string | null, { parts: readonly MergedConfig[]; config: MergedConfig }>();

  return {
    ...store,
    agents: () => [...new Set([...store.agents(), ...files.declaredNames()])],
    current(agent = null) {
      const names = [agent, ...(restrictions.otherAgents?.() ?? [])];
      const stems = new Set(names.flatMap((name) => (name ? files.stemsOf(name) : [null])));
      const own = restrictions.otherStore?.current(agent);
      const parts = [
        ...[...stems].map((stem) => store.current(stem)),
        ...(own && !own.unconfigured ? [own] : []),
      ];
      const last = cache.get(agent);
      if (last?.parts.length === parts.length && last.parts.every((part, index) => part === parts[index]))
        return last.config;
      if (cache.size > CACHE_LIMIT) cache.clear();
      const config = parts.reduce(tightenedBy);
      cache.set(agent, { parts, config });
      return config;
    },
  };
}

function tightenedBy(config: MergedConfig, other: MergedConfig): MergedConfig {
  const distinct = <T>(items: readonly T[]): T[] => [
    ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
  ];
  return {
    ...config,
    policy: combinePolicies(config.policy, other.policy),
    settings: { ...config.settings, sandbox: higherSandbox(config.settings.sandbox, other.settings.sandbox) },
    problems: distinct([...config.problems, ...other.problems]),
    files: distinct([...config.files, ...other.files]),
  };
}
