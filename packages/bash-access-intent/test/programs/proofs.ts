/** Generates commands from a row's own options, and compares a proven one with what the real program does. */
import { join, relative } from "node:path";
import { contains, createPaths } from "@pi-permissions/path-canon";
import * as fc from "fast-check";
import type { ScratchWorld } from "../../../../testkit/world.ts";
import { type Analysis, loadAnalyser, type PathUse, passesFilter } from "../../src/index.ts";
import { compileGrammar, NUMBER, type Option } from "../../src/programs/grammar.ts";
import type { Row } from "../../src/programs/row.ts";
import { ARCHIVES, type Canaries, ENVIRONMENT, PATHS } from "./canaries.ts";

const analyse = await loadAnalyser();

/** Words that are a valid pattern, script or count for many programs. */
const TEXTS = ["word", "1", "2", ".", "p", "e", "aux", "cat", "HEAD", "*.env", "{print}", "+%s"];

/** The options of the kind `without` are left out, because they cancel the proof that is tested. */
export function generateCommands(
  lead: readonly string[],
  row: Row,
  without: "unsafe" | "opaque" = "unsafe",
): fc.Arbitrary<string[]> {
  const takesArchives = /z|tar|cat$/.test(lead[0] ?? "");
  const path = fc.constantFrom(...PATHS, ...(takesArchives ? [...ARCHIVES, ...ARCHIVES] : []));
  const value = fc.oneof(fc.constantFrom("1", "2"), fc.constantFrom(...TEXTS), path);
  const listed = [...compileGrammar(row.options ?? "").options].filter(([, option]) => !option[without]);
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
function covers(
  world: ScratchWorld,
  { use, target, recursive, filter = {} }: PathUse,
  source: string,
): boolean {
  if (use === "inspect" || source === ENVIRONMENT) return false;
  if (target.kind === "partial") return true;
  // The file outside the project is reached only through the link in `src`.
  const file = world.path(source.startsWith("~/") && filter.followsLinks ? "src/away/note" : source);
  if (file === target.real) return true;
  const names = relative(target.real, file).split("/");
  const isReached = names.every((name, at) => passesFilter(filter, name, at < names.length - 1));
  return recursive && names[0] !== ".." && isReached;
}

function analyseWords({ world }: Canaries, words: readonly string[]): Analysis {
  const line = words.map((word) => `'${word}'`).join(" ");
  return analyse(line, { paths: createPaths({ cwd: world.project, home: world.home }) });
}

/** The changes that a command made and the analysis did not report. Undefined if it is not proven to change only files. */
export function unreportedChanges(canaries: Canaries, words: readonly string[]): string[] | undefined {
  const { commands, paths } = analyseWords(canaries, words);
  if (!commands.every(({ changesOnlyFiles }) => changesOnlyFiles)) return undefined;
  const reports = ({ use, target, recursive }: PathUse, file: string): boolean =>
    use !== "read" &&
    use !== "inspect" &&
    target.kind === "known" &&
    (target.real === file || (recursive && contains(target.real, file)));
  return canaries
    .run(words)
    .changed.filter((name) => !paths.some((use) => reports(use, join(canaries.world.home, name))))
    .map((name) => `${words.join(" ")}: changed ${name}`);
}

/** What a proven command did that the analysis rules out. Undefined if the command is not proven. */
export function faultsOf(canaries: Canaries, words: readonly string[]): string[] | undefined {
  const { world } = canaries;
  const analysis = analyseWords(canaries, words);
  if (analysis.unresolved.length > 0 || !analysis.commands.every(({ readOnly }) => readOnly))
    return undefined;
  const { changed, shown } = canaries.run(words);
  const leaks = [...shown].flatMap(([source, lines]) => {
    const uses = analysis.paths.filter((use) => covers(world, use, source));
    if (uses.length === 0) return `showed ${source}`;
    const isNamed = lines.every((text) => new RegExp(`^[^ :]*${source.split("/").at(-1)}[:-]`).test(text));
    return isNamed || uses.some(({ namesFiles }) => !namesFiles) ? [] : `showed ${source} without its name`;
  });
  return [...changed.map((name) => `changed ${name}`), ...leaks].map(
    (fault) => `${words.join(" ")}: ${fault}`,
  );
}
