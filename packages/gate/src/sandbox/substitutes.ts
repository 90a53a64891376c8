/**
 * Keeps git working beside hidden files. A command sees a tracked one as it is in git's index, which is no more than
 * git would show it anyway. Git ignores the others, because it fails on a file that it cannot add.
 */
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { contains, decodePath, encodePath } from "@pi-permissions/path-canon";
import { type Git, openGit } from "@pi-permissions/recovery";
import type { Plan } from "@pi-permissions/sandbox";
import type { CallContext } from "../access/context.ts";
import { digest } from "../config/state.ts";
import { newToken } from "../config/token.ts";
import { attempt, canonical, lstatOf, textOf } from "../disk.ts";
import type { Repository } from "../git/repository.ts";
import { ignorePatternFor } from "../git/repository.ts";
import type { Draft } from "./draft.ts";

export type Substitute = NonNullable<Plan["substitutes"]>[number];

type FindSubstitutes = (
  repositories: readonly Repository[],
  draft: Draft,
  context: CallContext,
) => Promise<Substitute[]>;

const TIME_LIMIT_MS = 10_000;
const LARGEST_FILE = 1024 * 1024;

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
    const index = lstatOf(join(repository.gitDirectory, "index"));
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
      if (!mode || !id || !name) continue;
      const [path, source] = [join(repository.top, name), join(store, `${id}-${mode}`)];
      if (!existsSync(source)) save(source, await blobOf(git, id, path), Number.parseInt(mode, 8));
      found.push({ path, source });
    }
    known.set(repository.top, { key, found });
    return found;
  };

  return async (repositories, draft, context) => {
    const { hidden } = draft.lists();
    const all = repositories.map(async (repository) => {
      const { top, commonDirectory } = repository;
      const names = hidden.filter((path) => contains(top, path)).map((path) => relative(top, path) || ".");
      // If git fails, the files stay hidden.
      const tracked = await findIn(repository, names, context).catch(() => []);
      const list = join(commonDirectory, "info/exclude");
      const ignored = names.length > 0 && draft.at(list) === "write" ? withIgnored(list, names, store) : [];
      return [...tracked.filter(({ path }) => draft.at(path) === "none"), ...ignored];
    });
    const found = (await Promise.all(all)).flat().filter(({ path }) => lstatOf(path)?.isFile());
    // The worktrees of a repository share one list. The project's own comes first.
    return found.filter(({ path }, index) => found.findIndex((other) => other.path === path) === index);
  };
}

/** A substitute for a repository's own list of ignored files, with these names added. */
function withIgnored(list: string, names: readonly string[], store: string): Substitute[] {
  // Through a link, the copy could hold the content of a hidden file.
  if (canonical(list) !== list) return [];
  return withLines(list, [textOf(list) ?? "", ...names.map(ignorePatternFor)], store);
}

/** A substitute that has these lines, unless it cannot be stored. */
export function withLines(path: string, lines: readonly string[], store: string): Substitute[] {
  const text = [...lines, ""].join("\n");
  const source = join(store, `text-${digest(text)}`);
  attempt(() => existsSync(source) || save(source, encodePath(text), 0o644));
  return existsSync(source) ? [{ path, source }] : [];
}

/** The file at `path` usually has the blob's content, which saves starting git for it. */
async function blobOf(git: Git, id: string, path: string): Promise<Buffer> {
  const content = contentOf(path) ?? Buffer.alloc(0);
  const hash = createHash(id.length === 40 ? "sha1" : "sha256").update(`blob ${content.length}\0`);
  return hash.update(content).digest("hex") === id ? content : git.run(["cat-file", "blob", id]);
}

/** The content of a regular file of modest size. */
export function contentOf(path: string): Buffer | undefined {
  const stats = lstatOf(path);
  if (!stats?.isFile() || stats.size > LARGEST_FILE) return undefined;
  return attempt(() => readFileSync(encodePath(path)));
}

/** Another session may be using the same file, so it appears whole or not at all. */
function save(file: string, content: string | Buffer, mode: number): void {
  const staged = `${file}.${newToken()}`;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(staged, content, { mode });
  renameSync(staged, file);
}
