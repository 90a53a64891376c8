/** A chain of authorizers, and a model Judge that can allow a call in place of a human but never deny one. */

export { auditHealth, type Health } from "./audit.ts";
export type { JudgedCall } from "./call.ts";
export type { Authorizer, AuthorizerVerdict, Chain, ChainResult, Part, RequestPart, Skip } from "./chain.ts";
export { runChain } from "./chain.ts";
export type { Hearing, Link, LinkVerdict, Opinion, Ruling } from "./deprecated.ts";
export { createJudge, type Judge, type JudgeOptions, type JudgeRequest, type JudgeVerdict } from "./judge.ts";
export type { Model, Prompt } from "./model.ts";
export { type ShadowReport, shadowReport } from "./report.ts";
export { type Score, type Scoring, scoreModel } from "./scoring/score.ts";
