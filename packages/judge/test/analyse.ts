import { loadAnalyser } from "@pi-permissions/bash-access-intent";
import { createPaths } from "@pi-permissions/path-canon";
import type { JudgedCall } from "../src/index.ts";

const analyse = await loadAnalyser();

export function shellCall(command: string, cwd = "/home/user/app", home = "/home/user") {
  const analysis = analyse(command, { paths: createPaths({ cwd, home }) });
  return { kind: "command", tool: "bash", cwd, command, analysis } satisfies JudgedCall;
}
