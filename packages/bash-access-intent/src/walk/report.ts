import type { Analysis, Command, PathUse, Span, Unresolved, Word } from "../analysis.ts";
import { withDeprecatedFields } from "../deprecated.ts";
import { LIMITS, LimitExceeded } from "../limits.ts";
import { keyOf } from "../partial.ts";

/** Collects the results. A loop or a branch may visit a command many times, but it is stored once. */
export class Report {
  readonly #commands: Command[] = [];
  readonly #paths: PathUse[] = [];
  readonly #unresolved = new Map<string, Unresolved>();
  readonly #commandIndex = new Index<Command>(this.#commands, keyOfCommand);
  readonly #pathIndex = new Index<PathUse>(this.#paths, (use) =>
    JSON.stringify({ ...use, namesFiles: false }),
  );
  /** The searches and patches whose output has not been altered so far, by index in `#paths` or `#commands`. */
  readonly #searches: { readonly kind: "search" | "patch"; readonly index: number }[] = [];

  /** The index of each command that was visited, in order and including repeats. */
  readonly visited: number[] = [];
  /** How many visited commands may do more to their input than drop lines. */
  lineChangers = 0;
  /** How many visited programs may print a line of their input without all the lines before it. */
  lineSkippers = 0;
  /** The indexes of the commands whose rows have `selectsLines`. */
  readonly lineSelectors = new Set<number>();
  unknownArithmetic: Span | undefined;
  /** How many directories the spellings of the paths pass through. Each costs a lookup. */
  #directories = 0;

  addCommand(command: Command): number {
    const index = this.#commandIndex.add(command);
    this.visited.push(index);
    if (command.repository?.shows?.format === "other") this.#markUnfilterable(index);
    else if (command.repository?.shows) this.#searches.push({ kind: "patch", index });
    return index;
  }

  addPath(use: PathUse): void {
    const count = this.#paths.length;
    const index = this.#pathIndex.add(use);
    if (index === count && use.target.kind === "known")
      this.#directories += use.target.written.split("/").length - 1;
    if (this.#directories > LIMITS.directories) throw new LimitExceeded("directories");
    if (index >= LIMITS.paths) throw new LimitExceeded("paths");
    if (use.namesFiles) this.#searches.push({ kind: "search", index });
    else if (this.#paths[index]?.namesFiles) this.#paths[index] = use;
  }

  addUnresolved(unresolved: Unresolved): void {
    const { kind, skipped, unguarded, span, source } = unresolved;
    this.#unresolved.set(`${kind} ${skipped} ${unguarded} ${span.start} ${source}`, unresolved);
  }

  /** Reports code that may run and cannot be seen, once for each of its sources. */
  addUnknownCode(span: Span, code: Word, why: string): void {
    for (const source of typeof code === "string" ? [code] : code.sources) {
      this.addUnresolved({ kind: "code", span, source, why });
    }
  }

  /** The number of searches and patches that are still unaltered. Callers keep it as a position for `markAltered`. */
  get searches(): number {
    return this.#searches.length;
  }

  /** Records that the output of the searches between two positions is altered before the caller sees it. */
  markAltered(from: number, to = this.searches): void {
    for (const { kind, index } of this.#searches.splice(from, to - from)) {
      const use = this.#paths[index];
      if (kind === "patch") this.#markUnfilterable(index);
      else if (use) this.#paths[index] = { ...use, namesFiles: false };
    }
  }

  /**
   * Records that some lines of the output between two positions are dropped. Each line of a search still names its
   * file, but a patch may lose the header that does.
   */
  markSkipped(from: number, to: number): void {
    for (const { kind, index } of this.#searches.slice(from, to))
      if (kind === "patch") this.#markUnfilterable(index);
  }

  #markUnfilterable(index: number): void {
    const command = this.#commands[index];
    if (!command?.repository?.shows) return;
    const shows = { pathspecs: command.repository.shows.pathspecs, format: "other" } as const;
    this.#commands[index] = { ...command, repository: { ...command.repository, shows } };
  }

  finish(): Analysis {
    const paths = this.#paths.map(withDeprecatedFields);
    const analysis = {
      commands: this.#commands,
      paths,
      unresolved: [...this.#unresolved.values()],
      ...(this.unknownArithmetic && { unknownArithmetic: this.unknownArithmetic }),
    };
    const search = paths.findLast(({ namesFiles }) => namesFiles);
    return search ? { ...analysis, sharesOutput: this.#sharesOutput(search.command) } : analysis;
  }

  #sharesOutput(search = 0): boolean {
    const addsOutput = (index: number): boolean =>
      index < search || (index > search && !this.lineSelectors.has(index));
    return this.#commands.some(({ words }, index) => words[0] !== "cd" && addsOutput(index));
  }
}

function keyOfCommand(command: Command): string {
  const { words, aliases, cwd, readOnly, hijack, role, wrapper, hazards, hosts } = command;
  // The same words are proven with some variables and not with others.
  const proofs = [
    readOnly,
    command.changesOnlyFiles,
    command.gitLocal,
    command.repository?.reconfigured,
    command.alsoRuns,
  ];
  // The same words have other aliases if other text is piped to a remote shell.
  return JSON.stringify([words.map(keyOf), aliases, cwd, proofs, hijack, role, wrapper, hazards, hosts]);
}

/** Removes duplicates. Keys are costly, so they are computed only for items that start at the same offset. */
class Index<T extends { readonly span: Span }> {
  readonly #items: T[];
  readonly #keyOf: (item: T) => string;
  readonly #starts = new Map<number, number | Map<string, number>>();

  constructor(items: T[], key: (item: T) => string) {
    this.#items = items;
    this.#keyOf = key;
  }

  add(item: T): number {
    const earlier = this.#starts.get(item.span.start);
    if (earlier === undefined) {
      this.#starts.set(item.span.start, this.#items.length);
      return this.#items.push(item) - 1;
    }
    const keys =
      typeof earlier === "number" ? new Map([[this.#keyOf(this.#items[earlier] ?? item), earlier]]) : earlier;
    this.#starts.set(item.span.start, keys);
    const key = this.#keyOf(item);
    const index = keys.get(key) ?? this.#items.push(item) - 1;
    keys.set(key, index);
    return index;
  }
}
