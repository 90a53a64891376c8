/** Who or what made a final decision. Each variant is self-contained, so it survives a forwarding hop. */
export type DecisionSource =
  | { readonly kind: "user"; readonly via: "dialog" | "select" }
  | {
      readonly kind: "authorizer";
      readonly name: string;
      readonly verdict: "allow" | "deny";
      readonly reason: string | null;
    }
  | {
      readonly kind: "rule";
      readonly surface: string;
      readonly pattern: string | null;
      readonly origin: string;
      readonly file?: string | undefined;
      readonly line?: number | undefined;
    }
  /** `pattern` is null when several grants covered the call. */
  | { readonly kind: "session_approval"; readonly surface: string; readonly pattern: string | null }
  | { readonly kind: "yolo"; readonly pattern: string | null }
  | { readonly kind: "infrastructure_read" }
  /** Nobody could be asked, or the call was withdrawn before anybody answered. */
  | { readonly kind: "unavailable"; readonly reason: string }
  | { readonly kind: "unanswered"; readonly timeoutMs: number }
  | { readonly kind: "gate_error"; readonly reason: string }
  | {
      readonly kind: "forwarded";
      readonly responderSessionId: string;
      readonly decision: DecisionSource | null;
    };
