/** Finds the rules of an agent file that a slip has put where they are not read. */
import { SURFACES, validateConfig } from "@pi-permissions/policy-core";
import { type Document, isMapping } from "./document.ts";
import { type SourceLine, splitEntry } from "./loose-yaml.ts";

type Problems = Document["problems"];

interface Entry {
  readonly line: SourceLine;
  /** Without quotes or invisible characters around it. */
  readonly key: string;
  /** The entry's line and the deeper lines after it. */
  text(): string;
}

const ruleWith = (actions: string): RegExp =>
  new RegExp(`[:=：][^\\S\\n]*["'“‘]?(?:${actions})["'”’]?[^\\S\\n]*(?:$|[,}#])`, "im");
/** A deny as an action, or as the key of a list in Claude Code's format. */
const DENY = new RegExp(`${ruleWith("deny").source}|(?:^|[{,] ?)["']?deny["']? ?:`, "im");
const RULE = ruleWith("allow|ask|deny");

function entriesOf(lines: readonly SourceLine[]): Entry[] {
  return lines.map((line, index) => ({
    line,
    key: (splitEntry(line.text)?.key ?? line.text.split(/[=：]/, 1)[0] ?? "").replace(
      /^[^\w*]+|[^\w*]+$/g,
      "",
    ),
    text() {
      let end = index + 1;
      while ((lines[end]?.indent ?? -1) > line.indent) end++;
      return lines
        .slice(index, end)
        .map(({ text }) => text)
        .join("\n");
    },
  }));
}

/** Whether the key is `permission`, or close to it. */
function meansPermission(key: string): boolean {
  if (/^perm[a-z]{0,9}$/i.test(key)) return true;
  if (!/^.{8,12}$/.test(key)) return false;
  return validateConfig({ [key]: {} }).issues.some(({ message }) => message.endsWith('"permission"?'));
}

/** A slip is a fault if it loses a deny. */
function slip({ line, text }: Omit<Entry, "key">, message: string): Problems[number] {
  return { severity: DENY.test(text()) ? "fault" : "warning", line: line.number, message };
}

/** Checks the lines of the frontmatter that are outside `permission`. */
export function straysInFrontmatter(
  lines: readonly SourceLine[],
  document: Document,
  margin: number,
): Problems {
  const permission = isMapping(document.value) ? document.value.permission : undefined;
  const isEmpty = isMapping(permission) && Object.keys(permission).length === 0;
  const start = document.locate(["permission"])?.line ?? Infinity;
  return entriesOf(lines).flatMap((entry) => {
    const { key, line } = entry;
    const isTop = line.indent <= margin;
    if (meansPermission(key)) {
      const written = splitEntry(line.text)?.key;
      if (isTop && written !== undefined)
        return slip(entry, `${JSON.stringify(written)} is ignored. Did you mean "permission"?`);
      if (!RULE.test(entry.text())) return [];
      return slip(
        entry,
        'These rules are not read. Write "permission:" at the start of its line, with no indent.',
      );
    }
    const isSurface =
      SURFACES.includes(key.toLowerCase()) || /[*,]|^(?:tools|rules|policy)$|^permissions?\./.test(key);
    const isChild = isSurface || (isEmpty && line.number > start);
    return isTop && isChild && RULE.test(entry.text())
      ? slip(
          entry,
          `${JSON.stringify(key)} is outside "permission", so it is not read. Indent each surface under "permission:".`,
        )
      : [];
  });
}

/** A surface with nothing under it, and then a pattern: the patterns were not indented. */
export function unindentedPatterns({ value, locate }: Document): Problems {
  const permission = isMapping(value) && isMapping(value.permission) ? value.permission : {};
  const entries = Object.entries(permission);
  return entries.flatMap(([surface, rules], index) => {
    const [next] = entries[index + 1] ?? [];
    const isEmpty = isMapping(rules) && Object.keys(rules).length === 0;
    if (!isEmpty || next === undefined || SURFACES.includes(next)) return [];
    const losesDeny = entries
      .slice(index + 1)
      .some(([key, rule]) => !SURFACES.includes(key) && DENY.test(`: ${JSON.stringify(rule)}`));
    const message = `${JSON.stringify(surface)} has no rules, and ${JSON.stringify(next)} is read as a surface. If it is a pattern, indent it further.`;
    return {
      severity: losesDeny ? "fault" : "warning",
      line: locate(["permission", next])?.line,
      message,
    } as const;
  });
}

/**
 * Checks the text outside the frontmatter. An example in a code block is not a slip, and nor is other prose, unless it
 * holds a deny or looks like frontmatter.
 */
export function straysInBody(lines: readonly SourceLine[], hasFrontmatter: boolean): Problems {
  let isCode = false;
  const prose = lines.filter(({ text }, index) => {
    // A fence on the first line was copied together with the frontmatter.
    if (/^(?:```|~~~)/.test(text) && (hasFrontmatter || index > 0)) isCode = !isCode;
    return !isCode;
  });
  const toml = lines[0]?.text === "+++" && lines.find(({ text }) => /^\[?permissions?\b/.test(text));
  if (toml) {
    const message =
      'These rules are not read, because they are TOML. Write them as YAML between lines of "---".';
    return [slip({ line: toml, text: () => lines.map(({ text }) => text).join("\n") }, message)];
  }
  const hasFence = !hasFrontmatter && prose.some(({ text }) => text === "---");
  const message = hasFrontmatter
    ? 'These rules are after the end of the frontmatter, so they are not read. Move them above its closing "---".'
    : 'These rules are not read, because the file does not start with frontmatter. Make "---" its first line.';
  return entriesOf(prose)
    .filter(({ key, line }) => line.indent < 4 && meansPermission(key))
    .filter(({ text }) => (hasFence ? RULE : DENY).test(text()))
    .map((entry) => slip(entry, message));
}
