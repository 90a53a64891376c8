import { type Config as FileConfig, type Layer, validateConfig } from "@pi-permissions/policy-core";
import type { Document } from "./document.ts";
import { parseFrontmatter } from "./frontmatter.ts";
import { parseJsonc } from "./jsonc.ts";
import type { Problem } from "./problem.ts";
import { salvage } from "./salvage.ts";
import { type Slot, scopeOf } from "./slot.ts";
import type { Content } from "./watch.ts";

/** What one version of a policy file says. */
export interface Source {
  readonly slot: Slot;
  /** As much of it as can be read. */
  readonly config: FileConfig;
  readonly locate: Document["locate"];
  readonly problems: readonly Problem[];
  readonly faulty: boolean;
}

export type Standing = NonNullable<Layer["standing"]>;

export function layerOf({ slot, config, locate }: Source, standing: Standing = "trusted"): Layer {
  return {
    scope: scopeOf(slot),
    permission: config.permission ?? {},
    file: slot.file,
    locate: (path) => locate(["permission", ...path]),
    standing,
  };
}

export function isBlank(source: Source): boolean {
  return !source.faulty && Object.keys(source.config).length === 0;
}

export function sourceOf(slot: Slot, content: Content): Source {
  const { file } = slot;
  if (content.kind === "unreadable") {
    const severity = slot.kind === "legacy" ? "warning" : "fault";
    const problems = [{ severity, file, message: content.why }] as const;
    return { ...parseSource(slot, null), problems, faulty: severity === "fault" };
  }
  if (content.kind === "missing") return parseSource(slot, null);
  const source = parseSource(slot, content.text);
  if (content.encoding !== "windows-1252" || !/\P{ASCII}/u.test(JSON.stringify(source.config))) return source;
  const message = "It is not UTF-8, so its non-ASCII characters were read as Windows-1252. Save it as UTF-8.";
  return { ...source, problems: [...source.problems, { severity: "warning", file, message }] };
}

/** `text` is null for a file that does not exist. */
export function parseSource(slot: Slot, text: string | null): Source {
  if (text === null) return { slot, config: {}, locate: () => undefined, problems: [], faulty: false };
  const document = slot.kind === "agent" ? parseFrontmatter(text) : parseJsonc(text);
  const { locate } = document;
  const { config, issues } = validateConfig(document.value);
  const { judge, ...local } = config;
  const inScope = slot.home === "global" ? config : local;
  if (slot.kind === "legacy") return legacySource(slot, inScope, document);

  // What follows a syntax error is read out of step, so complaints about it would mislead.
  const unsound = slot.kind === "config" && document.problems.some(isFault);
  const found = [
    ...document.problems,
    ...(unsound ? [] : issues).map(({ severity, path, message }) => ({
      severity,
      line: locate(path)?.line ?? 1,
      message,
    })),
  ];
  if (judge && slot.home !== "global") {
    const message = '"judge" is ignored here. Move it to the global config.';
    found.push({ severity: "warning", line: locate(["judge"])?.line, message });
  }
  const problems = found.map((problem) => ({ ...problem, file: slot.file }));
  const source = { slot, config: inScope, locate, problems, faulty: problems.some(isFault) };
  return source.faulty && slot.kind === "config" ? { ...source, ...salvage(text, inScope) } : source;
}

export function isFault(problem: Pick<Problem, "severity">): boolean {
  return problem.severity === "fault";
}

/** A legacy file gives its settings, never its rules, and never a fault: it holds no deny to lose. */
function legacySource(slot: Slot, config: FileConfig, document: Document): Source {
  const { permission: _rules, examples: _examples, ...settings } = config;
  const readable = document.problems.some(isFault) ? {} : settings;
  return { slot, config: readable, locate: document.locate, problems: [], faulty: false };
}
