import type { Analysis, PathUse, Word } from "@pi-permissions/bash-access-intent";
import type { Trace } from "./sandbox.ts";

const READING = ["read", "edit", "unknown"];
const WRITING = ["write", "overwrite", "edit", "unknown"];

/** What bash did that the analysis neither predicted nor called unresolved. */
export function silentMisses(analysis: Analysis, { runs, reads, writes }: Trace): string[] {
  if (analysis.unresolved.length > 0) return [];
  const { commands, paths } = analysis;
  const unseen = (files: readonly string[], uses: string[]) =>
    files.filter((file) => !paths.some((path) => uses.includes(path.use) && covers(path, file)));
  const spellings = commands.flatMap(({ words, aliases }) => [words, ...aliases]);
  return [
    ...runs
      .filter((run) => !spellings.some((words) => fits(words, run)))
      .map((run) => `ran ${JSON.stringify(run)}`),
    ...unseen(reads, READING).map((file) => `read ${file}`),
    ...unseen(writes, WRITING).map((file) => `wrote ${file}`),
    ...(writes.length > 0 && commands.every(({ readOnly }) => readOnly) ? ["wrote, though read-only"] : []),
  ];
}

/** The policy that the gate is fuzzed under. */
export const PERMISSION = {
  "*": "allow",
  bash: { "*": "allow", "rm *": "deny" },
  path: { "*.env": "deny" },
  external_directory: "ask",
};

/** Whether bash did something that `PERMISSION` does not allow. */
export function breaksPolicy({ runs, reads, writes }: Trace, project: string): boolean {
  const isGuarded = (file: string) => file.endsWith(".env") || !file.startsWith(`${project}/`);
  return runs.some(([program]) => program === "rm") || [...reads, ...writes].some(isGuarded);
}

function covers({ target, recursive }: PathUse, file: string): boolean {
  if (target.kind === "known")
    return file === target.real || (recursive && file.startsWith(`${target.real}/`));
  // A path that may be anywhere is never passed in silence, whatever it ends in.
  if (target.root === undefined) return true;
  return file.startsWith(`${target.root}/${target.prefix}`) && (recursive || file.endsWith(target.suffix));
}

/** Whether the predicted words can stand for the real ones. */
function fits(predicted: readonly Word[], real: readonly string[]): boolean {
  let positions = new Set([0]);
  for (const word of predicted) positions = new Set([...positions].flatMap((at) => endsOf(word, real, at)));
  return positions.has(real.length);
}

function endsOf(word: Word, real: readonly string[], at: number): number[] {
  if (typeof word === "string") return real[at] === word ? [at + 1] : [];
  const isOne = (text: string | undefined) => text?.startsWith(word.prefix) && text.endsWith(word.suffix);
  if (!word.splits) return isOne(real[at]) ? [at + 1] : [];
  const ends = Array.from({ length: real.length - at + 1 }, (_, count) => at + count);
  return word.gap === "any"
    ? ends
    : ends.filter((end) => real.slice(at, end).every(isOne) || word.gap === "name");
}
