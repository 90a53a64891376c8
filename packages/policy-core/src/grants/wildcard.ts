/** What a grant with a wildcard leaves out, whether it lasts for the session or is saved. */
import type { CommandAccess } from "../access.ts";
import { unquoted } from "../surfaces/words.ts";
import type { Grant } from "../verdict.ts";

/** In a grant `?` stands for a literal character, so `*` is the only wildcard. */
export function isTooWideFor({ pattern }: Pick<Grant, "pattern">, access: CommandAccess): boolean {
  if (!pattern.includes("*")) return false;
  const { destructive, publishing } = access;
  if (destructive || joinsWords(pattern, access)) return true;
  return publishing?.isDryRun === false && !pattern.split(/[\s*"']+/).includes(publishing.word ?? "*");
}

/**
 * A pattern is matched without the command's quotes, so one argument can pass for several of its words. Usually that
 * is meant, as with a path that holds a space. It is not where it changes what runs: before the command that a program
 * hands over to, and where an option's value takes in the pattern's last word, as in `git -C 'docs commit' gc`.
 */
function joinsWords(pattern: string, { words, parsed }: CommandAccess): boolean {
  const start = pattern.slice(0, pattern.indexOf("*")).trimEnd();
  return words.some((word, at) => {
    if (typeof word !== "string" || !word.includes(" ")) return false;
    const firstPart = ` ${word.split(" ", 1)[0]} `;
    if (parsed?.[0]?.handsOver !== undefined) return pattern.includes(firstPart);
    const isValue = [word, words[at - 1]].some((one) => typeof one === "string" && one.startsWith("-"));
    // A word further on than the pattern has characters cannot lie in it.
    if (!isValue || at > start.length) return false;
    const before = unquoted(words.slice(0, at));
    return start.startsWith(before + firstPart) && `${before} ${word}`.startsWith(start);
  });
}

export function tooWideNote({ pattern }: Grant, access: CommandAccess): string {
  return `the grant "${pattern}" does not cover it, because ${whyTooWide(pattern, access)}`;
}

function whyTooWide(pattern: string, access: CommandAccess): string {
  if (access.destructive)
    return "a wildcard grant covers no command that may destroy something or cannot be undone";
  return joinsWords(pattern, access)
    ? "the command has several of its words inside one argument"
    : "a push, a pull request or a release needs a grant that names it";
}

/**
 * Whether the grant has to be saved with `unlessDenied`, whatever the other rules are. A plain `"allow"` would
 * cover destructive commands too, would read a `?` as any character, or would clear a loss that git finds.
 */
export function needsUnlessDenied({ surface, pattern }: Grant): boolean {
  if (surface === "irreversible") return true;
  return (
    `${surface}${pattern}`.includes("?") ||
    (["bash", "unsandboxed"].includes(surface) && pattern.includes("*"))
  );
}
