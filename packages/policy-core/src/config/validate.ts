import { pathPrefixOf, SURFACES } from "../rules/surface.ts";
import { likelyName } from "./likely.ts";
import { quoted } from "./messages.ts";
import { type Fault, type JsonPath, salvage } from "./salvage.ts";
import { type Config, ConfigSchema } from "./schema.ts";
import { holdsDeny, isMalformedSurface, slipsIn } from "./slips.ts";

export interface Issue {
  /** After a fault, the config may lack a restriction that its author intended. */
  readonly severity: "fault" | "warning" | "notice";
  readonly path: JsonPath;
  /** Names the key, the cause and the likely fix. */
  readonly message: string;
}

/** Checks a parsed config file. `config` is its valid part, with the actions in lower case. */
export function validateConfig(value: unknown): { config: Config; issues: Issue[] } {
  const salvaged = salvage(ConfigSchema, value);
  const config = (salvaged.value ?? {}) as Config;
  const issues = [
    ...salvaged.faults.map((fault) => unknownSetting(fault, value) ?? issue("fault", withAdvice(fault))),
    ...misspeltDirections(config).map((fault) => issue("fault", fault)),
    ...slipsIn(config.permission ?? {}).map((slip) => issue(slip.losesDeny ? "fault" : "warning", slip)),
    ...ignoredKeys(config),
  ];
  return { config, issues };
}

/** Other tools' configs use these keys, and this one's may hold them too. */
const SHARED_KEYS = ["sandbox", "network", "unsandboxed", "path_load"];

/**
 * An unknown top-level key may be a setting of another version or tool, so it is only a warning. It stays a fault if
 * it is close to a known key or a surface, or if it holds a deny.
 */
function unknownSetting(fault: Fault, config: unknown): Issue | undefined {
  const { path } = fault;
  if (path.length !== 1) return undefined;
  const key = String(path[0]);
  const value = (config as Record<string, unknown>)[key];
  const known = SURFACES.includes(key) ? key : likelyName(key, Object.keys(ConfigSchema.entries));
  const losesDeny = holdsDeny({ [key]: value });
  if (known === undefined) {
    return losesDeny
      ? issue("fault", {
          path,
          cause: 'is not a known key, so its deny is not read. Rules go inside "permission"',
        })
      : issue("warning", { path, cause: "is not a known key, and is ignored" });
  }
  // A slip in the key or in the value must not switch the sandbox off.
  const wantsSandbox = typeof value === "string" && likelyName(value, ["auto", "required"]) !== undefined;
  if (!SHARED_KEYS.includes(known) || losesDeny || wantsSandbox) return undefined;
  const warning = issue("warning", withAdvice(fault));
  return { ...warning, message: `${warning.message} Until then it is ignored.` };
}

/** Gives better advice for common misunderstandings of the format. */
function withAdvice({ path, cause }: Fault): Fault {
  const [top, second, third] = path;
  if (path.length === 1 && SURFACES.includes(String(top))) {
    return { path, cause: 'is a surface. Move it inside "permission"' };
  }
  if (path.length === 2 && top === "permission" && /^(?:allow|ask|deny)$/.test(String(second))) {
    return {
      path,
      cause: `is a list in Claude Code's format. Write each rule as "bash": {"git push *": "${second}"}`,
    };
  }
  if (path.length === 3 && top === "permission" && third === "reason") {
    return { path, cause: 'belongs to a pattern. Write {"*": {"action": "deny", "reason": "…"}}' };
  }
  return { path, cause };
}

function misspeltDirections({ permission = {} }: Config): Fault[] {
  return Object.keys(permission).flatMap((surface) => {
    const kind = pathPrefixOf(surface);
    if (
      kind === undefined ||
      /[*?]/.test(surface) ||
      isMalformedSurface(surface) ||
      SURFACES.includes(surface)
    )
      return [];
    const likely = likelyName(surface, SURFACES);
    const fix = likely ? `Did you mean "${likely}"?` : `Use "${kind}_read" or "${kind}_write"`;
    return [{ path: ["permission", surface], cause: `is not a surface. ${fix}` }];
  });
}

/** The keys that are accepted but have no effect, and what to tell the user who set them. */
const IGNORED_KEYS: Partial<Record<keyof Config, string>> = {
  toolInputPreviewMaxLength: "promptFieldMaxWidth sets the width of a preview",
  toolTextSummaryMaxLength: "promptFieldMaxWidth sets the width of a preview",
  permissionDialogKeys: "the dialog's keys are fixed",
  wrapperFloors: "the command inside a wrapper is always assessed",
};

function ignoredKeys(config: Config): Issue[] {
  return Object.entries(IGNORED_KEYS)
    .filter(([key]) => key in config)
    .map(([key, why]) => issue("notice", { path: [key], cause: `has no effect: ${why}` }));
}

function issue(severity: Issue["severity"], { path, cause }: Fault): Issue {
  const place = path.map(step).join("").replace(/^\./, "") || "The config";
  return { severity, path, message: `${place} ${cause}${cause.endsWith("?") ? "" : "."}` };
}

function step(key: string | number): string {
  if (typeof key === "number") return `[${key}]`;
  return /^[\w$]{1,80}$/.test(key) ? `.${key}` : `[${quoted(key)}]`;
}
