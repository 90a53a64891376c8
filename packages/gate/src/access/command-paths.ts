/** Where a command's path arguments really lead, for the rules on `bash` that name a directory. */
import type { PathUse, Use } from "@pi-permissions/bash-access-intent";
import type { Paths } from "@pi-permissions/path-canon";
import type { CommandPath, Word } from "@pi-permissions/policy-core";

const CHANGES: Readonly<Partial<Record<Use, CommandPath["change"]>>> = {
  write: "write",
  overwrite: "write",
  edit: "write",
  move: "remove",
  delete: "remove",
};

/** Each path that the command uses, and each directory that its spelling passes through. */
export function commandPaths(
  { words, cwd }: { readonly words: readonly Word[]; readonly cwd: string | undefined },
  uses: readonly PathUse[],
  paths: Paths,
): CommandPath[] {
  const found: CommandPath[] = [];
  const seen = new Set<string>();
  const addDirectories = (spelling: string, from: string | undefined, use: Use): void => {
    for (const written of directoriesIn(spelling)) {
      if (seen.has(written)) continue;
      seen.add(written);
      const real = paths.resolve(written, from);
      const exists = real.kind === "resolved" && real.entry === "directory";
      // To a program that is not known, `topic/a` is a name unless there is such a directory.
      if (use !== "unknown" || exists || /^\.{0,2}\//.test(written))
        found.push({ written, real: real.path, change: CHANGES[use] && "write" });
    }
  };
  for (const { use, target } of uses) {
    if (target.kind !== "known") continue;
    found.push({ written: target.written, real: target.real, change: CHANGES[use] });
    addDirectories(target.written, target.from, use);
  }
  const partial = uses.find(({ target }) => target.kind === "partial");
  for (const word of words) {
    if (partial && typeof word !== "string") addDirectories(word.prefix, cwd, partial.use);
  }
  return found;
}

/** No rule names a deeper directory, and each one costs a lookup. */
const MAX_DEPTH = 32;

function directoriesIn(spelling: string): string[] {
  const parts = spelling.split("/", MAX_DEPTH + 1).slice(0, -1);
  return parts.map((_, at) => `${parts.slice(0, at + 1).join("/")}/`);
}
