/** A shell pattern. It has a matcher of its own because `${x#pattern}` needs the length of each match. */
export interface Pattern {
  readonly atoms: readonly Atom[];
  /** Whether a form such as `@(a|b)` was replaced by a wildcard, so that it matches more than in bash. */
  readonly isApproximate: boolean;
}

/** A literal character, a `*`, or a test that one character must pass. */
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
  let isApproximate = false;
  let mayClose = source.includes("]");
  for (let at = 0; at < characters.length; at++) {
    const character = characters[at] ?? "";
    const bracket: Bracket | undefined =
      character === "[" && mayClose ? readBracket(characters, at + 1) : undefined;
    if (bracket) {
      atoms.push(bracket.test ?? anyCharacter);
      isApproximate ||= !bracket.test;
      at = bracket.end;
    } else if (characters[at + 1] === "(" && "?*+@!".includes(character)) {
      isApproximate = true;
      at = endOfGroup(characters, at + 1);
      addAtom(atoms, STAR);
    } else if (character === "\\") {
      isApproximate ||= ++at === characters.length;
      atoms.push(characters[at] ?? "\\");
    } else {
      mayClose &&= character !== "[" || characters.length < LONGEST_SEARCH;
      addAtom(atoms, WILDCARDS.get(character) ?? character);
    }
  }
  return { atoms, isApproximate };
}

/** In a pattern longer than this, a failed search for a closing bracket is not repeated. */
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
  /** Undefined if the brackets hold a class or a collating symbol that is not supported. */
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
  if (characters[at] !== "[" || !":.=".includes(characters[at + 1] ?? "]")) return undefined;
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
  let positions = addPosition(atoms, [], 0);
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
    if (atom === STAR) next = addPosition(atoms, next, position);
    else if (typeof atom === "function" ? atom(character) : atom === character)
      next = addPosition(atoms, next, position + 1);
  }
  return next;
}

/** Adds a position that the match may be at. A `*` covers all earlier positions, so it replaces them. */
function addPosition(atoms: readonly Atom[], positions: number[], position: number): number[] {
  if (atoms[position] === STAR) return [position, position + 1];
  if (positions.at(-1) !== position) positions.push(position);
  return positions;
}
