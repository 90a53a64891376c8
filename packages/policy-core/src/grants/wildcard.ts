/** What a grant with a wildcard leaves out, whether it lasts for the session or is saved. */
import type { CommandAccess } from "../access.ts";
import type { Grant } from "../verdict.ts";

/** In a grant `?` stands for a literal character, so `*` is the only wildcard. */
export function isTooWideFor({ pattern }: Pick<Grant, "pattern">, access: CommandAccess): boolean {
  if (!pattern.includes("*")) return false;
  const { destructive, publishing } = access;
  if (destructive || joinsWords(pattern, access)) return true;
  return publishing?.isDryRun === false && !pattern.split(/[\s*"']+/).includes(publishing.word ?? "*");
}

/** Without its quotes, `docker run -e 'A app ls' --privileged other` would match `docker run -e A app ls *`. */
function joinsWords(pattern: string, { words, parsed }: CommandAccess): boolean {
  if (parsed?.[0]?.handsOver === undefined) return false;
  return words.some(
    (word) =>
      typeof word === "string" && word.includes(" ") && pattern.includes(` ${word.split(" ", 1)[0]} `),
  );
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
