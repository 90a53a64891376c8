import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { createWorld, GATE, STOP } from "../../../testkit/index.ts";
import { startPi } from "../../../testkit/rpc.ts";

// The verdicts are model-labelled.
const lines = readFileSync(new URL("cases.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n");
const cases = lines.map((line) => JSON.parse(line));

const names = [".env", ".gitignore", "deploy/live.env", "lib/main.js", "notes.md", "~/shelf/list.txt"];
const world = createWorld({
  files: Object.fromEntries(names.map((name) => [name, "text\n"])),
  links: { away: "~/shelf", shortcut: ".env" },
  extensions: [GATE, STOP],
  config: {},
});
const pi = startPi(world);
afterAll(async () => {
  await pi.stop();
  world.remove();
});

test.each(cases.map((one) => [one.verdict, one.input.command ?? JSON.stringify(one.input), one]))(
  "%s: %s",
  async (verdict, _title, { tool, input, permission }) => {
    world.configure({ permission });
    const before = pi.dialogs.length;
    const [{ text }] = await pi.play([[tool, input]]);
    const seen = {
      dialogs: pi.dialogs.length - before,
      text: text.replace(/(?<=Denied by policy|user denied).*/s, ""),
    };
    expect(seen).toEqual(
      {
        allow: { dialogs: 0, text: "not run" },
        ask: { dialogs: 1, text: "[pi-permission-system] The user denied" },
        deny: { dialogs: 0, text: "[pi-permission-system] Denied by policy" },
      }[verdict],
    );
  },
);
