import type { AnalyseOptions, Command, NetworkHost, Span, Word } from "../analysis.ts";
import type { Budget, Expander } from "../expand/expander.ts";
import type { Stream, WordUse } from "../programs/behaviour.ts";
import type { Directory } from "../state/directories.ts";
import type { Output } from "../state/output.ts";
import type { Flow, State } from "../state/state.ts";
import type { List } from "../state/variable.ts";
import type { Grammar } from "../syntax/grammar.ts";
import type { Node } from "../syntax/tree.ts";
import type { Report } from "./report.ts";

/** The mutable data of one analysis, which walks the syntax tree and follows every branch. */
export interface Walk extends MachineRecords {
  readonly text: string;
  options: AnalyseOptions;
  readonly grammar: Grammar;
  readonly budget: Budget;
  readonly report: Report;
  /** The modules recurse through these two fields, which avoids circular imports. */
  readonly run: (context: Context, node: Node, state: State) => Flow;
  readonly invoke: (call: Call, lookup: Lookup) => Flow;
  /** The builtins that touch the shell's state, by name. They are here for the same reason. */
  readonly builtins: ReadonlyMap<string, unknown>;
  /** Whether the line mentions `$_`. If it does not, the last word of each command is not stored. */
  readonly keepsLastWord: boolean;
  /** Counts changes that are kept outside the state, so that a loop notices them. */
  version: number;
  /** `depth` is how deeply the current node is nested, and `calls` is how deeply the current call is. */
  depth: number;
  calls: number;
  /** Whether some command so far runs as another user. */
  elevates: boolean;
}

/** What a walk has learnt about one machine's shell and disk. A command that runs elsewhere starts with none. */
interface MachineRecords {
  /** A cache of parsed texts, so that each iteration of a loop sees the same nodes. */
  readonly scripts: Map<string, Node>;
  /** Each function's body, mapped to where it was defined, or to `called` once it has been called. */
  readonly functions: Map<Node, { readonly context: Context; readonly state: State } | "called">;
  /** What the body of each `<(…)` printed when it last ran. */
  readonly pipes: Map<Node, Output>;
  /** The target of each link that the line creates, by its real path. Undefined if the target is uncertain. */
  readonly links: Map<string, string | undefined>;
  /** The links on disk that each partly known path may go through. Undefined if some may be missing. */
  readonly possibleLinks: Map<string, string[] | undefined>;
  /** The real paths that the line writes to and that are not on disk. */
  readonly created: Set<string>;
  /** Whether the line may have written an ignore file, which can make a search reach hidden files. */
  writesIgnoreFile?: boolean;
  /** The directories that the line makes, by their real paths. */
  readonly directories: Set<string>;
  /**
   * The known texts that the line writes to each real path. `lastStdoutFile` is the redirect that wrote the
   * latest.
   */
  readonly written: Map<string, Word[]>;
  lastStdoutFile: WordUse | undefined;
  /** Real paths that an earlier command may have removed or locked. An empty string stands for any path. */
  readonly changed: Set<string>;
  sourced: boolean;
  /** Whether `exec` has redirected descriptors, so that the shell's input and output are unknown. */
  execRedirected: boolean;
}

export function emptyMachineRecords(): MachineRecords {
  return {
    scripts: new Map(),
    functions: new Map(),
    pipes: new Map(),
    links: new Map(),
    possibleLinks: new Map(),
    created: new Set(),
    directories: new Set(),
    written: new Map(),
    lastStdoutFile: undefined,
    changed: new Set(),
    sourced: false,
    execRedirected: false,
  };
}

/**
 * Where a command name is looked up. `any` includes functions, `builtin` is builtins and then programs, as for
 * `command`, and `program` is programs only.
 */
export type Lookup = "any" | "builtin" | "program";

/** What the walk collects for one shell process. */
export interface ExitsAndTraps {
  /** The states in which the shell may exit early. */
  readonly exits: State[];
  /** The states in which an error may cut the current line short. The next line still runs. */
  readonly aborts: State[];
  readonly traps: Trap[];
}

export interface Trap {
  readonly text: string;
  readonly span: Span;
  /** Every trap may run when the shell exits. A `signal` trap may also run after a `kill`. */
  readonly when: "exit" | "signal" | "always";
  readonly wrapper: number | undefined;
}

export interface Input {
  stream: Stream | undefined;
  /** How the input has been read so far. After `bytes`, the rest may start in the middle of a line. */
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

/** What encloses a node. What has happened before the node is in `State`. */
export interface Context {
  readonly walk: Walk;
  readonly shell: ExitsAndTraps;
  readonly input: Input;
  readonly loop: Loop | undefined;
  readonly frame: Frame | undefined;
  /** How many scopes of variables are open. */
  readonly scopes: number;
  /** How many enclosing loops are being analysed one iteration at a time. */
  readonly unrolled: number;
  /** Whether output goes into a pipe or a substitution, and so is kept in the state. */
  readonly captured: boolean;
  /** Whether the exit status is being tested, so that `set -e` does not apply. */
  readonly isStatusTested: boolean;
  /** Whether an enclosing redirect writes a file. */
  readonly writes: boolean;
  /** The hosts that enclosing redirects connect to, through `/dev/tcp` or `/dev/udp`. */
  readonly connections: readonly NetworkHost[];
  /** The file that standard output was last redirected to. */
  readonly stdoutFile: WordUse | undefined;
  /** Whether the shell may not be bash. For example, `sh` is often dash. */
  readonly mayBePosix: boolean;
  readonly wrapper: number | undefined;
  readonly construct: Command["context"];
  /** The aliases, traps and written scripts being analysed, so that none is expanded inside itself. */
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
  /** Whether the array has explicit subscripts, so that positions in `list` are not its indexes. */
  readonly isSparse: boolean;
}
