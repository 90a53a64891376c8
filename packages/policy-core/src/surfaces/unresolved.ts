/** What could not be computed: a finding, but only where some value that it may have would be stopped. */
import type { Access, CautionAccess, UnresolvedAccess } from "../access.ts";
import { isTargeted } from "../rules/book.ts";
import { builtin, DEFAULT_RULE, directed, PATH_KINDS, rowOf } from "../rules/surface.ts";
import { type Entry, lastMatch } from "../rules/table.ts";
import type { Finding, Rule } from "../verdict.ts";
import { type Court, conclude, stricter } from "./court.ts";

export type Reach = "all" | "some" | "none";

/** The rules that may decide a set of values, latest first. The last of them takes whatever is left. */
export function contenders(
  entries: readonly Entry[],
  reach: (entry: Entry) => Reach,
  otherwise: Rule,
): Rule[] {
  const rules: Rule[] = [];
  for (const entry of entries) {
    const reached = entry.catchAll ? "all" : reach(entry);
    if (reached !== "none") rules.push(entry.rule);
    if (reached === "all") return rules;
  }
  return [...rules, otherwise];
}

export function mayMeet(rule: Rule): string {
  const which = isTargeted(rule) ? `the rule "${rule.pattern}"` : "the default";
  return `its value is only known at run time, and may meet ${which} (${rule.action}) on ${rule.surface}`;
}

/** One finding for each source, since every one of them must be allowed. */
export function judgeSources(
  court: Court,
  access: Access,
  sources: readonly string[],
  note: string,
): Finding[] {
  const table = court.book.table("unresolved");
  return [...new Set(sources.length > 0 ? sources : [""])].map((source) => {
    const rule = lastMatch(table, [source])?.rule ?? rowOf("unresolved").fallback ?? DEFAULT_RULE;
    return concludeSource(court, access, source, rule, note);
  });
}

function concludeSource(court: Court, access: Access, value: string, rule: Rule, note: string): Finding {
  const granted = (): Rule | undefined => lastMatch(court.grants("unresolved"), [value])?.rule;
  return conclude(court, { access, surface: "unresolved", value, rule, note, granted });
}

const OPEN_TO_CODE = ["bash", ...PATH_KINDS.flatMap((kind) => directed(kind, "both"))];

/** Unseen code may do anything, so it matters unless no command and no path could be stopped. */
export function judgeUnseen(court: Court, access: UnresolvedAccess): Finding[] {
  const { book } = court;
  const canBlock = (surface: string): boolean => {
    const first = book
      .table(surface)
      .entries.find((entry) => entry.catchAll || entry.rule.action !== "allow");
    return ((first?.rule ?? rowOf(surface).fallback)?.action ?? "allow") !== "allow";
  };
  const matters = book.faulty || OPEN_TO_CODE.some(canBlock);
  return matters ? judgeSources(court, access, [access.source], access.why) : [];
}

export function judgeCaution(court: Court, access: CautionAccess): Finding[] {
  const { value, why: note } = access;
  const fixed = (rule: Rule): Finding[] => [
    { action: rule.action, surface: rule.surface, value, access, rule, note, clearedBy: "human-once" },
  ];
  switch (access.caution) {
    case "refused":
      return fixed(builtin("unresolved", "<refused>", "deny"));
    case "protected":
      return fixed(builtin("path_write", "<protected>", "ask"));
    case "reaches-denied":
      return [askUnlessNamed(court, access, "<reaches-denied>")];
    case "syntax": {
      // Text that could not be taken apart must not get further than the same text would as one command.
      const whole = lastMatch(court.book.table("bash"), [value])?.rule ?? DEFAULT_RULE;
      if (whole.action !== "deny") return [askUnlessNamed(court, access, "<unparseable-bash-command>")];
      return [{ action: "deny", surface: "bash", value, access, rule: whole, note, clearedBy: "yolo" }];
    }
  }
}

/** A catch-all on `unresolved` can make a caution stricter, but only a targeted rule can lift it. */
function askUnlessNamed(court: Court, access: CautionAccess, label: string): Finding {
  const caution = builtin("unresolved", label, "ask");
  const own = lastMatch(court.book.table("unresolved"), [access.value])?.rule ?? caution;
  return concludeSource(
    court,
    access,
    access.value,
    isTargeted(own) ? own : stricter(caution, own),
    access.why,
  );
}
