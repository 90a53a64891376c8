import type { Word } from "../analysis.ts";
import { unknown } from "../partial.ts";
import type { Expander, Piece } from "./expander.ts";
import { scalarOf } from "./variables.ts";

/** In a `word` a tilde counts at the start. In the `value` of an assignment it also counts after each colon. */
export type TildeContext = "word" | "value" | "assignment" | "nowhere";

const TILDES = {
  word: /^~([^/:]*)/g,
  value: /(?<=^|:)~([^/:]*)/g,
  assignment: /(?<=^\w{1,255}\+?=|:)~([^/:]*)/g,
  later: /(?<=:)~([^/:]*)/g,
};

const VARIABLES: Readonly<Record<string, string>> = { "": "HOME", "+": "PWD", "-": "OLDPWD", "0": "PWD" };

/** Expands the tildes in unquoted text, unless the user name continues into quotes or an expansion. */
export function expandTildes(
  expander: Expander,
  text: string,
  context: TildeContext,
  { isFirst, isLast }: { isFirst: boolean; isLast: boolean },
): Piece[] {
  if (context === "nowhere" || (context === "word" && !isFirst)) return [{ word: text, kind: "literal" }];
  const pieces: Piece[] = [];
  let done = 0;
  for (const { 0: tilde, 1: user = "", index } of text.matchAll(TILDES[isFirst ? context : "later"])) {
    const home = index + tilde.length < text.length || isLast ? homeOf(expander, user) : undefined;
    if (home === undefined) continue;
    pieces.push({ word: text.slice(done, index), kind: "literal" }, { word: home, kind: "quoted" });
    done = index + tilde.length;
  }
  return [...pieces, { word: text.slice(done), kind: "literal" }];
}

function homeOf(expander: Expander, user: string): Word | undefined {
  const { paths, env } = expander.options;
  const variable = Object.hasOwn(VARIABLES, user) ? VARIABLES[user] : undefined;
  if (variable) return scalarOf(expander, variable) ?? paths.home;
  if (user === env?.USER) return paths.home;
  // Whether `=~` ends the name depends on what bash has expanded before.
  return /^[\w.+@-]+$|=~/.test(user) ? unknown(`~${user}`) : undefined;
}
