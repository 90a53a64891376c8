/** Compiles the plan of each call from the rules that give its verdict. */
import { tmpdir } from "node:os";
import type { CallContext } from "../access/context.ts";
import { canonical } from "../disk.ts";
import type { PlanOptions, ProjectSandbox } from "./project.ts";

export function createPlanner(contextFor: (agent: PlanOptions["agent"]) => CallContext): ProjectSandbox {
  const writable = ({ agent }: PlanOptions = {}): string[] => {
    const { paths } = contextFor(agent);
    return [...(paths.projects ?? [paths.realCwd]), canonical(tmpdir())];
  };
  return {
    plan: async (_assessment, options) => ({ writable: writable(options) }),
    finish: async () => undefined,
    noteFor: () => undefined,
    untrusted: async (options) => writable(options),
    close: () => undefined,
  };
}
