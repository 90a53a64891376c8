import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { type FinalEntry, type LogOptions, openLog, readLog } from "../src/index.ts";

export const ENTRY: FinalEntry = {
  event: "permission_request.approved",
  requestId: "r1",
  sessionId: "s1",
  cwd: "/app",
  decidedBy: { kind: "user", via: "dialog" },
};

/** A log in a directory that does not exist yet, and is removed when the test ends. */
export function scratchLog(options: Partial<LogOptions> = {}) {
  const root = mkdtempSync(join(tmpdir(), "review-log-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const directory = join(root, "logs");
  const file = join(directory, "review.jsonl");
  const debugFile = join(directory, "debug.jsonl");
  const warnings: string[] = [];
  const log = openLog({ reviewFile: file, debugFile, warn: (text) => warnings.push(text), ...options });
  const lines = (from = file) =>
    readFileSync(from, "utf8")
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line));
  return { log, directory, file, debugFile, warnings, lines };
}

export async function readAll(file: string) {
  let progress = { bytes: 0, totalBytes: 0, damaged: 0 };
  const entries = await collect(
    readLog(file, (now) => {
      progress = now;
    }),
  );
  return { entries, ids: entries.map((entry) => entry.kind === "decision" && entry.requestId), ...progress };
}

async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}
