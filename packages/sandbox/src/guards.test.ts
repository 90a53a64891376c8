import { readdirSync, readlinkSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../../../testkit/index.ts";
import { type Guard, restore } from "./index.ts";

test("an entry that differs is moved aside and put back, and the others are left alone", () => {
  const world = scratch({ files: { planted: "x", edited: "new" }, links: { turned: "elsewhere" } });
  writeFileSync(world.path("latin-1"), "René", "latin1");
  const guards: Guard[] = [
    { kind: "missing", path: world.path("planted") },
    { kind: "link", path: world.path("turned"), target: "original" },
    { kind: "text", path: world.path("edited"), text: "old" },
    { kind: "text", path: world.path("latin-1"), text: world.read("latin-1") },
  ];
  expect([restore(guards).length, restore(guards)]).toEqual([3, []]);
  expect([readlinkSync(world.path("turned")), world.read("edited")]).toEqual(["original", "old"]);
  const names = readdirSync(world.project).map((name) => name.replace(/-\w{8}$/, ""));
  expect(names).toEqual([
    "edited",
    "edited.blocked",
    "latin-1",
    "planted.blocked",
    "turned",
    "turned.blocked",
  ]);
});
