import { expect, test } from "vitest";
import { createSandbox } from "./index.ts";

test.each([
  [null, "A plan must be an object."],
  [{ hiden: ["/a"] }, 'A plan has no key "hiden".'],
  [{ hidden: "/a" }, '"hidden" must be a list of absolute paths, but has "/a".'],
  [{ writable: ["/a", "b"] }, '"writable" must be a list of absolute paths, but has "b".'],
  [{ readOnly: ["/a\0b"] }, '"readOnly" must be a list of absolute paths, but has "/a\\u0000b".'],
  [
    { substitutes: [null] },
    '"substitutes" must be a list of pairs of an absolute path and source, but has null.',
  ],
  [{ hostPorts: [0] }, '"hostPorts" must be a list of port numbers, but has 0.'],
])("a wrong plan is refused: %j", async (plan, message) => {
  await expect(createSandbox().prepare(plan)).rejects.toEqual(new TypeError(message));
});
