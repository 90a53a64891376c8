import { readFileSync } from "node:fs";
import { join } from "node:path";

export const OWN_CASES: string = join(
  import.meta.dirname,
  "../../packages/pi-permission-system/test/cases.jsonl",
);

/** Each line holds a `command`, by itself or in an `input`. Lines about other tools are passed over. */
export function readCommands(file: string): string[] {
  const lines = readFileSync(file, "utf8")
    .replace(/^\uFEFF/, "")
    .split("\n");
  return lines.flatMap((line, index) => {
    if (line.trim() === "") return [];
    try {
      const entry = JSON.parse(line);
      return (entry.command ?? entry.input.command)?.toString() ?? [];
    } catch {
      throw new Error(`${file}:${index + 1}: expected a JSON object with a "command"`);
    }
  });
}
