/** Whether commands can be contained on this machine. */
export type SandboxStatus =
  | { readonly kind: "ready" }
  /** `cause` says what is wrong, and `fix` says what the user can do about it. Both are whole sentences. */
  | { readonly kind: "unavailable"; readonly cause: string; readonly fix: string };
