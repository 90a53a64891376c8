interface Ranking<Item> {
  /** Counts one more of `key`, and returns its item. `fresh` becomes the item if there is none yet. */
  count(key: string, fresh: Item): Item;
  top(limit: number): Item[];
}

const MOST_KEPT = 4000;

/** The most frequent items of a stream, in bounded memory: when it is full, the rarer half is forgotten. */
export function createRanking<Item extends { count: number }>(): Ranking<Item> {
  let items = new Map<string, Item>();
  const sorted = (limit: number): [string, Item][] =>
    [...items].sort(([, a], [, b]) => b.count - a.count).slice(0, limit);
  return {
    count(key, fresh) {
      if (items.size >= MOST_KEPT) items = new Map(sorted(MOST_KEPT / 2));
      const item = items.get(key) ?? fresh;
      items.set(key, item);
      item.count++;
      return item;
    },
    top: (limit) => sorted(limit).map(([, item]) => item),
  };
}
