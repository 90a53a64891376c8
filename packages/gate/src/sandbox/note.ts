/** Tells the agent what the sandbox probably blocked, and how to ask for it. */
import { dirname, resolve } from "node:path";
import { contains, expandHome } from "@pi-permissions/path-canon";
import { accessIn, type Plan } from "@pi-permissions/sandbox";
import { exists } from "../access/git-repository.ts";
import { canonical, withAncestors } from "../disk.ts";
import { isKernelPath } from "./levels.ts";
import type { CommandResult } from "./project.ts";

export interface NoteContext {
  readonly cwd: string;
  readonly home: string;
  /** Whether a real path stays closed whatever is approved. */
  readonly isProtected: ((path: string) => boolean) | undefined;
}

interface Cause {
  readonly text: string;
  /** The key of the `access` argument that asks for it, and the value to list there. */
  readonly request?: readonly [key: "write" | "load" | "hosts", value: string];
}

/** What programs say when a mount stops a write, and what they say about a file that they cannot open. */
const NOT_WRITTEN = /read-only file system|\bEROFS\b|resource busy|\bEBUSY\b|not permitted|\bEPERM\b/i;
const NOT_OPENED = /permission denied|\bEACCES\b|no such file|\bENOENT\b|not found/i;
const REFUSED = /connection refused|\bECONNREFUSED\b|(?:failed to|could(?: not|n't)) connect/i;
const LOOPBACK_PORT = /(?:localhost|127\.0\.0\.1|::1\]?)(?::|\W{1,4}port[ =]|['"], )(\d{1,5})\b/gi;
const QUOTED_OR_BARE = /['"‘`]([^'"’`]+)['"’`]|[^\s'"‘’`:,()[\]]+/g;

const MAX_LINES = 50;
const MAX_LINE_LENGTH = 1000;
const MAX_CAUSES = 5;

export function noteFor(plan: Plan, result: CommandResult, context: NoteContext): string | undefined {
  const hosts = (result.refusedHosts ?? []).map(({ host, port }): Cause => {
    const name = `${host.includes(":") ? `[${host}]` : host}:${port}`;
    return { text: `It refused a connection to ${JSON.stringify(name)}.`, request: ["hosts", name] };
  });
  // After a success, only the words for a blocked write are clear enough: a pipe or a later command may hide the failure.
  const signs = result.exitCode === 0 ? [/read-only file system/i] : [NOT_WRITTEN, NOT_OPENED, REFUSED];
  const guessed = result.output
    .split("\n")
    .filter((line) => signs.some((sign) => sign.test(line)))
    .slice(-MAX_LINES)
    .map((line) => line.slice(0, MAX_LINE_LENGTH))
    .flatMap((line) => [...portsIn(line, plan), ...pathsIn(line, plan, context)]);
  const causes = [...new Map([...hosts, ...guessed].map((one) => [one.text, one])).values()].slice(
    0,
    MAX_CAUSES,
  );
  if (causes.length === 0) return undefined;
  return ["This command ran in a sandbox.", ...causes.map(({ text }) => text), advice(causes)].join(" ");
}

function advice(causes: readonly Cause[]): string {
  const access: Record<string, string[]> = {};
  for (const [key, value] of causes.flatMap(({ request }) => (request ? [request] : [])))
    access[key] = [...(access[key] ?? []), value];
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

function pathsIn(line: string, plan: Plan, { cwd, home, isProtected }: NoteContext): Cause[] {
  // The first word of `bash: x: Read-only file system` is the program that complains.
  const words = [...line.replace(/^\S+: (?=.*: )/, "").matchAll(QUOTED_OR_BARE)];
  return words.flatMap(([word, quoted]): Cause[] => {
    const spelt = resolve(cwd, expandHome(quoted ?? word, home));
    if (quoted === undefined && !word.includes("/") && !exists(spelt)) return [];
    const path = realPathOf(spelt);
    const [level, shown] = [isKernelPath(path) ? "write" : accessIn(plan, path), JSON.stringify(path)];
    const isHidden = level === "none" && exists(path);
    if (!isHidden && (level === "write" || !NOT_WRITTEN.test(line))) return [];
    const state = isHidden ? "hidden" : "read-only";
    if (isProtected?.(path))
      return [{ text: `It probably failed on ${shown}, which is always ${state} there.` }];
    const key = isHidden && !NOT_WRITTEN.test(line) ? "load" : "write";
    // Git's lock files come and go, so the whole repository has to be writable.
    const repository = plan.readOnly?.find((one) => one.endsWith("/.git") && contains(one, path));
    return [
      {
        text: `It probably failed on ${shown}, which is ${state} there.`,
        request: [key, repository ?? path],
      },
    ];
  });
}

function realPathOf(path: string): string {
  const existing = withAncestors(path).find(exists) ?? dirname(path);
  return resolve(canonical(existing), `.${existing === "/" ? path : path.slice(existing.length)}`);
}
