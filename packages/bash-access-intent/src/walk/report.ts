import type { Analysis, Command, PathUse, Span, Unresolved, Word } from "../analysis.ts";
import { withDeprecatedFields } from "../deprecated.ts";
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
  /** The indexes in `#paths` of the searches whose output has not been altered so far. */
  readonly #searches: number[] = [];

  /** The index of each command that was visited, in order and including repeats. */
  readonly visited: number[] = [];
  /** How many visited commands may do more to their input than drop lines. */
  lineChangers = 0;
  /** The indexes of the commands whose rows have `selectsLines`. */
  readonly lineSelectors = new Set<number>();

  addCommand(command: Command): number {
    const index = this.#commandIndex.add(command);
    this.visited.push(index);
    return index;
  }

  addPath(use: PathUse): void {
    const index = this.#pathIndex.add(use);
    if (use.namesFiles) this.#searches.push(index);
    else if (this.#paths[index]?.namesFiles) this.#paths[index] = use;
  }

  addUnresolved(unresolved: Unresolved): void {
    this.#unresolved.set(`${unresolved.kind} ${unresolved.span.start} ${unresolved.source}`, unresolved);
  }

  /** Reports code that may run and cannot be seen, once for each of its sources. */
  addUnknownCode(span: Span, code: Word, why: string): void {
    for (const source of typeof code === "string" ? [code] : code.sources) {
      this.addUnresolved({ kind: "code", span, source, why });
    }
  }

  /** The current number of unaltered searches, which serves as a position for `markAltered`. */
  get searches(): number {
    return this.#searches.length;
  }

  /** Records that the output of the searches between two positions is altered before the caller sees it. */
  markAltered(from: number, to = this.searches): void {
    for (const index of this.#searches.splice(from, to - from)) {
      const use = this.#paths[index];
      if (use) this.#paths[index] = { ...use, namesFiles: false };
    }
  }

  finish(): Analysis {
    const paths = this.#paths.map(withDeprecatedFields);
    const analysis = { commands: this.#commands, paths, unresolved: [...this.#unresolved.values()] };
    const search = paths.findLast(({ namesFiles }) => namesFiles);
    return search ? { ...analysis, sharesOutput: this.#sharesOutput(search.command) } : analysis;
  }

  #sharesOutput(search = 0): boolean {
    const addsOutput = (index: number): boolean =>
      index < search || (index > search && !this.lineSelectors.has(index));
    return this.#commands.some(({ words }, index) => words[0] !== "cd" && addsOutput(index));
  }
}

function keyOfCommand({ words, cwd, readOnly, hijack, role, wrapper, hazards }: Command): string {
  return JSON.stringify([words.map(keyOf), cwd, readOnly, hijack, role, wrapper, hazards]);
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
