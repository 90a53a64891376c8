import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ENTRY, readAll, scratchLog } from "../test/scratch.ts";
import { readLog } from "./index.ts";

const line = (fields) => JSON.stringify({ timestamp: "t", ...ENTRY, ...fields });

function logHolding(text) {
  const { file, directory } = scratchLog();
  mkdirSync(directory);
  writeFileSync(file, text);
  return file;
}

test("a missing log is empty, and one that cannot be read is an error", async () => {
  const { file } = scratchLog();
  expect((await readAll(file)).entries).toEqual([]);
  mkdirSync(file, { recursive: true });
  await expect(readAll(file)).rejects.toThrow(`${file} is not a regular file`);
});

test("reads back what was written", async () => {
  const { log, file } = scratchLog();
  const call = {
    ...ENTRY,
    commandCwd: "web",
    input: { server: "db" },
    findings: [{ action: "ask", surface: "bash", value: "make", pattern: "*", origin: "global", line: 2 }],
    suggestedGrants: [{ surface: "bash", pattern: "make *" }],
  };
  log.review({ ...call, command: "echo wait…" });
  log.review({ ...ENTRY, event: "permission_request.blocked", command: "TOKEN=a make" });
  log.review({ event: "config.resolved", files: [] });
  const read = { kind: "decision", timestamp: expect.any(String) };
  expect((await readAll(file)).entries).toEqual([
    { ...read, ...call, command: "echo wait…", allowed: true, altered: [] },
    {
      ...read,
      ...ENTRY,
      event: "permission_request.blocked",
      command: "TOKEN=[redacted] make",
      allowed: false,
      altered: ["command"],
    },
    { ...read, kind: "event", event: "config.resolved", fields: expect.objectContaining({ files: [] }) },
  ]);
});

test("reads the older format, which has no decider and does not list what it cut", async () => {
  const old = {
    timestamp: "t",
    event: "permission_request.denied",
    requestId: "r",
    toolName: "bash",
    command: "make a…",
  };
  const file = logHolding(
    `${JSON.stringify({ ...old, stream: "review", agentName: null, message: "Allow?" })}\n`,
  );
  expect((await readAll(file)).entries).toEqual([
    { ...old, kind: "decision", allowed: false, altered: ["command"] },
  ]);
});

test("leaves out a field of the wrong type", async () => {
  const file = logHolding(
    line({ command: 7, findings: [null], decidedBy: { kind: "user" }, kind: "x", allowed: 0 }),
  );
  expect((await readAll(file)).entries).toEqual([
    { ...ENTRY, decidedBy: undefined, kind: "decision", timestamp: "t", allowed: true, altered: [] },
  ]);
});

test("skips and counts damaged lines, but not blank ones", async () => {
  const lines = [
    `\ufeff${line({ requestId: "a" })}\r`,
    "",
    "null",
    "[]",
    "{}",
    "\0\0",
    "x".repeat(17 * 2 ** 20),
  ];
  const file = logHolding([...lines, line({ requestId: "b" }), line({}).slice(0, 30)].join("\n"));
  const { size } = statSync(file);
  expect(await readAll(file)).toMatchObject({ ids: ["a", "b"], damaged: 6, bytes: size, totalBytes: size });
});

test("keeps lines and characters whole across chunks", async () => {
  const commands = [100_000, 3, 200_001, 50_000].map((length) => "€".repeat(length));
  const { entries } = await readAll(logHolding(commands.map((command) => `${line({ command })}\n`).join("")));
  expect(entries.map((entry, index) => entry.command === commands[index])).toEqual([true, true, true, true]);
});

test("a rotation while it reads loses and repeats nothing", async () => {
  const { log, file } = scratchLog({ rotation: { fileBytes: 500, keptBytes: 2000 } });
  const ids = [..."abcdefgh"];
  for (const requestId of ids) log.review({ ...ENTRY, requestId });
  const seen = [];
  for await (const entry of readLog(file)) {
    seen.push(entry.requestId);
    for (let more = 0; more < 20; more++) log.review(ENTRY);
  }
  expect(seen).toEqual(ids);
});
