import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { isRunning } from "./process.ts";

test("only the id of a process that has not ended is running", () => {
  const ended = spawnSync(process.execPath, ["--version"]).pid;
  expect([process.pid, ended, 0, -1, Number.NaN].filter(isRunning)).toEqual([process.pid]);
});
