import { type Config, type Layer, type Trust, validateConfig } from "@pi-permissions/policy-core";
import type { Document } from "./document.ts";
import { parseFrontmatter } from "./frontmatter.ts";
import { parseJsonc } from "./jsonc.ts";
import { type ConfigLocation, ruleScopeOf } from "./location.ts";
import type { Problem } from "./problem.ts";
import { salvage } from "./salvage.ts";
import type { Content } from "./watch.ts";

/** What one version of a policy file says. */
export interface ParsedFile {
  readonly location: ConfigLocation;
  /** As much of the config as could be read. */
  readonly config: Config;
  readonly locate: Document["locate"];
  readonly problems: readonly Problem[];
  readonly faulty: boolean;
}

export function layerOf({ location, config, locate }: ParsedFile, trust: Trust = "trusted"): Layer {
  return {
    scope: ruleScopeOf(location),
    permission: config.permission ?? {},
    file: location.file,
    directory: location.directory,
    rank: location.rank,
    locate: (path) => locate(["permission", ...path]),
    trust,
  };
}

export function isBlank(parsed: ParsedFile): boolean {
  return !parsed.faulty && Object.keys(parsed.config).length === 0;
}

export function parseContent(location: ConfigLocation, content: Content): ParsedFile {
  const { file } = location;
  if (content.kind === "unreadable") {
    const severity = location.kind === "legacy" ? "warning" : "fault";
    const problems = [{ severity, file, message: content.why }] as const;
    return { ...parseText(location, null), problems, faulty: severity === "fault" };
  }
  if (content.kind === "missing") return parseText(location, null);
  const parsed = parseText(location, content.text);
  if (content.encoding !== "windows-1252" || !/\P{ASCII}/u.test(JSON.stringify(parsed.config))) return parsed;
  const message = "It is not UTF-8, so its non-ASCII characters were read as Windows-1252. Save it as UTF-8.";
  return { ...parsed, problems: [...parsed.problems, { severity: "warning", file, message }] };
}

/** `text` is null for a file that does not exist. */
export function parseText(location: ConfigLocation, text: string | null): ParsedFile {
  if (text === null) return { location, config: {}, locate: () => undefined, problems: [], faulty: false };
  const document = location.kind === "agent" ? parseFrontmatter(text) : parseJsonc(text);
  const { locate } = document;
  const { config, issues } = validateConfig(document.value);
  const { judge, ...local } = config;
  const inScope = location.scope === "global" ? config : local;
  if (location.kind === "legacy") return parsedLegacyFile(location, inScope, document);

  // The text after a syntax error may be misread, so validation errors about it would mislead.
  const hasSyntaxError = location.kind === "config" && document.problems.some(isFault);
  const found = [
    ...document.problems,
    ...(hasSyntaxError ? [] : issues).map(({ severity, path, message }) => ({
      severity,
      line: locate(path)?.line ?? 1,
      message,
    })),
  ];
  if (judge && location.scope !== "global") {
    const message = '"judge" is ignored here. Move it to the global config.';
    found.push({ severity: "warning", line: locate(["judge"])?.line, message });
  }
  const problems = found.map((problem) => ({ ...problem, file: location.file }));
  const parsed = { location, config: inScope, locate, problems, faulty: problems.some(isFault) };
  return parsed.faulty && location.kind === "config" ? { ...parsed, ...salvage(text, inScope) } : parsed;
}

export function isFault(problem: Pick<Problem, "severity">): boolean {
  return problem.severity === "fault";
}

/** Only the settings of a legacy file are read. It is never faulty, because it has no deny that could be lost. */
function parsedLegacyFile(location: ConfigLocation, config: Config, document: Document): ParsedFile {
  const { permission: _rules, examples: _examples, ...settings } = config;
  const readable = document.problems.some(isFault) ? {} : settings;
  return { location, config: readable, locate: document.locate, problems: [], faulty: false };
}
