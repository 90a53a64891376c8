import { expect, test } from "vitest";
import { violations } from "./layering.ts";

const extension = "pi-permission-system/src";

test.each([
  ["judge/src/a.ts", "@pi-permissions/review-log", undefined],
  ["judge/src/a.ts", "@pi-permissions/policy-core", "judge may not import policy-core"],
  ["judge/src/a.ts", "@pi-permissions/review-log/src/mask.ts", "a package has one entry"],
  ["judge/src/a.ts", "../../review-log/src/index.ts", "another package is imported by its name"],
  ["gate/src/a.ts", "@earendil-works/pi-coding-agent", "gate may not import pi"],
  ["gate/src/a.ts", "@pi-permissions/judge", "gate may not import judge"],
  ["policy-core/src/a.ts", "@earendil-works/pi-tui", "policy-core may not import pi"],
  [`${extension}/host/a.ts`, "@earendil-works/pi-tui", undefined],
  [`${extension}/prompt/a.ts`, "@earendil-works/pi-tui", "only host may import pi"],
  [`${extension}/cli/a.ts`, "@pi-permissions/pi-bash-cwd", "only host may import pi"],
  [`${extension}/host/dialog/a.ts`, "../../common/lazy.ts", undefined],
  [`${extension}/record/a.ts`, "../prompt/queue.ts", "record may not import prompt"],
  [`${extension}/cli/a.ts`, "../host/a.ts", "cli may not import host"],
])("%s importing %s", (file, specifier, fault) => {
  const expected = fault ? [`${file}: "${specifier}": ${fault}`] : [];
  expect(violations(file, `import { a } from "${specifier}";`)).toEqual(expected);
  expect(violations(file, `const a = await import("${specifier}");`)).toEqual(expected);
});
