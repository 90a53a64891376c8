import { expect, test } from "vitest";
import { type DecisionSource, isHumanDecision, parseDecisionSource } from "./decision-source.ts";

const USER: DecisionSource = { kind: "user", via: "select" };
const AUTOMATIC: DecisionSource[] = [
  { kind: "authorizer", name: "judge", verdict: "allow", reason: null },
  { kind: "rule", surface: "bash", pattern: "ls *", origin: "global", file: "/c.json", line: 3 },
  { kind: "rule", surface: "bash", pattern: null, origin: "builtin" },
  { kind: "session_approval", surface: "path_read", pattern: null },
  { kind: "yolo", pattern: "*" },
  { kind: "infrastructure_read" },
  { kind: "unavailable", reason: "no UI" },
  { kind: "unanswered", timeoutMs: 5 },
  { kind: "gate_error", reason: "crash" },
  { kind: "forwarded", responderSessionId: "p", decision: null },
];

function forwarded(decision, hops) {
  let source = decision;
  for (let hop = 0; hop < hops; hop++)
    source = { kind: "forwarded", responderSessionId: "p", decision: source };
  return source;
}

test.each([USER, ...AUTOMATIC, forwarded(USER, 4)])("reads $kind and leaves out unknown fields", (source) => {
  expect(parseDecisionSource({ ...source, extra: 1 })).toStrictEqual(source);
});

test.each([
  ["null", null],
  ["text", "user"],
  ["an inherited kind", { kind: "constructor" }],
  ["a missing field", { kind: "user" }],
  ["a wrong value", { kind: "authorizer", name: "a", verdict: "defer", reason: null }],
  ["a wrong optional field", { kind: "rule", surface: "a", pattern: "b", origin: "c", line: "3" }],
  ["a malformed inner decision", forwarded({ kind: "user", via: "magic" }, 2)],
  ["a missing inner decision", forwarded(undefined, 1)],
  ["five hops", forwarded(USER, 5)],
  ["more hops than the stack holds", forwarded(USER, 100_000)],
])("drops %s whole", (_, value) => {
  expect(parseDecisionSource(value)).toBeUndefined();
});

test.each([0, 1, 3])("tells a human from everything else across %i hops", (hops) => {
  const sources = [USER, ...AUTOMATIC].map((source) => forwarded(source, hops));
  expect(sources.filter(isHumanDecision)).toEqual([forwarded(USER, hops)]);
});
