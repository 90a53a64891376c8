/** Finds where a git command's remotes lead. */
import type { RepositoryUse } from "@pi-permissions/bash-access-intent";
import { canonical, exists } from "../disk.ts";
import type { Repository } from "./repository.ts";
import { type GitConfig, pathFrom } from "./settings.ts";

export function isOverSsh(url: string): boolean {
  return /^(?:[a-z+]*ssh[a-z+]*:\/\/|[^/:]+:(?!\/\/|:))/i.test(url);
}

/** The URLs of these remotes, or of all remotes, after `insteadOf` has rewritten them. */
export function urlsOf(
  remotes: readonly string[],
  config: GitConfig,
  key: "url" | "pushurl" = "url",
): string[] {
  const isWanted = (name: string): boolean =>
    remotes.length === 0
      ? name.startsWith("remote.") && name.endsWith(`.${key}`)
      : remotes.some((one) => name === `remote.${one}.${key}`);
  return config.settings.filter(({ name }) => isWanted(name)).map(({ value }) => rewritten(value, config));
}

function rewritten(url: string, { settings }: GitConfig): string {
  const [rewrite] = settings
    .filter(({ name, value }) => /^url\..*\.insteadof$/s.test(name) && url.startsWith(value))
    .sort((a, b) => b.value.length - a.value.length);
  return rewrite
    ? rewrite.name.slice("url.".length, -".insteadof".length) + url.slice(rewrite.value.length)
    : url;
}

/** The real directories on this machine that a push may go to. `undefined` stands for one that is not known. */
export function localTargetsOf(
  { pushesTo, directory = "/" }: RepositoryUse,
  { repository, config }: { readonly repository: Repository | undefined; readonly config: GitConfig },
  home: string,
): (string | undefined)[] {
  if (!pushesTo) return [];
  const names = pushesTo.filter((word) => typeof word === "string");
  if (names.length < pushesTo.length) return [undefined];
  // A word that is not the name of a remote is a URL.
  const given = names
    .filter((name) => urlsOf([name], config).length === 0)
    .map((url) => rewritten(url, config));
  return [...urlsOf(names, config), ...urlsOf(names, config, "pushurl"), ...given].flatMap((url) => {
    // Git decodes escapes in a `file:` URL, and ignores its host.
    if (url.startsWith("file://") && !/^file:\/\/\/[^%]*$/.test(url)) return [undefined];
    const written = url.replace(/^file:\/\//, "").replace(/(?<=[^/])\/+$/, "");
    if (/^[^/]*:/.test(written)) return [];
    const path = pathFrom(repository?.top ?? directory, written, home);
    return path === undefined ? [undefined] : [path, ...[`${path}.git`].filter(exists)].map(canonical);
  });
}
