import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { seemsAlive, watchHeartbeat } from "./heartbeat.ts";

const { pid: DEAD } = spawnSync("true");

test.each([
  ["a dead process", () => 1, DEAD, 8],
  ["one that never beats", () => undefined, undefined, 7],
  ["a hung process", () => 1, process.pid, 40],
  ["pid 0, which would name a whole group", () => 1, 0, 8],
  ["one that beats in another container", (look) => Math.floor(look / 4), DEAD, -1],
])("%s", (_, beatAt, pid, firstLookWithoutLife) => {
  const isAlive = watchHeartbeat();
  const looks = Array.from({ length: 100 }, (_, look) => isAlive(beatAt(look), pid));
  expect(looks.indexOf(false)).toBe(firstLookWithoutLife);
});

test("at first sight, a fresh heartbeat is enough, and a late one if its process runs", () => {
  const ago = (seconds, pid) => seemsAlive(Date.now() - seconds * 1000, pid);
  expect([ago(0, DEAD), ago(5, process.pid), ago(5, DEAD), ago(60, process.pid)]).toEqual([
    true,
    true,
    false,
    false,
  ]);
});
