import type { BackendOptions } from "../backend.ts";
import { type SandboxStatus, unavailable } from "../status.ts";

export function checkOptIn({ env }: Pick<BackendOptions, "env">): SandboxStatus {
  if (env.PI_SANDBOX_MACOS === "1") return { kind: "ready" };
  return unavailable(
    "The sandbox for macOS is untried, so it is off until you opt in.",
    "To try it, set PI_SANDBOX_MACOS=1 in the environment, and start again.",
  );
}
