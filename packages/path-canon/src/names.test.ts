import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../../../testkit/index.ts";
import { createPaths, decodePath, encodePath, listDirectory, toolPath } from "./index.ts";

test.each([
  ["636166e9", "caf\udce9"],
  ["c3a9e9f09f9280", "é\udce9💀"],
  ["efbfbdff", "\uFFFD\udcff"],
  ["eda080", "\udced\udca0\udc80"],
  ["c0afe282", "\udcc0\udcaf\udce2\udc82"],
])("the bytes %s survive as text", (hex, text) => {
  expect([decodePath(Buffer.from(hex, "hex")), encodePath(text).toString("hex")]).toEqual([text, hex]);
});

test.runIf(process.platform === "linux")("a name that is not UTF-8 is listed and resolved", () => {
  const { project } = scratch({ files: { "é.txt": "" } });
  const odd = (rest) => Buffer.concat([Buffer.from(project), Buffer.from(`/caf\xe9${rest}`, "latin1")]);
  mkdirSync(odd(""));
  writeFileSync(odd("/a"), "");
  symlinkSync("../é.txt", odd("/link"));
  const paths = createPaths({ cwd: project });
  const names = (directory) => listDirectory(directory).map(({ name }) => name);

  expect([names(project).sort(), names(`${project}/caf\udce9`).sort()]).toEqual([
    ["caf\udce9", "é.txt"],
    ["a", "link"],
  ]);
  const spellings = ["caf\udce9/a", "caf\udce9/link", "\udcc3\udca9.txt", "caf\uFFFD/a", "tea\uFFFD"];
  expect(spellings.map((spelling) => paths.resolve(spelling))).toEqual([
    { kind: "resolved", path: `${project}/caf\udce9/a`, entry: "file" },
    { kind: "resolved", path: `${project}/é.txt`, entry: "file" },
    { kind: "resolved", path: `${project}/é.txt`, entry: "file" },
    { kind: "unresolved", path: `${project}/caf\uFFFD/a`, why: `${project}/caf\uFFFD is not UTF-8` },
    { kind: "resolved", path: `${project}/tea\uFFFD`, entry: "missing" },
  ]);
  expect(toolPath(paths, "caf\udce9")).toEqual({ kind: "path", path: `${project}/caf\uFFFD` });
});
