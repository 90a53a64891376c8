/** Projects with more protected files than the kernel could be given one by one. */
import { presetConfig } from "@pi-permissions/policy-core";
import { levelIn } from "@pi-permissions/sandbox";
import { describe, expect, onTestFinished, test } from "vitest";
import { HAS_SANDBOX } from "../../../testkit/sandbox.ts";
import { createShellSandbox } from "../src/index.ts";
import { containedProject } from "./contained.ts";

const COMMIT = "git init -q; git add -A; git commit -qm one";

const filesNamed = (count, nameOf) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [nameOf(index), "committed\n"]));

const underAuto = (files, setUp = COMMIT) => containedProject({ config: presetConfig("auto"), files, setUp });

test("a directory is closed as a whole only in a large plan, and only if it has little else", async () => {
  const { world, planFor } = await underAuto({
    ...filesNamed(40, (index) => `certs/${index}.key`),
    ...filesNamed(40, (index) => `apps/${index}/.env.test`),
    ...filesNamed(400, (index) => `apps/${index % 40}/${index}.ts`),
  });
  const levels = async (command = "make") => {
    const { plan } = await planFor(command);
    return ["certs/new", "apps/0/new", "made/new"].map((name) => levelIn(plan, world.path(name)));
  };
  expect(await levels()).toEqual(["write", "write", "write"]);
  for (let index = 0; index < 200; index++) world.write(`made/${index}.key`, "");
  expect(await levels()).toEqual(["read", "write", "none"]);
  expect(await levels("touch certs/new made/new")).toEqual(["write", "write", "write"]);
});

describe.skipIf(!HAS_SANDBOX || process.platform !== "linux")("with thousands of keys", () => {
  test("programs and git work, and no key shows more than git has of it", async () => {
    const { world, script, run, outside } = await underAuto({
      ...filesNamed(2000, (index) => `test/certs/${index}.key`),
      ...filesNamed(500, (index) => `test/cases/${index}/server.key`),
      "test/made/README": "readme\n",
    });
    for (const name of ["certs/0.key", "certs/untracked.key"]) world.write(`test/${name}`, "secret\n");
    for (let index = 0; index < 1000; index++) world.write(`test/made/${index}.key`, "secret\n");

    const { output, plan } = await script(`cd test; exec 2>/dev/null
      cat certs/{0,1,untracked}.key cases/7/server.key made/{0.key,README}
      for file in certs/{0,1}.key cases/7/server.key made/{0.key,README} out; do echo x >> $file && echo $file; done
      for folder in certs cases made ../test; do mv $folder $folder.moved && echo $folder; done`);
    expect(output).toEqual("committed\ncommitted\ncommitted\nreadme\nmade/README\nout\n");
    expect([plan.readOnly, plan.hidden, plan.substitutes].flat().length).toBeLessThan(50);

    expect((await run("git add -A")).output).toEqual("");
    expect(outside("git diff --cached --name-status")).toEqual("M\ttest/made/README\nA\ttest/out\n");
  });

  test("if they cannot be protected together, the refusal says where they are and what to do", async () => {
    const files = filesNamed(6000, (index) => `fixtures/${index}.${index % 2 ? "key" : "txt"}`);
    const { gate, cwd, world } = await underAuto(files, "true");
    const sandbox = createShellSandbox(gate);
    onTestFinished(sandbox.close);
    const prepare = async () =>
      sandbox.prepare(await gate.assess({ toolName: "bash", input: { command: "make" } }), {
        argv: ["true"],
        cwd,
      });
    await expect(prepare()).rejects.toThrow(
      `Most are files in "${cwd}/fixtures" that the "path" rules protect`,
    );

    const config = presetConfig("auto");
    const path = { ...config.permission.path, "*/fixtures/*": "allow" };
    world.configure({ ...config, permission: { ...config.permission, path } });
    expect(await (await prepare()).finish(0)).toEqual([]);
  });
});
