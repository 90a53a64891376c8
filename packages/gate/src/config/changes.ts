import type { ParsedFile } from "./parse.ts";

/** Lists what `after` removes from and adds to the versions in `before`, with one line for each rule or setting. */
export function describeChanges(before: readonly ParsedFile[], after: ParsedFile): string[] {
  const old = new Set(before.flatMap(statements));
  const now = new Set(statements(after));
  const changes = [
    ...[...old].filter((line) => !now.has(line)).map((line) => `- ${line}`),
    ...[...now].filter((line) => !old.has(line)).map((line) => `+ ${line}`),
  ];
  const kept = (lines: Set<string>, others: Set<string>): string =>
    JSON.stringify([...lines].filter((line) => others.has(line)));
  return kept(old, now) === kept(now, old)
    ? changes
    : [...changes, "+ a new order, in which the last match wins"];
}

function statements({ config: { permission = {}, examples, ...settings } }: ParsedFile): string[] {
  const show = JSON.stringify;
  const rules = Object.entries(permission).flatMap(([surface, value]) => {
    if (typeof value === "string" || Object.keys(value).length === 0) return [`${surface}: ${show(value)}`];
    return Object.entries(value).map(([pattern, rule]) => `${surface} ${show(pattern)}: ${show(rule)}`);
  });
  return [
    ...Object.entries(settings).map(([key, value]) => `${key}: ${show(value)}`),
    ...rules,
    ...(examples ?? []).map((example) => `example: ${show(example)}`),
  ];
}
