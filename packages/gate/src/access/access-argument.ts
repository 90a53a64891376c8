/** The bash tool's `access` argument, with which the agent asks for more than the sandbox gives. */
import { expandHome } from "@pi-permissions/path-canon";
import { type Access, type PathName, parseHost, pathName } from "@pi-permissions/policy-core";
import type { CallContext } from "./context.ts";
import { protectedAccesses } from "./protected.ts";

export interface AccessArgument {
  readonly write?: readonly string[];
  readonly load?: readonly string[];
  readonly hosts?: readonly string[];
  readonly unsandboxed?: boolean;
  readonly reason?: string;
}

const list = (description: string): object => ({ type: "array", items: { type: "string" }, description });

/** The argument as a JSON Schema for the model. */
export const ACCESS_SCHEMA: object = {
  type: "object",
  description:
    "Commands run in a sandbox: they can write only to the project and the temp directory, and cannot open secret " +
    "files. Leave this out unless the command needs more, and then ask for the least. The user may have to approve it.",
  properties: {
    write: list("Other files or directories to write."),
    load: list("Secret files that a program has to load, such as .env."),
    hosts: list("Hosts to connect to, as host or host:port. localhost:5432 is a port of the user's machine."),
    unsandboxed: { type: "boolean", description: "Run outside the sandbox, as a last resort." },
    reason: { type: "string", description: "Why it is needed, in one sentence for the user." },
  },
  additionalProperties: false,
};

interface Field {
  readonly expected: string;
  accepts(value: unknown): boolean;
}

const MAX_ENTRIES = 100;

function listOf(what: string, isValid: (text: string) => boolean): Field {
  return {
    expected: `a list of at most ${MAX_ENTRIES} ${what}`,
    accepts: (value) =>
      Array.isArray(value) &&
      value.length <= MAX_ENTRIES &&
      value.every((entry) => typeof entry === "string" && isValid(entry)),
  };
}

const PATHS = listOf("paths", (text) => text !== "" && !text.includes("\0"));

const FIELDS: ReadonlyMap<string, Field> = new Map([
  ["write", PATHS],
  ["load", PATHS],
  ["hosts", listOf('hosts, such as "example.com" or "localhost:5432"', (text) => !!parseHost(text))],
  ["unsandboxed", { expected: "true or false", accepts: (value) => typeof value === "boolean" }],
  ["reason", { expected: "a string", accepts: (value) => typeof value === "string" }],
]);

/** Some models send `null` for whatever they leave out. A malformed argument asks for nothing, and has a `fault`. */
export function readAccessArgument(value: unknown): AccessArgument & { readonly fault?: string } {
  if (value === undefined || value === null) return {};
  const keys = `the keys ${[...FIELDS.keys()].join(", ")}`;
  if (typeof value !== "object" || Array.isArray(value))
    return { fault: `it must be an object with any of ${keys}` };
  const given = Object.entries(value).filter(([, entry]) => entry !== undefined && entry !== null);
  for (const [key, entry] of given) {
    const field = FIELDS.get(key);
    if (!field) return { fault: `it has the key ${JSON.stringify(key)}, and may only have ${keys}` };
    if (!field.accepts(entry)) return { fault: `its "${key}" must be ${field.expected}` };
  }
  return Object.fromEntries(given);
}

/** The paths and hosts that the agent asks for. Relative paths start at `from`, as the command does. */
export function requestedAccesses(
  { write = [], load = [], hosts = [] }: AccessArgument,
  { from, contained }: { readonly from: string | undefined; readonly contained: boolean },
  context: CallContext,
): Access[] {
  const { paths } = context;
  const nameOf = (written: string): PathName => ({
    ...pathName(paths, expandHome(written, paths.home), { from }),
    written,
  });
  return [
    ...write
      .map(nameOf)
      .flatMap((path): Access[] => [
        { kind: "path", direction: "write", path },
        ...protectedAccesses(path, path.directory ? "writes-tree" : "entry", undefined, context),
        ...ifInGit(path),
      ]),
    ...load.map(
      (written): Access => ({ kind: "path", direction: "read", loads: true, path: nameOf(written) }),
    ),
    ...hosts
      .flatMap((text) => parseHost(text) ?? [])
      .map((destination): Access => ({ kind: "network", ...destination, contained, forwarded: true })),
  ];
}

function ifInGit({ real }: PathName): Access[] {
  const why = "whoever writes in .git can choose what git runs later, outside the sandbox";
  return /[/\\]\.git(?:[/\\]|$)/i.test(real)
    ? [{ kind: "caution", caution: "git-writable", value: real, why }]
    : [];
}
