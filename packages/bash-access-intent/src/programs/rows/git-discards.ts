/** The facts of git's subcommands that may discard work. */
import type { Hazard, Word } from "../../analysis.ts";
import { scriptsIn } from "../facts.ts";
import { has, lastValue, mayHideOption, valuesOf } from "../options.ts";
import type { Facts, RowCall } from "../row.ts";
import { inside, isKnown } from "../words.ts";
import { namedFiles, pathspecUses, sortOperands } from "./git-paths.ts";

type Discard = Omit<Extract<Hazard, { kind: "discards-changes" }>, "kind" | "directory" | "pathspecs">;

/** Whether an option is given, or a word of unknown text could be it. */
export function mayHave(call: RowCall, ...names: readonly string[]): boolean {
  const before = call.args.slice(0, call.args.includes("--") ? call.args.indexOf("--") : undefined);
  const hidden =
    call.mayHideOptions && before.some((word) => !isKnown(word) && word.gap === "any" && mayHideOption(word));
  return hidden || has(call, ...names);
}

export function isDryRun(call: RowCall): boolean {
  return has(call, "--dry-run") && !mayHave(call, "--no-dry-run");
}

export function discards(call: RowCall, pathspecs: readonly Word[] = [], more?: Discard): Hazard[] {
  const named = has(call, "--pathspec-from-file") ? [] : pathspecs;
  return [{ kind: "discards-changes", directory: call.cwd, pathspecs: named, ...recursion(call), ...more }];
}

function recursion(call: RowCall): Discard {
  if (has(call, "--recurse-submodules")) return { submodules: "too" };
  return has(call, "--no-recurse-submodules") ? { submodules: "kept" } : {};
}

export function deletesBranches(call: RowCall, branches: readonly Word[], replacedBy?: Word): Facts {
  if (branches.length === 0) return {};
  return {
    hazards: [{ kind: "deletes-branch", directory: call.cwd, branches, ...(replacedBy && { replacedBy }) }],
  };
}

export function checkout(call: RowCall): Facts {
  const sorted = sortOperands(call);
  const creates = has(call, "-b", "-B", "--detach");
  // Only the first operand can be a revision, so later ones are paths even if they are not on disk.
  const [first] = sorted.revisions;
  // No revision has one of these forms.
  const source = isKnown(first) && /^:\/?$|^[^:@^]*[?[]/.test(first) ? undefined : first;
  const pathspecs = creates
    ? []
    : [...sorted.revisions.slice(source === undefined ? 0 : 1), ...sorted.pathspecs];
  const uses = pathspecUses(call, pathspecs, "write");
  if (pathspecs.length > 0)
    return { uses, hazards: discards(call, pathspecs, source ? { source } : { keepsStaged: true }) };
  const forced = creates ? has(call, "-f") : mayHave(call, "-f", "-p", "--pathspec-from-file");
  const mayDestroy = !creates && call.dashes === undefined && mayBePath(call, call.operands[0]);
  return { ...switches(call, forced, "-B"), mayDestroy };
}

/** Whether what is taken for a revision may be a path: by its form, or because it cannot be looked up on disk. */
function mayBePath(call: RowCall, word: Word | undefined): boolean {
  if (word === undefined || word === "-") return false;
  if (isKnown(word)) return call.cwd === undefined || /^:|[?[]/.test(word);
  const directory = word.prefix.slice(0, word.prefix.lastIndexOf("/") + 1);
  return directory === "" ? word.gap === "any" : call.entryAt(directory) === "directory";
}

/** `replaces` names the option that creates a branch and overwrites an existing one of that name. */
export function switches(call: RowCall, forced: boolean, replaces: string): Facts {
  const [source] = call.operands;
  const { hazards = [] } = deletesBranches(call, valuesOf(call, replaces), source ?? "HEAD");
  if (forced) return { hazards: [...discards(call, [], source ? { source } : {}), ...hazards] };
  const replacesIgnored = source !== undefined && !has(call, "--no-overwrite-ignore");
  return { hazards, ...(replacesIgnored && { repository: { checksOut: source } }) };
}

export function restore(call: RowCall): Facts {
  const indexOnly = has(call, "--staged") && !has(call, "--worktree");
  const uses = pathspecUses(call, call.operands, indexOnly ? "inspect" : "write");
  const source = lastValue(call, "--source");
  const more = { ...(source && { source }), ...(!has(call, "--staged") && { keepsStaged: true }) };
  return { uses, hazards: indexOnly ? [] : discards(call, call.operands, more) };
}

export function reset(call: RowCall): Facts {
  const isHard = has(call, "--hard", "--merge") || (mayHave(call) && !has(call, "--soft", "--mixed"));
  const [source] = call.operands;
  const more = { ...(source && { source }), ...(has(call, "--merge") && { aborts: true }) };
  return { uses: namedFiles(call, "inspect"), hazards: isHard ? discards(call, [], more) : [] };
}

export function clean(call: RowCall): Facts {
  const { operands: pathspecs } = call;
  if (isDryRun(call)) return { uses: pathspecUses(call, pathspecs, "inspect") };
  const ignored = has(call, "-X") ? "only" : mayHave(call, "-x") ? "too" : "kept";
  const force = call.options.find(({ option }) => option.names.includes("-f"))?.option;
  const forces = call.options.filter(({ option }) => option === force).length;
  const kept = {
    // With -X, the patterns add to what is removed.
    excludes: ignored === "only" ? [] : valuesOf(call, "-e").filter(isKnown),
    keepsDirectories: pathspecs.length === 0 && !mayHave(call, "-d"),
    keepsRepositories: forces < 2 && !mayHave(call),
  };
  return {
    uses: pathspecUses(call, pathspecs, "write"),
    hazards: [{ kind: "removes-untracked", directory: call.cwd, pathspecs, ignored, ...kept }],
  };
}

export function rm(call: RowCall): Facts {
  if (has(call, "--cached") || isDryRun(call)) return { uses: pathspecUses(call, call.operands, "inspect") };
  // Without -f, git removes only files that it can restore, so this counts as a move and not as recursive.
  const uses = pathspecUses(call, call.operands, "move").map((use) => ({ ...use, noFollow: true }));
  if (!mayHave(call, "-f")) return { uses };
  const submodules = call.operands.filter(
    (word) => isKnown(word) && call.entryAt(`${word}/.git`) !== "missing",
  );
  const emptied = submodules.length > 0 ? emptiesSubmodules(call, submodules, "too") : [];
  return { uses, hazards: [...discards(call, call.operands, { submodules: "too" }), ...emptied] };
}

function emptiesSubmodules(call: RowCall, pathspecs: readonly Word[], ignored: "too" | "only"): Hazard[] {
  return [{ kind: "removes-untracked", directory: call.cwd, pathspecs, ignored, submodules: "only" }];
}

export function updateSubmodules(call: RowCall): Facts {
  return mayHave(call, "-f") ? { hazards: discards(call, call.operands, { submodules: "only" }) } : {};
}

/** Without -f, git refuses if there is uncommitted work, but it still removes ignored files. */
export function removeSubmodules(call: RowCall): Facts {
  const { hazards = [] } = updateSubmodules(call);
  return {
    hazards: [...hazards, ...emptiesSubmodules(call, call.operands, hazards.length > 0 ? "too" : "only")],
  };
}

export function removeWorktree(call: RowCall): Facts {
  const [word] = call.operands;
  if (word === undefined) return {};
  const directory = isKnown(word) && call.cwd !== undefined ? inside(call.cwd, word) : undefined;
  const whole = { directory, pathspecs: [], submodules: "too" } as const;
  const hazards: Hazard[] = mayHave(call, "-f")
    ? [
        { kind: "discards-changes", ...whole },
        { kind: "removes-untracked", ...whole, ignored: "too" },
      ]
    : [{ kind: "removes-untracked", ...whole, ignored: "only" }];
  return { uses: [{ word, use: "move" }], hazards };
}

export function aborts(call: RowCall): Facts {
  return has(call, "--abort", "--skip")
    ? { hazards: discards(call, [], { aborts: true, submodules: "kept" }) }
    : {};
}

export function merge(call: RowCall): Facts {
  const merges = lastValue(call, "--onto") ?? call.operands[0];
  return { ...aborts(call), ...(merges && { repository: { merges } }) };
}

export function rebase(call: RowCall): Facts {
  return { ...merge(call), runs: scriptsIn(call, "-x") };
}
