/** Takes the lines of denied files out of everything that a search hands back. */
import { createReadStream, createWriteStream, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import type { ToolResultEvent, ToolResultEventResult } from "@earendil-works/pi-coding-agent";
import { EXTENSION_ID } from "../common/names.ts";

/** These match a line whose start pi has cut off, so that it no longer says which file it is from. */
const CUT_BEFORE = /(?<=\n\[\.\.\. \d+ bytes omitted \.\.\.\]\n\n)[^\n]*/;
const CUT_ONLY_LINE = /^[^\n]*(?=\n\n\[Showing last \S+ of line \d+ )/;
const SAVED_OUTPUT = /Full output: ([^\n\]]+\.log)\]/g;

export async function withholdDeniedLines(
  event: ToolResultEvent,
  isDenied: (line: string) => boolean,
): Promise<ToolResultEventResult | undefined> {
  const filter = (text: string): { text: string; withheld: number } => {
    const lines = text.split("\n");
    const kept = lines.filter((line) => !isDenied(line));
    return { text: kept.join("\n"), withheld: lines.length - kept.length };
  };

  const shown = event.content.map((block) => (block.type === "text" ? block.text : "")).join("\n");
  const saved = [...shown.matchAll(SAVED_OUTPUT)].at(-1)?.[1];
  const inSaved = saved && isPisOutput(saved) ? await filterFile(saved, isDenied) : 0;
  const count = Math.max(filter(shown).withheld, inSaved);
  if (count === 0) return undefined;

  const clean = (text: string): string =>
    filter(text.replace(CUT_BEFORE, "").replace(CUT_ONLY_LINE, "")).text;
  const note = `[${EXTENSION_ID}] ${count} ${count === 1 ? "line" : "lines"} from denied files withheld.`;
  const noted = (text: string): string => `${clean(text).trimEnd()}\n\n${note}`.trimStart();
  const { details, structuredContent: structured } = event;
  const truncation = (details as { truncation?: { content: string } } | undefined)?.truncation;
  const { output } = Object(structured) as { output?: unknown };
  return {
    content: [{ type: "text", text: noted(shown) }],
    details: truncation && { ...Object(details), truncation: { ...truncation, content: "" } },
    // Structured content of any other shape is left out, which makes pi drop it.
    structuredContent:
      typeof output === "string" ? { ...Object(structured), output: noted(output) } : undefined,
  };
}

/** The name comes from the output, which the agent controls. This check keeps other files from being rewritten. */
function isPisOutput(file: string): boolean {
  return dirname(file) === tmpdir() && /^pi-[\w-]+\.log$/.test(basename(file));
}

/** pi saves a long output to a file, and tells the agent where. Returns how many lines were taken out. */
async function filterFile(file: string, isDenied: (line: string) => boolean): Promise<number> {
  const filtered = `${file}.filtered`;
  let withheld = 0;
  const keep = (lines: readonly string[]): string => {
    const kept = lines.filter((line) => !isDenied(line));
    withheld += lines.length - kept.length;
    return kept.join("");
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
