/** Takes the lines of denied files out of everything that a search or a diff hands back. */
import { createReadStream, createWriteStream, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import type { ToolResultEvent, ToolResultEventResult } from "@earendil-works/pi-coding-agent";
import type { Assessment } from "@pi-permissions/gate";
import { EXTENSION_ID } from "../common/names.ts";

/** These match a line whose start pi has cut off, so that it no longer says which file it is from. */
const CUT_BEFORE = /(?<=(?:^|\n)\[\.\.\. \d+ bytes omitted \.\.\.\]\n\n)[^\n]*/;
const CUT_ONLY_LINE = /^[^\n]*(?=\n\n\[Showing last \S+ of line \d+ )/;
const SAVED_OUTPUT = /Full output: ([^\n\]]+\.log)\]/g;
const SHOWS_END = /\n\[Showing (?:lines \d+-\d+ of|last \S+ of line) \d+/;
const OMISSION = /(?<=(?:^|\n)\[\.\.\. \d+ bytes omitted \.\.\.\]\n)/;
/** More than the longest end of an output that pi hands back. */
const REMEMBERED_CHARACTERS = 2 ** 21;

type CreateFilter = NonNullable<Assessment["createLineFilter"]>;

/** The lines that were taken out of the saved output. Only the latest are remembered. */
interface Withheld {
  count: number;
  add(line: string): void;
  has(line: string): boolean;
}

export async function withholdDeniedLines(
  event: ToolResultEvent,
  createFilter: CreateFilter,
): Promise<ToolResultEventResult | undefined> {
  const shown = event.content.map((block) => (block.type === "text" ? block.text : "")).join("\n");
  const saved = [...shown.matchAll(SAVED_OUTPUT)].at(-1)?.[1];
  const inSaved = saved && isPisOutput(saved) ? await filterFile(saved, createFilter()) : undefined;

  const filter = (text: string, lacksStart: boolean): { text: string; withheld: number } => {
    let withheld = 0;
    const parts = text.split(OMISSION).map((part, index) => {
      const isDenied = createFilter();
      // A hunk whose header is cut off may be from any file. The saved output, which is whole, settles which.
      const mayBeDenied = lacksStart || index > 0 ? createFilter({ lacksStart: true }) : undefined;
      const lines = part.split("\n");
      const kept = lines.filter((line) => {
        const isDoubtful = mayBeDenied?.(line) && (inSaved?.has(line) ?? true);
        return !isDenied(line) && !isDoubtful;
      });
      withheld += lines.length - kept.length;
      return kept.join("\n");
    });
    return { text: parts.join(""), withheld };
  };
  const isCut = SHOWS_END.test(shown);
  const count = Math.max(filter(shown, isCut).withheld, inSaved?.count ?? 0);
  // If pi could not save the output, the structured copy may hold lines that are not shown.
  if (count === 0 && (inSaved || !isCut)) return undefined;

  const note = `[${EXTENSION_ID}] ${count} ${count === 1 ? "line" : "lines"} from denied files withheld.`;
  const noted = (text: string, lacksStart: boolean): string => {
    const kept = filter(text.replace(CUT_BEFORE, "").replace(CUT_ONLY_LINE, ""), lacksStart).text;
    return count === 0 ? kept : `${kept.trimEnd()}\n\n${note}`.trimStart();
  };
  const { details, structuredContent: structured } = event;
  const truncation = (details as { truncation?: { content: string } } | undefined)?.truncation;
  const { output } = Object(structured) as { output?: unknown };
  return {
    content: [{ type: "text", text: noted(shown, isCut) }],
    details: truncation && { ...Object(details), truncation: { ...truncation, content: "" } },
    // Structured content of any other shape is left out, which makes pi drop it.
    structuredContent:
      typeof output === "string" ? { ...Object(structured), output: noted(output, false) } : undefined,
  };
}

function createWithheld(): Withheld {
  let [older, newer] = [new Set<string>(), new Set<string>()];
  let characters = 0;
  return {
    count: 0,
    add(line) {
      this.count++;
      if (characters > REMEMBERED_CHARACTERS) [older, newer, characters] = [newer, new Set(), 0];
      newer.add(line.trimEnd());
      characters += line.length;
    },
    has: (line) => newer.has(line.trimEnd()) || older.has(line.trimEnd()),
  };
}

/** The name comes from the output, which the agent controls. This check keeps other files from being rewritten. */
function isPisOutput(file: string): boolean {
  return dirname(file) === tmpdir() && /^pi-[\w-]+\.log$/.test(basename(file));
}

/** pi saves a long output to a file, and tells the agent where. */
async function filterFile(file: string, isDenied: (line: string) => boolean): Promise<Withheld> {
  const filtered = `${file}.filtered`;
  const withheld = createWithheld();
  const keep = (lines: readonly string[]): string => {
    let kept = "";
    for (const line of lines) {
      if (isDenied(line)) withheld.add(line);
      else kept += line;
    }
    return kept;
  };
  try {
    await pipeline(
      createReadStream(file, "utf8"),
      async function* (chunks: AsyncIterable<string>) {
        let partial = "";
        for await (const chunk of chunks) {
          const lines = chunk.split(/(?<=\n)/);
          lines[0] = partial + lines[0];
          partial = chunk.endsWith("\n") ? "" : (lines.pop() ?? "");
          yield keep(lines);
        }
        yield keep([partial]);
      },
      createWriteStream(filtered, { flags: "wx", mode: 0o600 }),
    );
    renameSync(filtered, file);
    return withheld;
  } catch (error) {
    for (const leftover of [file, filtered]) rmSync(leftover, { force: true });
    throw error;
  }
}
