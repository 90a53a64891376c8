import type { Span } from "../analysis.ts";

/** A piece of a word. `quoted` pieces are neither split nor matched against file names. */
export type WordPart = Text | Parameter | Substitution | Arithmetic;

export interface Text {
  readonly kind: "text";
  readonly text: string;
  readonly quoted: boolean;
}

/** `$name`, or `${name…}` in any of its forms. */
export interface Parameter {
  readonly kind: "parameter";
  readonly source: string;
  readonly quoted: boolean;
  readonly name: string;
  /** `#` asks for the length, `!` for the variable that this one names. */
  readonly sigil?: "#" | "!" | undefined;
  readonly index?: readonly WordPart[] | undefined;
  readonly operator?: string | undefined;
  readonly operand?: readonly WordPart[] | undefined;
  readonly replacement?: readonly WordPart[] | undefined;
}

export interface Substitution {
  readonly kind: "command_substitution" | "process_substitution";
  readonly source: string;
  readonly quoted: boolean;
  readonly body: Node;
}

export interface Arithmetic {
  readonly kind: "arithmetic";
  readonly source: string;
  readonly quoted: boolean;
  readonly parts: readonly WordPart[];
}

export interface Token {
  readonly parts: readonly WordPart[];
  readonly source: string;
  /** Set on a `name=value` argument of `declare` and similar builtins, which bash does not split. */
  readonly assigns?: boolean;
  /** The list in `name=(a b)`. */
  readonly elements?: readonly Token[] | undefined;
}

export interface Assignment {
  readonly source: string;
  readonly name: string;
  readonly index: readonly WordPart[] | undefined;
  readonly appends: boolean;
  readonly value: readonly WordPart[];
  readonly elements: readonly Token[] | undefined;
}

export interface Redirect {
  readonly span: Span;
  /** A number, or the `{name}` of a variable that receives one. Empty for the operator's default. */
  readonly descriptor: string;
  readonly operator: string;
  /** For a heredoc this becomes its body, once the line that opens it has ended. */
  target: Token;
}

export interface Simple {
  readonly kind: "simple";
  readonly span: Span;
  readonly typed: string;
  readonly assignments: readonly Assignment[];
  readonly words: readonly Token[];
  readonly redirects: readonly Redirect[];
}

export interface ChainStep {
  readonly operator: "&&" | "||";
  readonly node: Node;
}

export interface Branch {
  readonly condition: Node;
  readonly body: Node;
}

export interface Arm {
  readonly patterns: readonly Token[];
  readonly body: Node;
  /** Ended by `;&` or `;;&`, so a later arm may run too. */
  readonly fallsThrough: boolean;
}

export type Node =
  | Simple
  | { readonly kind: "lines" | "sequence"; readonly nodes: readonly Node[] }
  | { readonly kind: "chain"; readonly first: Node; readonly steps: readonly ChainStep[] }
  | { readonly kind: "pipeline"; readonly stages: readonly Node[] }
  | { readonly kind: "subshell" | "background" | "coproc" | "negated"; readonly body: Node }
  | { readonly kind: "timed"; readonly span: Span; readonly typed: string; readonly body: Node }
  | { readonly kind: "redirected"; readonly body: Node; readonly redirects: readonly Redirect[] }
  | { readonly kind: "if"; readonly branches: readonly Branch[]; readonly otherwise: Node | undefined }
  | { readonly kind: "while" | "until"; readonly condition: Node; readonly body: Node }
  | {
      readonly kind: "for" | "select";
      readonly span: Span;
      readonly name: string;
      /** Without `in`, the loop runs over the arguments. */
      readonly items: readonly Token[] | undefined;
      readonly body: Node;
    }
  | { readonly kind: "case"; readonly span: Span; readonly subject: Token; readonly arms: readonly Arm[] }
  | { readonly kind: "function"; readonly name: string; readonly body: Node }
  | { readonly kind: "test"; readonly span: Span; readonly words: readonly Token[] }
  | { readonly kind: "arithmetic"; readonly span: Span; readonly parts: readonly WordPart[] }
  /** The commands of text that does not parse. Any of them may run. */
  | { readonly kind: "rejected"; readonly nodes: readonly Node[] };

export type NodeOf<K extends Node["kind"]> = Node & { kind: K };

/** The text of a word that has no quote and no expansion. Only such a word can be a keyword. */
export function bareText(parts: readonly WordPart[] | undefined): string | undefined {
  const part = parts?.length === 1 ? parts[0] : undefined;
  return part?.kind === "text" && !part.quoted ? part.text : undefined;
}
