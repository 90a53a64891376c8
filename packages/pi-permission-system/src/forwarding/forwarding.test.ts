import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { makeRequest } from "../../test/forwarded-request.ts";
import { forward, serve } from "./index.ts";
import { encodeRequest, encodeResponse } from "./wire.ts";

const USER = { kind: "user", via: "dialog" };
const YES = { approved: true, decidedBy: USER };
const unavailable = (reason) => ({ approved: false, decidedBy: { kind: "unavailable", reason } });
const until = (check) => vi.waitUntil(check, { timeout: 60_000 });
const never = () => new Promise(() => {});

/** A parent and a child that share a scratch agent directory. */
function family({ onTestFinished }, parentId: string = randomUUID()) {
  const agentDir = fs.mkdtempSync(join(tmpdir(), "forwarding-"));
  const root = join(agentDir, "sessions/permission-forwarding");
  const entries = [];
  const asked = [];
  const log = (entry) => entries.push(entry);
  let server = { close() {} };
  onTestFinished(() => {
    server.close();
    fs.rmSync(agentDir, { recursive: true });
  });
  const file = (name) => {
    const path = join(root, name.replace("P", parentId));
    fs.mkdirSync(dirname(path), { recursive: true });
    return path;
  };
  return {
    agentDir,
    parentId,
    root,
    asked,
    file,
    put: (name, value) => fs.writeFileSync(file(name), JSON.stringify(value)),
    events: () => entries.map(({ event }) => event.replace("forwarded_permission.", "")),
    logged: (event) => entries.filter((entry) => entry.event === `forwarded_permission.${event}`),
    left: () => fs.readdirSync(root, { recursive: true }).sort(),
    ask: (request = makeRequest(), options = {}) =>
      forward(request, { directory: root, sessionId: "child", parentId, timeoutMs: 60_000, log, ...options }),
    serve(answer) {
      const decide = (request, signal) => asked.push({ request, signal }) && answer(request);
      server = serve({ directory: root, sessionId: parentId, decide, log });
      return server;
    },
  };
}

describe.concurrent("with a serving parent", () => {
  test("an ask is decided once, in private files, and nothing is left behind", async (context) => {
    const world = family(context);
    const request = makeRequest();
    const modes = () => world.left().map((name) => fs.statSync(join(world.root, name)).mode & 0o777);
    let seen = [];
    const server = world.serve(async () => {
      seen = modes();
      return YES;
    });

    expect(await world.ask(request)).toEqual({
      approved: true,
      decidedBy: { kind: "forwarded", responderSessionId: world.parentId, decision: USER },
    });
    server.close();
    expect(world.asked.map((call) => call.request)).toEqual([{ ...request, route: ["child"] }]);
    expect(seen).toEqual([0o700, 0o600, 0o700, 0o700, 0o700, 0o600]);
    expect(world.left()).toEqual(["serving", "sessions"]);
    expect(world.events().sort()).toEqual([
      "approved",
      "request_created",
      "response_received",
      "serving_started",
      "serving_stopped",
    ]);
  });

  test("an ask that is sent again at once under the same id is decided again", async (context) => {
    const world = family(context);
    world.serve(async () => ({ approved: world.asked.length === 1, decidedBy: USER }));
    const request = makeRequest();
    const answers = [await world.ask(request), await world.ask(request)];
    expect(answers.map(({ approved }) => approved)).toEqual([true, false]);
  });

  test("the files have the documented names and fields", async (context) => {
    const world = family(context, "a/b c");
    const id = "Az09_.-".padEnd(128, "x");
    const read = (name) => JSON.parse(fs.readFileSync(join(world.root, name), "utf8"));
    let seen = [];
    world.serve(async () => {
      seen = [read("serving/a%2Fb%20c.json"), read(`sessions/a%2Fb%20c/requests/${id}.json`)];
      return YES;
    });
    const request = makeRequest({ id });
    await world.ask(request);

    const [sessionId, { pid }, time] = [world.parentId, process, expect.any(Number)];
    expect([...seen, JSON.parse(JSON.stringify(encodeResponse(YES, sessionId)))]).toEqual([
      { sessionId, pid, updatedAt: time },
      { id, targetSessionId: sessionId, pid, request: { ...request, route: ["child"] } },
      {
        approved: true,
        state: "approved",
        responderSessionId: sessionId,
        respondedAt: time,
        decidedBy: USER,
      },
    ]);
  });

  test("a waiting child keeps updating the time of its request", async (context) => {
    const world = family(context);
    world.serve(async ({ id }) => {
      const file = world.file(`sessions/P/requests/${id}.json`);
      const first = fs.statSync(file).mtimeMs;
      await until(() => fs.statSync(file).mtimeMs > first);
      return YES;
    });
    expect((await world.ask()).approved).toBe(true);
  });

  test("a command of two megabytes arrives whole", async (context) => {
    const world = family(context);
    const subject = { kind: "command", command: "\u0001".repeat(2 ** 21) };
    world.serve(async (request) => ({ ...YES, approved: request.subject.command === subject.command }));
    expect((await world.ask(makeRequest({ subject }))).approved).toBe(true);
  });

  test("a parent that throws refuses, and an automatic answer is logged as one", async (context) => {
    const world = family(context);
    world.serve(() => {
      throw new Error("broken");
    });
    const decision = { kind: "gate_error", reason: "broken" };
    expect(await world.ask()).toMatchObject({ approved: false, decidedBy: { decision } });
    expect(world.logged("auto_denied")).toMatchObject([{ decidedBy: decision, command: "make $x" }]);
  });

  test("a child that is aborted withdraws its question", async (context) => {
    const world = family(context);
    const call = new AbortController();
    world.serve(() => never(call.abort()));
    expect(await world.ask(makeRequest(), { signal: call.signal })).toEqual(
      unavailable("the call was aborted before the parent session answered"),
    );
    await until(() => world.asked[0].signal.aborted);
  });

  test("a child gives up at its time-out", async (context) => {
    const world = family(context);
    world.serve(never);
    expect(await world.ask(makeRequest(), { timeoutMs: 1 })).toEqual(
      unavailable("the parent session did not answer within 1 ms (forwardingTimeoutMs)"),
    );
    expect(world.logged("response_timed_out")).toHaveLength(1);
  });

  test("a parent that closes tells its children, and a late yes counts for nothing", async (context) => {
    const world = family(context);
    const server = world.serve(async () => {
      await Promise.resolve();
      server.close();
      return YES;
    });
    expect(await world.ask()).toEqual(unavailable("the parent session ended before anybody answered"));
    expect([world.asked[0].signal.aborted, world.logged("approved")]).toEqual([true, []]);
  });

  test("an answer that was there before the question is not used", async (context) => {
    const world = family(context);
    world.put("sessions/P/responses/r.json", encodeResponse(YES, world.parentId));
    world.serve(async () => ({ approved: false, decidedBy: USER }));
    expect((await world.ask(makeRequest({ id: "r" }))).approved).toBe(false);
  });

  test("bad request files are each refused once, removed, and stop nothing", async (context) => {
    const world = family(context);
    const at = (name) => world.file(`sessions/P/requests/${name}`);
    const valid = (id, changes = {}) =>
      JSON.stringify({ ...encodeRequest(makeRequest({ id }), world.parentId), ...changes });
    const outside = join(world.agentDir, "outside.json");
    fs.writeFileSync(outside, valid("link"));
    fs.symlinkSync(outside, at("link.json"));
    fs.linkSync(outside, at("hard.json"));
    execFileSync("mkfifo", [at("fifo.json")]);
    fs.mkdirSync(at("directory.json"));
    fs.writeFileSync(at("cut.json"), valid("cut").slice(0, -1));
    fs.writeFileSync(at("deep.json"), "[".repeat(1e5) + "]".repeat(1e5));
    fs.writeFileSync(at("huge.json"), "");
    fs.truncateSync(at("huge.json"), 2 ** 27);
    fs.writeFileSync(at("odd name.json"), valid("odd name"));
    fs.writeFileSync(at("escape.json"), valid("../../escape"));
    fs.writeFileSync(at("orphan.json"), valid("orphan", { pid: 0 }));
    fs.utimesSync(at("orphan.json"), new Date(), new Date(Date.now() - 60_000));
    world.serve(async () => YES);

    expect((await world.ask()).approved).toBe(true);
    await until(() => !world.left().includes(`sessions/${world.parentId}`));
    const causes = world
      .logged("request_rejected")
      .map(({ requestId, reason }) => [requestId, reason.split("because ")[1]]);
    expect(causes.sort()).toEqual([
      ["cut", "it is not JSON"],
      ["deep", "its field id is missing or has the wrong type"],
      ["directory", "it is not a plain file"],
      ["escape", "its id is not the name of its file"],
      ["fifo", "it is not a plain file"],
      ["hard", "it is not a plain file"],
      ["huge", "it is larger than 64 MB"],
      ["link", "it is not a plain file"],
      ["odd name", "its name is not that of a request"],
      ["orphan", "its subagent is no longer running"],
    ]);
    expect([world.asked.length, fs.existsSync(outside)]).toEqual([1, true]);
  });

  test("a mailbox that is a link is neither read, written nor cleaned", async (context) => {
    const world = family(context);
    const outside = join(world.agentDir, "documents");
    fs.mkdirSync(outside);
    fs.writeFileSync(join(outside, "old.json"), "{}");
    fs.utimesSync(join(outside, "old.json"), 0, 0);
    fs.symlinkSync(outside, world.file("sessions/P/requests"));
    world.serve(async () => YES);
    await until(() => world.events().includes("serving_started"));
    expect(await world.ask()).toEqual(
      unavailable(expect.stringMatching(/requests is not a plain directory$/)),
    );
    expect(fs.readdirSync(outside)).toEqual(["old.json"]);
  });

  test("what killed sessions left long ago is swept, and what is recent is kept", async (context) => {
    const world = family(context);
    for (const name of [
      "serving/old.json",
      "sessions/old/requests/a.json",
      "sessions/new/responses/b.1.tmp",
    ]) {
      world.put(name, {});
      fs.utimesSync(world.file(name), 0, 0);
    }
    world.put("sessions/new/requests/c.json", {});
    const server = world.serve(never);
    await until(() => world.events().includes("serving_started"));
    server.close();
    expect(world.left()).toEqual([
      "serving",
      "sessions",
      "sessions/new",
      "sessions/new/requests",
      "sessions/new/requests/c.json",
    ]);
  });

  test("a parent that cannot write stops serving and says why", async (context) => {
    const world = family(context);
    world.put("serving", "a file");
    world.serve(never);
    await until(() => world.events().length > 0);
    expect(world.logged("serving_stopped")).toMatchObject([
      { reason: expect.stringMatching(/not a plain directory/) },
    ]);
    expect(await world.ask()).toEqual(unavailable("the parent session is not running, or has no UI"));
  });
});

describe.concurrent("a child", () => {
  test.for(["../x", ".hidden", "-x", "a/b", "", "x".repeat(129)])(
    "does not make a file name of the id %j",
    async (id, context) => {
      const world = family(context);
      expect(await world.ask(makeRequest({ id }))).toEqual(
        unavailable("the parent session could not be asked: the request id cannot be used as a file name"),
      );
      expect(fs.readdirSync(world.agentDir)).toEqual([]);
    },
  );

  test("finds no parent under the id ..", async (context) => {
    const world = family(context);
    world.put("serving/...json", { pid: process.pid, updatedAt: Date.now() });
    expect(await world.ask(makeRequest(), { parentId: ".." })).toEqual(
      unavailable("the parent session is not running, or has no UI"),
    );
    expect(world.events()).toEqual(["no_serving_session"]);
  });

  test.for([
    ["it is not JSON", (path) => fs.writeFileSync(path, '{"approved":true')],
    ["it is not a plain file", (path) => execFileSync("mkfifo", [path])],
  ])("ignores an answer when %s", async ([why, write], context) => {
    const world = family(context);
    world.serve(({ id }) => never(write(world.file(`sessions/P/responses/${id}.json`))));
    expect(await world.ask()).toEqual(unavailable(`the parent session's answer was ignored, because ${why}`));
  });

  test("stops waiting when its request is removed", async (context) => {
    const world = family(context);
    world.put("serving/P.json", { pid: process.pid, updatedAt: Date.now() });
    const outcome = world.ask();
    await until(() => world.events().includes("request_created"));
    fs.rmSync(world.file("sessions/P"), { recursive: true });
    expect(await outcome).toEqual(unavailable("the request was removed before it was answered"));
  });
});
