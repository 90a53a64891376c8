/** Package caches that belong to one project. In a shared cache, a command could plant code that later runs outside. */
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import type { CallContext } from "../access/context.ts";
import { digest } from "../config/state.ts";
import { attempt, canonical, exists, textOf, withAncestors } from "../disk.ts";
import { mainProjectOf } from "../projects.ts";
import type { Draft } from "./draft.ts";

interface Cache {
  readonly variable: string;
  readonly folder: string;
  /** If set, the variable applies only to a project that has one of these files, or with `unless`, none of them. */
  readonly when?: readonly string[];
  readonly unless?: readonly string[];
  /** The variable also moves the user's settings and programs. They are in `from` by default, and are linked back. */
  readonly keeps?: { readonly from: string; readonly names: readonly string[] };
}

const CACHES: readonly Cache[] = [
  {
    variable: "XDG_CACHE_HOME",
    folder: "xdg",
    keeps: { from: ".cache", names: ["ms-playwright", "Cypress", "pypoetry/virtualenvs"] },
  },
  { variable: "npm_config_cache", folder: "npm" },
  { variable: "pnpm_config_store_dir", folder: "pnpm" },
  // pnpm before version 11 reads this one, and npm warns about it.
  { variable: "npm_config_store_dir", folder: "pnpm", when: ["pnpm-lock.yaml", "pnpm-workspace.yaml"] },
  { variable: "YARN_GLOBAL_FOLDER", folder: "yarn" },
  // Yarn 2 and later may keep this cache in the project, under git.
  { variable: "YARN_CACHE_FOLDER", folder: "yarn/classic", unless: [".yarnrc.yml"] },
  { variable: "BUN_INSTALL_CACHE_DIR", folder: "bun" },
  { variable: "PIP_CACHE_DIR", folder: "pip" },
  { variable: "UV_CACHE_DIR", folder: "uv" },
  {
    variable: "CARGO_HOME",
    folder: "cargo",
    keeps: { from: ".cargo", names: ["config.toml", "config", "credentials.toml", "credentials", "bin"] },
  },
  { variable: "GOPATH", folder: "go" },
  { variable: "GOMODCACHE", folder: "go/pkg/mod" },
  { variable: "GOCACHE", folder: "go-build" },
  {
    variable: "GRADLE_USER_HOME",
    folder: "gradle",
    keeps: { from: ".gradle", names: ["gradle.properties", "init.gradle", "init.gradle.kts", "init.d"] },
  },
  // Maven's wrapper keeps its downloads here. Maven itself still reads `~/.m2/settings.xml`.
  { variable: "MAVEN_USER_HOME", folder: "maven" },
];

/** Holds a directory for each project. */
export function cacheRoot({ env, paths }: CallContext): string {
  const { XDG_CACHE_HOME: chosen = "" } = env;
  return join(isAbsolute(chosen) ? chosen : join(paths.home, ".cache"), "pi-permission-system");
}

/** The real path of one part of the project's directory in the cache. */
export function projectCache(context: CallContext, part: "packages" | "index"): string {
  const { paths } = context;
  return join(paths.resolve(cacheRoot(context)).path, digest(mainProjectOf(paths)), part);
}

/** Makes the project's caches writable, and returns the variables that send tools there. */
export function openCaches(draft: Draft, context: CallContext): Record<string, string> {
  const { env, paths } = context;
  const directory = projectCache(context, "packages");
  attempt(() => mkdirSync(directory, { recursive: true, mode: 0o700 }));
  if (!existsSync(directory)) return {};
  // The caches of other projects and the copies from git's index stay closed, also in a writable directory.
  const root = draft.follow(cacheRoot(context));
  if (draft.at(root) === "write") draft.set(root, "read");
  draft.set(directory, "write");
  const places = withAncestors(paths.realCwd);
  const has = (name: string): boolean => places.some((place) => existsSync(join(place, name)));
  const caches = CACHES.filter(({ when, unless }) => (when?.some(has) ?? true) && !unless?.some(has));
  for (const { variable, folder, keeps } of caches) {
    const from = env[variable] || join(paths.home, keeps?.from ?? "");
    for (const name of keeps?.names ?? []) link(join(from, name), join(directory, folder, name), context);
  }
  // Maven splits this variable at spaces, and has no quotes. Since 3.9 it also reads the repository in `tail`.
  const maven = [
    `-Dmaven.repo.local=${join(directory, "maven/repository")}`,
    `-Dmaven.repo.local.tail=${join(paths.home, ".m2/repository")}`,
  ].filter((option) => !/\s/.test(option));
  const inUse: Record<string, string | undefined> = { pnpm: pnpmStoreInUse(places, draft) };
  return {
    ...Object.fromEntries(
      caches.map(({ variable, folder }) => [variable, inUse[folder] ?? join(directory, folder)]),
    ),
    MAVEN_OPTS: [env.MAVEN_OPTS ?? [], maven].flat().join(" "),
  };
}

/** pnpm has to install everything again if its store changes, so a project keeps a store that commands may write. */
function pnpmStoreInUse(places: readonly string[], draft: Draft): string | undefined {
  const record = places.map((place) => join(place, "node_modules/.modules.yaml")).find(existsSync);
  const [, store] =
    /^\s*"?storeDir"?: "?(\/[^"\0\n]*)\/v\d+"?,?$/m.exec((record && textOf(record)) ?? "") ?? [];
  return store && draft.at(canonical(store)) === "write" ? store : undefined;
}

function link(target: string, path: string, { paths }: CallContext): void {
  if (!existsSync(target) || exists(path)) return;
  // A command could have put a link on the way, to have the gate write somewhere else.
  if (paths.resolve(dirname(path)).path !== dirname(path)) return;
  attempt(() => {
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(target, path);
  });
}
