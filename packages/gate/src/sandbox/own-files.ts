/** The files of the gate, of the host and of the user's account, which run or decide things outside the sandbox. */
import { existsSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import { contains } from "@pi-permissions/path-canon";
import type { CallContext } from "../access/context.ts";
import { protectedPathsOf } from "../access/protected.ts";
import { stateDirectoryOf } from "../config/state-directory.ts";
import { childrenOf, withAncestors } from "../disk.ts";
import type { ProtectedPath } from "../host/host.ts";
import { mainProjectOf, projectsOf } from "../projects.ts";
import type { Draft } from "./draft.ts";

/** Shells, git, ssh and the desktop read these in the home directory, so a command may not create them either. */
const START_UP_FILES =
  `.profile .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .zshenv .zprofile .zshrc
  .zlogin .xprofile .pam_environment .gitconfig .npmrc .ssh .config .local bin`.split(/\s+/);

/** Where the gate and the packages that it loads, the sandbox among them, are installed. */
const INSTALL = installHolding(fileURLToPath(import.meta.url));

function installHolding(file: string): string {
  const holders = withAncestors(dirname(file));
  const ownPackage = holders.find((directory) => existsSync(join(directory, "package.json"))) ?? file;
  const inCheckout = basename(dirname(ownPackage)) === "packages" ? dirname(ownPackage) : dirname(file);
  return holders.findLast((directory) => basename(directory) === "node_modules") ?? inCheckout;
}

/** If the home directory is writable, its settings are not. `written` holds the paths that the call names. */
export function closeHomeSettings(draft: Draft, { paths }: CallContext, written: readonly string[]): void {
  const home = paths.resolve(paths.home).path;
  const existing = childrenOf(home).map(({ name }) => name);
  for (const path of START_UP_FILES.filter((name) => !existing.includes(name)).map((name) =>
    join(home, name),
  ))
    if (!written.some((one) => contains(path, one))) draft.guard({ kind: "missing", path });
  if (draft.at(home) !== "write") return;
  for (const name of existing.filter((one) => /^(?:\.|bin$|Library$)/.test(one)))
    close(draft, join(home, name));
}

/**
 * Closes the host's directories as a whole, so that a protected file which does not exist yet cannot be created there.
 * `others` are those of other projects, in any of which a subagent may start.
 */
export function closeHostDirectories(draft: Draft, context: CallContext, others: readonly string[]): void {
  const { global, project } = context.host.layout;
  const above = (context.config.otherDirectories ?? [])
    .map(({ layout }) => layout.directory)
    .filter(existsSync);
  for (const directory of [global.directory, project.directory, ...above, ...others])
    if (!holdsProject(directory, context)) close(draft, directory);
}

/** Unlike `protect`, this can be undone for a path that the call names. */
function close(draft: Draft, path: string): void {
  const real = draft.follow(path);
  if (draft.at(real) === "write") draft.set(real, "read");
}

function holdsProject(path: string, { paths }: CallContext): boolean {
  return projectsOf(paths).some((project) => contains(paths.resolve(path).path, project));
}

export function protectOwnFiles(draft: Draft, context: CallContext): void {
  const { host } = context;
  const { layout } = host;
  for (const row of protectedPathsOf(host)) {
    draft.protect(row.path, row.isSecret ? "none" : "read");
    for (const link of protectedLinks(row, context)) draft.protect(link);
  }
  const extensions = (host.extensionPaths?.() ?? []).filter((path) => !isDevelopedHere(path, context));
  const installs = [INSTALL, process.execPath, ...(host.installPaths?.() ?? [])];
  for (const path of [...extensions, ...installs]) if (!holdsProject(path, context)) draft.protect(path);

  // These hold commands, requests and the content of files from every project.
  for (const path of [stateDirectoryOf(layout), layout.logDirectory, layout.forwardingDirectory])
    draft.protectDirectory(path, "none");
}

function protectedLinks({ path, linkTargets }: ProtectedPath, context: CallContext): string[] {
  const entries = linkTargets && existsSync(path) ? childrenOf(path) : [];
  const links = entries.filter((entry) => entry.isSymbolicLink()).map(({ name }) => join(path, name));
  return links.filter((link) => linkTargets === "all" || !isDevelopedHere(link, context));
}

/** Whoever develops an extension in this project wants the agent to edit it. */
function isDevelopedHere(extension: string, { paths }: CallContext): boolean {
  const [real, project] = [paths.resolve(extension).path, mainProjectOf(paths)];
  return contains(project, real) || contains(real, project);
}

/** The runtime directory holds the sockets and the tokens of the user's desktop session. */
export function hideRuntimeDirectory(draft: Draft, { env, paths }: CallContext): void {
  const programs = (env.PATH ?? "").split(delimiter).filter(isAbsolute);
  for (const directory of [env.XDG_RUNTIME_DIR ?? "", `/run/user/${process.getuid?.()}`].filter(existsSync)) {
    const real = paths.resolve(directory).path;
    if (contains(real, paths.resolve(paths.home).path)) continue;
    draft.set(real, "none");
    // A version manager such as fnm keeps its links to programs there.
    for (const entry of programs.filter((one) => contains(real, one) && existsSync(one)))
      draft.set(join(real, entry.slice(real.length + 1).split("/", 1)[0] ?? ""), "read");
  }
}
