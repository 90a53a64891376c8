import type { Span } from "../analysis.ts";
import type { Node, Redirect, Token, WordPart } from "./tree.ts";

/** A piece of the line that is already parsed. A placeholder in the outline stands for it. */
export type Fragment =
  | { readonly kind: "command"; readonly node: Node }
  /**
   * A keyword before a pipeline. tree-sitter lacks most of them, so the outline shows each as a stage of the
   * pipeline.
   */
  | { readonly kind: "prefix"; readonly keyword: "!" | "time" | "coproc"; readonly span: Span }
  | { readonly kind: "redirects"; readonly redirects: readonly Redirect[] }
  | { readonly kind: "function"; readonly name: string }
  | {
      readonly kind: "for" | "select";
      readonly span: Span;
      readonly name: string;
      readonly items: Token[] | undefined;
    }
  | { readonly kind: "counter"; readonly span: Span; readonly parts: readonly WordPart[] }
  | { readonly kind: "case"; readonly span: Span; readonly subject: Token }
  | { readonly kind: "patterns"; readonly patterns: readonly Token[] }
  | { readonly kind: "arm-end"; readonly fallsThrough: boolean };
