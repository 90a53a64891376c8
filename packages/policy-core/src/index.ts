/** Decides allow, ask or deny for a set of accesses, and gives the rule behind every finding. */
export type {
  Access,
  Caution,
  CautionAccess,
  CommandAccess,
  CommandOption,
  CommandPath,
  CommandText,
  Direction,
  IrreversibleAccess,
  McpAccess,
  NetworkAccess,
  ParsedCommand,
  PartialPathAccess,
  PartialWord,
  PathAccess,
  PathName,
  Place,
  SkillAccess,
  ToolAccess,
  UnresolvedAccess,
  UnsandboxedAccess,
  Word,
} from "./access.ts";
export { PRESETS, type PresetName, presetConfig } from "./config/presets.ts";
export type { Config, Example, Permission } from "./config/schema.ts";
export { DEFAULT_SETTINGS, type Settings, settingsOf } from "./config/settings.ts";
export { type Issue, validateConfig } from "./config/validate.ts";
export { decide } from "./decide.ts";
export { findingSchema } from "./finding-schema.ts";
export { type GrantRules, rulesForGrants } from "./grants/permission.ts";
export { suggestGrants } from "./grants/suggest.ts";
export { needsUnlessDenied } from "./grants/wildcard.ts";
export { isLoopback, parseHost } from "./host-name.ts";
export type { Warning } from "./lint/warning.ts";
export { lintPolicy } from "./lint.ts";
export { createNameScreen, type NameScreen } from "./name-screen.ts";
export { pathAccess, pathName } from "./path-name.ts";
export { combinePolicies, createPolicy, followLinks, type Policy } from "./policy.ts";
export { catchAll, isFullyDenied, lookup, mayDenyBeneath, overlappingRules } from "./query.ts";
export type { Layer, Trust } from "./rules/merge.ts";
export { SURFACES, type Surface, surfaceOf } from "./rules/surface.ts";
export { mcpResourceTargets, mcpTargets, mcpToolTargets } from "./surfaces/mcp.ts";
export type { Action, Clearance, Finding, Grant, Origin, Rule, Scope, Verdict } from "./verdict.ts";
