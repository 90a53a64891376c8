/** What git's subcommands do to the repository: the hooks that they run, and what they may sign or contact. */
import type { NetworkHost, RepositoryUse, Word } from "../../analysis.ts";
import { startOf } from "../../partial.ts";
import { isOverSsh, remoteHosts, unknownHost } from "../hosts.ts";
import { SIGNING_KEY, SSH_KEYS } from "../needs.ts";
import { has, lastValue } from "../options.ts";
import type { Row, RowCall } from "../row.ts";
import { isKnown } from "../words.ts";

export const INDEX_HOOKS = "post-index-change";
export const REF_HOOKS = "reference-transaction";
export const TREE_HOOKS: string = `${INDEX_HOOKS} ${REF_HOOKS}`;
export const CHECKOUT_HOOKS: string = `post-checkout ${TREE_HOOKS}`;
export const FETCH_HOOKS: string = `${REF_HOOKS} pre-auto-gc`;
/** The hooks that any new commit may run, even with `--no-verify`. */
export const COMMIT_HOOKS: string = `prepare-commit-msg post-commit ${TREE_HOOKS} pre-auto-gc`;
/** The hooks of `git commit` that `--no-verify` skips. */
export const VERIFY_HOOKS = "pre-commit commit-msg";

/** `--no-verify` counts only if no other word could undo it. */
export function unlessSkipped(call: RowCall, hooks: string): string {
  return has(call, "--no-verify") && !call.unlisted && !call.mayHideOptions ? "" : hooks;
}

type Hooks = string | ((call: RowCall) => string);

function namesOf(hooks: Hooks, call: RowCall): string[] {
  return (typeof hooks === "string" ? hooks : hooks(call)).match(/\S+/g) ?? [];
}

export function runsHooks(hooks: Hooks): Row {
  return { repository: (call) => ({ hooks: namesOf(hooks, call) }) };
}

/** A subcommand that also puts other content in the work tree, unless `when` says that this call does not. */
export function checksOut(hooks: Hooks, when: (call: RowCall) => boolean = () => true): Row {
  return {
    repository: (call) => ({
      hooks: namesOf(hooks, call),
      changesWorkTree: when(call) || undefined,
      ...(when(call) && onlyChecksOut(call) && { onlyChecksOut: true }),
    }),
  };
}

/** The paths in a file are not reported, so no rule would see which files are replaced. */
function onlyChecksOut(call: RowCall): boolean {
  return runsOnlyGit(call) && hasOwnStrategy(call) && !has(call, "--pathspec-from-file");
}

/** A subcommand that writes the content of a patch into the work tree. */
export function patches(hooks: Hooks): Row {
  return { repository: (call) => ({ hooks: namesOf(hooks, call), changesWorkTree: true }) };
}

/** A command that makes a new clone. `isReconfigured` says whether the call gives it settings or a template. */
export function clones(isReconfigured: (call: RowCall) => boolean): Row {
  return {
    repository: (call) => ({
      clones: true,
      writesElsewhere: true,
      hooks: namesOf(CHECKOUT_HOOKS, call),
      ...(isReconfigured(call) && { reconfigured: true }),
    }),
  };
}

/** Adds to a row what it changes in git's config, for the calls that `when` accepts. */
export function configures(
  what: RepositoryUse["configures"],
  row: Row,
  when: (call: RowCall) => boolean = () => true,
): Row {
  return { repository: (call) => ({ ...row.repository?.(call), ...(when(call) && { configures: what }) }) };
}

/** Whether all of a call's options are known, and none of them starts another program or enters a submodule. */
export function runsOnlyGit(call: RowCall): boolean {
  const others = [
    "--edit-description",
    "--patch",
    "--interactive",
    "--upload-pack",
    "--recurse-submodules",
    "--exec",
  ];
  return !call.unlisted && !call.mayHideOptions && !has(call, ...others);
}

/** A subcommand that copies from the repository into other files. */
export const EXPORTS: Row = { repository: () => ({ writesElsewhere: true, hooks: [] }) };

export const SIGNING = "!-S,--gpg-sign=? --no-gpg-sign";

/** Adds to a row that it creates commits or tags, which an option or git's config may sign. */
export function signs(maySign: "commit" | "tag", row: Row): Row {
  const [on, off] =
    maySign === "tag" ? [["--sign", "--local-user"], "--no-sign"] : [["--gpg-sign"], "--no-gpg-sign"];
  const createsNothing = (call: RowCall): boolean =>
    has(call, "--abort", "--quit", "--ff-only", "--no-commit", "--dry-run", "--delete");
  return {
    needs: (call) =>
      has(call, ...on) ? SIGNING_KEY : typeof row.needs === "function" ? row.needs(call) : undefined,
    repository: (call) => ({
      ...row.repository?.(call),
      ...(!has(call, ...on, off) && !createsNothing(call) && { maySign }),
    }),
  };
}

/** Git runs the program `git-merge-<name>` for a strategy that is not its own. */
export function hasOwnStrategy({ options }: RowCall): boolean {
  return options.every(
    ({ option, values: [name] }) =>
      !option.names.includes("--strategy") ||
      (isKnown(name) && /^(?:ort|recursive|resolve|octopus|ours|subtree)$/.test(name)),
  );
}

/** The words that may name the other repository. After an unlisted option, the first may be its value. */
export function remotesOf(call: RowCall): readonly Word[] {
  const named = lastValue(call, "--repo", "--remote");
  const count = call.operands.findIndex((word) => !call.unknownArgs.includes(word)) + 1;
  const operands = call.operands.slice(0, count === 0 || has(call, "--multiple") ? undefined : count);
  // A refspec such as `main:main` looks like a path on a host, so a later word counts only with a user or a scheme.
  const likely = operands.filter((word, at) => at === 0 || !/^[^@/]*:(?!\/\/)/.test(startOf(word)));
  return named === undefined ? likely : [named];
}

/** `name::address` hands the address to a helper program, which may contact any host. */
function hostsOf(word: Word): NetworkHost[] {
  return /^[\w+.-]+::/.test(startOf(word)) ? [unknownHost(word)] : remoteHosts(word, 22);
}

/** Adds to a row that it contacts the repositories that `named` finds, by their URLs or as remotes. */
export function contacts(row: Row, named: (call: RowCall) => readonly Word[] = remotesOf): Row {
  return {
    hosts: (call) => named(call).flatMap(hostsOf),
    needs: (call) => (named(call).some(isOverSsh) ? SSH_KEYS : undefined),
    repository: (call) => {
      const words = named(call);
      const names = words.filter(isKnown).filter((word) => !word.includes(":"));
      const remotes = words.length === 0 || !words.every(isKnown) ? [] : names.length > 0 ? names : undefined;
      return { ...row.repository?.(call), ...(remotes && { remotes }) };
    },
  };
}
