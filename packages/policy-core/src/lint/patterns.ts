/** Says why a pattern does not match what its author had in mind. */
import { expandHome, type Flavour } from "@pi-permissions/path-canon";
import { likelyName } from "../config/likely.ts";
import { asItLooks, quoted } from "../config/messages.ts";
import { claudeCodeRule } from "../config/slips.ts";
import { joinHost, parseHost, splitHost } from "../host-name.ts";
import { hasDotDot } from "../path-name.ts";
import { startsWithCwd } from "../rules/base-directory.ts";
import { COMMAND_CLASSES, CONTAINED, isCommandClass, isPlace } from "../rules/classes.ts";
import type { RuleSet } from "../rules/rule-set.ts";
import { rowOf } from "../rules/surface.ts";
import type { Rule } from "../verdict.ts";

/** What the checks need to know besides the rule itself. */
export interface PatternSetting {
  readonly flavour: Flavour;
  /** Whether any rule has this pattern. */
  isWritten(pattern: string): boolean;
  /** Whether the rule names a directory, and no rule of its kind names all that is in it. */
  namesOnlyDirectory(rule: Rule): boolean;
}

export function patternSetting(ruleSet: RuleSet, isDirectory?: (path: string) => boolean): PatternSetting {
  const { home, cwd = process.cwd(), flavour } = ruleSet.context;
  const absolute = (pattern: string, directory = cwd): string =>
    flavour.path.resolve(directory, expandHome(pattern.replace(/^\{cwd\}/, "."), home));
  const rules = (): Rule[] => [...[...ruleSet.sections.values()].flat(), ...ruleSet.savedGrants];
  const keyOf = ({ surface, directory }: Rule, pattern: string): string =>
    `${rowOf(surface).kind} ${absolute(pattern, directory)}`;
  let written: Set<string> | undefined;
  let opened: Set<string> | undefined;
  return {
    flavour,
    isWritten(pattern) {
      written ??= new Set(rules().map((rule) => rule.pattern));
      return written.has(pattern);
    },
    namesOnlyDirectory(rule) {
      if (!isDirectory) return false;
      const path = absolute(rule.pattern, rule.directory);
      if (!isDirectory(path)) return false;
      // An ask or a deny on such a directory is there to stop a command like `rm -rf ~`.
      const holdsProject = !flavour.path.relative(path, cwd).startsWith("..");
      if (rule.action !== "allow" && (holdsProject || path === home)) return false;
      opened ??= new Set(
        rules()
          .filter(({ pattern }) => pattern.endsWith("*") && pattern !== "*")
          .map((other) => keyOf(other, other.pattern.replace(/\*+$/, ""))),
      );
      return !opened.has(keyOf(rule, rule.pattern));
    },
  };
}

export function whyMismatches(rule: Rule, setting: PatternSetting): string | undefined {
  const { surface, pattern } = rule;
  if (pattern === "") return "never matches: it is empty";
  if (pattern === "action") return 'is read as a pattern. Write {"*": {"action": …}}';
  const { kind, mode } = rowOf(surface);
  const takesPaths = mode === "path" || kind === "irreversible";
  if (/(?<!\$)\{cwd\}/.test(pattern) && !(takesPaths && startsWithCwd(pattern)))
    return 'holds "{cwd}", which stands for the project only at the start of a path pattern. Use a rule on "path"';
  if (isCommandClass(pattern) || isPlace(pattern)) return onClass(pattern, kind);
  if (kind === "tool" && surface !== "powershell")
    return 'never matches: rules cannot see the arguments of this tool. Use "*", or a rule on "path" or "bash"';
  const general = onAnySurface(pattern);
  if (general) return general;
  if (kind === "bash" || kind === "irreversible" || kind === "unsandboxed") return onBash(pattern);
  if (kind === "unresolved") return misspeltClass(pattern, [CONTAINED]);
  if (kind === "network") return onNetwork(pattern);
  return mode === "path" ? onPaths(rule, setting) : undefined;
}

function onClass(pattern: string, kind: string): string | undefined {
  if (isPlace(pattern))
    return kind === "external_directory" ? undefined : 'names a place only on "external_directory"';
  const surfaces = ["bash", pattern === CONTAINED ? "unresolved" : "unsandboxed"];
  if (surfaces.includes(kind)) return undefined;
  return `never matches: it only has a meaning on ${surfaces.map((surface) => quoted(surface)).join(" and ")}`;
}

function misspeltClass(pattern: string, classes: readonly string[]): string | undefined {
  const likely = /^@|^.?(?:read|file-|git-|contained)/i.test(pattern) && likelyName(pattern, classes);
  return likely ? `looks like a misspelling. Write "${likely}"` : undefined;
}

function onNetwork(pattern: string): string | undefined {
  if (/^[\da-f.:]+\/\d+$/i.test(pattern))
    return 'never matches: it is a range of addresses. Use "*", as in "10.0.*"';
  const bare = pattern
    .replace(/^[\w+*-]+:\/\/|^domain:/, "")
    .replace(/\/.*/s, "")
    .replace(/.*@/s, "")
    .replace(/^\./, "*.");
  const { host, port } = splitHost(bare);
  const sample = joinHost(
    host.startsWith("[") ? "[::1]" : host.replace(/[\d*?]/g, "x"),
    port?.replace(/.*[*?].*/, "1"),
  );
  if (!parseHost(sample))
    return 'never matches: write one host, as "example.com", "*.example.com" or "localhost:5432"';
  return bare === pattern
    ? undefined
    : `never matches: rules see only the host and the port. Write ${quoted(bare)}`;
}

function onAnySurface(pattern: string): string | undefined {
  if (/[^ -~]/.test(pattern)) {
    // An emoji holds invisible characters of its own.
    const text = pattern.replace(/\p{Extended_Pictographic}(?:\u200D|\uFE0F)+/gu, "");
    if (asItLooks(text) !== text) return `holds an invisible character. Write ${quoted(asItLooks(pattern))}`;
    const retyped = pattern.replace(/(?<= )[–—−](?=\w)/g, "--").replace(/[＊∗]/g, "*");
    if (retyped !== pattern)
      return `holds a character that only looks like "-" or "*". Write ${quoted(retyped)}`;
  }
  if (pattern !== pattern.trim())
    return `never matches: it starts or ends with a space. Write ${quoted(pattern.trim())}`;
  const call = pattern.endsWith(")") ? claudeCodeRule(pattern) : undefined;
  if (call && call.pattern !== "*")
    return `is in Claude Code's spelling. Write ${quoted(call.pattern)} on ${quoted(call.surface)}`;
  return pattern.startsWith("^")
    ? 'never matches: it is not a regular expression. Use "*" and "?"'
    : undefined;
}

function onBash(pattern: string): string | undefined {
  const misspelt = misspeltClass(pattern, COMMAND_CLASSES);
  if (misspelt) return misspelt;
  if (/^<[\w-]+>$/.test(pattern))
    return 'never matches: that is a label. What cannot be seen is decided by the rules on "unresolved"';
  if (/['"\\]/.test(pattern)) return undefined;
  if (/ (?:\||\|\||&&) |; /.test(pattern))
    return "never matches a pipeline or a chain: each command is matched separately";
  if (/ \d?>>? /.test(pattern)) return 'never matches a redirect: the rules on "path" decide its target';
  if (pattern.includes("  ")) return `holds a doubled space. Write ${quoted(pattern.replace(/ +/g, " "))}`;
  if (!isClaudeCodePrefix(pattern)) return undefined;
  const start = pattern.slice(0, -2);
  return `is in Claude Code's spelling, and here it needs a real colon. Write ${quoted(`${start} *`)}, or ${quoted(`${start}:?*`)} if you mean the colon`;
}

/** Commands, up to a colon, in which that colon is usual: it is part of a task's name, a host, an image or a ref. */
const BEFORE_REAL_COLON: readonly RegExp[] = [
  /\b(?:npm|pnpm|yarn|bun|deno|mise|composer|turbo|nx|moon)\b.* (?:run|run-script|task) /,
  /\b(?:pnpm|yarn|bun|composer) (?!(?:install|i|add|remove|update|upgrade|publish|run|exec|dlx|x|require)$)/,
  /\b(?:rake|rails|artisan|console|magento|drush|ace|gradlew?|mvnw?|sbt|gulp|grunt|task|just|mise|make|nx|moon|run-[sp]|heroku|dokku|sf|sfdx|firebase|typeorm|knex|sequelize(?:-cli)?|bazel|curl|wget|scp|rsync|rclone|chown) /,
  /\b(?:docker|podman) (?:image )?(?:pull|push|run|build|tag|rmi|cp) /,
  /\bgit (?:show|cat-file|(?:push|fetch) \S+) /,
  /(?:\b(?:https?|s3|gs|ssh|file|npm|jsr|localhost|\d+)|[:@]\S*|[ *])$/,
];

/** Claude Code writes `git commit:*` for `git commit *`. */
function isClaudeCodePrefix(pattern: string): boolean {
  if (!pattern.endsWith(":*")) return false;
  const start = pattern.slice(0, -2);
  const endsInProgramOrOption = /^[^\s*:]+$| -[\w-]+$/.test(start);
  return endsInProgramOrOption || !BEFORE_REAL_COLON.some((command) => command.test(start));
}

/** The tools whose path is a directory, so that a rule on the directory alone has an effect. */
const DIRECTORY_TOOLS = ["ls", "find", "grep"];

function onPaths(rule: Rule, setting: PatternSetting): string | undefined {
  const { surface, pattern, action } = rule;
  if (action === "allow" && hasDotDot(pattern))
    return 'never matches: an allow cannot hold "..". Write the full path';
  if (/[^/\\:][/\\]$/.test(pattern))
    return `matches no file in that directory. Write ${quoted(`${pattern}*`)}`;
  const foreign = foreignPathSyntax(pattern, setting.flavour);
  if (foreign) return foreign;
  const direct = action === "allow" ? pattern : pattern.replace("/**/", "/");
  if (direct !== pattern && !setting.isWritten(direct))
    return `needs a directory in place of "**". Add ${quoted(direct)} for the files that have none`;
  if (/[*?]/.test(pattern) || DIRECTORY_TOOLS.includes(surface) || !setting.namesOnlyDirectory(rule))
    return undefined;
  return `matches that directory, but nothing in it. Add ${quoted(`${pattern.replace(/\/$/, "")}/*`)}`;
}

const VARIABLE = /^(?:\$(?!HOME\b)[A-Z_]+|\$\{(?!HOME\})\w+\}|\{(?!cwd\})\w+\}|%\w+%)(?=[/\\]|$)/;

function foreignPathSyntax(pattern: string, flavour: Flavour): string | undefined {
  if (VARIABLE.test(pattern))
    return 'starts with a variable that is not filled in. Use "~", "{cwd}" or the full path';
  if (/\{[^{}]*,[^{}]*\}/.test(pattern))
    return "holds braces, which are not expanded. Write one rule for each name";
  if (/^!.*[*/.]/.test(pattern))
    return `starts with "!", which does not negate. Write a later rule for the exception`;
  return flavour.name !== "windows" && pattern.startsWith("//")
    ? `is in Claude Code's spelling. Write ${quoted(pattern.slice(1))}`
    : undefined;
}
