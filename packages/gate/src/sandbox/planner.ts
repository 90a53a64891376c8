/** Compiles the plan of each call from the rules that give its verdict. */
import { basename, dirname } from "node:path";
import { contains } from "@pi-permissions/path-canon";
import type { Plan } from "@pi-permissions/sandbox";
import type { CallContext } from "../access/context.ts";
import { approvedBy, NOTHING_APPROVED } from "./approved.ts";
import { cacheRoot, openCaches, projectCache } from "./caches.ts";
import { createDraft, type Draft } from "./draft.ts";
import { gitWritesOf, guardsOfNewRepository, protectRepositories } from "./git-files.ts";
import { type Guard, restore } from "./guards.ts";
import { noteFor } from "./note.ts";
import {
  closeHomeSettings,
  closeHostDirectories,
  hideRuntimeDirectory,
  protectOwnFiles,
} from "./own-files.ts";
import { openWrites, rulesOfCall, setNamed, setSearched } from "./policy-levels.ts";
import { hostPortsFor } from "./ports.ts";
import type { Planner, PlanOptions } from "./project.ts";
import { createSubstitutes } from "./substitutes.ts";
import { createSurveyor } from "./survey.ts";

/** What is remembered of a plan for the time after its command. */
interface Compiled {
  readonly draft: Draft;
  readonly cwd: string;
  guardsOfNewRepositories(): Promise<Guard[]>;
}

const TAKEN_BACK =
  "A command in the sandbox may not change what runs outside it, such as git's config and hooks.";

export function createPlanner(contextFor: (agent: PlanOptions["agent"]) => CallContext): Planner {
  const initial = contextFor(undefined);
  const { home, realCwd } = initial.paths;
  const userCache = initial.paths.resolve(dirname(cacheRoot(initial))).path;
  const surveyor = createSurveyor(basename(initial.host.layout.project.directory), [userCache]);
  const findSubstitutes = createSubstitutes(projectCache(initial, "index"));
  const compiled = new WeakMap<Plan, Compiled>();

  return {
    async plan(assessment, { agent, grants = [], signal } = {}) {
      const context = contextFor(agent);
      const approved = approvedBy(assessment);
      const rules = rulesOfCall(context, grants, approved);
      const draft = createDraft(context.paths);

      // Each step overrides those before it, but nothing overrides what is protected.
      hideRuntimeDirectory(draft, context);
      setNamed(draft, context, rules, approved);
      const survey = await setSearched(draft, context, rules, surveyor, signal);
      // A mount would keep `rm -r` from removing a repository inside the project.
      const stays = (entry: string): boolean =>
        !approved.isSeen || !approved.removed.some((path) => contains(path, dirname(entry)));
      closeHomeSettings(
        draft,
        context,
        approved.writes.map(({ path }) => path.real),
      );
      closeHostDirectories(draft, context, survey.hostEntries.filter(stays));
      openWrites(draft, context, rules, approved);
      const env = openCaches(draft, context);
      const gitWrites = gitWritesOf(assessment, approved);
      const repositories = protectRepositories(draft, context, survey.gitEntries.filter(stays), gitWrites);
      protectOwnFiles(draft, context);

      const { hidden, ...open } = draft.lists();
      const tracked = await findSubstitutes(repositories, hidden, context);
      const substitutes = tracked.filter(({ path }) => draft.at(path) === "none");
      const substituted = new Set(substitutes.map(({ path }) => path));
      const plan: Plan = {
        ...open,
        hidden: hidden.filter((path) => !substituted.has(path)),
        substitutes,
        env,
        hostPorts: hostPortsFor(assessment, context, grants),
      };
      const { subject } = assessment;
      compiled.set(plan, {
        draft,
        cwd: (subject.kind === "command" && subject.cwd) || realCwd,
        async guardsOfNewRepositories() {
          if (approved.isSeen) return [];
          const { gitEntries } = await surveyor.survey(survey.roots, rules.rulesFor);
          return gitEntries
            .filter((entry) => !survey.gitEntries.includes(entry))
            .flatMap((entry) => guardsOfNewRepository(entry, (path) => draft.at(path) === "write"));
        },
      });
      return plan;
    },
    async finish(plan) {
      const known = compiled.get(plan);
      if (!known) return undefined;
      const restoreAll = (guards: Guard[]): string[] => guards.flatMap((guard) => restore(guard) ?? []);
      const done = [
        ...restoreAll(known.draft.guards()),
        ...(await known.guardsOfNewRepositories().then(restoreAll, (error: Error) => [error.message])),
      ];
      return done.length > 0 ? [TAKEN_BACK, ...done].join(" ") : undefined;
    },
    noteFor(plan, result) {
      const { cwd = realCwd, draft } = compiled.get(plan) ?? {};
      return noteFor(plan, result, { cwd: result.cwd ?? cwd, home, isProtected: draft?.isProtected });
    },
    async untrusted({ agent, grants = [] } = {}) {
      const context = contextFor(agent);
      const { projects = [realCwd], resolve } = context.paths;
      const draft = createDraft(context.paths);
      setNamed(draft, context, rulesOfCall(context, grants, NOTHING_APPROVED), NOTHING_APPROVED);
      return [...new Set([...projects, ...draft.lists().writable, resolve(cacheRoot(context)).path])];
    },
    close: () => surveyor.close(),
  };
}
