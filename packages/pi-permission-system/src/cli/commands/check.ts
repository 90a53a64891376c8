import { counted, tilde } from "../../common/wording.ts";
import { EXIT, NO_CONFIG, problemLine, quiet, type Report, section } from "../report.ts";
import type { PolicyView } from "../view.ts";

/** Checks every policy file, those of agents that are not running too, unless one agent file is named. */
export function check(view: PolicyView, { strict }: { readonly strict?: boolean | undefined }): Report {
  const { home } = view.gate;
  const isOneAgent = /\.md$/i.test(view.gateOptions.substitute?.file ?? "");
  const agents = isOneAgent ? [] : view.gate.config.agents();
  const configs = [view.config, ...agents.map((agent) => view.gate.config.current(agent))];
  const found = configs.flatMap((config) => config.problems);
  const relevant = found.filter(({ skipped }) => !skipped || view.gateOptions.projectFiles !== "global-only");
  const problems = [
    ...new Map([...relevant, ...view.caveats].map((one) => [JSON.stringify(one), one])).values(),
  ];
  const files = [...new Set(configs.flatMap((config) => config.files.map(({ file }) => file)))];
  const faults = problems.filter(({ severity }) => severity === "fault").length;
  const warnings = problems.filter(({ severity }) => severity === "warning").length;
  const ok = faults === 0 && !(strict && warnings > 0);
  const summary =
    files.length === 0
      ? NO_CONFIG
      : `${counted(faults, "fault")} and ${counted(warnings, "warning")} in ${counted(files.length, "file")}:`;
  return {
    code: ok ? EXIT.ok : EXIT.failed,
    json: { ok, faults, warnings, files, problems },
    lines: [
      [summary],
      ...files.map((file) => [quiet(`  ${tilde(file, home)}`)]),
      ...section(problems.map((problem) => problemLine(problem, home))),
      ...section(
        faults > 0 ? [["Until the faults are mended, denies hold and every other call asks a human."]] : [],
      ),
    ],
  };
}
