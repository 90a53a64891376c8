import { expect, test } from "vitest";
import { bash, runPi, scratch } from "../../../testkit/index.ts";
import { OPEN, texts } from "./support.ts";

const NOTE =
  "Secrets in this result are shown as [redacted]. Do not copy that placeholder into a file or a command.";

test("inherited secrets and a remote's credentials reach neither the model nor the screen", async () => {
  const world = scratch({ config: { maskSecrets: true, permission: OPEN } });
  const { git } = world;
  git("init", "-q");
  git("remote", "add", "origin", "https://dev:Canary-remote@git.example/r");
  const calls = [
    bash("echo $DEPLOY_TOKEN | tee copy; sleep 0.3"),
    ["read", { path: "copy" }],
    bash("git remote get-url origin"),
    bash("echo plain"),
    bash("seq 3000; echo $DEPLOY_TOKEN; exit 3"),
  ];
  const { results, events } = await runPi(world, calls, { env: { DEPLOY_TOKEN: "Canary-variable" } });
  expect(texts(world, results.slice(0, 4)).map((text) => text.split(/\n+/))).toEqual([
    ["[redacted]", NOTE],
    ["[redacted]", NOTE],
    ["https://dev:[redacted]@git.example/r", NOTE],
    ["plain", ""],
  ]);
  expect([results[4].isError, world.read("copy")]).toEqual([true, "Canary-variable\n"]);
  expect(events.filter((event) => JSON.stringify(event).includes("Canary"))).toEqual([]);
});
