/** Anthropic's sandbox-runtime, set up to hold a project as the presets do. */
import { createRequire } from "node:module";
import { join } from "node:path";
import { REPOSITORY, type ScratchWorld } from "../../testkit/world.ts";

interface Manager {
  initialize(config: object): Promise<void>;
  wrapWithSandbox(command: string): Promise<string>;
  cleanupAfterCommand(): void;
  reset(): Promise<void>;
}

/** It searches the project once for each pattern, so it gets only these few of the presets' patterns. */
const SECRETS = ["*.env", ".env.*", "*.pem", "*.key", "*.p12", "*.pfx", "id_rsa", "id_ed25519"];

/** It has one sandbox for each process, around the working directory. On Linux it needs socat and ripgrep. */
export async function startSandboxRuntime({ project, home }: ScratchWorld): Promise<Manager> {
  const { resolve } = createRequire(join(REPOSITORY, "packages/sandbox/package.json"));
  const manager: Manager = (await import(resolve("@anthropic-ai/sandbox-runtime"))).SandboxManager;
  process.chdir(project);
  await manager.initialize({
    network: { allowedDomains: [], deniedDomains: [] },
    filesystem: {
      denyRead: [join(home, ".ssh"), ...SECRETS.map((name) => join(project, "**", name))],
      allowWrite: [project, "/tmp"],
      denyWrite: [],
    },
  });
  return manager;
}
