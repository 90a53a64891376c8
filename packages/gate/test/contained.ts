/** A scratch project whose shell calls are assessed, planned and run in the real sandbox. */
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { createSandbox } from "@pi-permissions/sandbox";
import { onTestFinished } from "vitest";
import { scratch } from "../../../testkit/index.ts";
import type { WorldOptions } from "../../../testkit/world.ts";
import { openGate } from "../src/index.ts";

export async function containedProject(options: WorldOptions & { cwd?: string; setUp?: string }) {
  const world = scratch(options);
  const cwd = world.path(options.cwd ?? ".");
  const env = { ...world.env, TMPDIR: world.path("~/../tmp") };
  mkdirSync(env.TMPDIR);
  /** Runs a script as the user would, outside the sandbox. */
  const outside = (script: string) =>
    execFileSync("bash", ["-ec", script], { cwd, env, encoding: "utf8", stdio: "pipe" });
  if (options.setUp) outside(options.setUp);
  const sandboxStatus = () => ({ kind: "ready" }) as const;
  const gate = await openGate({ cwd, home: world.home, env, projectFiles: "as-is", sandboxStatus });
  const sandbox = createSandbox({ env });
  onTestFinished(async () => {
    gate.sandbox.close();
    await sandbox.close();
  });

  const planFor = async (command: string, { access, grants }: { access?: object; grants?: [] } = {}) => {
    const assessment = await gate.assess({ toolName: "bash", input: { command, access } }, { grants });
    return { assessment, plan: await gate.sandbox.plan(assessment, { grants }) };
  };
  /** Runs a call as if every ask were approved. */
  const run = async (command: string, more = {}) => {
    const { assessment, plan } = await planFor(command, more);
    const allowHost = (destination) =>
      gate.assessConnection(destination, { during: assessment }).verdict.action === "allow";
    const result = await sandbox.run(["bash", "-c", command], plan, { cwd, allowHost });
    const output = result.stdout + result.stderr;
    const takenBack = await gate.sandbox.finish(plan);
    const note = gate.sandbox.noteFor(plan, { ...result, output });
    return {
      assessment,
      action: assessment.verdict.action,
      exitCode: result.exitCode,
      output,
      takenBack,
      note,
      plan,
    };
  };
  /** Runs code that the analysis cannot see. */
  const script = (code: string, more = {}) => {
    world.write("~/bin/program", `#!/bin/bash\n${code}\n`, 0o755);
    return run("program", more);
  };
  /** Shortens the paths in a value. */
  const short = (value) =>
    JSON.parse(JSON.stringify(value).replaceAll(`${cwd}/`, "").replaceAll(world.home, "~"));
  return { world, gate, sandbox, cwd, outside, planFor, run, script, short };
}
