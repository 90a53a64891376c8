/**
 * Git would take a hidden file that it tracks for changed or deleted. So a command sees the version in git's index,
 * which is no more than git would show it anyway.
 */
import { existsSync, lstatSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { contains, decodePath } from "@pi-permissions/path-canon";
import { type Git, openGit } from "@pi-permissions/recovery";
import type { Plan } from "@pi-permissions/sandbox";
import type { CallContext } from "../access/context.ts";
import type { Repository } from "../access/git-repository.ts";
import { newToken } from "../config/token.ts";
import { attempt } from "../disk.ts";

type Substitute = NonNullable<Plan["substitutes"]>[number];

export type FindSubstitutes = (
  repositories: readonly Repository[],
  hidden: readonly string[],
  context: CallContext,
) => Promise<Substitute[]>;

const TIME_LIMIT_MS = 10_000;

/** The mode, id and name of a regular file. In a conflict, stage 2 is the checked-out side. */
const INDEX_ENTRY = /^100(644|755) (\w+) [02]\t(.+)$/s;

/** The copies are kept in `store`, which no command may write. Git is asked again only if its index has changed. */
export function createSubstitutes(store: string): FindSubstitutes {
  const known = new Map<string, { readonly key: string; readonly found: Substitute[] }>();

  const findIn = async (
    repository: Repository,
    names: string[],
    context: CallContext,
  ): Promise<Substitute[]> => {
    const index = attempt(() => lstatSync(join(repository.gitDirectory, "index")));
    if (!index || names.length === 0) return [];
    const key = JSON.stringify([index.ino, index.ctimeMs, index.size, names]);
    const last = known.get(repository.top);
    if (last?.key === key && last.found.every(({ source }) => existsSync(source))) return last.found;

    const git = await openGit(repository, {
      env: { PATH: process.env.PATH, ...context.env },
      project: context.paths.realCwd,
      signal: AbortSignal.timeout(TIME_LIMIT_MS),
    });
    const listed = await git.run(["--literal-pathspecs", "ls-files", "-z", "--stage", "--", ...names]);
    const found: Substitute[] = [];
    for (const entry of decodePath(listed).split("\0")) {
      const [, mode, id, name] = INDEX_ENTRY.exec(entry) ?? [];
      if (mode && id && name)
        found.push({ path: join(repository.top, name), source: await copyOf(git, id, mode, store) });
    }
    known.set(repository.top, { key, found });
    return found;
  };

  return async (repositories, hidden, context) => {
    const all = repositories.map((repository) => {
      const names = hidden.filter((path) => contains(repository.top, path));
      const pathspecs = names.map((path) => relative(repository.top, path) || ".");
      // If git fails, the files stay hidden.
      return findIn(repository, pathspecs, context).catch(() => []);
    });
    return (await Promise.all(all)).flat().filter(({ path }) => attempt(() => lstatSync(path).isFile()));
  };
}

async function copyOf(git: Git, id: string, mode: string, store: string): Promise<string> {
  const copy = join(store, `${id}-${mode}`);
  if (existsSync(copy)) return copy;
  const staged = `${copy}.${newToken()}`;
  mkdirSync(store, { recursive: true, mode: 0o700 });
  writeFileSync(staged, await git.run(["cat-file", "blob", id]), { mode: Number.parseInt(mode, 8) });
  renameSync(staged, copy);
  return copy;
}
