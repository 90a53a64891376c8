/** Why commands cannot be contained. `cause` says what is wrong, and `fix` what to do. Both are whole sentences. */
export interface Unavailable {
  readonly kind: "unavailable";
  readonly cause: string;
  readonly fix: string;
}

/** Whether commands can be contained on this machine. */
export type SandboxStatus = { readonly kind: "ready" } | Unavailable;

export const unavailable = (cause: string, fix: string): Unavailable => ({ kind: "unavailable", cause, fix });

/** The start of what a program said, with no control characters, to quote in a cause. */
export const excerptOf = (output: string): string => output.replace(/\p{C}/gu, " ").trim().slice(0, 200);
