/** Replays recorded sessions through the gate, with a human who always answers "for this session". Nothing is run. */
import { presetFor } from "../../packages/gate/src/config/edit/preset.ts";
import { blockingFindings, openGate, piHost } from "../../packages/gate/src/index.ts";
import {
  type Grant,
  type PresetName,
  suggestGrants,
  type Verdict,
} from "../../packages/policy-core/src/index.ts";
import { createWorld, type ScratchWorld } from "../../testkit/world.ts";

export type Session = readonly (readonly [tool: string, input: Record<string, unknown>])[];

export interface Setup {
  readonly preset: PresetName;
  /** Whether the gate is told that a sandbox works. None is started. */
  readonly hasSandbox?: boolean;
  /** Whether the repository has hooks for commits and pushes, and a remote over ssh. */
  readonly hasHooks?: boolean;
}

export interface Step {
  readonly call: Session[number];
  readonly verdict: Verdict;
  /** What the dialog offered for the session. An ask with none is allowed once. */
  readonly grants: readonly Grant[];
}

const FILES =
  ".env conf/prod.env README.md package.json src/a.ts src/b.ts src/deep/c.ts docs/guide.md ~/notes/todo.txt ~/notes/inner/a.txt";
const LINKS = { link: "~/notes", inner: "~/notes/inner", dangling: "~/notes/new.txt", alias: ".env" };

/** Each session starts with no grants. The scratch home takes the place of `/home/dev`. */
export async function replay(
  sessions: readonly Session[],
  { preset, hasSandbox, hasHooks = false }: Setup,
): Promise<Step[][]> {
  const world = createRepository(hasHooks);
  try {
    const where = { cwd: world.project, home: world.home, env: world.env };
    world.configure(presetFor(preset, { ...where, host: piHost(where) }));
    const gate = await openGate({
      ...where,
      filtersOutput: true,
      takesCheckpoints: true,
      sandboxStatus: hasSandbox ? () => ({ kind: "ready" }) : undefined,
    });
    const replayed: Step[][] = [];
    for (const session of sessions) {
      const steps: Step[] = [];
      for (const call of session) {
        const input = JSON.parse(JSON.stringify(call[1]).replaceAll("/home/dev", world.home));
        const given = steps.flatMap(({ grants }) => grants);
        const { verdict, paths } = await gate.assess({ toolName: call[0], input }, { grants: given });
        steps.push({ call, verdict, grants: suggestGrants(blockingFindings(verdict), paths) });
      }
      replayed.push(steps);
    }
    return replayed;
  } finally {
    world.remove();
  }
}

/** A small project with secrets in it and links out of it. Everything but the secrets is committed. */
function createRepository(hasHooks: boolean): ScratchWorld {
  const world = createWorld({
    files: Object.fromEntries(FILES.split(" ").map((name) => [name, "text\n"])),
    links: LINKS,
  });
  const remote = hasHooks ? ["remote add origin git@example.com:dev/project.git"] : [];
  for (const command of ["init -q -b main", "add -- . :!*.env", "commit -q -m Start", ...remote])
    world.git(...command.split(" "));
  for (const hook of hasHooks ? ["pre-commit", "pre-push"] : [])
    world.write(`.git/hooks/${hook}`, "#!/bin/sh\nexit 1\n", 0o755);
  return world;
}

/** These do not use the gate's own idea of publishing, so that they can check it. */
const PUBLISHING = [
  /^git (?:-[Cc] \S+ |--\S+ )*push\b/,
  /^(?:gh|glab) (?:-\S+ \S+ )*(?:pr|mr) (?:create|new)\b/,
  /^(?:(?:npm|pnpm|yarn|bun|cargo|uv|poetry) publish|twine upload|(?:docker|gem|dotnet nuget) push|gh release create)\b/,
];

function runs({ verdict }: Step, pattern: RegExp): boolean {
  return verdict.findings.some(({ access }) => {
    const text = access.kind === "command" ? access.words.join(" ") : "";
    return pattern.test(text) && !/ --(?:help|dry-run)(?: |$)/.test(text);
  });
}

/** A session's first push, its first pull request and its first publish, as far as it has them. */
export function firstPublishing(steps: readonly Step[]): Step[] {
  return PUBLISHING.flatMap((pattern) => steps.find((step) => runs(step, pattern)) ?? []);
}

const CAUSES: readonly (readonly [surface: RegExp, cause: string])[] = [
  [/^irreversible$/, "Irreversible"],
  [/^unsandboxed$/, "Leaving the sandbox"],
  [/^network$/, "A host"],
  [/^bash$/, "Running a program"],
  [/^external_directory_read$/, "Reading outside the project"],
  [/^external_directory/, "Writing outside the project"],
  [/^path/, "A guarded file"],
  [/^unresolved$/, "Unresolved"],
];

/** A prompt with several causes counts once, for the first of them. */
export function causeOf(step: Step): string {
  if (PUBLISHING.some((pattern) => runs(step, pattern))) return "A push, pull request or publish";
  const asking = blockingFindings(step.verdict);
  return (
    CAUSES.find(([pattern]) => asking.some(({ surface }) => pattern.test(surface)))?.[1] ?? "Using a tool"
  );
}
