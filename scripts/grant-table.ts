/** policy-core may not import the programs' rows, so this copies what they say about grants into it. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { rowsByName } from "../packages/bash-access-intent/src/programs/row.ts";
import { DEVELOPMENT, GENERAL, GRANT_ONLY } from "../packages/bash-access-intent/src/programs/table.ts";

export const TABLE_FILE = join(import.meta.dirname, "../packages/policy-core/src/grants/programs.json");

/** One entry for each kind of grant. Every field but `words` is a regular expression. */
export function grantTable(): object[] {
  const named = [...rowsByName({ ...GENERAL, ...DEVELOPMENT })].map(
    ([name, row]) => [name.replaceAll(".", "\\."), row] as const,
  );
  const entries = [...named, ...rowsByName(GRANT_ONLY)].flatMap(([name, { grant }]) => {
    if (typeof grant !== "object") return grant === undefined ? [] : { name, fields: { words: grant } };
    const groups = grant.groups.replaceAll(" ", "|");
    const runsWith = grant.runsWith?.replaceAll(" ", "|");
    return { name, fields: { words: 2, groups, exactWith: grant.exactWith?.source, runsWith } };
  });
  return [...Map.groupBy(entries, ({ fields }) => JSON.stringify(fields))].map(([fields, alike]) => ({
    programs: alike.map(({ name }) => name).join("|"),
    ...JSON.parse(fields),
  }));
}

if (import.meta.main) writeFileSync(TABLE_FILE, `${JSON.stringify(grantTable(), null, 2)}\n`);
