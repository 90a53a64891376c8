/** Loaded before the gate under test. It times each call from here until pi reports it as blocked. */
import { writeFileSync } from "node:fs";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

export interface Sample {
  /** From just before the gate is loaded to the end of the first call. */
  readonly startMs: number;
  readonly callsMs: readonly number[];
  readonly peakMb: number;
}

export default function probe(pi: ExtensionAPI): void {
  const loaded = performance.now();
  const callsMs: number[] = [];
  let startMs = 0;
  let began = 0;
  pi.on("tool_call", () => {
    began = performance.now();
  });
  pi.on("tool_execution_end", () => {
    const now = performance.now();
    if (startMs === 0) startMs = now - loaded;
    else callsMs.push(now - began);
  });
  process.on("exit", () => {
    const sample: Sample = { startMs, callsMs, peakMb: process.resourceUsage().maxRSS / 1024 };
    writeFileSync(process.env.SAMPLE_FILE ?? "", JSON.stringify(sample));
  });
}
