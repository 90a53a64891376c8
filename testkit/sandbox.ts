/** Says whether tests that need a real sandbox can run. Use it as `describe.skipIf(!HAS_SANDBOX)`. */
import { createSandbox } from "../packages/sandbox/src/index.ts";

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
