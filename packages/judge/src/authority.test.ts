import { expect, test } from "vitest";
import { blockedBy } from "./authority.ts";

const MET = { mode: "enforce", auditHealthy: true, verdict: "allow", recorded: true, current: true } as const;

const ROWS = [
  ["mode", { mode: "shadow" }],
  ["audit_health", { auditHealthy: false }],
  ["judgment", { verdict: null }],
  ["verdict", { verdict: "deny" }],
  ["verdict", { verdict: "defer" }],
  ["record", { recorded: false }],
  ["current", { current: false }],
] as const;

test("there is authority when every row holds", () => {
  expect(blockedBy(MET)).toBeNull();
});

test.each(ROWS)("the row %s fails on %j", (row, fault) => {
  expect(blockedBy({ ...MET, ...fault })).toBe(row);
});

test.each(ROWS.map(([row], index) => [row, index]))(
  "the row %s is named before any later one",
  (row, index) => {
    const faults = ROWS.slice(index).map(([, fault]) => fault);
    expect(blockedBy(Object.assign({ ...MET }, ...faults.reverse()))).toBe(row);
  },
);
