/** Turns what the programs' rows say of each command into checks. */
import type { Analysis, Command, Hazard } from "@pi-permissions/bash-access-intent";
import { lossInBranches } from "./branches.ts";
import { lossInCheckout, lossInSparseCheckout } from "./checkouts.ts";
import { lossInClean, lossInDiscard } from "./discards.ts";
import { isTemporary } from "./places.ts";
import type { Check, Found, Scan } from "./scan.ts";
import { isKnown, siteOf } from "./site.ts";

type LocalHazard = Extract<Hazard, { kind: "discards-changes" | "removes-untracked" | "deletes-branch" }>;

export function checksOfCommands(analysis: Analysis, scan: Scan): Check[] {
  return analysis.commands.flatMap((command, index) => {
    if (command.hazards.length === 0 && !command.repository) return [];
    const checks = [
      ...command.hazards.flatMap((hazard) => checksOfHazard(hazard, command, analysis, scan)),
      ...checksOfCheckout(command, analysis, scan),
    ];
    return checks.map((check) => ({ ...check, command: index, span: command.span }));
  });
}

function checksOfHazard(hazard: Hazard, command: Command, analysis: Analysis, scan: Scan): Check[] {
  switch (hazard.kind) {
    case "discards-changes":
    case "removes-untracked":
    case "deletes-branch":
      return checksInRepository(hazard, command, analysis, scan);
    case "drops-stash":
      return [{ basis: "command", why: "it drops stashed work" }];
    case "rewrites-published": {
      // The hazard may rest on a word that is only known at run time, as in `git push origin $BRANCH`.
      const verbs = command.words.every(isKnown) ? "rewrites or deletes" : "may rewrite or delete";
      return [{ basis: "command", why: `it ${verbs} published history` }];
    }
    case "publishes":
      return [{ basis: "command", why: `it publishes ${hazard.what}` }];
    case "merges-pull-request":
      return [{ basis: "command", why: "it merges a pull request" }];
    case "drops-data":
      if (hazard.uncertain) return [{ basis: "possible", why: `it may destroy ${hazard.what}` }];
      return [{ basis: hazard.fromInput ? "evidence" : "command", why: `it destroys ${hazard.what}` }];
  }
}

function checksInRepository(hazard: LocalHazard, command: Command, analysis: Analysis, scan: Scan): Check[] {
  // A variable such as `GIT_WORK_TREE` would make git change a different directory from the one that is checked.
  if (command.hijack !== undefined) {
    const why = `what it discards under ${command.hijack} cannot be checked`;
    if (/\bGIT_(?:DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|CONFIG)/.test(command.hijack) || scan.includePossible)
      return [{ basis: "unchecked", why }];
  }
  const why = "it is not known in which repository it discards work";
  if (hazard.directory === undefined) return [{ basis: "unchecked", why }];
  const site = siteOf(hazard.directory, command, analysis, scan);
  // A repository that is not there yet holds no work of the user's.
  if (!site) return [{ basis: "possible", why }];
  if (isTemporary(site.repository.top, scan)) return [];
  const run = (): Promise<Found | undefined> => {
    if (hazard.kind === "discards-changes") return lossInDiscard(hazard, site);
    return hazard.kind === "removes-untracked" ? lossInClean(hazard, site) : lossInBranches(hazard, site);
  };
  return [{ run }];
}

/** These commands refuse to touch uncommitted work, but not ignored files. */
function checksOfCheckout(command: Command, analysis: Analysis, scan: Scan): Check[] {
  const { directory, checksOut, merges, narrowsTo } = command.repository ?? {};
  if (directory === undefined || !(checksOut ?? merges ?? narrowsTo)) return [];
  const site = siteOf(directory, command, analysis, scan);
  if (!site || isTemporary(site.repository.top, scan)) return [];
  if (narrowsTo) return [{ run: () => lossInSparseCheckout(narrowsTo, site) }];
  const revision = checksOut ?? merges;
  return typeof revision === "string"
    ? [{ run: () => lossInCheckout(revision, merges !== undefined, site) }]
    : [];
}
