import type { Word } from "../analysis.ts";
import type { Behaviour, Invocation, Traits } from "./behaviour.ts";
import type { Arguments, Syntax } from "./options.ts";

/** What is known about one program, or one subcommand. */
export interface Row extends Syntax, Traits {
  /** See `compile` in grammar.ts. A switch may be left out, but the word after it may then count as a path. */
  readonly options?: string;
  /** The meaning of each operand, such as `text read...`. One may repeat. The default is all text. */
  readonly operands?: string | ((call: RowCall) => string);
  /**
   * Whether a call changes nothing, provided that no unsafe option is given. If the row lists any unsafe
   * option, then every unlisted option counts as unsafe too.
   */
  readonly readOnly?: boolean | ((call: RowCall) => boolean);
  /** Set if no unlisted option takes a path, writes a file or runs a command. */
  readonly restHarmless?: boolean;
  /** Whether the operands stand for whole trees: always, or with one of these options. */
  readonly recursive?: true | readonly string[];
  /** If an operand is a link, the program acts on the link and not on its target. */
  readonly noFollow?: boolean;
  /** Rewrites arguments that follow no convention, such as `tar xf`, into ones that do. */
  readonly normalise?: (args: readonly Word[]) => readonly Word[];
  /** Options that make the program work in a directory that the analysis cannot determine. */
  readonly unknownCwdAfter?: readonly string[];
  /** Computes whatever the other fields cannot express. */
  readonly facts?: (call: RowCall) => Facts;
  /** Rows chosen by the first operand. `*` covers all others, which otherwise get the `UNKNOWN` row. */
  readonly subcommands?: Table;
  /** A short option that, given alone, only prints the version. */
  readonly versionOption?: string;
  /** The program is also installed with a version after its name, such as `python3.12`. */
  readonly versioned?: boolean;
  /** The user's `commandEffects` do not apply to this program. */
  readonly fixedEffects?: boolean;
  /** By default a grant keeps only the program's name. Run `scripts/grant-table.ts` after a change. */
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
  /** Two words, or three after a subcommand in `groups`. An argument that matches `exactWith` means exact. */
  | { readonly groups: string; readonly exactWith?: RegExp };

/** Rows by name. A key lists the names that share its row, separated by white space. */
export type Table = Readonly<Record<string, Row>>;

export type RunContext = Omit<Invocation, "commandEffects">;

/** An invocation after its row has parsed it. `cwd` and `entryAt` reflect options such as `-C`. */
export interface RowCall extends Arguments, RunContext {
  /** The words after the program or subcommand. */
  readonly args: readonly Word[];
}

/** Additions to what the row says. `readOnly` counts only if false, and any `runs` make the call a wrapper. */
export interface Facts extends Partial<Behaviour> {
  /** A command that a package runner starts. */
  readonly launches?: Launch | undefined;
}

export interface Launch {
  readonly words: readonly Word[];
  readonly within?: readonly Word[];
}

/** Each argument counts as a path if it looks like one or exists. */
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
