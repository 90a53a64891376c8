/**
 * Reads the frontmatter of an agent file. It has two readers, and this module alone chooses between them:
 * - `yaml.ts` uses pi's YAML library, so that whatever pi reads has the same meaning here.
 * - `loose-yaml.ts` reads what that library rejects or misreads but other spawners accept, such as `*: ask`.
 */
import { validateConfig } from "@pi-permissions/policy-core";
import { buildDocument, type Document, emptyMapping } from "./document.ts";
import { looseName, parseLooseYaml, permissionLines, type SourceLine, sourceLines } from "./loose-yaml.ts";
import { straysInBody, straysInFrontmatter, unindentedPatterns } from "./stray-rules.ts";
import { parseYaml } from "./yaml.ts";

/** A part of a file, and the line on which it starts. */
interface Part {
  readonly text: string;
  readonly first: number;
}

/** There is no body if the frontmatter is never closed. */
function split(original: string): { frontmatter?: Part; body?: Part } {
  const text = original.replace(/\r\n?/g, "\n");
  const part = (start: number, end?: number): Part => ({
    text: text.slice(start, end),
    first: text.slice(0, start).split("\n").length,
  });
  // As in pi, whatever starts with three dashes opens the frontmatter, and the next such line closes it.
  const [opening, indent = ""] = /^(?:[^\S\n]*\n)*([^\S\n]*)-{3,} ?/.exec(text) ?? [];
  if (opening === undefined) return { body: part(0) };
  const closing = new RegExp(`\\n[^\\S\\n]{0,${indent.length}}(?:---|\\.\\.\\.[^\\S\\n]*$)`, "m");
  const start = opening.length;
  const length = text.slice(start).search(closing);
  if (length < 0) return { frontmatter: part(start) };
  return { frontmatter: part(start, start + length), body: part(start + length) };
}

/** The `permission` entry of a Markdown file's frontmatter, as a config that holds nothing else. */
export function parseFrontmatter(text: string): Document {
  const { frontmatter, body } = split(text);
  const document = frontmatter ? read(frontmatter) : buildDocument().finish(emptyMapping());
  if (body)
    return withProblems(
      document,
      straysInBody(sourceLines(body.text, body.first), frontmatter !== undefined),
    );
  const message = 'The frontmatter is never closed. End it with a line of "---".';
  const line = frontmatter?.first;
  return withProblems(document, hasRules(document) ? [{ severity: "fault", line, message }] : []);
}

/** The `name` entry of a Markdown file's frontmatter. */
export function declaredName(text: string): string | undefined {
  const { frontmatter } = split(text);
  if (!frontmatter) return undefined;
  const yaml = parseYaml(frontmatter.text, frontmatter.first);
  return yaml.kind === "valid" ? yaml.name : looseName(sourceLines(frontmatter.text, frontmatter.first));
}

function read({ text, first }: Part): Document {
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
  // The loose reading wins only if it is free of problems and the library's is not, as with `write:deny`.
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
