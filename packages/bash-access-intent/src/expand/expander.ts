import type { AnalyseOptions, Word } from "../analysis.ts";
import { type Directory, UNKNOWN_DIRECTORY } from "../state/directories.ts";
import type { State } from "../state/state.ts";
import type { Substitution, WordPart } from "../syntax/tree.ts";

/** What is left of one analysis's budgets. */
export interface Budget {
  steps: number;
  entries: number;
}

/** Whether an assignment is sure to happen, or the old value may remain. */
export type Certainty = "surely" | "maybe";

/**
 * One way of expanding a command. Where a variable or a substitution has several possible values, `choose`
 * picks one, and the command is expanded again for each other choice. So all the code here sees one value.
 */
export interface Expander {
  readonly options: AnalyseOptions;
  readonly budget: Budget;
  /** Whether this shell has sourced a script, which may have set any variable. */
  readonly sourced: boolean;
  /** The real paths that the line has created so far. */
  readonly created: ReadonlySet<string>;
  /** Whether the shell may list a directory that we may not: as another user, or after a `chmod`. */
  readonly mayGainAccess: boolean;
  /** The whole command line. */
  readonly text: string;
  /** Expansions can assign, as `${x:=y}` and `$((i++))` do. */
  state: State;
  /**
   * Picks one option, and the same one whenever it is given the same array. Once the budget is spent it calls
   * `any`, which returns one value that covers all the options.
   */
  choose<T>(options: readonly T[], any: () => T): T;
  /** Analyses the commands of a substitution, and returns what it yields. */
  substitute(part: Substitution): Word;
  /** These expand a word inside a parameter. They are passed in because words.ts imports parameter.ts. */
  innerText(parts: readonly WordPart[]): Word;
  innerPieces(parts: readonly WordPart[]): Piece[];
  /** Parses a value that bash expands a second time. */
  reparse(text: string): readonly WordPart[];
  assign(name: string, value: Word, certainty: Certainty): void;
  /** Notes that an error here would make bash skip the rest of the line. */
  mayAbort(): void;
  /** Reports that the line may run code that the analysis cannot know. */
  unknownCode(source: string, why: string): void;
  /** Notes that bash evaluates text that is only known at run time as arithmetic. */
  unknownArithmetic(): void;
}

/** A stretch of a word after its parameters and substitutions are expanded. */
export interface Piece {
  readonly word: Word;
  /** `literal` text may be a pattern. The result of an unquoted `expansion` is split first. */
  readonly kind: "quoted" | "literal" | "expansion";
  /** Set on each element of `"$@"` but the first. */
  readonly startsWord?: boolean;
}

export function directoryOf(expander: Expander): Directory {
  return expander.choose(expander.state.directories, () => UNKNOWN_DIRECTORY);
}

/** Marks the random letters in a name from `mktemp`. Text that contains it must not be taken literally. */
export const MKTEMP_MARK = "XXX";
