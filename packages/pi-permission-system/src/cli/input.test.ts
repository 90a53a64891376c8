import { spawnSync } from "node:child_process";
import { openLog } from "@pi-permissions/review-log";
import { expect, test } from "vitest";
import { PROGRAM, scratch } from "../../../../testkit/index.ts";
import { run, runJson, spawnProgram } from "../../test/program.ts";

/** Runs a line of bash in which `program` is this program. Its standard input is a socket that holds `input`. */
function inShell(world, line, input = "") {
  const script = `program() { "${process.execPath}" "${PROGRAM}" --json "$@"; }; ${line}`;
  const { stdout } = spawnSync("bash", ["-c", script], { cwd: world.project, env: world.env, input });
  return JSON.parse(stdout.toString());
}

function withLog() {
  const world = scratch({ config: { permission: { bash: "ask" } }, files: { "web/a": "" } });
  const log = openLog({ reviewFile: world.path("old.jsonl") });
  const decidedBy = { kind: "rule", surface: "bash", pattern: "*", origin: "global" };
  const call = { event: "permission_request.allowed", sessionId: "s", toolName: "bash", decidedBy };
  log.review({ ...call, requestId: "1", cwd: world.project, command: "make", commandCwd: "web" });
  log.review({ ...call, requestId: "2", cwd: world.path("~/since-deleted"), command: "make" });
  return world;
}

test.each([
  "cat old.jsonl | program log --log /dev/stdin",
  "program log --log /dev/stdin",
  "program log --log <(cat old.jsonl)",
])("a log may come from a pipe: %s", (line) => {
  const world = withLog();
  const { entries, damaged } = inShell(world, line, world.read("old.jsonl").trimEnd());
  expect([entries.map(({ requestId }) => requestId), damaged]).toEqual([["1", "2"], 0]);
});

test("so may a config, which every gate of the command then reads", () => {
  const world = withLog();
  const { problems } = inShell(world, `program check <(printf '{\n"permission": {"bash": "nope"}}')`);
  expect(problems).toMatchObject([
    { severity: "fault", file: expect.stringMatching(/^\/dev\/fd\//), line: 2 },
  ]);
  const replay = inShell(
    world,
    "program replay /dev/stdin --log <(cat old.jsonl)",
    '{"permission":{"*":"allow"}}',
  );
  expect(replay).toMatchObject({ replayed: 2, changed: 0 });
  expect(inShell(world, "program check <(yes)").problems).toMatchObject([
    { message: expect.stringContaining("over the limit") },
  ]);
});

test("what is not a file is named as such, also as JSON", async () => {
  const world = withLog();
  expect(await runJson(world, "check", "web")).toEqual({
    error: `${world.path("web")} is not a regular file.`,
  });
  const { out, code } = spawnProgram(world, ["-C", "missing", "show", "--json"]);
  expect([JSON.parse(out), code]).toEqual([{ error: "Cannot enter missing (ENOENT)." }, 2]);
});

test("a call is shown with its directory, and can be found by it", async () => {
  const world = withLog();
  const { out } = await run(world, "log", "--log", "old.jsonl", "--grep", "web");
  expect(out.replace(/^\S+ \S+ {2}/, "")).toBe('allow  make  (in web)  · rule bash "*"');
  const { changes } = await runJson(world, "replay", "--log", "old.jsonl");
  expect(changes.flatMap(({ calls }) => calls.map(({ call }) => call)).sort()).toEqual([
    "make",
    "make  (in web)",
  ]);
});
