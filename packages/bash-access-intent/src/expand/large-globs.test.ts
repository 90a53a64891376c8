import { createPaths } from "@pi-permissions/path-canon";
import { expect, test } from "vitest";
import { scratch } from "../../../../testkit/index.ts";
import { loadAnalyser, withLargeGlobs } from "../index.ts";

const analyse = await loadAnalyser();

test("a large glob gives the same analysis in steps as at once, and can be aborted", async () => {
  // A directory costs as much as twenty entries.
  const files = Object.fromEntries(Array.from({ length: 600 }, (_, index) => [`d${index}/a.ts`, ""]));
  const world = scratch({
    files: { ...files, "d599/b.env": "", "~/away/c.env": "" },
    links: { out: "~/away" },
  });
  const run = (line, largeGlobs) => analyse(line, { paths: createPaths({ cwd: world.project }), largeGlobs });
  const rounds = {
    "cat d1/*": 1,
    "cat */*.env": 2,
    "shopt -s globstar; cat **/*.env */b.env; touch d1/new.env; cat */*.env": 4,
    [`cat ${"*/*.env ".repeat(18)}`]: 17,
  };
  for (const [line, expected] of Object.entries(rounds)) {
    let calls = 0;
    const inSteps = await withLargeGlobs((largeGlobs) => {
      calls++;
      return run(line, largeGlobs);
    });
    expect([inSteps, calls]).toEqual([run(line), expected]);
  }
  expect(run("cat */*.env").commands[0].words).toEqual(["cat", "d599/b.env", "out/c.env"]);
  const aborted = withLargeGlobs(
    (largeGlobs) => run("cat */*", largeGlobs),
    AbortSignal.abort(new Error("stop")),
  );
  await expect(aborted).rejects.toThrow("stop");
});
