import { runExamples } from "@pi-permissions/gate";
import type { Example } from "@pi-permissions/policy-core";
import { counted } from "../../common/wording.ts";
import { distinct, findingJson, findingLines } from "../findings.ts";
import { cut, EXIT, type Line, located, problemLine, quiet, type Report, section } from "../report.ts";
import type { PolicyView } from "../view.ts";

export async function testExamples({ gate: { home }, gateOptions }: PolicyView): Promise<Report> {
  const { results, faults } = await runExamples(gateOptions);
  const failures = results.filter(({ ok }) => !ok);
  const ok = results.length > 0 && failures.length === 0 && faults.length === 0;
  const passed = results.length - failures.length;
  const summary =
    results.length === 0
      ? 'There is nothing to test. Add "examples" to the config, such as {"command": "git push", "expect": "ask"}.'
      : `${passed} of ${counted(results.length, "example")} passed.`;

  const explained = failures.flatMap(({ example, verdict, findings, ...at }): Line[] => [
    [{ tone: "deny", text: "FAIL" }, ` ${cut(labelOf(example))}: expected ${example.expect}, got ${verdict}`],
    [quiet(`  at ${located(at, home)}`)],
    ...findingLines(
      distinct(findings).filter(({ action }) => action === verdict),
      home,
    ),
    [],
  ]);
  return {
    code: ok ? EXIT.ok : EXIT.failed,
    json: {
      ok,
      passed,
      failed: failures.length,
      results: results.map((result) => ({ ...result, findings: distinct(result.findings).map(findingJson) })),
      problems: faults,
    },
    lines: [...explained, [summary], ...section(faults.map((fault) => problemLine(fault, home)))],
  };
}

function labelOf(example: Example): string {
  if ("command" in example) return example.command;
  return `${example.tool} ${example.path ?? JSON.stringify(example.input ?? {})}`;
}
