/** A chain of authorizers, and a model Judge that can allow a call in place of a human but never deny one. */

export type { Ask } from "./ask.ts";
export { auditHealth, type Health } from "./audit.ts";
export type { JudgedCall } from "./call.ts";
export type { Authorizer, AuthorizerVerdict, Chain, ChainResult, Part, RequestPart, Skip } from "./chain.ts";
export { runChain } from "./chain.ts";
export type { Hearing, Link, LinkVerdict, Opinion, Ruling } from "./deprecated.ts";
export { createJudge, type Judge, type JudgeOptions, type JudgeRequest, type JudgeVerdict } from "./judge.ts";
export type { ReportLine } from "./lines.ts";
export { runLoggedChain } from "./logged-chain.ts";
export type { Model, Prompt, Reply } from "./model.ts";
export { describeScore } from "./scoring/describe.ts";
export { type Score, type Scoring, scoreModel } from "./scoring/score.ts";
export { type JudgeHost, openSessionJudge, type SessionJudge } from "./session.ts";
export { describeStatus } from "./status/describe.ts";
export { type ShadowReport, shadowReport } from "./status/shadow.ts";
export { judgeStatus, type SessionState, type Status } from "./status/status.ts";
export { type Conversation, type Input, withTemplate } from "./user-messages.ts";
