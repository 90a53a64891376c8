import { presetConfig } from "@pi-permissions/policy-core";
import { expect, test } from "vitest";
import { bash, rpcPi } from "../../../testkit/index.ts";
import { HAS_SANDBOX } from "../../../testkit/sandbox.ts";
import { autoWorld, descendants } from "./sandbox-world.ts";
import { fixture, texts } from "./support.ts";

test.skipIf(!HAS_SANDBOX || process.platform !== "linux")(
  "until its first command, a session only looks for bubblewrap, and starts no process",
  async () => {
    // Masking and checkpoints may start git, with or without a sandbox.
    const world = autoWorld({ config: { ...presetConfig("auto"), maskSecrets: false, checkpoints: false } });
    const env = {
      NODE_OPTIONS: `--import ${fixture("record-loads.mjs")}`,
      RECORD_FILE: world.write("~/record", ""),
    };
    const recorded = () => [...new Set(world.read("~/record").match(/.+/g))].sort();
    const pi = rpcPi(world, { env });

    await pi.play([["write", { path: "a.txt", content: "text" }]]);
    expect(texts(world, await pi.play([["read", { path: "a.txt" }]]))).toEqual(["text"]);
    // pi does not wait for the search.
    await expect.poll(recorded, { timeout: 30_000 }).toContain("createSandbox");
    expect([recorded(), descendants(pi.child.pid)]).toEqual([["createSandbox"], []]);

    expect(texts(world, await pi.play([bash("sh where.sh")]))).toEqual(["contained\n"]);
    expect(recorded()).toEqual([
      "a process",
      "createNetwork",
      "createPlanner",
      "createSandbox",
      "startHolder",
    ]);
  },
);
