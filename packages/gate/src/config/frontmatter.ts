/** Reads the rules of an agent file: all that pi can read as YAML, and the looser style that agent files also use. */
import { validateConfig } from "@pi-permissions/policy-core";
import { buildDocument, type Document, emptyMapping } from "./document.ts";
import { parseLooseYaml, permissionLines, type SourceLine, sourceLines } from "./loose-yaml.ts";
import { straysInBody, straysInFrontmatter, unindentedPatterns } from "./stray-rules.ts";
import { parseYaml } from "./yaml.ts";

/** The `permission` entry of a Markdown file's frontmatter, as a config that holds nothing else. */
export function parseFrontmatter(original: string): Document {
  const text = original.replace(/\r\n?/g, "\n");
  const lineAt = (offset: number): number => text.slice(0, offset).split("\n").length;
  // As in pi, whatever starts with three dashes opens the frontmatter, and the next such line closes it.
  const [opening, indent = ""] = /^(?:[^\S\n]*\n)*([^\S\n]*)-{3,} ?/.exec(text) ?? [];
  if (opening === undefined) {
    const nothing = buildDocument().finish(emptyMapping());
    return { ...nothing, problems: straysInBody(sourceLines(text, 1), false) };
  }
  const [rest, first] = [text.slice(opening.length), lineAt(opening.length)];
  const end = rest.search(new RegExp(`\\n[^\\S\\n]{0,${indent.length}}(?:---|\\.\\.\\.[^\\S\\n]*$)`, "m"));
  if (end >= 0) {
    const document = read(rest.slice(0, end), first);
    const body = sourceLines(rest.slice(end), lineAt(opening.length + end));
    return withProblems(document, straysInBody(body, true));
  }
  const document = read(rest, first);
  const message = 'The frontmatter is never closed. End it with a line of "---".';
  return withProblems(document, hasRules(document) ? [{ severity: "fault", line: first, message }] : []);
}

function read(text: string, first: number): Document {
  const lines = sourceLines(text, first);
  const yaml = parseYaml(text, first);
  const inside = new Set(permissionLines(lines));
  const outside = lines.filter((line) => !inside.has(line));
  const loose = withStrays(parseLooseYaml(lines), outside, lines[0]?.indent ?? 0);
  if (yaml.kind === "invalid") {
    const isJson = lines[0]?.text.startsWith("{") && /permission|deny/i.test(text);
    const message = `The frontmatter cannot be read: ${yaml.why}.`;
    return isJson ? { ...loose, problems: [{ severity: "fault", line: yaml.line, message }] } : loose;
  }
  const strict = withStrays(yaml.document, yaml.others, 0);
  // Some slips are valid YAML that means something else: `bash:deny`, or rules that become part of a description.
  if (!hasRules(strict)) return strict.problems.length > 0 ? strict : loose;
  return isSound(strict) || !hasRules(loose) || !isSound(loose) ? strict : loose;
}

function withStrays(document: Document, others: readonly SourceLine[], margin: number): Document {
  return withProblems(document, [
    ...straysInFrontmatter(others, document, margin),
    ...unindentedPatterns(document),
  ]);
}

function withProblems(document: Document, problems: Document["problems"]): Document {
  return { ...document, problems: [...document.problems, ...problems] };
}

function hasRules({ locate }: Document): boolean {
  return locate(["permission"]) !== undefined;
}

function isSound({ value, problems }: Document): boolean {
  return problems.length === 0 && validateConfig(value).issues.length === 0;
}
