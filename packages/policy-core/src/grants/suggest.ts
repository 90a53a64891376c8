import { contains, createPaths, homeDirectory, type Paths } from "@pi-permissions/path-canon";
import type { PathName } from "../access.ts";
import { isLoopback, splitHost } from "../host-name.ts";
import { literal } from "../rules/pattern.ts";
import { isTargeted } from "../rules/rule-set.ts";
import { pathKindOf, rowOf } from "../rules/surface.ts";
import type { Finding, Grant } from "../verdict.ts";
import { commandPattern, exactPattern } from "./command-pattern.ts";

/** Grants that together clear every finding that asks. There are none if the call may only be allowed once. */
export function suggestGrants(
  findings: readonly Finding[],
  paths: Paths = createPaths({ cwd: homeDirectory() }),
): Grant[] {
  const asking = findings.filter((finding) => finding.action === "ask");
  if (asking.some((finding) => finding.clearedBy === "human-once")) return [];
  const grants = asking.flatMap((finding) =>
    patternsFor(finding, paths).map((pattern) => ({ surface: literal(finding.surface), pattern })),
  );
  return [...new Map(grants.map((grant) => [`${grant.surface} ${grant.pattern}`, grant])).values()];
}

function patternsFor(finding: Finding, paths: Paths): string[] {
  const { access, surface, value } = finding;
  if (surface === "unresolved") return [literal(value)];
  switch (access.kind) {
    case "command":
      return [commandPattern(access, finding.rule)];
    case "path":
      return pathPatterns(access.path, finding, paths);
    case "partial-path":
      return access.root ? [beneath(access.root.real, paths)] : [];
    case "tool":
      if (access.path) return pathPatterns(access.path, finding, paths);
      // For a tool named `network`, a `*` would also allow every host.
      return [access.text === undefined && !rowOf(surface).mayNameTool ? "*" : literal(value)];
    case "mcp":
      return surface === "mcp" ? mcpPatterns(access.targets, finding) : ["*"];
    case "irreversible":
      return access.command ? [exactPattern(access.command)] : [];
    case "network":
      return [hostPattern(finding)];
    case "unsandboxed":
      return [commandPattern(access.command, finding.rule)];
    case "skill":
    case "unresolved":
    case "caution":
      return [literal(value)];
  }
}

/** Each port of the machine itself is another program, so a grant names it. So it does if a rule singled it out. */
function hostPattern({ value, rule }: Finding): string {
  const { host } = splitHost(value);
  return literal(isLoopback(host) || splitHost(rule.pattern).port !== undefined ? value : host);
}

function pathPatterns({ real, directory }: PathName, { surface, rule }: Finding, paths: Paths): string[] {
  const folder = directory ? real : paths.flavour.path.dirname(real);
  const isOutside = pathKindOf(surface) === "external_directory";
  // If a rule such as `*.pem` singled this file out, the grant covers only the file and not its directory.
  const isSingledOut = !directory && (surface === "path_load" || (!isOutside && !rule.pattern.endsWith("*")));
  if (isTooWide(folder, paths) || isSingledOut) return [literal(real)];
  const top = (isOutside && !isTargeted(rule) && repositoryAround(folder, paths)) || folder;
  return directory || top !== folder ? [literal(top), beneath(top, paths)] : [beneath(top, paths)];
}

function isTooWide(folder: string, paths: Paths): boolean {
  const { flavour } = paths;
  return (
    folder === flavour.path.dirname(folder) ||
    [paths.home, paths.resolve(paths.home).path].some((home) => contains(folder, home, flavour))
  );
}

/** The top of the folder's git repository. One such as `/etc` or `~/.config` holds settings, and is not one job. */
function repositoryAround(folder: string, paths: Paths): string | undefined {
  const { basename, dirname, join } = paths.flavour.path;
  for (let top = folder; !isTooWide(top, paths); top = dirname(top)) {
    const git = paths.resolve(join(top, ".git"));
    if (git.kind !== "resolved" || git.entry === "missing") continue;
    const parent = dirname(top);
    const holdsSettings =
      parent === dirname(parent) || (basename(top).startsWith(".") && isTooWide(parent, paths));
    return holdsSettings ? undefined : top;
  }
  return undefined;
}

function beneath(directory: string, { flavour }: Paths): string {
  return flavour.path.join(literal(directory), "*");
}

/** Once saved as rules, the patterns must override the rule that asked, even if that matched the first target. */
function mcpPatterns(targets: readonly string[], { rule, value }: Finding): string[] {
  const [first = "mcp", second = ""] = targets;
  const server = second.slice(0, Math.max(second.indexOf(":"), 0));
  if (server !== "" && first === second.replace(":", "_"))
    return [`${literal(server)}:*`, ...(isTargeted(rule) && value === first ? [literal(first)] : [])];
  return targets.includes("mcp_search") ? [literal(first), "mcp_search"] : [literal(first)];
}
