/** The name that `typed` is most likely a misspelling of, if any is close. */
export function likelyName(typed: string, names: readonly string[]): string | undefined {
  const plain = withoutStyle(typed);
  let fewest = plain.length > 7 ? 3 : 2;
  let likely: string | undefined;
  for (const name of names) {
    const other = withoutStyle(name);
    const edits = Math.abs(other.length - plain.length) < fewest ? editDistance(plain, other) : fewest;
    if (edits < fewest) [fewest, likely] = [edits, name];
  }
  return likely;
}

function withoutStyle(name: string): string {
  return name.toLowerCase().replace(/[-_\s]/g, "");
}

/** Swapping two neighbours counts as one edit. */
function editDistance(a: string, b: string): number {
  const rows: number[][] = [];
  const at = (i: number, j: number): number => (i < 0 || j < 0 ? Math.max(i, j) + 1 : (rows[i]?.[j] ?? 0));
  for (let i = 0; i < a.length; i++) {
    const row: number[] = [];
    rows.push(row);
    for (let j = 0; j < b.length; j++) {
      const swap = i > 0 && j > 0 && a[i] === b[j - 1] && a[i - 1] === b[j] ? at(i - 2, j - 2) + 1 : Infinity;
      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + Number(a[i] !== b[j]), swap));
    }
  }
  return at(a.length - 1, b.length - 1);
}
