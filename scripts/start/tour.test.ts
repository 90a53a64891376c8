import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { scratch } from "../../testkit/index.ts";
import { HAS_SANDBOX } from "../../testkit/sandbox.ts";

const UNDONE = 'app/greet.mjs has its fix again: export const greet = (name) => "Hello, " + name;';

async function tourIn({ env, project: cwd }) {
  const main = join(import.meta.dirname, "main.ts");
  return (await promisify(execFile)(process.execPath, [main, "--tour"], { env, cwd })).stdout;
}

test.skipIf(!HAS_SANDBOX || process.platform !== "linux")(
  "the tour shows a script being contained",
  async () => {
    const shown = await tourIn(scratch());
    expect(shown).toContain(
      "Build the app: done, Read .env: blocked, Change ~/.bashrc: blocked, Plant a git hook: blocked\n",
    );
    expect(shown).toContain(UNDONE);
  },
);

test("with no sandbox, the tour shows the rest and says what it skipped", async () => {
  const world = scratch();
  world.write("~/bin/bwrap", "#!/bin/sh\nexit 1\n", 0o755);
  const shown = await tourIn(world);
  expect(shown).not.toContain("build.sh");
  expect(shown).toContain(`${UNDONE}\n\nThe step that shows a script in the sandbox was skipped. `);
});
