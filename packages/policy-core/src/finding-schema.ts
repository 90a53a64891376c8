import * as v from "valibot";
import type { Access } from "./access.ts";
import type { Finding } from "./verdict.ts";

/** A finding, field by field, as it must be found in JSON. Fields that are not listed are dropped. */
export function findingSchema(): v.GenericSchema<unknown, Finding> {
  const text = v.string();
  const texts = v.array(text);
  const maybeText = v.optional(text);
  const maybeFlag = v.optional(v.boolean());
  const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
  const action = v.picklist(["allow", "ask", "deny"]);
  const direction = v.picklist(["read", "write", "both"]);
  const span = v.optional(v.object({ start: count, end: count }));

  const path = v.object({
    ...v.entriesFromList(["written", "absolute", "real"], text),
    relative: texts,
    outside: v.boolean(),
    directory: v.boolean(),
    aboveProject: maybeFlag,
    counterpart: maybeText,
  });

  const partial = { sources: texts, prefix: text, suffix: text };
  const partialWord = v.object({
    ...partial,
    gap: v.optional(v.picklist(["any", "name", "listing"])),
    splits: maybeFlag,
  });
  const word = v.lazy((given) => (typeof given === "string" ? text : partialWord));
  const words = v.array(word);

  const maybeCount = v.optional(count);
  const parsedCommand = v.object({
    options: v.array(
      v.object({ names: texts, values: words, optional: maybeFlag, from: maybeCount, to: maybeCount }),
    ),
    rest: words,
    depth: maybeCount,
    handsOver: maybeCount,
    singleDash: maybeFlag,
  });

  const command = {
    typed: text,
    words,
    aliases: v.optional(v.array(words)),
    simplest: v.optional(words),
    absolute: v.optional(words),
    parsed: v.optional(v.array(parsedCommand)),
    shortened: v.optional(words),
    synonyms: v.optional(v.array(words)),
    publishing: v.optional(v.object({ word: maybeText, isDryRun: v.boolean() })),
    runner: v.optional(v.object({ name: text, tools: texts })),
    paths: v.optional(
      v.array(v.object({ written: text, real: text, change: v.optional(v.picklist(["write", "remove"])) })),
    ),
    ...v.entriesFromList(["readOnly", "changesOnlyFiles", "gitLocal", "contained", "destructive"], maybeFlag),
    context: maybeText,
    hijack: maybeText,
    role: v.optional(v.picklist(["plain", "transparent", "wrapper", "elevating"])),
    wrappers: v.optional(v.array(v.object({ typed: text, words }))),
  };
  const commandAccess = v.object({ kind: v.literal("command"), span, ...command });

  /** The type makes this table stop compiling when there is a new kind of access, or a new field in one. */
  const ACCESS_FIELDS = {
    tool: { tool: text, path: v.optional(path), text: maybeText },
    command,
    path: {
      direction,
      path,
      infrastructure: maybeFlag,
      nameOnly: maybeFlag,
      loads: maybeFlag,
      place: v.optional(v.picklist(["@skills", "@worktrees"])),
    },
    "partial-path": {
      direction,
      nameOnly: maybeFlag,
      contained: maybeFlag,
      root: v.optional(path),
      ...partial,
    },
    mcp: { tool: text, targets: texts },
    skill: { name: text },
    unresolved: { source: text, why: text },
    irreversible: {
      why: text,
      basis: v.picklist(["command", "evidence", "unchecked"]),
      command: v.optional(commandAccess),
      path: v.optional(path),
    },
    network: { host: word, port: maybeCount, contained: maybeFlag, forwarded: maybeFlag },
    unsandboxed: { command: commandAccess, why: text, needsHuman: maybeFlag },
    caution: {
      caution: v.picklist(["syntax", "reaches-denied", "git-writable", "malformed", "protected", "refused"]),
      value: text,
      why: text,
    },
  } satisfies {
    [One in Access as One["kind"]]: {
      [Key in Exclude<keyof One, "kind" | "span">]: v.GenericSchema<unknown, One[Key]>;
    };
  };

  const access = v.variant(
    "kind",
    Object.entries(ACCESS_FIELDS).map(([kind, fields]) =>
      v.object({ kind: v.literal(kind), span, ...fields }),
    ),
  ) as v.GenericSchema<unknown, Access>;

  const grant = { surface: text, pattern: text };

  return v.object({
    action,
    surface: text,
    value: text,
    access,
    rule: v.object({
      ...grant,
      action,
      reason: maybeText,
      origin: v.picklist([
        "global",
        "project",
        "agent",
        "project-agent",
        "builtin",
        "baseline",
        "session",
        "fail-closed",
      ]),
      file: maybeText,
      line: v.optional(count),
      unlessDenied: maybeFlag,
      unordered: maybeFlag,
    }),
    note: maybeText,
    clearedBy: v.picklist(["link", "yolo", "human", "human-once"]),
  });
}
