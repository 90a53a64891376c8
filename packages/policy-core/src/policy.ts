import type { Flavour, Paths } from "@pi-permissions/path-canon";
import { absoluteDirectory, createPaths, homeDirectory, hostFlavour } from "@pi-permissions/path-canon";
import { checkLayers } from "./arguments.ts";
import { type Layer, trustOf, unorderedRestrictions, withRulesLast } from "./rules/merge.ts";
import { createRuleSet, type RuleSet, withContext } from "./rules/rule-set.ts";
import { type PathContext, pathsNamedBy } from "./rules/table.ts";
import type { Rule } from "./verdict.ts";

export interface Policy {
  /** The rules that are left after merging, in order. */
  readonly rules: readonly Rule[];
  /** @internal Each rule set evaluates an access separately, and the strictest result wins. */
  readonly books: readonly [RuleSet, ...RuleSet[]];
}

export interface PolicyOptions {
  readonly home?: string | undefined;
  /** The project's directory, which `{cwd}` in a pattern stands for. The default is that of this process. */
  readonly cwd?: string | undefined;
  readonly flavour?: Flavour | undefined;
}

export function pathContextOf({
  home = homeDirectory(),
  cwd,
  flavour = hostFlavour,
}: PolicyOptions): PathContext {
  return {
    home: absoluteDirectory(home, "home", flavour),
    cwd: cwd === undefined ? undefined : absoluteDirectory(cwd, "cwd", flavour),
    flavour,
    links: new Map(),
  };
}

/**
 * The trusted layers are merged into one rule set. Each other layer adds a separate rule set. It cannot
 * loosen anything, because the trusted set is still evaluated and the strictest result wins. The
 * unordered asks and denies add one more rule set, in which they come last, so they too can only tighten.
 */
export function createPolicy(layers: readonly Layer[], options: PolicyOptions = {}): Policy {
  checkLayers(layers);
  const context = pathContextOf(options);
  for (const { directory } of layers)
    if (directory !== undefined) absoluteDirectory(directory, "directory", context.flavour);
  const trusted = layers.filter((layer) => trustOf(layer) === "trusted");
  const rankOf = ({ rank = 0 }: Layer): number => rank;
  const ruleSetOf = (some: readonly Layer[]): RuleSet =>
    createRuleSet(
      some.toSorted((a, b) => rankOf(a) - rankOf(b)),
      context,
    );
  const ofOtherFiles = (layer: Layer): Layer[] =>
    trusted.filter((other) => other.scope !== layer.scope || rankOf(other) !== rankOf(layer));
  const untrusted = layers
    .filter((layer) => !trusted.includes(layer))
    .map((layer) =>
      ruleSetOf([...ofOtherFiles(layer).flatMap((other) => keepingAllows(other, layer)), layer]),
    );
  const merged = ruleSetOf(trusted);
  const unordered = unorderedRestrictions(layers);
  const restricted =
    unordered.length === 0
      ? []
      : [withContext({ ...merged, sections: withRulesLast(merged.sections, unordered) }, context)];
  const books = [merged, ...untrusted, ...restricted] as const;
  const all = books.flatMap((ruleSet) => [...[...ruleSet.sections.values()].flat(), ...ruleSet.savedGrants]);
  return { rules: distinct(all), books };
}

/** A policy that evaluates each access by both policies, so that the stricter result wins. */
export function combinePolicies(first: Policy, second: Policy): Policy {
  return { rules: distinct([...first.rules, ...second.rules]), books: [...first.books, ...second.books] };
}

function distinct(rules: readonly Rule[]): Rule[] {
  return [...new Map(rules.map((rule) => [JSON.stringify(rule), rule])).values()];
}

/**
 * A map replaces a bare action. A map from another directory that may only tighten would then make everything ask that
 * it does not mention, so each bare allow that it meets is repeated as a map, with which it merges.
 */
function keepingAllows(trusted: Layer, { directory, permission }: Layer): Layer[] {
  const met = Object.keys(permission).filter(
    (surface) => typeof permission[surface] === "object" && trusted.permission[surface] === "allow",
  );
  if (directory === undefined || met.length === 0) return [trusted];
  return [
    trusted,
    { ...trusted, permission: Object.fromEntries(met.map((surface) => [surface, { "*": "allow" }])) },
  ];
}

/** For each policy, the directories that its rules name, and the last result of `followLinks`. */
const cache = new WeakMap<Policy, { named: readonly string[]; links: string; result: Policy }>();
const followed = new WeakSet<Policy>();

/**
 * Returns the policy for the disk as it is now. Where a rule names a directory that is reached through a
 * link, such as `/tmp` on macOS, the rule then also matches the real directory. `decide` and the queries do
 * this themselves, at one lookup for each directory. Call it to share those lookups among several questions,
 * or to use a disk of your own. The result does not notice later changes to the links.
 */
export function followLinks(policy: Policy, paths: Paths): Policy {
  const last = cache.get(policy) ?? { named: namedPaths(policy), links: "[]", result: { ...policy } };
  const pairs: [string, string][] = [];
  for (const path of last.named) {
    const real = paths.resolve(path);
    if (real.kind === "resolved" && real.path !== path) pairs.push([path, real.path]);
  }
  const links = JSON.stringify(pairs);
  const now = links === last.links ? last : { ...last, links, result: withLinks(policy, new Map(pairs)) };
  cache.set(policy, now);
  followed.add(now.result);
  return now.result;
}

/** Follows links on this machine's disk, unless the caller already has or the policy is for another system. */
export function ensureFollowed(policy: Policy): Policy {
  const { home, flavour } = policy.books[0].context;
  if (followed.has(policy) || flavour.name !== hostFlavour.name) return policy;
  return followLinks(policy, createPaths({ cwd: home, home, flavour }));
}

function namedPaths({ rules, books: [{ context }] }: Policy): string[] {
  const named = rules
    .filter((rule) => rule.surface !== "bash")
    .flatMap((rule) => pathsNamedBy(rule, context));
  return named.length > 0 ? [...new Set([context.home, ...named])] : [];
}

function withLinks({ rules, books: [first, ...rest] }: Policy, links: PathContext["links"]): Policy {
  const move = (ruleSet: RuleSet): RuleSet => withContext(ruleSet, { ...ruleSet.context, links });
  return { rules, books: [move(first), ...rest.map(move)] };
}
