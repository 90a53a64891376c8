/** Two indexes that narrow thousands of patterns to the few worth trying. Both may return extra items. */
import type { Pattern } from "./pattern.ts";

/** An item with no pattern is always found. */
export interface Indexed<Item> {
  readonly item: Item;
  readonly pattern: Pattern | undefined;
}

export type Search<Item> = (texts: readonly string[]) => Item[];

const MAX_INDEXED_LENGTH = 256;

/**
 * Finds what may match any of the texts. Each pattern is indexed by its rarest three consecutive characters.
 * Unlike an index by first word, this also separates rules that share a program or start with a star.
 */
export function searchByContent<Item>(items: readonly Indexed<Item>[]): Search<Item> {
  const needs = items.map(({ item, pattern }) => ({ item, keys: pattern ? keysOf(pattern) : [] }));
  const uses = new Map<number, number>();
  for (const { keys } of needs) for (const key of keys) uses.set(key, (uses.get(key) ?? 0) + 1);
  const rarer = (a: number, b: number): number => ((uses.get(b) ?? 0) < (uses.get(a) ?? 0) ? b : a);
  const buckets = groupBy(needs, ({ keys }) => (keys.length > 0 ? keys.reduce(rarer) : undefined));
  return (texts) => {
    const hit = new Set([buckets.get(undefined)]);
    for (const text of texts) {
      for (let at = 0; at + 3 <= text.length; at++) hit.add(buckets.get(keyAt(text, at)));
    }
    const found: Item[] = [];
    for (const bucket of hit) for (const { item } of bucket ?? []) found.push(item);
    return found;
  };
}

/** This package runs on Node 20, which has no `Map.groupBy`. */
export function groupBy<Key, Item>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

function keysOf({ text, openEnded }: Pattern): number[] {
  const runs = (openEnded ? text.slice(0, -2) : text).slice(0, MAX_INDEXED_LENGTH).split(/[*?]/);
  return runs.flatMap((run) => Array.from({ length: run.length - 2 }, (_, at) => keyAt(run, at)));
}

function keyAt(text: string, at: number): number {
  return (text.charCodeAt(at) << 16) ^ (text.charCodeAt(at + 1) << 8) ^ text.charCodeAt(at + 2);
}

/** Finds what may match a value of which only the start is known. */
export function searchByStart<Item>(items: readonly Indexed<Item>[]): Search<Item> {
  const groups = groupBy(items, ({ pattern }) => pattern?.head ?? "");
  const heads = [...groups.keys()].sort();
  const lengths = [...new Set(heads.map((head) => head.length))];
  const headsLike = (start: string): string[] => {
    const like = lengths.filter((length) => length < start.length).map((length) => start.slice(0, length));
    for (let at = firstFrom(heads, start); heads[at]?.startsWith(start); at++) like.push(heads[at] ?? "");
    return like;
  };
  return (starts) =>
    starts
      .flatMap(headsLike)
      .flatMap((head) => groups.get(head) ?? [])
      .map(({ item }) => item);
}

function firstFrom(sorted: readonly string[], text: string): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? "") < text) low = middle + 1;
    else high = middle;
  }
  return low;
}
