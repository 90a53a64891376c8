import { dirname } from "node:path";
import {
  type AssessOptions,
  createShellSandbox,
  type Gate,
  type GateOptions,
  type MergedConfig,
  openGate,
  type Problem,
} from "@pi-permissions/gate";
import { contains } from "@pi-permissions/path-canon";
import type { SandboxStatus } from "@pi-permissions/sandbox";
import { lazy } from "../common/lazy.ts";
import { NOT_BASH } from "../common/wording.ts";
import { openInput, readConfig } from "./input.ts";
import type { CommandIo } from "./io.ts";
import { UsageError } from "./report.ts";

/** The options that say which policy a command is about. */
export interface ViewOptions {
  readonly agent?: string | undefined;
  readonly config?: string | undefined;
  readonly asProject?: boolean | undefined;
  readonly globalOnly?: boolean | undefined;
  readonly projectOnly?: boolean | undefined;
}

/** The policy that a command is about. */
export interface PolicyView {
  readonly gate: Gate;
  readonly assessOptions: AssessOptions;
  readonly config: MergedConfig;
  /** The options with which to open the same policy again, outside any session. */
  readonly gateOptions: GateOptions;
  /** Says where pi would not apply the project's files as this view does. */
  readonly caveats: readonly Problem[];
}

/**
 * In pi, this is the session's own policy. In a shell, the project's files count as they are, because whoever asks
 * about a project means its config too.
 */
export async function openView(io: CommandIo, given: ViewOptions): Promise<PolicyView> {
  const own = await io.gate();
  const substitute = await substituteOf(io, own, given);
  const only = given.globalOnly ? "global-only" : given.projectOnly ? "project-only" : undefined;
  const probed = lazy(() => probeSandbox(own, io));
  const gateOptions: GateOptions = {
    cwd: own.cwd,
    home: own.home,
    projectFiles: only ?? "as-is",
    substitute,
    // The commands report what pi would do, and in pi the extension does all of these.
    filtersOutput: true,
    takesCheckpoints: true,
    sandboxStatus: (tool) => (tool === "bash" ? probed() : NOT_BASH),
  };
  if (io.sessionOptions && !substitute && !only) {
    const assessOptions = { ...io.sessionOptions, agent: given.agent ?? io.sessionOptions.agent };
    const config = own.config.current(assessOptions.agent);
    return { gate: own, assessOptions, config, gateOptions, caveats: [] };
  }
  const gate = await openGate(gateOptions);
  const agents = gate.config.agents();
  if (given.agent !== undefined && !agents.includes(given.agent))
    throw new UsageError(
      `No agent named "${given.agent}" has a file. Known: ${agents.join(", ") || "none"}.`,
    );
  const current = gate.config.current(given.agent);
  // There is no need to warn of a skipped project when the user asked to skip it.
  const config = { ...current, problems: current.problems.filter(({ skipped }) => !skipped) };
  const caveats = only ? [] : await caveatsOf(gate, config);
  return { gate, assessOptions: { agent: given.agent }, config, gateOptions, caveats };
}

/** Reads the file that `--config` names, and says which scope's file it stands in for. */
async function substituteOf(
  io: CommandIo,
  own: Gate,
  given: ViewOptions,
): Promise<GateOptions["substitute"]> {
  if (given.config === undefined) return undefined;
  const named = await readConfig(openInput(io, own, given.config));
  const { configFile, agentsDirectory } = own.host.layout.project;
  const isProjects = named.file === configFile || dirname(named.file) === agentsDirectory;
  return { scope: given.asProject || given.projectOnly || isProjects ? "project" : "global", ...named };
}

export function probeSandbox(gate: Gate, io: CommandIo): Promise<SandboxStatus> {
  const sandbox = createShellSandbox(gate);
  return io.sandboxStatus?.() ?? sandbox.start().finally(sandbox.close);
}

async function caveatsOf({ cwd, home, host }: Gate, { files }: MergedConfig): Promise<Problem[]> {
  const notice = (file: string, message: string): Problem => ({ severity: "notice", file, message });
  const skips = "It counts here, but pi skips it until you trust this project (/trust, or --approve).";
  const waits = 'It counts here as it is, but in pi it only tightens until you run "pi-permissions accept".';
  const isTrusted = host.trustsProject();
  const { config } = await openGate({ cwd, home, projectFiles: isTrusted ? "trusted" : "ignored" });
  const skipped = files.filter(
    ({ file, scope }) =>
      !isTrusted && scope.startsWith("project") && contains(host.layout.project.directory, file),
  );
  return [
    ...skipped.map(({ file }) => notice(file, skips)),
    ...config.pending().map(({ file }) => notice(file, waits)),
  ];
}
