import type { Parser } from "web-tree-sitter";
import type { AnalyseOptions, Command, Span, Word } from "../analysis.ts";
import type { Budget, Expander } from "../expand/expander.ts";
import type { Stream, WordUse } from "../programs/behaviour.ts";
import type { Directory } from "../state/directories.ts";
import type { Output } from "../state/output.ts";
import type { Flow, State } from "../state/state.ts";
import type { List } from "../state/variable.ts";
import type { Node } from "../syntax/tree.ts";
import type { Report } from "./report.ts";

/** One analysis. */
export interface Walk {
  readonly text: string;
  options: AnalyseOptions;
  readonly parser: Parser;
  readonly budget: Budget;
  readonly report: Report;
  /** Every kind of node can hold any other, so the modules reach the top of the walk through here. */
  readonly run: (context: Context, node: Node, state: State) => Flow;
  readonly invoke: (call: Call, lookup: Lookup) => Flow;
  /** Parsed texts, so that a loop meets the same nodes on each turn. */
  readonly scripts: Map<string, Node>;
  /** The body of each function, with the place of its definition until it has been called. */
  readonly functions: Map<Node, { readonly context: Context; readonly state: State } | "called">;
  /** What the body of each `<(…)` printed when it last ran. */
  readonly pipes: Map<Node, Output>;
  /** The target of each link that the line makes, by its real path. Nothing if it has no single known one. */
  readonly links: Map<string, string | undefined>;
  /** The real paths that the line writes to and that are not on disk. */
  readonly created: Set<string>;
  /** The directories that the line makes, by their real paths. */
  readonly folders: Set<string>;
  /** The known texts that the line writes to each real path, and the redirect that the last went through. */
  readonly written: Map<string, Word[]>;
  lastSink: WordUse | undefined;
  /** Real paths that an earlier command may have taken away. An empty one stands for any. */
  readonly disturbed: Set<string>;
  /** Whether the line mentions `$_`, which otherwise is not worth keeping. */
  readonly keepsLastWord: boolean;
  /** Counts changes that are kept outside the state, so that a loop notices them. */
  version: number;
  /** How many nodes, and how many calls, are being followed inside each other. */
  depth: number;
  calls: number;
  sourced: boolean;
  /** Whether `exec` has rewired descriptors, so that nothing is known of where input and output go. */
  rewired: boolean;
}

/** Where a name is looked for: everywhere, past functions as by `command`, or among programs only. */
export type Lookup = "any" | "builtin" | "program";

/** One shell process. */
export interface Shell {
  /** The states in which it may end early. */
  readonly exits: State[];
  /** The states in which an error may cut the current line short. The next line still runs. */
  readonly aborts: State[];
  readonly traps: Trap[];
}

export interface Trap {
  readonly text: string;
  readonly span: Span;
  /** Any of them may run as the shell ends. One for a `signal` may also run after a `kill`. */
  readonly when: "exit" | "signal" | "always";
  readonly wrapper: number | undefined;
}

export interface Input {
  stream: Stream | undefined;
  /** How it may have been read so far. After `bytes`, what is left may start in the middle of a line. */
  taken: "nothing" | "lines" | "bytes";
}

export interface Loop {
  readonly breaks: State[];
  readonly continues: State[];
  readonly outer: Loop | undefined;
}

/** A call of a function that has not returned. */
export interface Frame {
  readonly body: Node;
  readonly entry: State;
  readonly depth: number;
  readonly locals: Set<string>;
  readonly returns: State[];
  readonly outer: Frame | undefined;
}

/** What surrounds a node, as opposed to what has happened before it. */
export interface Context {
  readonly walk: Walk;
  readonly shell: Shell;
  readonly input: Input;
  readonly loop: Loop | undefined;
  readonly frame: Frame | undefined;
  /** How many scopes of variables are open. */
  readonly scopes: number;
  /** How many loops around here are followed turn by turn. */
  readonly unrolled: number;
  /** Whether output goes into a pipe or a substitution, and so is kept in the state. */
  readonly captured: boolean;
  /** Whether the exit status is being tested, so that `set -e` does not apply. */
  readonly tested: boolean;
  /** Whether an enclosing redirect writes a file. */
  readonly writes: boolean;
  /** The file that standard output was last redirected to. */
  readonly sink: WordUse | undefined;
  /** Whether the shell may be another than bash: `sh` is often dash. */
  readonly mayBePosix: boolean;
  readonly wrapper: number | undefined;
  readonly construct: Command["context"];
  /** The aliases, traps and written scripts being followed, which do not apply to themselves. */
  readonly expanding: readonly string[];
}

/** A command with its words expanded, about to run. */
export interface Call {
  readonly context: Context;
  readonly expander: Expander;
  readonly state: State;
  readonly directory: Directory;
  readonly span: Span;
  readonly typed: string;
  readonly words: readonly Word[];
  /** The lists in arguments such as `a=(1 2)`, by name. */
  readonly lists: ReadonlyMap<string, ArrayValue> | undefined;
}

export interface ArrayValue {
  readonly list: List;
  /** Whether it has subscripts, so that positions in the list mean nothing. */
  readonly isSparse: boolean;
}
