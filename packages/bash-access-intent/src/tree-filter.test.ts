import { expect, test } from "vitest";
import { passesFilter } from "./index.ts";

test.each([
  [{}, ".env", false, true],
  [{ include: ["*.ts"] }, ".env", false, false],
  [{ include: ["*.ts"] }, "a.ts", false, true],
  [{ include: ["*.ts"] }, "src", true, true],
  [{ include: ["*.{ts,js}"] }, "a.js", false, true],
  [{ include: ["*.{ts,js}"] }, "prod.env", false, false],
  [{ exclude: ["*.env"] }, ".env", false, false],
  [{ exclude: ["*.env"] }, "a.env", true, true],
  [{ exclude: ["*.{env,pem}"] }, "a.env", false, true],
  [{ excludeDirectories: ["node_*"] }, "node_modules", true, false],
  [{ skipsHidden: true }, ".git", true, false],
  [{ skipsHidden: true, include: [".e*"] }, ".env", false, true],
])("%j reaches %s (a directory: %s): %s", (filter, name, isDirectory, expected) => {
  expect(passesFilter(filter, name, isDirectory)).toBe(expected);
});
