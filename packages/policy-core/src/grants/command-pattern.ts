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
}

/** `scripts/grant-table.ts` generates the table from the programs' rows in bash-access-intent. */
const GRANTS: readonly ProgramGrant[] = table.map(({ programs, words, groups, exactWith }) => ({
  programs: whole(programs),
  words,
  groups: groups === undefined ? undefined : whole(groups),
  exactWith: exactWith === undefined ? undefined : whole(exactWith),
}));

/** A subcommand that destroys, or that runs whatever follows it. */
const EXACT_SUBCOMMAND = whole(
  "rm|rmi|rb|remove|delete|destroy|drop|clear|prune|purge|clean|reset|restore|uninstall|unpublish|eval|exec",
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
  const plain = simplest ?? aliases.reduce((a, b) => (b.length < a.length ? b : a), words);
  const usual = wordsToKeep(plain);
  if (destructive || role !== "plain" || usual === undefined || plain.length < Math.max(usual, 2))
    return undefined;
  const count = Math.max(usual, publishing?.word ? plain.indexOf(publishing.word) + 1 : 0);
  const kept = words.slice(0, count + words.length - plain.length);
  if (kept.some((word) => isPartial(word) || word === "")) return undefined;
  return literal(unquoted(kept)) + (kept.length < words.length ? " *" : "*");
}

function wordsToKeep(words: readonly Word[]): number | undefined {
  const [path = "", ...rest] = words.map((word) => (isPartial(word) ? "" : word));
  const program = path.slice(path.lastIndexOf("/") + 1).replace(/\.exe$/i, "");
  const { words: own = 1, groups, exactWith } = grantOf(program) ?? {};
  if (own === "script") return rest.length > 1 && SCRIPT_FILE.test(rest[0] ?? "") ? 2 : undefined;
  if (typeof own !== "number" || rest.some((word) => exactWith?.test(word))) return undefined;
  const count = groups?.test(rest[0] ?? "") ? own + 1 : own;
  // `pnpm tsx` starts an interpreter, just as `pnpm exec tsx` does.
  const runsNext = (word: string, index: number): boolean => {
    const next = grantOf(word)?.words;
    return next === "script" ? index === 1 || groups?.test("dlx") === true : next === "exact" && index === 1;
  };
  const isUnsafe = (word: string, index: number): boolean =>
    /^[-+]/.test(word) || EXACT_SUBCOMMAND.test(word) || runsNext(word, index);
  return rest.slice(0, count - 1).some(isUnsafe) ? undefined : count;
}

function grantOf(program: string): ProgramGrant | undefined {
  return GRANTS.find(({ programs }) => programs.test(program));
}
