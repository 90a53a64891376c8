import { type Flavour, homeDirectory, hostFlavour, type Paths } from "@pi-permissions/path-canon";
import { type Book, createBook, inLocale } from "./rules/book.ts";
import type { Layer } from "./rules/merge.ts";
import { type Locale, namedPath } from "./rules/table.ts";
import type { Rule } from "./verdict.ts";

export interface Policy {
  /** The rules that are left after merging, in order. */
  readonly rules: readonly Rule[];
  /** Internal. An access is judged by each book, and the strictest answer holds. */
  readonly books: readonly [Book, ...Book[]];
}

export interface PolicyOptions {
  readonly home?: string | undefined;
  readonly flavour?: Flavour | undefined;
}

export function localeOf({ home = homeDirectory(), flavour = hostFlavour }: PolicyOptions): Locale {
  return { home, flavour, links: new Map() };
}

/**
 * The trusted layers make one book. Each other layer adds a book of its own, which is why it can never
 * loosen anything: the books that were there without it still have their say.
 */
export function createPolicy(layers: readonly Layer[], options: PolicyOptions = {}): Policy {
  const locale = localeOf(options);
  const trusted = layers.filter(({ standing = "trusted" }) => standing === "trusted");
  const doubted = layers
    .filter((layer) => !trusted.includes(layer))
    .map((layer) => createBook([...trusted.filter(({ scope }) => scope !== layer.scope), layer], locale));
  const books = [createBook(trusted, locale), ...doubted] as const;
  const all = books.flatMap((book) => [...[...book.sections.values()].flat(), ...book.savedGrants]);
  return { rules: [...new Map(all.map((rule) => [JSON.stringify(rule), rule])).values()], books };
}

const followed = new WeakMap<Policy, { named: readonly string[]; links: string; policy: Policy }>();

/**
 * The policy as it applies to the disk right now. Where a rule names a directory that is reached through a
 * link, such as `/tmp` on macOS or a linked `~/.ssh`, it also matches the real one. Call it for each decision
 * on paths: it costs a lookup per directory named, and compiles nothing while the links stay the same.
 */
export function followLinks(policy: Policy, paths: Paths): Policy {
  const { locale } = policy.books[0];
  const last = followed.get(policy) ?? { named: namedPaths(policy, locale), links: "[]", policy };
  const pairs: [string, string][] = [];
  for (const path of last.named) {
    const real = paths.resolve(path);
    if (real.kind === "resolved" && real.path !== path) pairs.push([path, real.path]);
  }
  const links = JSON.stringify(pairs);
  const now = links === last.links ? last : { ...last, links, policy: relocated(policy, new Map(pairs)) };
  followed.set(policy, now);
  return now.policy;
}

function namedPaths({ rules }: Policy, locale: Locale): string[] {
  const named = rules
    .filter((rule) => rule.surface !== "bash")
    .flatMap((rule) => namedPath(rule.pattern, locale) ?? []);
  return named.length > 0 ? [...new Set([locale.home, ...named])] : [];
}

function relocated({ rules, books: [first, ...rest] }: Policy, links: Locale["links"]): Policy {
  const move = (book: Book): Book => inLocale(book, { ...book.locale, links });
  return { rules, books: [move(first), ...rest.map(move)] };
}
