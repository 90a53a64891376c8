/** Says whether tests that need a real sandbox can run. Use it as `describe.skipIf(!HAS_SANDBOX)`. */
import { spawnSync } from "node:child_process";
import { beforeAll, describe } from "vitest";
import { createSandbox } from "../packages/sandbox/src/index.ts";
import { REPOSITORY } from "./world.ts";

const NOBODY = 65_534;

async function probe(): Promise<boolean> {
  const sandbox = createSandbox();
  const status = await sandbox.start();
  await sandbox.close();
  if (status.kind === "ready") return true;
  const why = `${status.cause} ${status.fix}`;
  // turbo.json names this variable, because turbo passes on no others.
  if (process.env.PI_REQUIRE_SANDBOX)
    throw new Error(`PI_REQUIRE_SANDBOX is set, but there is no sandbox. ${why}`);
  // vitest may drop what a file of skipped tests gives to `console`.
  process.stderr.write(`The tests that need a sandbox are skipped. ${why}\n`);
  return false;
}

export const HAS_SANDBOX: boolean = await probe();

/** Defines the tests for this user and, if that is root, again for an ordinary one. Nothing may follow it in a file. */
export function asEachUser(define: () => void): void {
  describe.skipIf(!HAS_SANDBOX)("as this user", define);
  if (process.getuid?.() !== 0) return;
  const reading = ["-e", "fs.readdirSync(process.argv[1])", REPOSITORY];
  const canRead = spawnSync(process.execPath, reading, { uid: NOBODY, gid: NOBODY }).status === 0;
  describe.skipIf(!HAS_SANDBOX || !canRead)("as an ordinary user who can read this checkout", () => {
    beforeAll(() => {
      process.setgroups?.([]);
      process.setgid?.(NOBODY);
      process.setuid?.(NOBODY);
    });
    define();
  });
}
