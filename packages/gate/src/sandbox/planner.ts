/** Compiles the plan of each call from the rules that give its verdict. */
import { basename, dirname } from "node:path";
import { contains } from "@pi-permissions/path-canon";
import { type Guard, type Plan, restore } from "@pi-permissions/sandbox";
import type { CallContext } from "../access/context.ts";
import { isDirectory } from "../disk.ts";
import { findRepository } from "../git/repository.ts";
import { projectsOf } from "../projects.ts";
import { approvedBy, NOTHING_APPROVED } from "./approved.ts";
import { openBranchSettings } from "./branch-settings.ts";
import { cacheRoot, openCaches, projectCache } from "./caches.ts";
import { closeCrowdedDirectories } from "./crowded.ts";
import { createDraft, type Draft } from "./draft.ts";
import { gitWritesOf, guardsOfNewRepository, protectRepositories, worktreeGuards } from "./git-files.ts";
import { noteFor } from "./note.ts";
import {
  closeHomeSettings,
  closeHostDirectories,
  hideRuntimeDirectory,
  protectOwnFiles,
} from "./own-files.ts";
import { openRemoved, openWrites, rulesOfCall, setNamed, setSearched } from "./policy-levels.ts";
import { hostPortsFor } from "./ports.ts";
import type { Planner, PlanOptions } from "./project.ts";
import { publicSettings } from "./public-settings.ts";
import { quietSettings } from "./quiet.ts";
import { createSubstitutes } from "./substitutes.ts";
import { createSurveyor } from "./survey.ts";
import { hostDirectoriesUpTo, withCheckout, workTreeAround } from "./work-tree.ts";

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
  let workTree: Promise<string | undefined> | undefined;

  return {
    async plan(assessment, { agent, grants = [], signal } = {}) {
      const context = contextFor(agent);
      workTree ??= workTreeAround(context);
      const top = await workTree;
      const approved = withCheckout(approvedBy(assessment), assessment, top, context);
      const rules = rulesOfCall(context, grants, approved);
      const draft = createDraft(context.paths);

      // Each step overrides those before it, but nothing overrides what is protected.
      hideRuntimeDirectory(draft, context);
      setNamed(draft, context, rules, approved);
      const survey = await setSearched(draft, context, rules, { surveyor, top, signal });
      const written = approved.writes.map(({ path }) => path.real);
      const gitWrites = gitWritesOf(assessment, approved);
      // A mount would keep `rm -r` from removing a repository in the project, and git from removing a worktree.
      const stays = (entry: string): boolean =>
        !approved.removed.some((path) => contains(path, dirname(entry))) ||
        !(approved.isSeen || (gitWrites.length > 0 && !isDirectory(entry)));
      const gitEntries = survey.gitEntries.filter(stays);
      for (const entry of survey.gitEntries.filter((one) => !stays(one) && draft.at(one) === "read"))
        draft.set(entry, draft.at(dirname(entry)));
      openRemoved(draft, approved, survey.marks);
      closeHomeSettings(draft, context, written);
      closeHostDirectories(draft, context, [
        ...survey.hostEntries.filter(stays),
        ...hostDirectoriesUpTo(top, context),
      ]);
      openWrites(draft, context, rules, approved);
      const env = { ...quietSettings(context.env), ...openCaches(draft, context) };
      const repositories = protectRepositories(draft, context, gitEntries, gitWrites);
      protectOwnFiles(draft, context);
      openBranchSettings(draft, assessment);

      const found = [
        ...(await findSubstitutes(repositories, draft, context)),
        ...publicSettings(draft, context),
      ];
      const unwritten = found.filter(({ path }) => !written.includes(path));
      const substitutes = closeCrowdedDirectories(draft, unwritten, [...survey.roots, ...written]);
      const { hidden, ...open } = draft.lists();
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
          const after = await surveyor.survey(survey.roots, rules.rulesFor);
          const isWritable = (path: string): boolean => draft.at(path) === "write";
          const created = after.gitEntries.filter((entry) => !gitEntries.includes(entry));
          return [
            ...repositories.flatMap(({ commonDirectory }) => worktreeGuards(commonDirectory)),
            ...created.flatMap((entry) => guardsOfNewRepository(entry, isWritable)),
          ].filter(({ path }) => isWritable(path));
        },
      });
      return plan;
    },
    guardsOf: (plan) => compiled.get(plan)?.draft.guards() ?? [],
    async finish(plan) {
      const known = compiled.get(plan);
      if (!known) return undefined;
      const done = [
        ...restore(known.draft.guards()),
        ...(await known.guardsOfNewRepositories().then(restore, (error: Error) => [error.message])),
      ];
      return done.length > 0 ? [TAKEN_BACK, ...done].join(" ") : undefined;
    },
    noteFor(plan, result) {
      const known = compiled.get(plan);
      const cwd = result.cwd ?? known?.cwd ?? realCwd;
      return noteFor(plan, result, {
        cwd,
        home,
        top: findRepository(cwd)?.top,
        isProtected: known?.draft.isProtected,
      });
    },
    async untrusted({ agent, grants = [] } = {}) {
      const context = contextFor(agent);
      const { paths } = context;
      const draft = createDraft(paths);
      setNamed(draft, context, rulesOfCall(context, grants, NOTHING_APPROVED), NOTHING_APPROVED);
      return [
        ...new Set([...projectsOf(paths), ...draft.lists().writable, paths.resolve(cacheRoot(context)).path]),
      ];
    },
    close: () => surveyor.close(),
  };
}
