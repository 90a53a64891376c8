import { execFile } from "node:child_process";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { ENTRY, readAll, scratchLog } from "../test/scratch.ts";
import { maskSecrets, openLog } from "./index.ts";

const HEAD = {
  timestamp: expect.stringMatching(/^\d{4}-.*Z$/),
  extension: "pi-permission-system",
  stream: "review",
};
const mode = (path) => statSync(path).mode & 0o777;

test("writes an entry to a private file, and nothing before that", () => {
  const { log, lines, file, directory } = scratchLog();
  expect(existsSync(directory)).toBe(false);
  log.review({ ...ENTRY, command: "ls", path: undefined });
  expect(lines()).toStrictEqual([{ ...HEAD, ...ENTRY, command: "ls" }]);
  expect([mode(directory), mode(file)]).toEqual([0o700, 0o600]);
});

test("makes an existing file private, and does not join its unfinished line", async () => {
  const { log, file, directory } = scratchLog();
  mkdirSync(directory);
  writeFileSync(file, '{"timestamp":"20');
  chmodSync(file, 0o644);
  log.review(ENTRY);
  expect(await readAll(file)).toMatchObject({ ids: ["r1"], damaged: 1 });
  expect(mode(file)).toBe(0o600);
});

test("masks and cuts at every depth, says where, and keeps the decider readable", () => {
  const { log, lines } = scratchLog({ settings: () => ({ reviewLogFieldMaxWidth: 6 }) });
  const by = (reason) => ({
    kind: "forwarded",
    responderSessionId: "the-parent",
    decision: { kind: "authorizer", name: "judge", verdict: "allow", reason },
  });
  const input = { list: [{ apiKey: "a", Set_Cookie: { a: 1 }, monkey: "b" }], kind: "key=abc" };
  log.review({ ...ENTRY, decidedBy: by("it is routine"), command: "make all", toolName: "bash", input });
  expect(lines()).toEqual([
    {
      ...HEAD,
      ...ENTRY,
      decidedBy: by("it is …"),
      command: "make a…",
      toolName: "bash",
      input: { list: [{ apiKey: "[redacted]", Set_Cookie: "[redacted]", monkey: "b" }], kind: "key=[r…" },
      altered: ["decidedBy", "command", "input"],
    },
  ]);
});

test("a secret of the command is masked in what was derived from it", () => {
  const { log, lines } = scratchLog();
  const suggestedGrants = [{ surface: "bash", pattern: "login hunter22 *" }];
  log.review({ ...ENTRY, command: "PASSWORD=hunter22; login $PASSWORD", suggestedGrants });
  expect(lines()[0].suggestedGrants).toEqual([{ surface: "bash", pattern: "login [redacted] *" }]);
});

test("writes what JSON cannot", () => {
  const { log, lines } = scratchLog();
  const shared = { a: 1 };
  const input = Object.assign(JSON.parse('{"__proto__": 1}'), {
    big: 10n,
    twice: [shared, shared],
    when: new Date(0),
    error: new Error("token=abc"),
    call: () => {},
  });
  input.self = input;
  Object.defineProperty(input, "trap", { enumerable: true, get: () => JSON.parse("{") });
  log.review({ ...ENTRY, input });
  expect(Object.entries(lines()[0].input)).toEqual([
    ["__proto__", 1],
    ["big", "10"],
    ["twice", [shared, shared]],
    ["when", "1970-01-01T00:00:00.000Z"],
    ["error", "Error: token=[redacted]"],
    ["self", "[circular]"],
    ["trap", "[unreadable]"],
  ]);
});

test("bounds an input that is very deep, very wide or shares its branches", () => {
  const { log, lines, file } = scratchLog();
  let [deep, shared] = [{}, {}];
  for (let level = 0; level < 100_000; level++) [deep, shared] = [{ deep }, Array(20).fill(shared)];
  for (const value of [deep, shared, Array(1e6).fill("x")]) log.review({ ...ENTRY, input: { value } });
  expect(lines().map((line) => line.altered)).toEqual([["input"], ["input"], ["input"]]);
  expect(statSync(file).size).toBeLessThan(30_000);
});

test("control and bidirectional characters are escaped in the file, and read back unchanged", () => {
  const { log, lines, file } = scratchLog();
  const command = "a\n\r\x1b[2J\x7f\x9b\u202e\u2066\u2028\u200b\ud800\u{e0041}z";
  log.review({ ...ENTRY, command });
  expect(readFileSync(file, "utf8")).toMatch(/^[ -~]+\n$/);
  expect(lines()[0].command).toBe(command);
});

test("each stream follows its setting from one write to the next", () => {
  let settings = {};
  const { log, lines, debugFile } = scratchLog({ settings: () => settings });
  for (settings of [{}, { debugLog: true, permissionReviewLog: false }]) {
    log.review(ENTRY);
    log.debug("step", { password: "abc", long: "x".repeat(2000) });
  }
  expect(lines()).toEqual([{ ...HEAD, ...ENTRY }]);
  expect(lines(debugFile)).toEqual([
    {
      ...HEAD,
      stream: "debug",
      event: "step",
      password: "[redacted]",
      long: "x".repeat(2000),
      altered: ["password"],
    },
  ]);
});

test("a link's entry cannot pass for a decision", async () => {
  const { log, lines, file } = scratchLog();
  const authorizer = log.forAuthorizer("helper");
  authorizer.review("helper.checked", {
    ...ENTRY,
    timestamp: "then",
    stream: "x",
    link: "judge",
    toJSON: () => ENTRY,
  });
  authorizer.review("permission_request.approved", ENTRY);
  authorizer.review("helper.idle");
  const kept = { ...HEAD, link: "helper", requestId: "r1", sessionId: "s1", cwd: "/app" };
  expect(lines()).toEqual([
    { ...kept, event: "helper.checked" },
    { ...kept, event: "link.permission_request.approved" },
    { ...HEAD, link: "helper", event: "helper.idle" },
  ]);
  expect((await readAll(file)).entries.map(({ kind }) => kind)).toEqual(["event", "event", "event"]);
});

test("begins again when the file is moved or its directory deleted", () => {
  const { log, lines, file, directory } = scratchLog();
  log.review(ENTRY);
  renameSync(file, `${file}.1`);
  log.review({ ...ENTRY, requestId: "r2" });
  expect(lines().map((line) => line.requestId)).toEqual(["r2"]);
  rmSync(directory, { recursive: true });
  log.review({ ...ENTRY, requestId: "r3" });
  expect(lines().map((line) => line.requestId)).toEqual(["r3"]);
});

test("an unwritable log warns once, and works again when it is mended", () => {
  const { log, lines, file, warnings } = scratchLog();
  mkdirSync(file, { recursive: true });
  log.review(ENTRY);
  log.review(ENTRY);
  expect(warnings).toEqual([expect.stringContaining(`${file} cannot be written`)]);
  rmSync(file, { recursive: true });
  log.review(ENTRY);
  expect(lines()).toHaveLength(1);
});

test("rotation keeps the newest entries, in order, within its budget", async () => {
  const { log, file, directory } = scratchLog({ rotation: { fileBytes: 2000, keptBytes: 6000 } });
  const ids = Array.from({ length: 200 }, (_, index) => `r${index}`);
  for (const requestId of ids) log.review({ ...ENTRY, requestId });
  const read = await readAll(file);
  expect(read.ids).toEqual(ids.slice(-read.ids.length));
  expect(read.totalBytes).toBeGreaterThan(6000);
  expect(readdirSync(directory)).toHaveLength(4);
});

test("a clock that has gone back since another process rotated loses none of the newest entries", async () => {
  const rotation = { fileBytes: 2000, keptBytes: 6000 };
  const { log, file, directory } = scratchLog({ rotation });
  mkdirSync(directory);
  for (const day of [1, 2, 3])
    writeFileSync(`${directory}/review.2090010${day}T000000000Z-7.jsonl`, " ".repeat(2500));
  onTestFinished(() => vi.useRealTimers());
  const ids = Array.from({ length: 30 }, (_, index) => `r${index}`);
  for (const [index, requestId] of ids.entries()) {
    vi.setSystemTime(Date.UTC(2030 - index, 0));
    log.review({ ...ENTRY, requestId });
  }
  expect((await readAll(file)).ids).toEqual(ids);
});

test("a caller's slip is an error when the log is opened, and a warning afterwards", () => {
  expect(() => openLog({ file: "review.jsonl" })).toThrow('openLog needs "reviewFile"');
  expect(() => maskSecrets({ password: "abc" })).toThrow("Only a string can be masked.");
  const { log, warnings } = scratchLog();
  log.review(undefined);
  expect(warnings).toEqual([expect.stringContaining('An entry needs an "event"')]);
});

test("processes that append and rotate at once lose and tear nothing", async () => {
  const { file, directory } = scratchLog();
  const writer = `
    import { openLog } from ${JSON.stringify(new URL("./index.ts", import.meta.url).href)};
    const [, reviewFile, name] = process.argv;
    const settings = () => ({ reviewLogFieldMaxWidth: 1e6 });
    const log = openLog({ reviewFile, settings, warn: console.error, rotation: { fileBytes: 1e5, keptBytes: 1e9 } });
    for (let n = 0; n < 500; n++) {
      log.review({ ...${JSON.stringify(ENTRY)}, requestId: name + n, command: "x".repeat(n * 20) });
    }`;
  const runs = await Promise.all(
    [..."abcd"].map((name) =>
      promisify(execFile)(process.execPath, ["--input-type=module", "-e", writer, file, name]),
    ),
  );
  const { ids, damaged } = await readAll(file);
  expect(runs.map(({ stderr }) => stderr).join("")).not.toContain("cannot be written");
  expect({ entries: ids.length, distinct: new Set(ids).size, damaged }).toEqual({
    entries: 2000,
    distinct: 2000,
    damaged: 0,
  });
  expect(readdirSync(directory).length).toBeGreaterThan(20);
});

test("the deprecated forLink is forAuthorizer", () => {
  const { log } = scratchLog();
  expect(log.forLink).toBe(log.forAuthorizer);
});
