import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { grantTable, TABLE_FILE } from "./grant-table.ts";

test("policy-core's table matches the rows (to update it, run scripts/grant-table.ts)", () => {
  expect(JSON.parse(readFileSync(TABLE_FILE, "utf8"))).toEqual(grantTable());
});
