/** A grant with a wildcard covers no destructive command, whether it lasts for the session or is saved. */
import type { CommandAccess } from "../access.ts";
import type { Grant } from "../verdict.ts";

/** In a grant `?` stands for a literal character, so `*` is the only wildcard. */
export function isTooWideFor({ pattern }: Grant, { destructive }: CommandAccess): boolean {
  return destructive === true && pattern.includes("*");
}

export function tooWideNote({ pattern }: Grant): string {
  return `the grant "${pattern}" does not cover it, because a wildcard grant covers no command that may destroy something or cannot be undone`;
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
