/** Chooses the backend. Each loads on first use. */
import type { BackendOptions, StartBackend } from "./backend.ts";
import { findPrograms } from "./linux/requirements.ts";
import { checkOptIn } from "./macos/opt-in.ts";
import { type SandboxStatus, unavailable } from "./status.ts";

interface Platform {
  /** Looks for what the backend needs, and runs nothing. */
  check(options: Omit<BackendOptions, "directory">): SandboxStatus;
  readonly start: StartBackend;
}

const PLATFORMS: Partial<Record<NodeJS.Platform, Platform>> = {
  linux: {
    check: findPrograms,
    start: async (options) => (await import("./linux/backend.ts")).startLinux(options),
  },
  darwin: {
    check: checkOptIn,
    start: async (options) => (await import("./macos/backend.ts")).startMacos(options),
  },
};

const unsupported = () =>
  unavailable(
    `There is no sandbox for this platform (${process.platform}).`,
    "Use Linux or macOS. On Windows, use WSL 2.",
  );

export function currentPlatform(): Platform {
  return PLATFORMS[process.platform] ?? { check: unsupported, start: async () => unsupported() };
}
