import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readdirSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { configWorld, PROJECT_LOCAL, verdicts } from "../../../../../testkit/config-world.ts";
import { liveHolder } from "../leftovers.ts";
import { newToken } from "../token.ts";

const GRANT = [{ surface: "bash", pattern: "make" }];

/** Kills a process that holds the lock and has written its temporary file. */
function killWhileSaving(file: string): void {
  const program = `
    const { withLock } = await import(${JSON.stringify(new URL("lock.ts", import.meta.url))});
    const { replaceFile } = await import(${JSON.stringify(new URL("replace.ts", import.meta.url))});
    const file = process.argv[1];
    await withLock(file, () => replaceFile(file, Buffer.from("{}"), () => process.kill(process.pid, "SIGKILL")));`;
  spawnSync(process.execPath, ["--input-type=module", "-e", program, file]);
}

test.each(["save", "start"])("what a killed save leaves is removed by the next %s", async (next) => {
  const world = configWorld({ files: { [PROJECT_LOCAL]: "{}", [`${PROJECT_LOCAL}.mine.tmp`]: "" } });
  const [file, store] = [world.path(PROJECT_LOCAL), world.open()];
  killWhileSaving(file);
  expect(readdirSync(dirname(file))).toHaveLength(4);
  await (next === "save" ? store.saveGrants("project", GRANT) : world.restart());
  expect(readdirSync(dirname(file)).sort()).toEqual(["config.local.json", "config.local.json.mine.tmp"]);
});

test.each([
  ["a live process", newToken, -3600, true],
  ["a live process", newToken, 3600, true],
  ["an unknown process", randomUUID, 0, true],
  ["an unknown process", randomUUID, -3600, false],
  ["an unknown process", randomUUID, 3600, false],
])(
  "the lock of %s (case %#) is respected only while it may be in use",
  async (_who, tokenOf, seconds, isKept) => {
    const world = configWorld({ config: {} });
    const [store, token, time] = [world.open(), tokenOf(), Date.now() / 1000 + seconds];
    const lock = `${world.configFile}.lock`;
    utimesSync(world.write(`${lock}/${token}`, ""), time, time);
    expect(liveHolder(lock)).toBe(isKept ? token : undefined);
    if (isKept) return;
    await store.saveGrants("global", GRANT);
    expect(verdicts(store.current(), "make")).toBe("allow");
  },
);
