export type { Config } from "./assemble.ts";
export type { ConfigOptions } from "./files.ts";
export {
  agentDirectory,
  type ConfigScope,
  configFile,
  debugLogFile,
  EXTENSION_ID,
  forwardingRoot,
  judgeAuditFile,
  legacyFile,
  logsDirectory,
  type Place,
  reviewLogFile,
  scopeDirectory,
  stateDirectory,
} from "./layout.ts";
export { describeProblem, type Problem } from "./problem.ts";
export type { Pending } from "./reading.ts";
export { type ConfigStore, openConfig, type Toggle } from "./store.ts";
export { wouldPiTrust } from "./trust.ts";
