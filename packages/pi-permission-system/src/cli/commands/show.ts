import { existsSync } from "node:fs";
import type { Gate } from "@pi-permissions/gate";
import { DEFAULT_SETTINGS, type Settings } from "@pi-permissions/policy-core";
import { logFiles } from "../../common/names.ts";
import { ruleText, tilde } from "../../common/wording.ts";
import { badge, cut, type Line, problemLine, quiet, type Report, section, strong } from "../report.ts";
import type { PolicyView } from "../view.ts";

export function show({ config, gate, caveats }: PolicyView): Report {
  const { settings, policy, files } = config;
  const problems = [...config.problems, ...caveats];
  const values = Object.entries(settings).map(([key, value]): Line => {
    const text = `  ${key}: ${cut(JSON.stringify(value) ?? "none", 200)}`;
    const isDefault = JSON.stringify(value) === JSON.stringify(DEFAULT_SETTINGS[key as keyof Settings]);
    return [isDefault ? quiet(text) : text];
  });
  const rules = files.flatMap(({ file, scope, trust }) => {
    const own = policy.rules
      .filter((rule) => rule.file === file)
      .sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
    const lines = own.map(
      (rule): Line => [
        quiet(`${String(rule.line ?? "").padStart(5)}  `),
        badge(rule.action),
        `  ${ruleText(rule)}`,
        quiet(
          rule.unlessDenied ? "  unless denied" : `  ${rule.unordered ? "unordered" : (rule.reason ?? "")}`,
        ),
      ],
    );
    return section(
      lines,
      `${scope} rules: ${tilde(file, gate.home)}${trust === "trusted" ? "" : ` (${trust})`}`,
    );
  });
  return {
    json: { settings, rules: policy.rules, problems },
    lines: [
      [strong("Settings")],
      ...values,
      ...(rules.length > 0 ? rules : section([["There are no rules, so everything asks."]])),
      ...section(problems.map((problem) => problemLine(problem, gate.home))),
    ],
  };
}

export function paths(gate: Gate): Report {
  const { global, project } = gate.host.layout;
  const own = {
    global: global.configFile,
    globalLocal: global.localConfigFile,
    project: project.configFile,
    projectLocal: project.localConfigFile,
  };
  const above = (gate.config.current().otherDirectories ?? [])
    .flatMap(({ layout }) => [layout.configFile, layout.localConfigFile ?? [], layout.agentsDirectory].flat())
    .filter((file) => existsSync(file));
  const files = { ...own, above, ...logFiles(gate) };
  const lines = Object.entries(files).flatMap(([name, some]) =>
    [some ?? []]
      .flat()
      .map(
        (file): Line => [
          `${name.replace("Local", " local").padEnd(15)}${file}`,
          quiet(existsSync(file) ? "" : "  (not there)"),
        ],
      ),
  );
  return { json: files, lines };
}
