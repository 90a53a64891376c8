/**
 * An immutable map from names, stored as a hash trie. Every branch of a script keeps its own, so a change
 * copies only a few small nodes, and a merge skips the nodes that two maps still share.
 */
export type NameMap<V> = ReadonlyMap<string, V> | readonly NameMap<V>[] | undefined;

const LEVELS = 3;
const WIDTH = 16;

function isBranch<V>(table: NameMap<V>): table is readonly NameMap<V>[] {
  return Array.isArray(table);
}

function hashOf(name: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < name.length; index++)
    hash = Math.imul(hash ^ name.charCodeAt(index), 0x01000193);
  return (hash ^ (hash >>> 16)) >>> 0;
}

export function get<V>(table: NameMap<V>, name: string): V | undefined {
  if (table === undefined) return undefined;
  let node: NameMap<V> = table;
  for (let hash = hashOf(name); isBranch(node); hash >>>= 4) node = node[hash % WIDTH];
  return node?.get(name);
}

export function set<V>(table: NameMap<V>, name: string, value: V | undefined): NameMap<V> {
  const replace = (node: NameMap<V>, hash: number, level: number): NameMap<V> => {
    if (level === LEVELS) {
      const leaf = new Map(isBranch(node) ? undefined : node);
      if (value === undefined) leaf.delete(name);
      else leaf.set(name, value);
      return leaf;
    }
    const children = isBranch(node) ? [...node] : [];
    children[hash % WIDTH] = replace(children[hash % WIDTH], hash >>> 4, level + 1);
    return children;
  };
  return replace(table, hashOf(name), 0);
}

type Combine<V> = (left: V | undefined, right: V | undefined, name: string) => V | undefined;

/** Combines the entries that differ. Returns `left` itself if `combine` keeps all of its entries. */
export function merge<V>(left: NameMap<V>, right: NameMap<V>, combine: Combine<V>): NameMap<V> {
  if (left === right) return left;
  if (!isBranch(left) && !isBranch(right)) return mergeLeaves(left, right, combine);
  const [ours, theirs] = [isBranch(left) ? left : [], isBranch(right) ? right : []];
  let children: NameMap<V>[] | undefined;
  for (let index = 0; index < WIDTH; index++) {
    const child = merge(ours[index], theirs[index], combine);
    if (child === ours[index]) continue;
    children ??= [...ours];
    children[index] = child;
  }
  return children ?? left;
}

function mergeLeaves<V>(
  left: ReadonlyMap<string, V> | undefined,
  right: ReadonlyMap<string, V> | undefined,
  combine: Combine<V>,
): NameMap<V> {
  let leaf: Map<string, V> | undefined;
  for (const name of new Set([...(left?.keys() ?? []), ...(right?.keys() ?? [])])) {
    const [ours, theirs] = [left?.get(name), right?.get(name)];
    const value = ours === theirs ? ours : combine(ours, theirs, name);
    if (value === ours) continue;
    leaf ??= new Map(left);
    if (value === undefined) leaf.delete(name);
    else leaf.set(name, value);
  }
  return leaf ?? left;
}

export function mapValues<V>(
  table: NameMap<V>,
  change: (value: V, name: string) => V | undefined,
): NameMap<V> {
  return merge(table, undefined, (value, _, name) => (value === undefined ? undefined : change(value, name)));
}
