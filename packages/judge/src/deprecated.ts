import type { Authorizer, AuthorizerVerdict, ChainResult } from "./chain.ts";
import type { JudgeRequest, JudgeVerdict } from "./judge.ts";

/** @deprecated Use `Authorizer`. */
export type Link<Request> = Authorizer<Request>;
/** @deprecated Use `AuthorizerVerdict`. */
export type LinkVerdict = AuthorizerVerdict;
/** @deprecated Use `ChainResult`. */
export type Ruling = ChainResult;
/** @deprecated Use `JudgeRequest`. */
export type Hearing = JudgeRequest;
/** @deprecated Use `JudgeVerdict`. */
export type Opinion = JudgeVerdict;
