import type { CommandEffect, Effects, Use, Word } from "../analysis.ts";
import { startOf } from "../partial.ts";
import type { WordUse } from "./behaviour.ts";
import { isHarmless } from "./grammar.ts";
import { mayHideOption } from "./options.ts";
import { isKnown } from "./words.ts";

/** Changes a call's path uses to what the user's `commandEffects` say. */
export function applyCommandEffects(
  uses: readonly WordUse[],
  words: readonly Word[],
  claims: Readonly<Record<string, CommandEffect>>,
): readonly WordUse[] {
  const effects = claimed(claims, words);
  if (effects === undefined) return uses;
  const listed = [effects].flat();
  if (listed.some((effect) => effect !== "read" && effect !== "write"))
    throw new TypeError(
      `An effect in "commandEffects" is "read" or "write", not ${JSON.stringify(effects)}.`,
    );
  const reads = listed.includes("read");
  const writes = listed.includes("write");
  if (!reads && !writes) return [];
  return uses.map((found) => ({ ...found, use: useWithEffects(found.use, reads, writes) }));
}

function useWithEffects(use: Use, reads: boolean, writes: boolean): Use {
  if (reads && writes) return use === "delete" || use === "move" ? use : "unknown";
  if (reads) return isHarmless(use) ? use : "read";
  return isHarmless(use) || use === "unknown" || use === "edit" ? "overwrite" : use;
}

/** The effects of the most specific entry that matches the words, unless an `unlessOption` is given. */
function claimed(
  claims: Readonly<Record<string, CommandEffect>>,
  words: readonly Word[],
): Effects | undefined {
  const args = words.slice(1);
  let effects: Effects | undefined;
  let table: CommandEffect["subcommands"] = claims;
  for (const word of words) {
    const entry: CommandEffect | Effects | undefined =
      isKnown(word) && table && Object.hasOwn(table, word) ? table[word] : undefined;
    if (entry === undefined) break;
    if (isEffects(entry)) return entry;
    if (entry.unlessOption?.some((option) => args.some((arg) => mayGive(arg, option)))) return undefined;
    effects = entry.effects ?? effects;
    table = entry.subcommands;
  }
  return effects;
}

function isEffects(entry: CommandEffect | Effects): entry is Effects {
  return typeof entry === "string" || Array.isArray(entry);
}

/** Whether a word may be an option in any spelling: with its value, abbreviated, or in a cluster. */
function mayGive(word: Word, option: string): boolean {
  if (mayHideOption(word)) return true;
  const [name = ""] = startOf(word).split("=", 1);
  if (name === option) return true;
  if (name.startsWith("--")) return name.length > 2 && option.startsWith(name);
  return name.startsWith("-") && /^-[^-]$/.test(option) && name.includes(option.charAt(1));
}
