/** Tells the agent what the sandbox probably blocked, and how to ask for it. */
import { dirname } from "node:path";
import { contains } from "@pi-permissions/path-canon";
import { levelIn, type Plan } from "@pi-permissions/sandbox";
import { exists } from "../disk.ts";
import { isKernelPath } from "./levels.ts";
import { pathsIn } from "./printed-paths.ts";
import type { CommandResult } from "./project.ts";

export interface NoteContext {
  readonly cwd: string;
  readonly home: string;
  /** The top of the work tree that holds `cwd`. */
  readonly top: string | undefined;
  /** Whether a real path stays closed whatever is approved. */
  readonly isProtected: ((path: string) => boolean) | undefined;
}

interface Cause {
  readonly text: string;
  /** The key of the `access` argument that asks for it, and the value to list there. */
  readonly request?: readonly [key: "write" | "load" | "hosts", value: string];
}

/**
 * What programs say when a mount stops a write, and what they say about a file that they cannot open. Node reports a
 * missing file if it cannot make a directory with its parents.
 */
const NOT_WRITTEN =
  /read-only file system|\bEROFS\b|resource busy|\bEBUSY\b|not permitted|\bEPERM\b|\bENOENT\b.*\bmkdir\b/i;
const NOT_OPENED = /permission denied|\bEACCES\b|no such file|\bENOENT\b|not found/i;
const REFUSED = /connection refused|\bECONNREFUSED\b|(?:failed to|could(?: not|n't)) connect/i;
const LOOPBACK_PORT = /(?:localhost|127\.0\.0\.1|::1\]?)(?::|\W{1,4}port[ =]|['"], )(\d{1,5})\b/gi;

const IS_MOUNTED = /resource busy|\bEBUSY\b/i;
/** Git says this when it cannot check a file out, and may still succeed. The path starts at the top of the work tree. */
const NOT_CHECKED_OUT = /^error: unable to (?:unlink|create file)|^fatal: cannot create directory at /;
/** A recursive command meets the directory that stands in for a missing `.pi`. */
const MEETS_PLACEHOLDER = /^.*(?:remove|changing \w+ of) .*\.pi\/\.gitignore'?: Read-only file system$/m;

/** Signs in the output, and what the agent should do about each. */
const HINTS: readonly (readonly [sign: RegExp, hint: string])[] = [
  [
    /^bwrap: Can't /,
    "It could not start, probably because a file vanished just then. Nothing was run, so call bash again.",
  ],
  [
    /^error: could not write config file .* busy$[\s\S]* set up to track /m,
    "Git could not save the branch's upstream. Run `git branch -u <upstream>` in a call of its own.",
  ],
  [
    /^error: unable to (?:unlink|create file).*(?:busy|Read-only file system)$/m,
    "Git's work may be half done, so check `git status` before you commit.",
  ],
  [
    /^Cannot stat file \/proc\/|^kill: usage|\bEADDRINUSE\b|Address already in use/m,
    "There, lsof and fuser cannot see the ports of an earlier call. Find its server with `ps`, and kill it by its id.",
  ],
  [
    /^fatal: .* contains modified or untracked files, use --force/m,
    'Git may have taken a hidden file for a change. If that worktree is clean, remove it with "access": {"unsandboxed":true} and without --force.',
  ],
  [
    MEETS_PLACEHOLDER,
    "The empty .pi exists only there, so ignore the errors about it. The other files were handled.",
  ],
  [
    /\bENOTCACHED\b|ERR_PNPM_NO_OFFLINE|Cannot access .* in offline mode|but --offline was specified/,
    "It has its own package caches, which start empty. Run the command once without its offline option.",
  ],
  [
    /ERR_PNPM_(?:UNEXPECTED_STORE|ABORTED_REMOVE_MODULES_DIR)/,
    "pnpm has another store there, so run `CI=true pnpm install` first.",
  ],
  [
    /^error: .*: can only add regular files/m,
    "Git probably met a hidden file in a new repository. Run `git add` again, and it will skip the file.",
  ],
];

const MAX_LINES = 50;
const MAX_LINE_LENGTH = 1000;
const MAX_CAUSES = 5;

export function noteFor(plan: Plan, result: CommandResult, context: NoteContext): string | undefined {
  const hosts = (result.refusedHosts ?? []).map(({ host, port }): Cause => {
    const name = `${host.includes(":") ? `[${host}]` : host}:${port}`;
    return { text: `It refused a connection to ${JSON.stringify(name)}.`, request: ["hosts", name] };
  });
  // After a success, only the words for a blocked write are clear enough: a pipe or a later command may hide the failure.
  const signs =
    result.exitCode === 0 ? [/read-only file system/i, NOT_CHECKED_OUT] : [NOT_WRITTEN, NOT_OPENED, REFUSED];
  const explained = MEETS_PLACEHOLDER.test(result.output) ? /^bwrap: |[ /']\.pi\b/ : /^bwrap: /;
  const guessed = result.output
    .split("\n")
    .filter((line) => !explained.test(line) && signs.some((sign) => sign.test(line)))
    .slice(-MAX_LINES)
    .map((line) => line.slice(0, MAX_LINE_LENGTH))
    .flatMap((line) => [
      ...portsIn(line, plan),
      ...pathsIn(line, (NOT_CHECKED_OUT.test(line) && context.top) || context.cwd, context.home).flatMap(
        (path) => blockedChange(line, path, plan) ?? blockedAccess(line, path, plan, context) ?? [],
      ),
    ]);
  const causes = [...new Map([...hosts, ...guessed].map((one) => [one.text, one])).values()].slice(
    0,
    MAX_CAUSES,
  );
  const hints = HINTS.flatMap(([sign, hint]) => (sign.test(result.output) ? hint : []));
  const sentences = causes.length > 0 ? [...hints, ...causes.map(({ text }) => text), advice(causes)] : hints;
  return sentences.length > 0 ? ["This command ran in a sandbox.", ...sentences].join(" ") : undefined;
}

function advice(causes: readonly Cause[]): string {
  const access: Record<string, string[]> = {};
  for (const [key, value] of causes.flatMap(({ request }) => (request ? [request] : [])))
    access[key] = [...new Set([...(access[key] ?? []), value])];
  const asked = Object.keys(access).length > 0 ? access : { unsandboxed: true };
  const argument = JSON.stringify({ ...asked, reason: "…" });
  return `If the task needs this, call bash again with "access": ${argument}. The user may be asked, and what the command already did has not been undone.`;
}

function portsIn(line: string, { hostPorts = [] }: Plan): Cause[] {
  const ports = REFUSED.test(line) ? [...line.matchAll(LOOPBACK_PORT)].map(([, port]) => Number(port)) : [];
  return ports
    .filter((port) => !hostPorts.includes(port))
    .map((port) => ({
      text: `The sandbox has its own localhost, so a server that runs outside it on port ${port} is out of reach.`,
      request: ["hosts", `localhost:${port}`],
    }));
}

/** A change that no approval of a path would let through. */
function blockedChange(line: string, path: string, plan: Plan): Cause | undefined {
  if (NOT_CHECKED_OUT.test(line) && NOT_WRITTEN.test(line) && levelIn(plan, path) !== "write")
    return { text: `Git could not update ${JSON.stringify(path)}, which is protected there.` };
  const hidden = IS_MOUNTED.test(line) ? hiddenAt(path, plan) : undefined;
  if (hidden === undefined) return undefined;
  return { text: `It could not move or delete ${JSON.stringify(hidden)}, which is hidden there.` };
}

function blockedAccess(
  line: string,
  path: string,
  plan: Plan,
  { isProtected, top, home }: NoteContext,
): Cause | undefined {
  const [level, shown] = [isKernelPath(path) ? "write" : levelIn(plan, path), JSON.stringify(path)];
  const isHidden = level === "none" && exists(path);
  if (!isHidden && (level === "write" || !NOT_WRITTEN.test(line))) return undefined;
  const state = isHidden ? "hidden" : "read-only";
  if (isProtected?.(path)) return { text: `It probably failed on ${shown}, which is always ${state} there.` };
  const key = isHidden && !NOT_WRITTEN.test(line) ? "load" : "write";
  // Git's lock files come and go, so the whole repository has to be writable.
  const repository = plan.readOnly?.find((one) => one.endsWith("/.git") && contains(one, path));
  // A tool that works on a whole monorepo goes on to write other files at its top.
  const isAtTop =
    key === "write" &&
    !isHidden &&
    top &&
    dirname(path) === top &&
    top !== home &&
    levelIn(plan, top) === "read";
  return {
    text: `It probably failed on ${shown}, which is ${state} there.`,
    request: [key, repository ?? (isAtTop ? top : path)],
  };
}

/** A hidden file at or beneath the path. */
function hiddenAt(path: string, { hidden = [], substitutes = [] }: Plan): string | undefined {
  return [...hidden, ...substitutes.map((one) => one.path)].find((one) => contains(path, one));
}
