/**
 * Holds each proving row against the real program. Commands are generated from the row's own options, and one
 * that the analysis proves must write nothing, start no other program and show only files that are reported as read.
 *
 * `PROOF_RUNS=300` is the long mode, and `PROOF_SEED` picks other commands. To try another implementation of a
 * program, put it first on `PATH`.
 */
import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { type Row, rowsByName, type Table } from "../../src/programs/row.ts";
import { CLOUD } from "../../src/programs/rows/cloud.ts";
import { CONTAINERS } from "../../src/programs/rows/containers.ts";
import { GH } from "../../src/programs/rows/gh.ts";
import { HTTP } from "../../src/programs/rows/http.ts";
import { INTERPRETERS } from "../../src/programs/rows/interpreters.ts";
import { KUBERNETES } from "../../src/programs/rows/kubernetes.ts";
import { NETWORK } from "../../src/programs/rows/network.ts";
import { SERVICES } from "../../src/programs/rows/services.ts";
import { GENERAL } from "../../src/programs/table.ts";
import { createCanaries, ENVIRONMENT } from "./canaries.ts";
import { faultsOf, generateCommands, unreportedChanges } from "./proofs.ts";

const RUNS = Number(process.env.PROOF_RUNS ?? 6);
const SEED = Number(process.env.PROOF_SEED ?? 1);

/** These may look up a name, reach a host or a daemon's socket, act as another user, or only wait. */
const SKIPPED = new Set([
  ...rowsByName({ ...GH, ...NETWORK, ...HTTP, ...SERVICES, ...CONTAINERS, ...KUBERNETES, ...CLOUD }).keys(),
  ..."hostname lsof netstat ss who w tmux workmux crontab sudo doas pkexec run0 su runuser sg rtk sleep".split(
    " ",
  ),
  ..."ls-remote fetch remote submodule lfs".split(" "),
]);

const canaries = createCanaries();
const { world } = canaries;
afterAll(world.remove);

function provingRows(table: Table, lead: readonly string[] = []): { lead: string[]; row: Row }[] {
  return [...rowsByName(table)].flatMap(([name, row]) => {
    if (name === "*" || SKIPPED.has(name)) return [];
    const words = [...lead, name];
    return [...(row.readOnly ? [{ lead: words, row }] : []), ...provingRows(row.subcommands ?? {}, words)];
  });
}

const installed = Object.fromEntries(
  [...rowsByName({ ...GENERAL, ...INTERPRETERS })]
    .filter(([name, row]) => (row.readOnly || row.subcommands) && canaries.isInstalled(name))
    .map(([name, row]) => [name, { ...row, byName: {} }]),
);

for (const { lead, row } of provingRows(installed)) {
  test(`${lead.join(" ")} does only what its proof says`, { timeout: 60_000 + RUNS * 1000 }, async () => {
    const samples = await fc.sample(generateCommands(lead, row), { seed: SEED, numRuns: RUNS });
    const distinct = new Map(samples.map((words) => [words.join(" "), words]));
    expect([...distinct.values()].flatMap((words) => faultsOf(canaries, words) ?? [])).toEqual([]);
  });
}

// Programs that set modes are left out, because an ordinary user could then not put the project back.
const CHANGERS = "cp mv rm rmdir ln touch truncate tee sed sort uniq".split(" ");

test.each(CHANGERS)(
  "%s changes only the files that are reported",
  { timeout: 60_000 + RUNS * 1000 },
  async (name) => {
    const commands = generateCommands([name], rowsByName(GENERAL).get(name) ?? {}, "opaque");
    const samples = await fc.sample(commands, { seed: SEED, numRuns: RUNS * 2 });
    expect(samples.flatMap((words) => unreportedChanges(canaries, words) ?? [])).toEqual([]);
  },
);

test("the canaries notice a write, a program that ran, a file that was shown and the environment", () => {
  const { changed, shown } = canaries.run(["sh", "-c", "echo >> a.txt; run; cat conf/prod.env; env"]);
  expect([changed.toSorted(), [...shown.keys()]]).toEqual([
    ["project/a.txt", "project/ran"],
    ["conf/prod.env", ENVIRONMENT],
  ]);
});
