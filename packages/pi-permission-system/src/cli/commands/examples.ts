import { loadAnalyser } from "@pi-permissions/bash-access-intent";
import type { Example } from "@pi-permissions/policy-core";
import { assess, assessSkill, type Scene } from "../../access/index.ts";
import { counted } from "../../ask/view/passage.ts";
import { openConfig } from "../../config/index.ts";
import { honouringCwd, type View } from "../desk.ts";
import { distinct, findingJson, findingLines } from "../findings.ts";
import { cut, EXIT, type Line, located, problemLine, quiet, type Report, section } from "../report.ts";

/**
 * Runs the examples of each config against the rules up to its own scope, so that a project that allows
 * more does not fail the global examples. Session grants and yolo mode play no part.
 */
export async function testExamples({ place, options }: View): Promise<Report> {
  const analyse = await loadAnalyser();
  const whole = openConfig(place, options);
  const globalOnly = openConfig(place, { ...options, projectTrusted: false });
  const { files, problems } = whole.current();
  const chosen = files.filter(({ file }) => file === (options.substitute?.file ?? file));
  const results = chosen.flatMap(({ file, scope, examples }) =>
    examples.map(({ line, ...example }) => {
      const config = (scope === "global" ? globalOnly : whole).current(example.agent);
      const { action, findings } = judge(example, honouringCwd({ place, config, analyse })).verdict;
      return {
        file,
        line,
        example,
        verdict: action,
        ok: action === example.expect,
        findings: distinct(findings),
      };
    }),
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
    [quiet(`  at ${located(at, place.home)}`)],
    ...findingLines(
      findings.filter(({ action }) => action === verdict),
      place.home,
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
    lines: [...explained, [summary], ...section(faults.map((fault) => problemLine(fault, place.home)))],
  };
}

function judge(example: Example, scene: Scene): ReturnType<typeof assess> {
  if ("command" in example) {
    return assess({ toolName: "bash", input: { command: example.command, cwd: example.cwd } }, scene);
  }
  const { tool, path, input } = example;
  if (tool === "skill") return assessSkill(String(input?.name ?? path), scene);
  return assess({ toolName: tool, input: { ...input, ...(path !== undefined && { path }) } }, scene);
}

function labelOf(example: Example): string {
  if ("command" in example) return example.command;
  return `${example.tool} ${example.path ?? JSON.stringify(example.input ?? {})}`;
}
