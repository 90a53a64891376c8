/** Only a human chooses a mode, so a command that starts pi with `--permission-mode` needs one each time. */
import type { Analysis, Command } from "@pi-permissions/bash-access-intent";
import type { CautionAccess, Word } from "@pi-permissions/policy-core";

const FLAG = /^--permission-mode(?:=|$)/;

/** Claude Code has the same flag, but none of these modes. They show that a script or a link with any name starts pi. */
const OWN_MODE = /(?:^| )--permission-mode[= ](?:careful|normal|yolo)(?: |$)/;

/** The program's name or path, its package with or without a version, or a script in that package. */
const PI = /(?:^|[/\\])pi(?:\.\w+|@[^/]*)?$|coding-agent(?:[@/\\]|$)/i;

export function modeFlagAccesses({ commands }: Analysis): CautionAccess[] {
  // A wrapper has the words of the command that it runs, and comes before it.
  const found = commands.findLast(startsPiInMode);
  if (!found) return [];
  const why = "it starts pi with --permission-mode, and only a human may choose a mode";
  return [{ kind: "caution", caution: "protected", span: found.span, value: found.typed, why }];
}

function startsPiInMode({ words, aliases, readOnly }: Command): boolean {
  return !readOnly && [words, ...aliases].some(choosesMode);
}

function choosesMode(words: readonly Word[]): boolean {
  const texts = words.map((word) => (typeof word === "string" ? word : word.prefix));
  const at = texts.findIndex((text) => FLAG.test(text));
  return at > 0 && (words.slice(0, at).some(mayNamePi) || OWN_MODE.test(texts.slice(at).join(" ")));
}

function mayNamePi(word: Word): boolean {
  return typeof word !== "string" || PI.test(word);
}
