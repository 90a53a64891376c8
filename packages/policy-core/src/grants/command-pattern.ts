/** How much of a command a suggested grant keeps. */
import type { CommandAccess, Word } from "../access.ts";
import { compile, literal, matches } from "../rules/pattern.ts";
import { isTargeted } from "../rules/rule-set.ts";
import { byListing, isPartial, unquoted } from "../surfaces/words.ts";
import type { Rule } from "../verdict.ts";
import table from "./programs.json" with { type: "json" };
import { isTooWideFor } from "./wildcard.ts";

const whole = (pattern: string): RegExp => new RegExp(`^(?:${pattern})$`);

interface ProgramGrant {
  readonly programs: RegExp;
  /** How many words name the action, `exact` if only the whole command may be granted, or `script` for an interpreter. */
  readonly words: number | string;
  /** The subcommands after which one more word is kept. */
  readonly groups: RegExp | undefined;
  /** An argument that matches this allows only the whole command to be granted. */
  readonly exactWith: RegExp | undefined;
  /** An argument that matches this is followed by another command. */
  readonly runsWith: RegExp | undefined;
}

/** `scripts/grant-table.ts` generates the table from the programs' rows in bash-access-intent. */
const GRANTS: readonly ProgramGrant[] = table.map(({ programs, words, groups, exactWith, runsWith }) => ({
  programs: whole(programs),
  words,
  groups: groups === undefined ? undefined : whole(groups),
  exactWith: exactWith === undefined ? undefined : whole(exactWith),
  runsWith: runsWith === undefined ? undefined : whole(runsWith),
}));

/** A subcommand that destroys, or that runs whatever follows it. */
const EXACT_SUBCOMMAND = whole(
  "rm|rmi|rb|remove|delete|destroy|drop|clear|prune|purge|clean|reset|restore|uninstall|unpublish|eval|exec|ssh|runner|tinker",
);

/** A file with an extension, which rules out `-` and `/dev/stdin`. */
const SCRIPT_FILE = /^[^-+].*\.[a-z]+$/i;

export function commandPattern(access: CommandAccess, asking: Rule): string {
  const wide = isRespelt(access, asking) ? undefined : widePattern(plainest(access, asking));
  // Allowing a dry run says nothing about the real one.
  const isExact =
    wide === undefined || access.publishing?.isDryRun || isTooWideFor({ pattern: wide }, access);
  return isExact ? exactPattern(access) : withAssignments(access, wide);
}

/** `pnpm --filter web test` is granted as `pnpm test`, unless the rule that asked may be about those options. */
function plainest(access: CommandAccess, asking: Rule): CommandAccess {
  const [words = access.words] = isTargeted(asking) ? [] : (access.synonyms ?? []);
  return words.length < access.words.length ? { ...access, words, simplest: words } : access;
}

export function exactPattern(access: CommandAccess): string {
  return withAssignments(access, literal(exactText(access)));
}

function withAssignments({ hijack }: CommandAccess, pattern: string): string {
  return hijack === undefined ? pattern : `${literal(hijack)} ${pattern}`;
}

/** If the rule met its options in another spelling, a wide pattern would be no exception to it once saved. */
function isRespelt({ typed, words, aliases = [] }: CommandAccess, { pattern }: Rule): boolean {
  const texts = [typed, ...[words, ...aliases].map(unquoted)];
  return /[ *]-/.test(pattern) && !texts.some((text) => matches(compile(pattern), text));
}

/** The command as typed, unless it has expansions: a grant for `rm $file` would cover any later `$file`. */
function exactText({ typed, words }: CommandAccess): string {
  const isPlain =
    !/[$`]/.test(typed) && !words.some(isPartial) && typed.startsWith(unquoted(words.slice(0, 1)));
  return isPlain ? typed : byListing(words);
}

function widePattern({
  words,
  aliases = [],
  simplest,
  role = "plain",
  destructive,
  publishing,
}: CommandAccess): string | undefined {
  // `git -C docs commit` is counted as `git commit`, but the grant keeps the words in between.
  const outer = simplest ?? aliases.reduce((a, b) => (b.length < a.length ? b : a), words);
  const plain = wordsToKeep(outer) === undefined ? (innerCommand(outer, aliases) ?? outer) : outer;
  const usual = wordsToKeep(plain);
  if (destructive || role !== "plain" || usual === undefined || plain.length < usual || words.length < 2)
    return undefined;
  const count = Math.max(usual, publishing?.word ? plain.indexOf(publishing.word) + 1 : 0);
  const kept = words.slice(0, count + words.length - plain.length);
  if (kept.some((word) => isPartial(word) || word === "")) return undefined;
  // Without the space, `npx tsc*` would cover other programs.
  return literal(unquoted(kept)) + (kept.length < words.length || plain.length < 2 ? " *" : "*");
}

/**
 * The command that an interpreter or a container is given in the last words, as in `python -m pytest -x` and
 * `docker exec web pytest -x`. If there are several, it is the shortest, which lies behind all the others' options.
 */
function innerCommand(
  words: readonly Word[],
  aliases: readonly (readonly Word[])[],
): readonly Word[] | undefined {
  const isTail = (alias: readonly Word[]): boolean =>
    alias.length < words.length && unquoted(alias) === unquoted(words.slice(-alias.length));
  const tails = aliases.filter(isTail).sort((a, b) => b.length - a.length);
  const [outermost = [], inner] = [tails[0], tails.at(-1)];
  if (!inner || !(runsAnother(words) || grantFor(words)?.words === "script")) return undefined;
  // After an option, as in `sh -c ls`, the words may be code, to which a wildcard could add more.
  const lead = words.slice(
    -Math.max(outermost.length - 1, inner.length + 1),
    words.length - inner.length + 1,
  );
  const hasOption = lead.some((word) => /^-(?![m-]$)/.test(unquoted([word])));
  return hasOption || tails.some((tail) => grantFor(tail)?.words === "exact") ? undefined : inner;
}

function runsAnother(words: readonly Word[]): boolean {
  const runsWith = grantFor(words)?.runsWith;
  return words.slice(1).some((word) => !isPartial(word) && runsWith?.test(word));
}

function wordsToKeep(words: readonly Word[]): number | undefined {
  if (runsAnother(words)) return undefined;
  const rest = words.slice(1).map((word) => (isPartial(word) ? "" : word));
  const { words: own = 1, groups, exactWith } = grantFor(words) ?? {};
  if (own === "script") return rest.length > 1 && SCRIPT_FILE.test(rest[0] ?? "") ? 2 : undefined;
  if (typeof own !== "number" || rest.some((word) => exactWith?.test(word))) return undefined;
  const count = groups?.test(rest[0] ?? "") ? own + 1 : own;
  // `pnpm tsx` starts an interpreter, just as `pnpm exec tsx` does.
  const runsNext = (word: string, index: number): boolean => {
    // In `go run .` the dot is a directory, and not the shell's `source`.
    const next = word === "." ? undefined : grantOf(word)?.words;
    return next === "script" ? index === 1 || groups?.test("dlx") === true : next === "exact" && index === 1;
  };
  const isUnsafe = (word: string, index: number): boolean =>
    /^[-+]/.test(word) || EXACT_SUBCOMMAND.test(word) || runsNext(word, index);
  return rest.slice(0, count - 1).some(isUnsafe) ? undefined : count;
}

function grantFor([path = ""]: readonly Word[]): ProgramGrant | undefined {
  return isPartial(path) ? undefined : grantOf(path.slice(path.lastIndexOf("/") + 1).replace(/\.exe$/i, ""));
}

function grantOf(program: string): ProgramGrant | undefined {
  return GRANTS.find(({ programs }) => programs.test(program));
}
