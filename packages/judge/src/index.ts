/** The authority chain, and a model Judge that may spare a human a dialog and nothing more. */

export { auditHealth, type Health } from "./audit.ts";
export type { JudgedCall } from "./call.ts";
export {
  type Chain,
  type Link,
  type LinkVerdict,
  type Part,
  type Ruling,
  runChain,
  type Skip,
} from "./chain.ts";
export { createJudge, type Hearing, type Judge, type JudgeOptions, type Opinion } from "./judge.ts";
export type { Model, Prompt } from "./model.ts";
export { type ShadowReport, shadowReport } from "./report.ts";
export { type Score, type Scoring, scoreModel } from "./scoring/score.ts";
