/**
 * Passes the accepted version of each policy file to a subagent in another process. The files on disk are not enough,
 * because the command that starts the subagent may have just changed them.
 */
import { readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { adoptVersions, knownVersions } from "../config/acceptance.ts";
import { writeAtomically } from "../config/state.ts";
import { stateDirectoryOf } from "../config/state-directory.ts";
import { attempt, childrenOf } from "../disk.ts";
import type { Layout } from "../host/host.ts";
import { type Accepted, digestOf } from "./inheritance.ts";

const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

/** The longest text that is put in the environment: as a rule, and if it cannot be saved in a file. */
const LONGEST_INLINE = 1000;
const LONGEST_UNSAVED = 50_000;

/** Returns a function that gives the versions as they are now. It does real work only when they have changed. */
export function trackAccepted(layout: Layout): () => Accepted {
  let last: { versions: readonly unknown[]; accepted: Accepted } | undefined;
  return () => {
    const sources = knownVersions();
    const versions = sources.flatMap((source) => source.versions.map(([, version]) => version));
    if (last?.versions.length !== versions.length || last.versions.some((one, at) => one !== versions[at]))
      last = { versions, accepted: save(JSON.stringify(sources), layout) };
    return last.accepted;
  };
}

function save(text: string, layout: Layout): Accepted {
  if (text.length <= LONGEST_INLINE) return { text };
  const digest = digestOf(text);
  const file = join(stateDirectoryOf(layout), "inherited", `${digest}.json`);
  try {
    writeAtomically(file, text);
  } catch {
    if (text.length <= LONGEST_UNSAVED) return { text };
  }
  for (const { name } of childrenOf(dirname(file))) {
    const other = join(dirname(file), name);
    attempt(() => Date.now() - statSync(other).mtimeMs > KEPT_MS && rmSync(other));
  }
  return { file, digest };
}

/** Makes the parent's versions those of this process. Returns the reason if it cannot. */
export function adoptAccepted(accepted: Accepted): string | undefined {
  const text =
    "text" in accepted ? accepted.text : (attempt(() => readFileSync(accepted.file, "utf8")) ?? "");
  if ("file" in accepted && digestOf(text) !== accepted.digest)
    return `the policy that this subagent inherited is damaged or missing in ${accepted.file}`;
  adoptVersions(JSON.parse(text));
  return undefined;
}
