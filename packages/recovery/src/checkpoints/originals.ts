/** Reads what a file held before a call, from the store or from git. */
import { join, relative, resolve, sep } from "node:path";
import { decodePath, yieldIfDue } from "@pi-permissions/path-canon";
import { type Git, joinNul, openGit, splitNul } from "../git.ts";
import { sha256 } from "./disk-view.ts";
import type { Change, FileState } from "./format.ts";
import type { CheckpointContext } from "./snapshot.ts";

/**
 * A file's state from before a call. A reference to git's copy has been replaced by the file or link itself, or by
 * an `uncovered` state that says why it cannot be read.
 */
export interface Original {
  readonly state: Exclude<FileState, { kind: "git" }>;
  readonly content?: Buffer | undefined;
  /** An undo cannot write it, but the user can with a git command. */
  readonly isInGit?: boolean;
}

type FromGit = Change & { readonly before: Extract<FileState, { kind: "git" }> };

/** Only this many files are in memory at a time. */
const BATCH = 200;

/** Yields the original of each change, in no particular order. Throws if the store is damaged. */
export async function* originalsOf(
  changes: readonly Change[],
  { store, settings }: CheckpointContext,
): AsyncGenerator<[Change, Original]> {
  const inGit: FromGit[] = [];
  for (const change of changes) {
    const { before } = change;
    await yieldIfDue();
    if (before.kind === "git") inGit.push(change as FromGit);
    else
      yield [
        change,
        { state: before, content: before.kind === "file" ? store.readObject(before.hash) : undefined },
      ];
  }
  for (const [gitDirectory, group] of Map.groupBy(inGit, ({ before }) =>
    resolve(settings.project, before.gitDirectory),
  )) {
    // The work tree of a submodule may be gone, while its history is still there.
    const top = resolve(settings.project, group[0]?.before.top ?? "");
    const opening = openGit({ top, gitDirectory }, settings).catch(() =>
      openGit({ top: gitDirectory, gitDirectory }, settings),
    );
    const nameOf = (path: string): string => relative(top, join(settings.project, path)).replaceAll(sep, "/");
    const git = await opening.catch(() => undefined);
    for (let start = 0; start < group.length; start += BATCH)
      yield* fromGit(group.slice(start, start + BATCH), git, nameOf);
  }
}

async function* fromGit(
  changes: readonly FromGit[],
  git: Git | undefined,
  nameOf: (path: string) => string,
): AsyncGenerator<[Change, Original]> {
  const blobs = git
    ? await readBlobs(
        changes.map(({ before }) => before.blob),
        git,
      )
    : [];
  const filtered = git
    ? await filteredAmong(
        changes.map(({ path }) => nameOf(path)),
        git,
      )
    : new Set();
  for (const [index, change] of changes.entries()) {
    const { mode, blob } = change.before;
    const [name, raw] = [nameOf(change.path), blobs[index]];
    await yieldIfDue();
    if (!git || !raw) yield [change, unavailable("git no longer has its content")];
    else if (mode === undefined) yield [change, { state: { kind: "link", target: decodePath(raw) } }];
    else {
      const content = filtered.has(name) ? undefined : await asOnDisk(raw, name, change.before, git);
      const [path, quoted] = [change.path, name].map((text) => `'${text.replaceAll("'", "'\\''")}'`);
      const command = `git cat-file --filters --path=${quoted} ${blob} > ${path}`;
      yield [
        change,
        content
          ? { state: { kind: "file", mode, hash: sha256(content) }, content }
          : {
              ...unavailable(`git keeps it in another form, and this brings it back: ${command}`),
              isInGit: true,
            },
      ];
    }
  }
}

function unavailable(why: string): Original {
  return { state: { kind: "uncovered", why, stamp: "" } };
}

/** A blob that is missing gives undefined. */
async function readBlobs(ids: readonly string[], git: Git): Promise<(Buffer | undefined)[]> {
  const output = await git.run(["cat-file", "--batch"], { input: Buffer.from(`${ids.join("\n")}\n`) });
  let at = 0;
  return ids.map(() => {
    const start = output.indexOf("\n", at) + 1;
    const [, type, size] = output.toString("latin1", at, start).trim().split(" ");
    at = type === "blob" ? start + Number(size) + 1 : start;
    return type === "blob" ? output.subarray(start, at - 1) : undefined;
  });
}

/** The names that go through a filter, such as LFS. Only the filter's program could give their content back. */
async function filteredAmong(names: readonly string[], git: Git): Promise<Set<string>> {
  const fields = splitNul(
    await git.run(["check-attr", "-z", "--stdin", "filter"], { input: joinNul(names) }),
  );
  const isDefined = (filter: string): boolean =>
    git.settings.some((setting) => setting.startsWith(`filter.${filter}.`));
  return new Set(names.filter((_, index) => isDefined(fields[3 * index + 2] ?? "")));
}

/**
 * With git's line-end rules, a file counts as unchanged whether it has LF or CRLF. Its size on disk tells which
 * it had. Returns undefined if neither fits.
 */
async function asOnDisk(
  raw: Buffer,
  name: string,
  { size, blob }: FromGit["before"],
  git: Git,
): Promise<Buffer | undefined> {
  if (raw.length === size || raw.length === 0) return raw;
  const converted = await git.run(["cat-file", "--filters", `--path=${name}`, blob]);
  const withCrlf = Buffer.from(raw.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1");
  return [converted, withCrlf].find(({ length }) => length === (size ?? length));
}
