/** Takes the lines of denied files out of everything that a search or a diff hands back. */
import { constants, createWriteStream } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import type { ToolResultEvent, ToolResultEventResult } from "@earendil-works/pi-coding-agent";
import type { Assessment } from "@pi-permissions/gate";
import { EXTENSION_ID } from "../common/names.ts";

/** These match a line whose start pi has cut off, so that it no longer says which file it is from. */
const CUT_BEFORE = /\n(?<=(?:^|\n)\[\.\.\. \d+ bytes omitted \.\.\.\]\n\n)[^\n]*/;
const CUT_ONLY_LINE = /^[^\n]*(?=\n\n\[Showing last \S+ of line \d+ )/;
const SAVED_OUTPUT = /Full output: ([^\n\]]+\.log)\]/g;
const NOT_KEPT =
  "The full output is not kept, because the call ended before it was checked for denied files.]";
const SHOWS_END = /\n\[Showing (?:lines \d+-\d+ of|last \S+ of line) \d+/;
const OMISSION = /\n(?<=(?:^|\n)\[\.\.\. \d+ bytes omitted \.\.\.\]\n)/;
/** More than the longest end of an output that pi hands back. */
const REMEMBERED_CHARACTERS = 2 ** 21;
/** Small enough that pi is not held up, even if each line is from another file. */
const CHUNK_BYTES = 2 ** 16;
/** Lets the saved output of a command that has timed out be kept, if it is small. */
const GRACE_MS = 100;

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
  abort: AbortSignal | undefined,
): Promise<ToolResultEventResult | undefined> {
  const given = event.content.map((block) => (block.type === "text" ? block.text : "")).join("\n");
  const [mention = "", saved = ""] = [...given.matchAll(SAVED_OUTPUT)].at(-1) ?? [];
  const isSaved = isPisOutput(saved);
  const inSaved = isSaved ? await filterFile(saved, createFilter(), timeLimit(event, abort)) : undefined;
  const shown = isSaved && !inSaved ? given.replace(mention, NOT_KEPT) : given;

  const mayBeWithheld = (line: string): boolean => inSaved?.has(line) ?? true;
  const filter = (text: string, lacksStart: boolean): { text: string; withheld: number } => {
    let withheld = 0;
    const parts = text.split(OMISSION).map((part, index) => {
      const isDenied = createFilter();
      // A hunk whose header is cut off may be from any file. The saved output, which is whole, settles which.
      const lines = part.split("\n");
      const isInDoubt = (lacksStart || index > 0) && lines.some(mayBeWithheld);
      const mayBeDenied = isInDoubt ? createFilter({ lacksStart: true }) : undefined;
      const kept = lines.filter((line) => {
        const isDoubtful = mayBeDenied?.(line) && mayBeWithheld(line);
        return !isDenied(line) && !isDoubtful;
      });
      withheld += lines.length - kept.length;
      return kept.join("\n");
    });
    return { text: parts.join("\n"), withheld };
  };
  const isCut = SHOWS_END.test(shown);
  const count = Math.max(filter(shown, isCut).withheld, inSaved?.count ?? 0);
  // If pi could not save the output, the structured copy may hold lines that are not shown.
  if (count === 0 && (inSaved || !isCut)) return undefined;

  const note = `[${EXTENSION_ID}] ${count} ${count === 1 ? "line" : "lines"} from denied files withheld.`;
  const noted = (text: string, lacksStart: boolean): string => {
    const kept = filter(text.replace(CUT_BEFORE, "\n").replace(CUT_ONLY_LINE, ""), lacksStart).text;
    return count === 0 ? kept : `${kept.trimEnd()}\n\n${note}`.trimStart();
  };
  const { details, structuredContent: structured } = event;
  const truncation = (details as { truncation?: { content: string } } | undefined)?.truncation;
  const { output } = Object(structured) as { output?: unknown };
  return {
    content: [{ type: "text", text: noted(shown, isCut) }],
    details: truncation && { ...Object(details), truncation: { ...truncation, content: "" } },
    // Structured content of any other shape, or of an aborted call, is left out, which makes pi drop it.
    structuredContent:
      typeof output === "string" && !abort?.aborted
        ? { ...Object(structured), output: noted(output, false) }
        : undefined,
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

/** The filter may take what the command has left of its timeout, and ends with the call if that is aborted. */
function timeLimit({ input, structuredContent }: ToolResultEvent, abort?: AbortSignal): AbortSignal {
  const { timeout } = input;
  // pi reports no time for a command that has timed out.
  const { wall_time_seconds: spent = timeout } = Object(structuredContent);
  const left = typeof timeout === "number" ? Math.max(0, timeout - spent) * 1000 + GRACE_MS : undefined;
  const limits = [abort, left === undefined ? undefined : AbortSignal.timeout(Math.floor(left))];
  return AbortSignal.any(limits.filter((limit) => limit !== undefined));
}

/** pi saves a long output to a file, and tells the agent where. If the signal stops the filter, the file is deleted. */
async function filterFile(
  file: string,
  isDenied: (line: string) => boolean,
  signal: AbortSignal,
): Promise<Withheld | undefined> {
  const filtered = `${file}.filtered`;
  const withheld = createWithheld();
  const keep = (bytes: Buffer): Buffer | string => {
    const before = withheld.count;
    const kept = bytes
      .toString()
      .split("\n")
      .filter((line, index, { length }) => {
        const isWithheld = (index < length - 1 || line !== "") && isDenied(line);
        if (isWithheld) withheld.add(line);
        return !isWithheld;
      });
    return withheld.count === before ? bytes : kept.join("\n");
  };
  try {
    // A command in the sandbox can put a link or a FIFO at that name, to have a hidden file copied or to hang pi.
    const source = await open(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    await pipeline(
      source.createReadStream({ highWaterMark: CHUNK_BYTES }),
      async function* (chunks: AsyncIterable<Buffer>) {
        const partial: Buffer[] = [];
        for await (const chunk of chunks) {
          const end = chunk.lastIndexOf("\n") + 1;
          if (end > 0) yield keep(Buffer.concat([...partial.splice(0), chunk.subarray(0, end)]));
          partial.push(chunk.subarray(end));
        }
        yield keep(Buffer.concat(partial));
      },
      createWriteStream(filtered, { flags: "wx", mode: 0o600 }),
      { signal },
    );
    await rename(filtered, file);
    return withheld;
  } catch (error) {
    await Promise.all([file, filtered].map((leftover) => rm(leftover, { force: true })));
    if (signal.aborted) return undefined;
    throw error;
  }
}
