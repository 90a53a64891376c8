/**
 * Holds each proving row against the real program. Commands are generated from the row's own options, and one
 * that the analysis proves must write nothing, start no other program and show only files that are reported as read.
 *
 * `PROOF_RUNS=300` is the long mode, and `PROOF_SEED` picks other commands. To try another implementation of a
 * program, put it first on `PATH`.
 */
import { relative } from "node:path";
import { createPaths } from "@pi-permissions/path-canon";
import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { loadAnalyser, type PathUse, passesFilter } from "../../src/index.ts";
import { compile, NUMBER, type Option } from "../../src/programs/grammar.ts";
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
import { ARCHIVES, createCanaries, ENVIRONMENT, PATHS } from "./canaries.ts";

const RUNS = Number(process.env.PROOF_RUNS ?? 6);
const SEED = Number(process.env.PROOF_SEED ?? 1);

/** These may look up a name, reach a host or a daemon's socket, act as another user, or only wait. */
const SKIPPED = new Set([
  ...rowsByName({ ...GH, ...NETWORK, ...HTTP, ...SERVICES, ...CONTAINERS, ...KUBERNETES, ...CLOUD }).keys(),
  ..."hostname lsof netstat ss who w tmux crontab sudo doas pkexec run0 su runuser sg rtk sleep".split(" "),
  ..."ls-remote fetch remote submodule lfs".split(" "),
]);

const analyse = await loadAnalyser();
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

/** Words that are a valid pattern, script or count for many programs. */
const TEXTS = ["word", "1", "2", ".", "p", "e", "aux", "cat", "HEAD", "*.env", "{print}", "+%s"];

function commands(lead: readonly string[], row: Row): fc.Arbitrary<string[]> {
  const takesArchives = /z|tar|cat$/.test(lead[0] ?? "");
  const path = fc.constantFrom(...PATHS, ...(takesArchives ? [...ARCHIVES, ...ARCHIVES] : []));
  const value = fc.oneof(fc.constantFrom("1", "2"), fc.constantFrom(...TEXTS), path);
  const listed = [...compile(row.options ?? "").options].filter(([, option]) => !option.unsafe);
  const spelt = ([name, { values, optional }]: [string, Option]): fc.Arbitrary<string[]> => {
    if (values.length === 0) return fc.constant([name === NUMBER ? "-3" : name]);
    const given = fc.array(value, { minLength: values.length, maxLength: values.length });
    const joint = name.startsWith("--") ? "=" : "";
    const glued = given.map(([first, ...rest]) => [name + joint + first, ...rest]);
    return fc.oneof(glued, optional ? fc.constant([name]) : given.map((words) => [name, ...words]));
  };
  const option = listed.length > 0 ? fc.constantFrom(...listed).chain(spelt) : fc.constant([]);
  const options = fc.tuple(fc.array(option, { maxLength: 3 }), fc.boolean());
  const first = fc.oneof(fc.constantFrom("word", ".", "p"), fc.constantFrom(...TEXTS)).map((text) => [text]);
  const operands = fc.tuple(fc.oneof(fc.constant([]), first), fc.array(path, { maxLength: 2 }));
  const late = fc.oneof(fc.constant([]), fc.constant([]), option);
  return fc
    .tuple(options, operands, late)
    .map(([[early, clusters], words, last]) => [
      ...lead,
      ...(clusters ? clustered(early) : early.flat()),
      ...words.flat(),
      ...last,
    ]);
}

/** Joins the short options into one word, and puts their values after it. */
function clustered(options: readonly string[][]): string[] {
  const isShort = ([name = ""]: string[]): boolean => /^-[^-]$/.test(name);
  const short = options.filter(isShort);
  const cluster = short.length > 0 ? [`-${short.map(([name = ""]) => name.slice(1)).join("")}`] : [];
  return [
    ...cluster,
    ...short.flatMap((words) => words.slice(1)),
    ...options.filter((words) => !isShort(words)).flat(),
  ];
}

/** Whether a use reports that the content of a file is read. */
function covers({ use, target, recursive, filter = {} }: PathUse, source: string): boolean {
  if (use === "inspect" || source === ENVIRONMENT) return false;
  if (target.kind === "partial") return true;
  // The file outside the project is reached only through the link in `src`.
  const file = world.path(source.startsWith("~/") && filter.followsLinks ? "src/away/note" : source);
  if (file === target.real) return true;
  const names = relative(target.real, file).split("/");
  const isReached = names.every((name, at) => passesFilter(filter, name, at < names.length - 1));
  return recursive && names[0] !== ".." && isReached;
}

/** What a proven command did that the analysis rules out. Undefined if the command is not proven. */
function faultsOf(words: readonly string[]): string[] | undefined {
  const line = words.map((word) => `'${word}'`).join(" ");
  const analysis = analyse(line, { paths: createPaths({ cwd: world.project, home: world.home }) });
  if (analysis.unresolved.length > 0 || !analysis.commands.every(({ readOnly }) => readOnly))
    return undefined;
  const { changed, shown } = canaries.run(words);
  const leaks = [...shown].flatMap(([source, lines]) => {
    const uses = analysis.paths.filter((use) => covers(use, source));
    if (uses.length === 0) return `showed ${source}`;
    const isNamed = lines.every((text) => new RegExp(`^[^ :]*${source.split("/").at(-1)}[:-]`).test(text));
    return isNamed || uses.some(({ namesFiles }) => !namesFiles) ? [] : `showed ${source} without its name`;
  });
  return [...changed.map((name) => `changed ${name}`), ...leaks].map(
    (fault) => `${words.join(" ")}: ${fault}`,
  );
}

const installed = Object.fromEntries(
  [...rowsByName({ ...GENERAL, ...INTERPRETERS })]
    .filter(([name, row]) => (row.readOnly || row.subcommands) && canaries.isInstalled(name))
    .map(([name, row]) => [name, { ...row, byName: {} }]),
);

for (const { lead, row } of provingRows(installed)) {
  test(`${lead.join(" ")} does only what its proof says`, { timeout: 60_000 + RUNS * 1000 }, async () => {
    const samples = await fc.sample(commands(lead, row), { seed: SEED, numRuns: RUNS });
    const distinct = new Map(samples.map((words) => [words.join(" "), words]));
    expect([...distinct.values()].flatMap((words) => faultsOf(words) ?? [])).toEqual([]);
  });
}

test("the canaries notice a write, a program that ran, a file that was shown and the environment", () => {
  const { changed, shown } = canaries.run(["sh", "-c", "echo >> a.txt; run; cat conf/prod.env; env"]);
  expect([changed.toSorted(), [...shown.keys()]]).toEqual([
    ["project/a.txt", "project/ran"],
    ["conf/prod.env", ENVIRONMENT],
  ]);
});
