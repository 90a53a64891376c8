import { afterAll, expect, test } from "vitest";
import { createWorld, GATE, STOP } from "../../../testkit/index.ts";
import { startPi } from "../../../testkit/rpc.ts";
import { CASES_WORLD, readCases } from "./cases.ts";

const cases = readCases();
const world = createWorld({ ...CASES_WORLD, extensions: [GATE, STOP] });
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
