/** A shell pattern. It has a matcher of its own because `${x#pattern}` needs the length of each match. */
export interface Pattern {
  readonly atoms: readonly Atom[];
  /** It holds a form such as `@(a|b)` that is taken for a wildcard, and so matches more than bash would. */
  readonly isLoose: boolean;
}

/** A character, any run of characters, or a test of one. */
type Atom = string | typeof STAR | ((character: string) => boolean);

const STAR = Symbol("*");
const anyCharacter = (): boolean => true;

const CLASSES: Readonly<Record<string, RegExp>> = {
  alnum: /[\p{L}\d]/u,
  alpha: /\p{L}/u,
  blank: /[ \t]/,
  digit: /\d/,
  lower: /\p{Ll}/u,
  punct: /[!-/:-@[-`{-~]/,
  space: /\s/,
  upper: /\p{Lu}/u,
  xdigit: /[\da-fA-F]/,
};

export function escapePattern(text: string): string {
  return text.replace(/[\\*?[\]()!^+@|-]/g, "\\$&");
}

export function compilePattern(source: string): Pattern {
  const characters = [...source];
  const atoms: Atom[] = [];
  let isLoose = false;
  let mayClose = true;
  for (let at = 0; at < characters.length; at++) {
    const character = characters[at] ?? "";
    const bracket: Bracket | undefined =
      character === "[" && mayClose ? readBracket(characters, at + 1) : undefined;
    if (bracket) {
      atoms.push(bracket.test ?? anyCharacter);
      isLoose ||= !bracket.test;
      at = bracket.end;
    } else if (characters[at + 1] === "(" && "?*+@!".includes(character)) {
      isLoose = true;
      at = endOfGroup(characters, at + 1);
      addAtom(atoms, STAR);
    } else if (character === "\\") {
      isLoose ||= ++at === characters.length;
      atoms.push(characters[at] ?? "\\");
    } else {
      mayClose &&= character !== "[" || characters.length < LONGEST_SEARCH;
      addAtom(atoms, WILDCARDS.get(character) ?? character);
    }
  }
  return { atoms, isLoose };
}

/** In a longer pattern, the search for a closing bracket is not repeated once it has failed. */
const LONGEST_SEARCH = 64;

const WILDCARDS = new Map<string, Atom>([
  ["*", STAR],
  ["?", anyCharacter],
]);

function addAtom(atoms: Atom[], atom: Atom): void {
  if (atom !== STAR || atoms.at(-1) !== STAR) atoms.push(atom);
}

function endOfGroup(characters: readonly string[], start: number): number {
  let depth = 0;
  for (let at = start; at < characters.length; at++) {
    if (characters[at] === "\\") at++;
    else if (characters[at] === "(") depth++;
    else if (characters[at] === ")" && --depth === 0) return at;
  }
  return characters.length;
}

interface Bracket {
  readonly end: number;
  /** Absent if it holds a class or a collating symbol that is not known here. */
  readonly test: ((character: string) => boolean) | undefined;
}

function readBracket(characters: readonly string[], start: number): Bracket | undefined {
  const negated = characters[start] === "!" || characters[start] === "^";
  const first = negated ? start + 1 : start;
  const members: Bracket["test"][] = [];
  for (let at = first; at < characters.length; at++) {
    if (characters[at] === "]" && at > first) {
      const test = (character: string): boolean => members.some((member) => member?.(character)) !== negated;
      return { end: at, test: members.includes(undefined) ? undefined : test };
    }
    const member = readClass(characters, at) ?? readRange(characters, at);
    members.push(member.test);
    at = member.end;
  }
  return undefined;
}

function readClass(characters: readonly string[], at: number): Bracket | undefined {
  if (characters[at] !== "[") return undefined;
  const [whole, kind, name = ""] = /^\[([:.=])(.+?)\1\]/u.exec(characters.slice(at, at + 32).join("")) ?? [];
  if (whole === undefined) return undefined;
  const pattern = kind === ":" && Object.hasOwn(CLASSES, name) ? CLASSES[name] : undefined;
  return { end: at + [...whole].length - 1, test: pattern && ((character) => pattern.test(character)) };
}

function readRange(characters: readonly string[], start: number): Bracket {
  const unescaped = (at: number): number => (characters[at] === "\\" ? at + 1 : at);
  const low = unescaped(start);
  const high = characters[low + 1] === "-" && characters[low + 2] !== "]" ? unescaped(low + 2) : low;
  const [from = "", to = ""] = [characters[low], characters[high]];
  return { end: high, test: (character) => character >= from && character <= to };
}

/** The text of a pattern that has no wildcard. */
export function literalOf({ atoms }: Pattern): string | undefined {
  return atoms.every((atom) => typeof atom === "string") ? atoms.join("") : undefined;
}

export function reversed(pattern: Pattern): Pattern {
  return { ...pattern, atoms: pattern.atoms.toReversed() };
}

export function matches(pattern: Pattern, text: string): boolean {
  const characters = [...text];
  return matchLengths(pattern, characters).at(-1) === characters.length;
}

/** The length of each match that starts at `from`, shortest first. */
export function matchLengths({ atoms }: Pattern, characters: readonly string[], from = 0): number[] {
  const lengths: number[] = [];
  let positions = enter(atoms, [], 0);
  for (let at = from; positions.length > 0; at++) {
    if (positions.at(-1) === atoms.length) lengths.push(at - from);
    const character = characters[at];
    if (character === undefined) break;
    positions = advance(atoms, positions, character);
  }
  return lengths;
}

function advance(atoms: readonly Atom[], positions: readonly number[], character: string): number[] {
  let next: number[] = [];
  for (const position of positions) {
    const atom = atoms[position];
    if (atom === STAR) next = enter(atoms, next, position);
    else if (typeof atom === "function" ? atom(character) : atom === character)
      next = enter(atoms, next, position + 1);
  }
  return next;
}

/** A star can absorb whatever an earlier position would still match, so it replaces them all. */
function enter(atoms: readonly Atom[], positions: number[], position: number): number[] {
  if (atoms[position] === STAR) return [position, position + 1];
  if (positions.at(-1) !== position) positions.push(position);
  return positions;
}
