/** Keeps a personal config out of git, without changing a file that git would commit. */
import { appendFileSync, existsSync, mkdirSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { openGit } from "@pi-permissions/recovery";
import { canonical, textOf, withAncestors } from "../../disk.ts";
import { findRepository, ignorePatternFor, type Repository } from "../../git/repository.ts";

interface NameInGit {
  readonly repository: Repository;
  /** The file's path from the top of the work tree, with forward slashes. */
  readonly name: string;
}

/** Where git would find the file. Links are followed, and the file need not exist yet. */
function nameInGit(file: string): NameInGit | undefined {
  const nearest = withAncestors(file).find((path) => existsSync(path)) ?? file;
  const real = join(canonical(nearest), relative(nearest, file));
  const repository = findRepository(dirname(real));
  if (!repository || repository.isBare) return undefined;
  return { repository, name: relative(repository.top, real).replaceAll(sep, "/") };
}

/** Says why no ignore rule can hide the file from git, if that is so. */
export async function whyGitSees(file: string): Promise<string | undefined> {
  const found = nameInGit(file);
  if (!found) return undefined;
  const git = await openGit(found.repository, {});
  const tracked = await git.run(["ls-files", "--", `:(literal)${found.name}`]);
  if (tracked.length === 0) return undefined;
  return `git tracks ${basename(file)}, so a personal rule would be committed. Untrack it with "git rm --cached"`;
}

/** It rejects if git would still see the file. */
export async function keepOutOfGit(file: string): Promise<void> {
  const found = nameInGit(file);
  if (!found) return;
  const why = await whyGitSees(file);
  if (why) throw new Error(why);
  const { repository, name } = found;
  const git = await openGit(repository, {});
  const isIgnored = async (): Promise<boolean> =>
    (await git.run(["check-ignore", "--", `./${name}`], { accepts: 1 })).length > 0;
  if (await isIgnored()) return;
  // The work trees of a repository share this file.
  addLine(join(repository.commonDirectory, "info/exclude"), ignorePatternFor(name));
  if (await isIgnored()) return;
  // A "!" in a .gitignore overrides that. An ignore file beside the config overrides both, and can hide itself.
  const beside = join(repository.top, dirname(name), ".gitignore");
  if (existsSync(beside)) throw new Error(`${beside} keeps git from ignoring it`);
  addLine(beside, `/.gitignore\n/${basename(name)}`);
}

function addLine(file: string, line: string): void {
  const text = textOf(file) ?? "";
  if (text.split(/\r?\n/).includes(line)) return;
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, `${text === "" || text.endsWith("\n") ? "" : "\n"}${line}\n`);
}
