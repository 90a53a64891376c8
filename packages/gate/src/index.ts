/** The gate takes policy files and a tool call, and returns a verdict. */
export { ACCESS_SCHEMA } from "./access/access-argument.ts";
export type { FileChange, Subject, ToolCall } from "./access/call.ts";
export {
  type Assessment,
  blockingFindings,
  type Containment,
  isClearedByYolo,
  isStillApproved,
} from "./assessment.ts";
export type { ProjectCheckpoints } from "./checkpoints/project.ts";
export type { ImportPlan } from "./config/claude/index.ts";
export type { PendingChange } from "./config/load.ts";
export type { MergedConfig } from "./config/merge.ts";
export { PRESET_SUMMARIES, presetChoices } from "./config/presets/choices.ts";
export type { UpgradePlan } from "./config/presets/upgrade.ts";
export type { Problem } from "./config/problem.ts";
export type { ConfigStore } from "./config/store.ts";
export { type ExampleResult, runExamples } from "./examples.ts";
export { type AssessOptions, type Gate, type GateOptions, openGate } from "./gate.ts";
export type { ConfigScope, Host, Layout, Shell, Tool } from "./host/host.ts";
export { piHost } from "./host/pi.ts";
export { type IdentifiedCall, loggedCall } from "./log/call.ts";
export { outcomeByPolicy } from "./log/outcome.ts";
export { type PromptGroup, type PromptRanking, rankPrompts } from "./log/prompts.ts";
export { type CallChange, type Replay, replayLog } from "./log/replay.ts";
export { MODES, type Mode } from "./modes/mode.ts";
export type { SessionModes } from "./modes/session.ts";
export { isByMode } from "./modes/verdict.ts";
export { findingFor } from "./query.ts";
export type { CommandResult, PlanOptions, ProjectSandbox } from "./sandbox/project.ts";
export {
  type ContainedCall,
  type ContainOptions,
  createShellSandbox,
  type ShellProcess,
  type ShellSandbox,
} from "./sandbox/shell.ts";
export { reevaluateAsk } from "./subagents/reevaluate.ts";
export { openSessionGate, type SessionGate } from "./subagents/session.ts";
export { likelyTypo } from "./typo.ts";
