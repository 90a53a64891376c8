/** Short ways to write policies and accesses, for a project at /home/dev/project on a disk with no links. */
import { createPaths, posix } from "@pi-permissions/path-canon";
import {
  type Access,
  type CommandAccess,
  createPolicy,
  type Direction,
  decide,
  type Grant,
  type Layer,
  type PartialPathAccess,
  type PartialWord,
  type Permission,
  type Policy,
  pathName,
  type Word,
} from "../src/index.ts";

export const SEEDED = { seed: 20_260_101, numRuns: 1500 };

export const paths = createPaths({
  cwd: "/home/dev/project",
  home: "/home/dev",
  flavour: posix,
  disk: (path) => ({ kind: /\.[a-z]+$/.test(path) ? "file" : "directory" }),
});

export function policyOf(...layers: (Permission | Layer)[]): Policy {
  const asLayer = (layer: Permission | Layer) =>
    ("permission" in layer ? layer : { scope: "global", permission: layer }) as Layer;
  return createPolicy(layers.map(asLayer), paths);
}

export function gap(source: string, rest: Partial<PartialWord> = {}): PartialWord {
  return { sources: [source], prefix: "", suffix: "", ...rest };
}

/** A string is split at its spaces. */
export function run(text: string | Word[], rest: Partial<CommandAccess> = {}): CommandAccess {
  const words = typeof text === "string" ? text.split(" ") : text;
  const spelt = words.map((word) =>
    typeof word === "string" ? word : word.prefix + word.sources.join("") + word.suffix,
  );
  return { kind: "command", typed: spelt.join(" "), words, ...rest };
}

export function touch(direction: Direction, written: string, from?: string): Access & { kind: "path" } {
  return { kind: "path", direction, path: pathName(paths, written, { from }) };
}

export function use(tool: string, written?: string): Access {
  return { kind: "tool", tool, path: written === undefined ? undefined : pathName(paths, written) };
}

export function somewhere(root: string | undefined, suffix = "", prefix = ""): PartialPathAccess {
  const known = root === undefined ? undefined : pathName(paths, root);
  return { kind: "partial-path", direction: "read", sources: ["$X"], root: known, prefix, suffix };
}

/** Each finding as `action surface pattern`. */
export function findings(policy: Policy, accesses: Access | Access[], grants?: Grant[]): string[] {
  const verdict = decide(policy, [accesses].flat(), grants);
  return verdict.findings.map(({ action, surface, rule }) => `${action} ${surface} ${rule.pattern}`);
}
