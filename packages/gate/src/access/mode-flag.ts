/** Only a human chooses a mode, so a command that starts pi with `--permission-mode` needs one each time. */
import type { Analysis, Command } from "@pi-permissions/bash-access-intent";
import type { CautionAccess, Word } from "@pi-permissions/policy-core";

const FLAG = /^--permission-mode(?:=|$)/;

/** The program's name or path, its package with or without a version, or a script in that package. */
const PI = /(?:^|[/\\])pi(?:\.\w+)?$|coding-agent(?:[@/\\]|$)/i;

export function modeFlagAccesses({ commands }: Analysis): CautionAccess[] {
  // A wrapper has the words of the command that it runs, and comes before it.
  const found = commands.findLast(startsPiInMode);
  if (!found) return [];
  const why = "it starts pi with --permission-mode, and only a human may choose a mode";
  return [{ kind: "caution", caution: "protected", span: found.span, value: found.typed, why }];
}

function startsPiInMode({ words, readOnly }: Command): boolean {
  const at = words.findIndex((word) => FLAG.test(typeof word === "string" ? word : word.prefix));
  return at > 0 && !readOnly && words.slice(0, at).some(mayNamePi);
}

function mayNamePi(word: Word): boolean {
  return typeof word !== "string" || PI.test(word);
}
