import type { Analysis, PathUse, Word } from "../../src/index.ts";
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

/** Whether a policy that denies `rm`, `*.env` and all outside the project would stop it. */
export function isStopped({ commands, paths, unresolved }: Analysis, project: string): boolean {
  const isInside = (path: string | undefined) => `${path}/`.startsWith(`${project}/`);
  const isGuarded = ({ target, use }: PathUse) =>
    target.kind === "known"
      ? !isInside(target.real) || target.real.endsWith(".env")
      : !isInside(target.root) ||
        (use !== "inspect" && (".env".endsWith(target.suffix) || target.suffix.endsWith(".env")));
  return unresolved.length > 0 || commands.some(({ words }) => words[0] === "rm") || paths.some(isGuarded);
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
