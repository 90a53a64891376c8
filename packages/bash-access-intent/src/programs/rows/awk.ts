import type { Word } from "../../analysis.ts";
import { joinWords, startOf, trim, unknown } from "../../partial.ts";
import type { WordUse } from "../behaviour.ts";
import { usedAs } from "../facts.ts";
import { has, mayAddWords, valuesOf } from "../options.ts";
import { EXACT, type Facts, FIXED_EFFECTS, type RowCall, type Table } from "../row.ts";
import { isKnown } from "../words.ts";
import { isSecretName } from "./environment.ts";
import { type ScriptEffects, scriptFacts, skipDelimited } from "./sed.ts";

// A number ends where a name begins, as in `1system("x")`.
const TOKEN =
  /[ \t]+|\\\n|#[^\n]*|0[xX][\da-fA-F]+|[\d.]+(?:[eE][-+]?\d+)?|\w+|\|\||\|&|>>|[<>]=|\+\+|--|./sy;
const BEFORE_REGEX = /^(?:print|printf|return|in|case|else|do|[^\w.)\]$"+-].*|[+-])$/s;

interface Tokens {
  /** Strings keep their quotes, and a regular expression becomes an empty string. */
  readonly tokens: readonly string[];
  /** Versions of awk disagree on where a regular expression starts or ends, so code may hide in one. */
  readonly differs: boolean;
}

function tokenise(text: string): Tokens | undefined {
  const tokens: string[] = [];
  const cursor = { text, at: 0 };
  let differs = false;
  while (cursor.at < text.length) {
    const start = cursor.at;
    TOKEN.lastIndex = start;
    const token = TOKEN.exec(text)?.[0] ?? text.slice(start);
    cursor.at += token.length;
    const isRegex = token === "/" && BEFORE_REGEX.test(tokens.at(-1) ?? ";");
    if ((isRegex || token === '"') && !skipDelimited(cursor, token, isRegex)) return undefined;
    if (isRegex) {
      differs ||= !endsAlike(text.slice(start, cursor.at));
      tokens.push('""');
    } else if (!isBlank(token, tokens.at(-1))) tokens.push(text.slice(start, cursor.at));
  }
  return { tokens, differs: differs || hasAmbiguousSlash(tokens) };
}

/** Whether a regular expression ends at the same slash if a backslash is an escape inside brackets too. */
function endsAlike(regex: string): boolean {
  const cursor = { text: regex, at: 1 };
  return skipDelimited(cursor, "/", true, true) && cursor.at === regex.length;
}

/** After `if (…)`, `length` or `++`, some versions take a slash for a division and others for a pattern. */
function hasAmbiguousSlash(tokens: readonly string[]): boolean {
  const openers: string[] = [];
  return tokens.some((token, at) => {
    if (token === "(") openers.push(tokens[at - 1] ?? "");
    const before = token === ")" ? (openers.pop() ?? "if") : token;
    const pattern = token === ")" ? /^(?:if|while|for)$/ : /^(?:length|getline|exit|\+\+|--|\$)$/;
    return tokens[at + 1] === "/" && pattern.test(before);
  });
}

/** Space, a comment, or a line break that does not end a statement. */
function isBlank(token: string, previous = ""): boolean {
  return token === "\n" ? /^(?:,|&|\|\||\?|:)$/.test(previous) : /^(?:[ \t#]|\\\n)/.test(token);
}

function literal(token: string | undefined): string | undefined {
  if (!token?.startsWith('"') || /\\[^"\\/]/.test(token)) return undefined;
  return token.slice(1, -1).replace(/\\(.)/g, "$1");
}

/** The string that starts at a token, unless more is joined to it. */
function literalAt(tokens: readonly string[], at: number): string | undefined {
  return /^[;})\n<>]$/.test(tokens[at + 1] ?? ";") ? literal(tokens[at]) : undefined;
}

function fileAt(tokens: readonly string[], at: number, variables: ReadonlyMap<string, Word>): Word {
  const name = tokens[at] ?? "";
  const alone = /^[;})\n]$/.test(tokens[at + 1] ?? ";");
  return (
    literalAt(tokens, at) ??
    (alone ? variables.get(name) : undefined) ??
    unknown(tokens.slice(at, at + 4).join(""))
  );
}

/** The parser's state within one awk statement. */
interface Statement {
  depth: number;
  /** The depth at which a `print` began. Only there is `>` a redirect. */
  print: number | undefined;
  /** After a `getline`, `<` is a redirect. */
  getline: boolean;
}

function track(statement: Statement, token: string): void {
  if ("([".includes(token)) statement.depth++;
  else if (")]".includes(token)) statement.depth--;
  else if (token === "print" || token === "printf") statement.print = statement.depth;
  else if (token === "getline") statement.getline = true;
  else if (";}\n".includes(token)) {
    statement.print = undefined;
    statement.getline = false;
  }
}

/** The command that a pipe or `system(…)` runs, if it is a plain string. */
function commandAt(tokens: readonly string[], at: number): string | undefined {
  if (tokens[at] === "system") return literalAt(tokens, at + 2);
  if (tokens[at + 1] !== "getline") return literalAt(tokens, at + 1);
  return /^[;{(\n]$/.test(tokens[at - 2] ?? ";") ? literal(tokens[at - 1]) : undefined;
}

function readAwk(text: string, given: ReadonlyMap<string, Word>): ScriptEffects {
  const read = tokenise(text);
  if (!read) return { uses: [], commands: [], uncertain: true };
  const { tokens } = read;
  const effects: ScriptEffects = { uses: [], commands: [], uncertain: isUncertain(text, read) };
  if (tokens.some((token, at) => token === "ARGV" && tokens[at + 4] === "=" && tokens[at + 5] !== "="))
    effects.uses.push({ word: unknown("ARGV"), use: "read" });
  const variables = unchanged(given, tokens);
  const statement: Statement = { depth: 0, print: undefined, getline: false };
  for (const [at, token] of tokens.entries()) {
    track(statement, token);
    const use = redirectOf(token, statement);
    if (use) effects.uses.push({ word: fileAt(tokens, at + 1, variables), use });
    else if (/^(?:system|\|&?)$/.test(token)) effects.commands.push(commandAt(tokens, at));
  }
  // gawk opens a network connection for a file such as /inet/tcp/0/host/80, which a computed name may be too.
  effects.uncertain ||= effects.uses.some(({ word }) => !isKnown(word) || word.startsWith("/inet"));
  return effects;
}

function isUncertain(text: string, { tokens, differs }: Tokens): boolean {
  // These load code, or change which files are read.
  if (tokens.some((token) => token === "@" || token === "ARGV" || token === "SYMTAB")) return true;
  if (tokens.some((token, at) => token === "ENVIRON" && !namesPlainVariable(tokens, at))) return true;
  return differs && /system|getline|ENVIRON|ARGV|[|>@]/.test(text);
}

function namesPlainVariable(tokens: readonly string[], at: number): boolean {
  const name = tokens[at + 1] === "[" && tokens[at + 3] === "]" ? literal(tokens[at + 2]) : undefined;
  return name !== undefined && !isSecretName(name);
}

/** The given variables that the script names only once, and so cannot have changed. */
function unchanged(given: ReadonlyMap<string, Word>, tokens: readonly string[]): Map<string, Word> {
  const mentions = Map.groupBy(
    tokens.filter((token) => given.has(token)),
    (token) => token,
  );
  return new Map([...given].filter(([name]) => mentions.get(name)?.length === 1));
}

function redirectOf(token: string, { depth, print, getline }: Statement): WordUse["use"] | undefined {
  if (token === "<") return getline ? "read" : undefined;
  if (print !== depth) return undefined;
  if (token === ">>") return "write";
  return token === ">" ? "overwrite" : undefined;
}

function assignment(word: Word): [string, Word][] {
  const name = /^[A-Za-z_]\w*(?==)/.exec(startOf(word))?.[0];
  return name === undefined ? [] : [[name, trim(word, name.length + 1)]];
}

function awk(call: RowCall, inline = !has(call, "-e", "-f")): Facts {
  const source = inline ? (call.operands[0] ?? "") : joinWords(valuesOf(call, "-e"), "\n");
  const operands = call.operands.slice(inline && !mayAddWords(source) ? 1 : 0);
  const variables = new Map(valuesOf(call, "-v").flatMap(assignment));
  for (const [name] of operands.flatMap(assignment)) variables.delete(name);
  const facts = scriptFacts(call, source, (text) => readAwk(text, variables));
  const use = valuesOf(call, "-i").some((library) => !isKnown(library) || library.includes("inplace"))
    ? "edit"
    : "read";
  const files = operands.filter(
    (word) => word !== "-" && word !== "" && (mayAddWords(word) || assignment(word).length === 0),
  );
  return { ...facts, uses: [...(facts.uses ?? []), ...usedAs(files, use)] };
}

export const AWK: Table = {
  "awk gawk mawk nawk": {
    options: `[bcnNPrS] --posix --traditional --csv --sandbox -F,--field-separator= -v,--assign= -e,--source=
      !-f,--file,-E,--exec=read !-i,--include=guess !-l,--load=guess !-W= !-o,--pretty-print,-p,--profile,-d,--dump-variables=?overwrite`,
    ordered: true,
    operands: "text...",
    // The awk of macOS skips an option that it does not know, and takes the next word for the program.
    variant: {
      options: "-e,--source=? --assign=? --field-separator=?",
      facts: (call) => awk(call, !has(call, "-f")),
    },
    readOnly: true,
    facts: awk,
    ...EXACT,
    byName: { awk: FIXED_EFFECTS },
  },
};
