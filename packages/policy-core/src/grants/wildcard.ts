/** What a grant with a wildcard leaves out, whether it lasts for the session or is saved. */
import type { CommandAccess } from "../access.ts";
import type { Grant } from "../verdict.ts";

/** In a grant `?` stands for a literal character, so `*` is the only wildcard. */
export function isTooWideFor({ pattern }: Pick<Grant, "pattern">, access: CommandAccess): boolean {
  if (!pattern.includes("*")) return false;
  const { destructive, publishing } = access;
  if (destructive) return true;
  return publishing?.isDryRun === false && !pattern.split(/[\s*"']+/).includes(publishing.word ?? "*");
}

export function tooWideNote({ pattern }: Grant, { destructive }: CommandAccess): string {
  const why = destructive
    ? "a wildcard grant covers no command that may destroy something or cannot be undone"
    : "a push, a pull request or a release needs a grant that names it";
  return `the grant "${pattern}" does not cover it, because ${why}`;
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
