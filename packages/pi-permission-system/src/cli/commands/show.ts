import { existsSync } from "node:fs";
import { DEFAULT_SETTINGS, type Settings } from "@pi-permissions/policy-core";
import { tilde } from "../../ask/view/passage.ts";
import { ruleText } from "../../ask/view/rules.ts";
import { configFile, debugLogFile, judgeAuditFile, type Place, reviewLogFile } from "../../config/index.ts";
import type { View } from "../desk.ts";
import { badge, cut, type Line, problemLine, quiet, type Report, section, strong } from "../report.ts";

export function show({ config, place, caveats }: View): Report {
  const { settings, policy, files } = config;
  const problems = [...config.problems, ...caveats];
  const values = Object.entries(settings).map(([key, value]): Line => {
    const text = `  ${key}: ${cut(JSON.stringify(value) ?? "none", 200)}`;
    const isDefault = JSON.stringify(value) === JSON.stringify(DEFAULT_SETTINGS[key as keyof Settings]);
    return [isDefault ? quiet(text) : text];
  });
  const rules = files.flatMap(({ file, scope, standing }) => {
    const own = policy.rules
      .filter((rule) => rule.file === file)
      .sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
    const lines = own.map(
      (rule): Line => [
        quiet(`${String(rule.line ?? "").padStart(5)}  `),
        badge(rule.action),
        `  ${ruleText(rule)}`,
        quiet(rule.unlessDenied ? "  unless denied" : `  ${rule.reason ?? ""}`),
      ],
    );
    return section(
      lines,
      `${scope} rules: ${tilde(file, place.home)}${standing === "trusted" ? "" : ` (${standing})`}`,
    );
  });
  return {
    json: { settings, rules: policy.rules, problems },
    lines: [
      [strong("Settings")],
      ...values,
      ...(rules.length > 0 ? rules : section([["There are no rules, so everything asks."]])),
      ...section(problems.map((problem) => problemLine(problem, place.home))),
    ],
  };
}

export function paths(place: Place): Report {
  const files = {
    global: configFile(place, "global"),
    project: configFile(place, "project"),
    review: reviewLogFile(place.agentDir),
    debug: debugLogFile(place.agentDir),
    judge: judgeAuditFile(place.agentDir),
  };
  return {
    json: files,
    lines: Object.entries(files).map(([name, file]) => [
      `${name.padEnd(9)}${file}`,
      quiet(existsSync(file) ? "" : "  (not there)"),
    ]),
  };
}
