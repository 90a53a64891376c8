import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runPi, scratch } from "../../../testkit/index.ts";
import { createPaths, toolPath } from "../src/index.ts";

const FILES = [
  ".env",
  "@at",
  "a b",
  "~x",
  "$HOME/a",
  "~/a",
  "~/notes/inner/a",
  "~/notes/.env",
  "it’s",
  "both's",
  "both’s",
  "shot 1\u202FPM.png.txt",
  "café".normalize("NFD"),
  "d’été".normalize("NFD"),
  "l'été".normalize("NFD"),
  "l’été",
];

test("toolPath names the file that pi's read and write tools open", async () => {
  const files = Object.fromEntries(FILES.map((name, index) => [name, `file ${index}`]));
  const world = scratch({
    files,
    links: { inner: "~/notes/inner", dangling: "~/notes/new" },
    extensions: [],
  });
  const paths = createPaths({ cwd: world.project, home: world.home });
  const url = `file://${world.project}`;
  const reads = [
    ...[".env", "@.env", "@@at", "@at", " .env", ".env/", "a\u00A0b", "a\u2009b", "a\u200Bb"],
    ...["~/a", "@~/a", "~//a", "~x", "$HOME/a", "inner/a", "inner/../.env", "nowhere/../.env"],
    ...[
      `${url}/%2Eenv`,
      `@${url}/.env`,
      `${url}/.env?x#y`,
      `${url}/a%2Fb`,
      "file://host/.env",
      "FILE:///.env",
    ],
    ...["it's", "both's", "shot 1 PM.png.txt", "shot 1\u202FPM.png.txt", "café", "d'été", "l'été"],
  ];
  const writes = ["@~/new\u00A0file", "inner/../made", "dangling", "it's"];
  const real = (raw, options) => {
    const named = toolPath(paths, raw, options);
    return named.kind === "path" ? paths.resolve(named.path) : named;
  };
  const predicted = reads.map((raw) => {
    const { entry, path } = real(raw, { variants: true });
    return [raw, entry === "file" ? readFileSync(path, "utf8") : "error"];
  });
  const targets = writes.map((raw) => real(raw).path);

  const { results } = await runPi(world, [
    { calls: reads.map((path) => ["read", { path }]) },
    { calls: writes.map((path) => ["write", { path, content: path }]) },
  ]);

  expect(reads.map((raw, at) => [raw, results[at].isError ? "error" : results[at].text])).toEqual(predicted);
  expect(predicted.filter(([, text]) => text === "error")).toHaveLength(6);
  expect(targets.map((path) => readFileSync(path, "utf8"))).toEqual(writes);
});
