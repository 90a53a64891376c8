/** Says whether a call would lose something for good, takes checkpoints, and undoes what a call did. */
export type { Checkpoint } from "./checkpoints/format.ts";
export type { History, UndoTarget } from "./checkpoints/history.ts";
export {
  type CheckpointRequest,
  type Checkpoints,
  openCheckpoints,
  type StartedCheckpoint,
  type UndoResult,
} from "./checkpoints/index.ts";
export { CHECKPOINT_LIMITS, type CheckpointOptions } from "./checkpoints/options.ts";
export type { UndoPlan } from "./checkpoints/plan.ts";
export { type Git, type GitOptions, openGit, type Repository } from "./git.ts";
export { findLosses, findLossesSync } from "./losses/index.ts";
export type { EntrySearch, Loss, LossCall, LossOptions, LossReport } from "./losses/loss.ts";
