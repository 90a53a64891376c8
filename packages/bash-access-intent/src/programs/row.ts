import type { Word } from "../analysis.ts";
import type { Behaviour, Invocation, Traits } from "./behaviour.ts";
import type { Arguments, Syntax } from "./options.ts";

/** What is known about one program, or one subcommand. */
export interface Row extends Syntax, Traits {
  /** See `compile` in grammar.ts. Options that take no value may be left out, at the cost of some doubt. */
  readonly options?: string;
  /** The meaning of each operand, such as `text read...`. One may repeat. The default is all text. */
  readonly operands?: string | ((call: Call) => string);
  /**
   * Whether it changes nothing when no unsafe option is given. If it has unsafe options, then an option
   * that is not listed is taken to be one.
   */
  readonly readOnly?: boolean | ((call: Call) => boolean);
  /** It has too many switches to list, and none of those left out takes a path, writes or runs anything. */
  readonly restHarmless?: boolean;
  /** Whether its operands stand for whole trees: always, or with one of these options. */
  readonly recursive?: true | readonly string[];
  /** It acts on an operand that is a link, not on the link's target. */
  readonly noFollow?: boolean;
  /** Rewrites arguments that follow no convention, such as `tar xf`, into ones that do. */
  readonly normalise?: (args: readonly Word[]) => readonly Word[];
  /** Options after which it works somewhere that cannot be told. */
  readonly movesAway?: readonly string[];
  /** Whatever the other fields cannot say. */
  readonly facts?: (call: Call) => Facts;
  /** Chosen by the first operand. `*` stands for the rest, and without it their words are guessed at. */
  readonly subcommands?: Table;
  /** A short option that, given alone, only prints the version. */
  readonly versionOption?: string;
  /** It is also installed with a version after its name, such as `python3.12`. */
  readonly versioned?: boolean;
  /** The user's `commandEffects` cannot change what it does to its paths. */
  readonly fixedEffects?: boolean;
  /** The default is the program's name alone. `scripts/grant-table.ts` copies this into policy-core. */
  readonly grant?: Grant | undefined;
  /** Further fields for only some of the names that share this row. */
  readonly byName?: Table;
}

/** How many words of a command name its action, and so are kept in a suggested grant. */
type Grant =
  /** Only the exact command, because its arguments are code or another command, or are destroyed. */
  | "exact"
  | 2
  | 3
  /** Two words, or three after one of the subcommands in `groups`. An argument like `exactWith` makes it exact. */
  | { readonly groups: string; readonly exactWith?: RegExp };

/** Rows by name. A key lists the names that share its row, separated by white space. */
export type Table = Readonly<Record<string, Row>>;

export type Setting = Omit<Invocation, "commandEffects">;

/** An invocation as its row reads it. `cwd` and `entryAt` allow for any directory that it enters. */
export interface Call extends Arguments, Setting {
  /** The words after the program or subcommand. */
  readonly args: readonly Word[];
}

/** Added to what the rest of the row says. `readOnly` can only withdraw the proof, and `runs` make a wrapper. */
export interface Facts extends Partial<Behaviour> {
  /** A command that a package runner starts. */
  readonly launches?: Launch | undefined;
}

export interface Launch {
  readonly words: readonly Word[];
  readonly within?: readonly Word[];
}

/** A program whose words are all guessed at. */
export const UNKNOWN: Row = { operands: "guess..." };

/** A program that changes nothing, and takes no path. */
export const INERT: Row = { readOnly: true, restHarmless: true };

/** A program that takes no path, but may change something. */
export const PATHLESS: Row = { restHarmless: true };

export const FIXED_EFFECTS: Row = { fixedEffects: true };
export const EXACT: Row = { grant: "exact" };

const indexes = new WeakMap<Table, Map<string, Row>>();

export function rowIn(table: Table, name: string): Row | undefined {
  const index = indexes.get(table) ?? rowsByName(table);
  indexes.set(table, index);
  return index.get(name);
}

/** The row of each name in a table, with its `byName` fields applied. */
export function rowsByName(table: Table): Map<string, Row> {
  const rows = new Map<string, Row>();
  for (const [names, row] of Object.entries(table)) {
    for (const name of names.split(/\s+/)) rows.set(name, row);
    for (const [some, fields] of Object.entries(row.byName ?? {})) {
      for (const name of some.split(/\s+/)) rows.set(name, { ...(rows.get(name) ?? row), ...fields });
    }
  }
  return rows;
}
