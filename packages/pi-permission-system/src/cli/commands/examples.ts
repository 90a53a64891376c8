import type { Gate, ToolCall } from "@pi-permissions/gate";
import { contains } from "@pi-permissions/path-canon";
import type { Example } from "@pi-permissions/policy-core";
import { counted } from "../../common/wording.ts";
import { distinct, findingJson, findingLines } from "../findings.ts";
import { cut, EXIT, type Line, located, problemLine, quiet, type Report, section } from "../report.ts";
import { openHonouringCwd, type PolicyView } from "../view.ts";

/**
 * Runs the examples of each config against the rules up to its own scope, so that a project that allows
 * more does not fail the global examples. Session grants and yolo mode play no part, and a sandbox counts as working.
 */
export async function testExamples(given: PolicyView): Promise<Report> {
  const view: PolicyView = {
    ...given,
    gateOptions: { ...given.gateOptions, sandboxStatus: () => ({ kind: "ready" }) },
  };
  const whole = await openHonouringCwd(view);
  const globalOnly = await openHonouringCwd(view, { projectFiles: "global-only" });
  const { files, problems, otherDirectories = [] } = whole.config.current();
  const chosen = files.filter(({ file }) => file === (view.gateOptions.substitute?.file ?? file));
  // The examples of a config above the project are about its own directory.
  const gateFor = async (file: string): Promise<Gate> => {
    const above = otherDirectories.find(({ layout }) => contains(layout.directory, file));
    return above ? openHonouringCwd(view, { cwd: above.directory }) : whole;
  };
  const results = await Promise.all(
    chosen.flatMap(({ file, scope, examples }) =>
      examples.map(async ({ line, ...example }) => {
        const gate = scope === "global" ? globalOnly : await gateFor(file);
        const { action, findings } = (await gate.assess(callOf(example), { agent: example.agent })).verdict;
        return {
          file,
          line,
          example,
          verdict: action,
          ok: action === example.expect,
          findings: distinct(findings),
        };
      }),
    ),
  );
  const failures = results.filter(({ ok }) => !ok);
  const faults = problems.filter(({ severity }) => severity === "fault");
  const ok = results.length > 0 && failures.length === 0 && faults.length === 0;
  const passed = results.length - failures.length;
  const summary =
    results.length === 0
      ? 'There is nothing to test. Add "examples" to the config, such as {"command": "git push", "expect": "ask"}.'
      : `${passed} of ${counted(results.length, "example")} passed.`;

  const explained = failures.flatMap(({ example, verdict, findings, ...at }): Line[] => [
    [{ tone: "deny", text: "FAIL" }, ` ${cut(labelOf(example))}: expected ${example.expect}, got ${verdict}`],
    [quiet(`  at ${located(at, whole.home)}`)],
    ...findingLines(
      findings.filter(({ action }) => action === verdict),
      whole.home,
    ),
    [],
  ]);
  return {
    code: ok ? EXIT.ok : EXIT.failed,
    json: {
      ok,
      passed,
      failed: failures.length,
      results: results.map((result) => ({ ...result, findings: result.findings.map(findingJson) })),
      problems: faults,
    },
    lines: [...explained, [summary], ...section(faults.map((fault) => problemLine(fault, whole.home)))],
  };
}

function callOf(example: Example): ToolCall {
  if ("command" in example)
    return { toolName: "bash", input: { command: example.command, cwd: example.cwd } };
  const { tool, path, input } = example;
  if (tool === "skill") return { toolName: "/skill", input: { name: input?.name ?? path } };
  return { toolName: tool, input: { ...input, ...(path !== undefined && { path }) } };
}

function labelOf(example: Example): string {
  if ("command" in example) return example.command;
  return `${example.tool} ${example.path ?? JSON.stringify(example.input ?? {})}`;
}
