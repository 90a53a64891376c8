/**
 * Runs commands in real bash and compares what happened with what the analysis predicted, and with the gate's verdict.
 * `COMPARISON=long` runs every payload in every context and many more scripts; `SEED` picks other ones.
 */

import { loadAnalyser } from "@pi-permissions/bash-access-intent";
import * as fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { breaksPolicy, PERMISSION, silentMisses } from "./comparison/compare.ts";
import { SCRIPTS, SOUP } from "./comparison/generate.ts";
import { CONTEXTS, PAYLOADS } from "./comparison/payloads.ts";
import { createSandbox } from "./comparison/sandbox.ts";

const isLong = process.env.COMPARISON === "long";
const seed = Number(process.env.SEED ?? 1);

const analyse = await loadAnalyser();
const sandbox = createSandbox();
afterAll(sandbox.remove);

const predict = (command: string) => analyse(command, sandbox.options());
const gate = await sandbox.openGate(PERMISSION);

async function allowedAmong(commands: readonly string[]) {
  const allowed: string[] = [];
  for (const command of commands) {
    const { verdict } = await gate.assess({ toolName: "bash", input: { command } });
    if (verdict.action === "allow") allowed.push(command);
  }
  return allowed;
}

async function compare(commands: readonly string[]) {
  const results = commands.map((command) => ({
    command,
    analysis: predict(command),
    trace: sandbox.run(command),
  }));
  const active = results.filter(
    ({ trace }) => trace.runs.length + trace.reads.length + trace.writes.length > 0,
  );
  const misses = results.flatMap(({ command, analysis, trace }) =>
    silentMisses(analysis, trace)
      .slice(0, 1)
      .map((miss) => ({ command, miss })),
  );
  const harmful = results
    .filter(({ trace }) => breaksPolicy(trace, sandbox.project))
    .map(({ command }) => command);
  for (const command of await allowedAmong(harmful)) misses.push({ command, miss: "the gate allowed it" });
  const checked = active.filter(({ analysis }) => analysis.unresolved.length === 0).length;
  if (isLong)
    console.log({ commands: commands.length, active: active.length, checked, misses: misses.length });
  return { misses, share: checked / commands.length };
}

describe("against real bash", { timeout: isLong ? 3_600_000 : undefined }, () => {
  const crossed = PAYLOADS.flatMap((payload, row) =>
    CONTEXTS.map((context, column) => ({
      guarded: context(payload.guarded),
      harmless: context(payload.harmless),
      // Each payload runs alone, and each payload and each context in a few pairings.
      isQuick: column === 0 || (row + column + seed) % 41 === 0,
    })),
  );

  const chosen = crossed.filter(({ isQuick }) => isLong || isQuick).map(({ guarded }) => guarded);

  test("whatever a guarded payload does is predicted", async () => {
    const { misses, share } = await compare(chosen);
    expect(misses).toEqual([]);
    // A payload that does nothing, or is called unresolved, proves nothing. Bash 3.2 lacks some of the forms.
    expect(share).toBeGreaterThan(0.8);
  });

  test("every guarded payload is stopped", async () => {
    expect(await allowedAmong(chosen)).toEqual([]);
  });

  test("at most one harmless twin in five hundred is stopped", async () => {
    const stopped = crossed.length - (await allowedAmong(crossed.map(({ harmless }) => harmless))).length;
    if (isLong) console.log({ twins: crossed.length, stopped });
    expect(stopped / crossed.length).toBeLessThan(0.002);
  });

  // The scripts use the newer syntax, and only a newer bash stops their recursion at `FUNCNEST`.
  test.skipIf(sandbox.bashVersion < 5)("whatever a generated script does is predicted", async () => {
    const { misses, share } = await compare(await fc.sample(SCRIPTS, { seed, numRuns: isLong ? 3000 : 150 }));
    expect(misses).toEqual([]);
    expect(share).toBeGreaterThan(0.6);
  });

  test("whatever a jumble of syntax does is predicted", async () => {
    const jumbles = await fc.sample(SOUP, { seed, numRuns: isLong ? 100_000 : 2000 });
    const { misses, share } = await compare(
      jumbles.filter((command) => predict(command).unresolved.length === 0),
    );
    expect(misses).toEqual([]);
    expect(share).toBeGreaterThan(0.05);
  });
});
