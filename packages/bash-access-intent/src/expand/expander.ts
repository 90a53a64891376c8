import type { AnalyseOptions, Word } from "../analysis.ts";
import { ANYWHERE, type Directory } from "../state/directories.ts";
import type { State } from "../state/state.ts";
import type { Part, Substitution } from "../syntax/tree.ts";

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
  /** Whether a script that is out of sight has run in this shell, and may have set any variable. */
  readonly sourced: boolean;
  /** The real paths that the line has created so far. */
  readonly created: ReadonlySet<string>;
  /** The whole command line. */
  readonly text: string;
  /** Expansions can assign, as `${x:=y}` and `$((i++))` do. */
  state: State;
  /** The same `options` get the same answer within one expansion. `any` stands for all of them at once. */
  choose<T>(options: readonly T[], any: () => T): T;
  /** Follows the commands of a substitution, and returns what it yields. */
  substitute(part: Substitution): Word;
  /** These expand a word inside a parameter. They are passed in because words.ts imports parameter.ts. */
  innerText(parts: readonly Part[]): Word;
  innerPieces(parts: readonly Part[]): Piece[];
  /** Parses a value that bash expands a second time. */
  reparse(text: string): readonly Part[];
  assign(name: string, value: Word, certainty: Certainty): void;
  /** Notes that an error here would make bash skip the rest of the line. */
  mayAbort(): void;
  /** Reports that code may run which cannot be seen. */
  unseen(source: string, why: string): void;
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
  return expander.choose(expander.state.directories, () => ANYWHERE);
}

/** The name that stands for whatever `mktemp` will make. Its letters are not the real ones. */
export const STAND_IN = "XXX";
