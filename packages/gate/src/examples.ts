/** Checks the `examples` that a config keeps beside its rules. */
import { contains } from "@pi-permissions/path-canon";
import type { Action, Example, Finding } from "@pi-permissions/policy-core";
import type { ToolCall } from "./access/call.ts";
import type { Problem } from "./config/problem.ts";
import { type Gate, openHonouringCwd, type PolicyOptions } from "./gate.ts";

export interface ExampleResult {
  /** Where the example is written. */
  readonly file: string;
  readonly line: number | undefined;
  readonly example: Example;
  readonly verdict: Action;
  /** Whether that is the verdict that the example expects. */
  readonly ok: boolean;
  readonly findings: readonly Finding[];
}

/**
 * Runs the examples of each config against the rules up to its own scope, so that a project that allows
 * more does not fail the global examples. Session grants and yolo mode play no part, and a sandbox counts as working.
 * With a `substitute`, only that file's examples run.
 */
export async function runExamples(
  given: PolicyOptions,
): Promise<{ results: ExampleResult[]; faults: Problem[] }> {
  const options: PolicyOptions = { ...given, sandboxStatus: () => ({ kind: "ready" }) };
  const whole = await openHonouringCwd(options);
  const globalOnly = await openHonouringCwd({ ...options, projectFiles: "global-only" });
  const { files, problems, otherDirectories = [] } = whole.config.current();
  const chosen = files.filter(({ file }) => file === (options.substitute?.file ?? file));
  // The examples of a config above the project are about its own directory.
  const gateFor = async (file: string): Promise<Gate> => {
    const above = otherDirectories.find(({ layout }) => contains(layout.directory, file));
    return above ? openHonouringCwd({ ...options, cwd: above.directory }) : whole;
  };
  const results = await Promise.all(
    chosen.flatMap(({ file, scope, examples }) =>
      examples.map(async ({ line, ...example }) => {
        const gate = scope === "global" ? globalOnly : await gateFor(file);
        const { action, findings } = (await gate.assess(callOf(example), { agent: example.agent })).verdict;
        return { file, line, example, verdict: action, ok: action === example.expect, findings };
      }),
    ),
  );
  return { results, faults: problems.filter(({ severity }) => severity === "fault") };
}

function callOf(example: Example): ToolCall {
  if ("command" in example)
    return { toolName: "bash", input: { command: example.command, cwd: example.cwd } };
  const { tool, path, input } = example;
  if (tool === "skill") return { toolName: "/skill", input: { name: input?.name ?? path } };
  return { toolName: tool, input: { ...input, ...(path !== undefined && { path }) } };
}
