/**
 * Git keeps each branch's upstream in the repository's config, and replaces that file to change it. So a line that
 * only runs git's work on branches may write the file, and any other change to it is taken back.
 */
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Guard } from "@pi-permissions/sandbox";
import { findRepository } from "../access/git-repository.ts";
import { settingsIn } from "../access/git-settings.ts";
import type { Assessment } from "../assessment.ts";
import { canonical, textOf } from "../disk.ts";
import type { Draft } from "./draft.ts";

/** A URL in place of a remote's name would send a later push elsewhere. */
const UPSTREAM = /^branch\.(?:remote=[\w.-]+|merge=.*|rebase=true)$/;

/** A config that a call may write, as it was before. */
export interface OpenConfig {
  readonly guard: Guard;
  readonly settings: readonly string[];
}

/** Without the names of branches, so that a renamed branch has the same settings. */
function settingsOf(file: string): string[] | undefined {
  return settingsIn(file)?.map(([name, value]) => `${name.replace(/^branch\..*\./, "branch.")}=${value}`);
}

/** Call this last, because it lifts the protection of each config. */
export function openConfigs(draft: Draft, { containment }: Assessment): OpenConfig[] {
  const directories = (containment?.kind === "contained" && containment.gitTracksIn) || [];
  const repositories = new Set(directories.flatMap((one) => findRepository(one)?.commonDirectory ?? []));
  return [...repositories].flatMap((repository) => {
    const path = join(repository, "config");
    const [text, settings] = [textOf(path), settingsOf(path)];
    const canOpen = canonical(path) === path && draft.at(repository) === "write" && draft.at(path) === "read";
    if (text === undefined || !settings || !canOpen) return [];
    const guard: Guard = { kind: "text", path, text };
    draft.lift(path);
    draft.guard(guard);
    return { guard, settings };
  });
}

export function changedOnlyBranches({ guard: { path }, settings }: OpenConfig): boolean {
  const now = canonical(path) === path ? settingsOf(path) : undefined;
  const others = (all: readonly string[]): string[] => all.filter((one) => !one.startsWith("branch."));
  return (
    now !== undefined &&
    isDeepStrictEqual(others(now), others(settings)) &&
    now.every((one) => settings.includes(one) || UPSTREAM.test(one))
  );
}
