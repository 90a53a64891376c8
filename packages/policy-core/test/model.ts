/** Pattern matching done the slow and obvious way. */
export function naiveMatch(pattern: string, value: string): boolean {
  const match = (p: string[], v: string[]): boolean => {
    const [symbol, ...rest] = p;
    if (symbol === undefined) return v.length === 0;
    if (symbol === "*") return match(rest, v) || (v.length > 0 && match(p, v.slice(1)));
    return v.length > 0 && (symbol === "?" || symbol === v[0]) && match(rest, v.slice(1));
  };
  return [pattern, pattern.replace(/ \*+$/, "")].some((form) => match([...form], [...value]));
}
