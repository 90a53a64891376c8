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
  [{ include: ["*"] }, ".env", false, true],
  [{ include: ["#*"] }, "#a.env", false, true],
  [{ include: ["!a"] }, "!a", false, true],
  [{ exclude: ["!a"] }, "b", false, true],
  [{ include: ["{a,b}"] }, "{a,b}", false, true],
  [{ include: ["{a},b}"] }, "b", false, true],
  [{ include: ["{1..9999}"] }, "9999", false, true],
  [{ include: ["@(a|b)"] }, "@(a|b)", false, true],
  [{ exclude: ["!(a)"] }, "b", false, true],
  [{ exclude: ["[[:digit:]]"] }, "1", false, false],
  [{ exclude: ["[![=e=]]"] }, "a", false, true],
  [{ include: ["a".repeat(70_000)] }, "b", false, true],
  [{ skipsHidden: true }, ".git", true, false],
  [{ skipsHidden: true, include: [".e*"] }, ".env", false, true],
])("filter %#", (filter, name, isDirectory, expected) => {
  expect(passesFilter(filter, name, isDirectory)).toBe(expected);
});
