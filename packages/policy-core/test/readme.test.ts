import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createWorld } from "../../../testkit/world.ts";

const PACKAGE = join(import.meta.dirname, "..");

test("the README's example is ten lines, and prints what the README says", () => {
  const readme = readFileSync(join(PACKAGE, "README.md"), "utf8");
  const block = (language: string) => readme.split(`\`\`\`${language}\n`)[1]?.split("```")[0] ?? "";
  const world = createWorld({
    files: { "example.mjs": block("js"), "node_modules/@pi-permissions/.keep": "" },
  });
  onTestFinished(world.remove);
  for (const name of ["policy-core", "path-canon"]) {
    symlinkSync(join(PACKAGE, "..", name), world.path(`node_modules/@pi-permissions/${name}`));
  }
  expect(block("js").trimEnd().split("\n")).toHaveLength(10);
  const output = execFileSync(process.execPath, ["example.mjs"], {
    cwd: world.project,
    env: world.env,
    encoding: "utf8",
  });
  expect(output).toBe(block("text"));
});
