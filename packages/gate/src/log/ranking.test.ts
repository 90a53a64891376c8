import { expect, test } from "vitest";
import { createRanking } from "./ranking.ts";

test("a frequent item outlasts any number of rare ones, of which few are kept", () => {
  const ranking = createRanking<{ key: string; count: number }>();
  for (let index = 0; index < 20_000; index++) {
    const key = index % 100 === 0 ? "frequent" : String(index);
    ranking.count(key, { key, count: 0 });
  }
  expect(ranking.top(1)).toEqual([{ key: "frequent", count: 200 }]);
  expect(ranking.top(Infinity).length).toBeLessThanOrEqual(4000);
});
