import { createEventBus } from "@earendil-works/pi-coding-agent";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ancestors, announceServing, findParent, watchSpawners } from "./session-tree.ts";

const SERVING = "PI_PERMISSION_SERVING_SESSION";
const slot = (key) => Symbol.for(`@gotgenes/pi-permission-system:${key}`);
const session = {
  sessionId: "me",
  sessionDir: "/a/sessions/x",
  agentDir: "/a",
  hasUI: false,
  env: {},
};

beforeEach(() => {
  for (const name of [SERVING, "PI_SUBAGENT_PARENT_SESSION", "PI_AGENT_ROUTER_PARENT_SESSION_ID"]) {
    vi.stubEnv(name, undefined);
  }
});
afterEach(() => {
  vi.unstubAllEnvs();
  delete globalThis[slot("subagent-registry")];
});

test.each([
  [{}, undefined],
  [{ env: { PI_IS_SUBAGENT: " " } }, undefined],
  [{ env: { PI_SUBAGENT_DEPTH: "1" }, hasUI: true }, { parentId: null }],
  [{ sessionDir: "/a/subagent-sessions/x" }, { parentId: null }],
  [{ sessionDir: "/a/subagent-sessions-old" }, undefined],
  [{ env: { [SERVING]: "root" } }, { parentId: "root" }],
  [{ env: { [SERVING]: "root" }, hasUI: true }, undefined],
  [{ env: { [SERVING]: "me", PI_SUBAGENT_PARENT_SESSION: "me" } }, undefined],
  [
    { env: { [SERVING]: "root", PI_SUBAGENT_PARENT_SESSION: " p " }, hasUI: true },
    { parentId: "p", namedId: "p" },
  ],
  [
    { env: { PI_AGENT_ROUTER_PARENT_SESSION_ID: "a", PI_SUBAGENT_PARENT_SESSION: "b" } },
    { parentId: "a", namedId: "a" },
  ],
  [
    { env: { PI_AGENT_ROUTER_PARENT_SESSION_ID: "unknown", PI_SUBAGENT_PARENT_SESSION: "b" } },
    { parentId: "b", namedId: "b" },
  ],
  [{ env: { PI_SUBAGENT_NAME: "scout" } }, { parentId: null }],
])("the parent of %j is %j", (circumstances, parent) => {
  expect(findParent({ ...session, ...circumstances })).toEqual(parent && { namedId: null, ...parent });
});

test("each variable that spawners set marks a child", () => {
  const suffixes = "SESSION_ID CHILD RUN_ID CHILD_AGENT DEPTH NAME ID SESSION ACTIVITY_FILE".split(" ");
  const names = [
    "PI_IS_SUBAGENT",
    "PI_AGENT_ROUTER_SUBAGENT",
    ...suffixes.map((end) => `PI_SUBAGENT_${end}`),
  ];
  const marks = (name) => findParent({ ...session, env: { [name]: "1" } }) !== undefined;
  expect([...names, "PI_CODING_AGENT"].filter(marks)).toEqual(names);
});

test("spawners register their children, whatever else they send", () => {
  const bus = createEventBus();
  const bound = [];
  watchSpawners(bus, (id) => bound.push(id));
  const parent = () => findParent({ ...session, env: { [SERVING]: "me" } });

  for (const payload of [null, "me", { sessionId: 1 }]) bus.emit("subagents:child:bound", payload);
  bus.emit("subagents:child:session-created", { sessionId: "me", parentSessionId: "p" });
  bus.emit("subagents:child:bound", { sessionId: "me" });
  expect([parent(), bound]).toEqual([{ parentId: "p", namedId: "p" }, ["me"]]);
  expect(globalThis[slot("subagent-registry")].has("me")).toBe(true);

  bus.emit("subagents:child:disposed", { sessionId: "me" });
  expect(parent()).toBeUndefined();
});

test.each([undefined, "outer"])("serving ends in any order, and the environment returns to %s", (before) => {
  vi.stubEnv(SERVING, before);
  const state = () => [process.env[SERVING], globalThis[slot("serving-registry")].servingIds()];
  const [stopA, stopB, stopC] = ["a", "b", "c"].map(announceServing);
  stopA();
  expect(state()).toEqual(["c", ["b", "c"]]);
  stopC();
  expect(state()).toEqual(["b", ["b"]]);
  stopB();
  expect(state()).toEqual([before, []]);
});

test("ancestors run through the registry and out of the process, but not to an unrelated session", () => {
  vi.stubEnv(SERVING, "outer");
  findParent(session);
  globalThis[slot("subagent-registry")].register("middle", { parentSessionId: "top" });
  globalThis[slot("subagent-registry")].register("top", { parentSessionId: "middle" });
  expect(ancestors("me", "middle")).toEqual(["middle", "top", "outer"]);
  const stop = announceServing("unrelated");
  expect(ancestors("me", "middle")).toEqual(["middle", "top", "outer"]);
  stop();
});
