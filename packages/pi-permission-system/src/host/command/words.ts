import { UsageError } from "../../cli/report.ts";

const WORD = /(?:'[^']*'|"(?:[^"\\]|\\.)*"|[^\s'"])+|\S/gs;
const QUOTED = /'([^']*)'|"((?:[^"\\]|\\.)*)"/gs;

/** Splits at spaces outside quotes. A backslash escapes only inside double quotes, so that Windows paths work. */
function split(text: string): string[] {
  return (text.match(WORD) ?? []).map((word) => {
    if (word === "'" || word === '"') throw new UsageError(`A ${word} is never closed.`);
    return word.replace(
      QUOTED,
      (_all, single?: string, double = "") => single ?? double.replace(/\\(["\\])/g, "$1"),
    );
  });
}

const EXPLAIN =
  /^explain((?:\s+--(?:json|global-only|as-project)|\s+--(?:agent|config)\s+\S+)*)\s+(?=[^\s'"-])/;
const TOOL_CALL = /^(\S+)\s+(?:'[^']*'|"[^"]*"|[^\s|&;<>-][^\s|&;<>]*)(?:\s+--input\s.*)?$/s;
const JSON_FLAG = " --json";

/**
 * Splits the text after `/permission-system` into words. No shell has parsed it, so the text after `explain`
 * needs no quotes: unless it is a tool and a path, it is one command, exactly as typed.
 */
export function wordsOf(typed: string, isTool: (word: string) => boolean): string[] {
  const text = typed.trim();
  const [lead] = EXPLAIN.exec(text) ?? [];
  if (lead === undefined) return split(text);
  const json = text.endsWith(JSON_FLAG);
  const call = text.slice(lead.length, json ? -JSON_FLAG.length : undefined).trim();
  const [, tool] = TOOL_CALL.exec(call) ?? [];
  if (tool !== undefined && isTool(tool)) return split(text);
  return [...split(lead), ...(json ? ["--json"] : []), "--", call];
}
