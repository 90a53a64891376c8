import { expect, test } from "vitest";
import { violations } from "./layering.ts";

const gate = "pi-permission-system/src";

test.each([
  ["judge/src/a.ts", "@pi-permissions/review-log", undefined],
  ["judge/src/a.ts", "@pi-permissions/policy-core", "judge may not import policy-core"],
  ["judge/src/a.ts", "@pi-permissions/review-log/src/mask.ts", "a package has one entry"],
  ["judge/src/a.ts", "../../review-log/src/index.ts", "another package is imported by its name"],
  ["policy-core/src/a.ts", "@earendil-works/pi-tui", "policy-core may not import pi"],
  [`${gate}/host/a.ts`, "@earendil-works/pi-tui", undefined],
  [`${gate}/ask/a.ts`, "@earendil-works/pi-tui", "only host may import pi"],
  [`${gate}/cli/a.ts`, "@pi-permissions/pi-bash-cwd", "only host may import pi"],
  [`${gate}/ask/view/a.ts`, "../../config/index.ts", undefined],
  [`${gate}/config/a.ts`, "../ask/visible.ts", "config may not import ask"],
  [`${gate}/cli/a.ts`, "../host/a.ts", "cli may not import host"],
])("%s importing %s", (file, specifier, fault) => {
  const expected = fault ? [`${file}: "${specifier}": ${fault}`] : [];
  expect(violations(file, `import { a } from "${specifier}";`)).toEqual(expected);
  expect(violations(file, `const a = await import("${specifier}");`)).toEqual(expected);
});
