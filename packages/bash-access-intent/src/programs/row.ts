import type { NetworkHost, Word } from "../analysis.ts";
import type { Behaviour, Invocation, RepositoryFacts, Traits } from "./behaviour.ts";
import type { Arguments, Syntax } from "./options.ts";

/**
 * What is known about one program, or one subcommand.
 *
 * A call is proven read-only only if the row claims it with `readOnly` and accounts for every word: each
 * option is listed and not unsafe, each operand is described, no unknown word could be an option, and each
 * variable that the command line exports is harmless. `changesOnlyFiles` and `gitLocal` are proven in the same way.
 */
export interface Row extends Syntax, Traits {
  /** See `compileGrammar`. An unlisted option cancels the proof, and its value may count as a path. */
  readonly options?: string;
  /** Groups of options, such as `"-d -t -l"`, of which only the last one given counts for `has`. */
  readonly modes?: readonly string[];
  /**
   * The meaning of each operand, such as `text read...`. One may repeat. An operand that is not described
   * cancels the proof, so a row whose `facts` report the operands says `text...`.
   */
  readonly operands?: string | ((call: RowCall) => string);
  /** Whether a call changes nothing, runs no code of the project and prints no credentials. */
  readonly readOnly?: Claim;
  /** Whether a call does nothing but change the files that the row reports. A `readOnly` row need not say so. */
  readonly changesOnlyFiles?: Claim;
  /** Whether a call is git's local work that deletes and discards nothing. Any hazard cancels the claim. */
  readonly gitLocal?: Claim;
  /** The hosts that a call contacts. Those of a program's row and of its subcommand's row add up. */
  readonly hosts?: (call: RowCall) => readonly NetworkHost[];
  /** What a call needs that a sandbox lacks. It covers the subcommands, but no call for the usage or the version. */
  readonly needs?: Need;
  /** With `needs`: finds an option of the call whose value is a program, or a config that can name one. */
  readonly codeOption?: (call: RowCall) => string | undefined;
  /** For a subcommand of git: its hooks, and what it signs or contacts. Without this, it may run any hook. */
  readonly repository?: (call: RowCall) => RepositoryFacts;
  /** No version of the program has an option that writes or runs anything, so an unknown word keeps the proof. */
  readonly noUnsafeOptions?: boolean;
  /** No word at all can make the program do harm, as for `echo`, so even an unlisted option keeps the proof. */
  readonly anyWords?: boolean;
  /** No unlisted option takes a path. This keeps text from being guessed to be a path, and proves nothing. */
  readonly restPathless?: boolean;
  /**
   * Options that, given alone, only print the usage or the version, such as `"--help --version"`. Leave them
   * out if the program loads the project's code or configuration first.
   */
  readonly help?: string;
  /**
   * How another implementation, usually BSD's, reads the same words. Its `options` are added to the row's
   * and win over them, and its other fields replace the row's. A call does what either reading says.
   */
  readonly variant?: Row;
  /** A word `@file` stands for the arguments in that file, so the file is read and nothing is proven. */
  readonly argumentFiles?: boolean;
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
  /** The first operands name the action, as in `terraform state rm`, though the row has no `subcommands`. */
  readonly operandsNameAction?: boolean;
  /**
   * An allow such as `git log *` matches past the safe switches before a subcommand. Of the options with a
   * value, it matches only past these, and only unless `facts` cancels the proof. List no path and no host.
   */
  readonly harmlessValues?: string;
  /** Switches before a subcommand that choose another directory or device. No allow matches past them. */
  readonly actsElsewhere?: string;
  /** The subcommand that runs a language's tools. An allow on it lifts a deny on the whole of one of them. */
  readonly languageRunner?: { readonly subcommand: string; readonly tools: readonly string[] };
  /** The program is also installed with a version after its name, such as `python3.12`. */
  readonly versioned?: boolean;
  /** The user's `commandEffects` do not apply to this program. */
  readonly fixedEffects?: boolean;
  /** By default a grant keeps only the program's name. Run `scripts/grant-table.ts` after a change. */
  readonly grant?: Grant | undefined;
  /** Further fields for only some of the names that share this row. */
  readonly byName?: Table;
}

export type Claim = boolean | ((call: RowCall) => boolean);

/** A phrase that completes "it needs …". */
export type Need = string | ((call: RowCall) => string | undefined);

/** How many words of a command name its action, and so are kept in a suggested grant. */
type Grant =
  /** Only the exact command, because its arguments are code or another command, or are destroyed. */
  | "exact"
  /** An interpreter. The same, but a script's file may be granted with any arguments. */
  | "script"
  | 2
  | 3
  /**
   * Two words, or three after a subcommand in `groups`. An argument that matches `exactWith` means exact. One in
   * `runsWith` means that another command follows, and every word before that command is kept.
   */
  | { readonly groups: string; readonly exactWith?: RegExp; readonly runsWith?: string };

/** Rows by name. A key lists the names that share its row, separated by white space. */
export type Table = Readonly<Record<string, Row>>;

export type RunContext = Omit<Invocation, "commandEffects">;

/** An invocation after its row has parsed it. `cwd` and `entryAt` reflect options such as `-C`. */
export interface RowCall extends Arguments, RunContext {
  /** The words after the program or subcommand. */
  readonly args: readonly Word[];
}

/** Additions to what the row says. `readOnly: false` cancels every proof, and any `runs` make the call a wrapper. */
export interface Facts extends Partial<Behaviour> {
  /** The options before a subcommand cancel `readOnly`, but not the subcommand's other proofs. */
  readonly keepsProof?: boolean;
  /** A command that a package runner starts. */
  readonly launches?: Launch | undefined;
}

export interface Launch {
  readonly words: readonly Word[];
  readonly within?: readonly Word[];
}

/** Each argument counts as a path if it looks like one or exists. */
export const UNKNOWN: Row = { operands: "guess..." };

/** A program that changes nothing with the options that its row lists, and whose operands are all text. */
export const INERT: Row = { readOnly: true, restPathless: true, operands: "text..." };

/** BSD's programs take every word after the first operand for an operand, where GNU's still find options. */
export const BSD_ORDER: Row = { variant: { ordered: true } };

/** A program that takes no path, but may change something. */
export const PATHLESS: Row = { restPathless: true };

/** A program that only reads the files that are its operands, whatever its options. */
export function reader(options = ""): Row {
  return { ...BSD_ORDER, options, operands: "read...", readOnly: true, noUnsafeOptions: true };
}

export const FIXED_EFFECTS: Row = { fixedEffects: true };
export const EXACT: Row = { grant: "exact" };
export const INTERPRETER: Row = { grant: "script" };

/** The table with `--help` and `--version` proven for each program, none of which loads a project's files. */
export function withHelp(table: Table): Table {
  return withDefaults({ help: "--help --version" }, table);
}

/** The table with these fields in each row that does not have its own. */
export function withDefaults(fields: Row, table: Table): Table {
  return Object.fromEntries(Object.entries(table).map(([names, row]) => [names, { ...fields, ...row }]));
}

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
