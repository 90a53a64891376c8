/** Tools look for updates and report their use in the background. In the sandbox, each such connection would ask. */
import type { Environment } from "../host/host.ts";

const SETTINGS = {
  npm_config_update_notifier: "false",
  pnpm_config_update_notifier: "false",
  NO_UPDATE_NOTIFIER: "1",
  DENO_NO_UPDATE_CHECK: "1",
  PIP_DISABLE_PIP_VERSION_CHECK: "1",
  TURBO_NO_UPDATE_NOTIFIER: "1",
  // Prisma and HashiCorp's tools read this one.
  CHECKPOINT_DISABLE: "1",
  DO_NOT_TRACK: "1",
  ASTRO_TELEMETRY_DISABLED: "1",
  DOTNET_CLI_TELEMETRY_OPTOUT: "1",
  NEXT_TELEMETRY_DISABLED: "1",
  STORYBOOK_DISABLE_TELEMETRY: "1",
};

/** The variables that switch this off, except those that the user has set. */
export function quietSettings(env: Environment): Record<string, string> {
  return Object.fromEntries(Object.entries(SETTINGS).filter(([name]) => env[name] === undefined));
}
