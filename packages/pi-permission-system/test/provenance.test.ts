import { isHumanDecision } from "@pi-permissions/review-log";
import { afterAll, expect, test } from "vitest";
import { bash, createWorld, GATE, runPi, scratch } from "../../../testkit/index.ts";
import { startPi } from "../../../testkit/rpc.ts";
import { finals, fixture } from "./support.ts";

const permission = { read: "allow", bash: { "*": "ask", "echo *": "allow", "id *": "deny" } };
const world = createWorld({
  extensions: [fixture("tools.ts"), GATE, fixture("sibling.ts")],
  files: { "~/.pi/agent/prompts/a.md": "" },
  config: { permission },
});
const pi = startPi(world);
afterAll(async () => {
  await pi.stop();
  world.remove();
});

const never = () => new Promise(() => {});
const user = { kind: "user", via: "select" };
const rule = (pattern, line) => ({
  kind: "rule",
  surface: "bash",
  pattern,
  origin: "global",
  file: world.configFile,
  line,
});
const link = (verdict, reason) => ({ kind: "authorizer", name: "reviewer", verdict, reason });
const chain = { authorizerChain: ["reviewer"] };

// In order: the grants of earlier rows decide later ones. Forwarded endings are in subagents.test.ts.
test.each([
  ["an allow rule", bash("echo"), {}, never, "allowed", "policy_allow", rule("echo *", 6)],
  ["a deny rule", bash("id"), {}, never, "blocked", "policy_denied", rule("id *", 7)],
  ["a yes", bash("true"), {}, () => "Yes", "approved", "approved", user],
  ["a no", bash("true"), {}, () => "No", "denied", "denied", user],
  ["a cancelled dialog", bash("true"), {}, () => undefined, "denied", "denied", user],
  [
    "a no with a reason",
    bash("true"),
    {},
    ({ options }) => (options ? "No, provide reason" : "later"),
    "denied",
    "denied_with_reason",
    user,
  ],
  ["a yes for the session", bash("printf a; test a"), {}, () => 1, "approved", "approved_for_session", user],
  [
    "one grant",
    bash("test b"),
    {},
    never,
    "session_approved",
    "session_approved",
    { kind: "session_approval", surface: "bash", pattern: "test *" },
  ],
  [
    "two grants",
    bash("printf b; test b"),
    {},
    never,
    "session_approved",
    "session_approved",
    { kind: "session_approval", surface: "bash", pattern: null },
  ],
  [
    "a yes for always",
    bash("sleep 0"),
    {},
    ({ options }) => options.find((option) => /everywhere/.test(option)),
    "approved",
    "approved_always",
    user,
  ],
  [
    "yolo mode",
    bash("true"),
    { yoloMode: true },
    never,
    "auto_approved",
    "auto_approved",
    { kind: "yolo", pattern: "*" },
  ],
  [
    "an infrastructure read",
    ["read", { path: "~/.pi/agent/prompts/a.md" }],
    {},
    never,
    "infrastructure_auto_allowed",
    undefined,
    { kind: "infrastructure_read" },
  ],
  ["a link's allow", bash("true verdict-allow"), chain, never, "approved", "approved", link("allow", null)],
  [
    "a link's deny",
    bash("true verdict-deny"),
    chain,
    never,
    "denied",
    "denied_with_reason",
    link("deny", "not today"),
  ],
  [
    "a time-out",
    bash("true"),
    { promptTimeoutMs: 50 },
    never,
    "denied",
    "prompt_unanswered",
    { kind: "unanswered", timeoutMs: 50 },
  ],
  [
    "an abort",
    bash("true"),
    {},
    () => never(pi.send({ type: "abort" })),
    "denied",
    "confirmation_unavailable",
    { kind: "unavailable", reason: expect.stringMatching(/abort/) },
  ],
  [
    "an error",
    ["notebook", {}],
    {},
    never,
    "blocked",
    "gate_error",
    { kind: "gate_error", reason: expect.stringMatching(/trim/) },
  ],
])("%s writes one final entry", async (_title, call, settings, human, event, resolution, decidedBy) => {
  world.configure({ permission, ...settings });
  const before = finals(world).length;
  await pi.play([call], human);

  const { sessionId } = world.log()[0];
  const entries = finals(world).slice(before);
  expect(
    entries.map((entry) => [entry.event, entry.resolution, entry.decidedBy, entry.sessionId, entry.cwd]),
  ).toEqual([[`permission_request.${event}`, resolution, decidedBy, sessionId, world.project]]);
  expect(isHumanDecision(entries[0].decidedBy)).toEqual(decidedBy === user);
});

test("an ask with no UI is logged whole, as unavailable, with its secrets masked", async () => {
  const headless = scratch({ config: { permission } });
  await runPi(headless, [bash("deploy --token hunter2hunter2")]);

  const command = "deploy --token [redacted]";
  expect(finals(headless)).toEqual([
    {
      timestamp: expect.stringMatching(/^\d{4}-.*Z$/),
      extension: "pi-permission-system",
      stream: "review",
      event: "permission_request.denied",
      resolution: "confirmation_unavailable",
      requestId: expect.any(String),
      source: "tool_call",
      agentName: null,
      toolCallId: expect.any(String),
      toolName: "bash",
      command,
      surface: "bash",
      matchedPattern: "*",
      executedUnit: command,
      findings: [
        {
          action: "ask",
          surface: "bash",
          value: command,
          pattern: "*",
          origin: "global",
          file: headless.configFile,
          line: 5,
        },
      ],
      suggestedGrants: [{ surface: "bash", pattern: "deploy *" }],
      decidedBy: { kind: "unavailable", reason: "this session has no UI to ask through" },
      altered: ["command", "executedUnit", "findings"],
      sessionId: headless.log()[0].sessionId,
      cwd: headless.project,
    },
  ]);
});

test("secrets in structured input and in a command's words reach none of the logs", async () => {
  const permission = { "*": "ask", bash: "allow" };
  const world = scratch({
    config: { permission, debugLog: true, authorizerChain: ["judge"], judge: { mode: "enforce" } },
    extensions: [GATE, fixture("tools.ts")],
  });
  await runPi(world, [
    ["echo", { args: ["--password", "hunter-1"], env: [{ name: "DB_PASSWORD", value: "hunter-2" }] }],
    ["mcp", { tool: "web_get", args: JSON.stringify({ headers: [["Authorization", "Basic hunter-3"]] }) }],
    bash("true --password hunter-4; PASSWORD=hunter-5; true $PASSWORD"),
  ]);
  const logs = ["pi-permission-system-permission-review", "pi-permission-system-debug", "judge-audit"].map(
    (name) => JSON.stringify(world.log(`${name}.jsonl`)),
  );
  expect(logs.map((text) => [text.includes("[redacted]"), text.match(/hunter-\d/g)])).toEqual(
    Array(3).fill([true, null]),
  );
});
