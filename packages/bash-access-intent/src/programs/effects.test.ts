import { expect, test } from "vitest";
import { behaviour, summary } from "../../test/programs/notation.ts";

const claims = {
  lint: { effects: "read", unlessOption: ["--fix", "-w"] },
  route: { effects: [] },
  emit: { effects: "write" },
  tool: { effects: ["read", "write"], subcommands: { show: "read", db: { subcommands: { url: [] } } } },
  jq: { effects: [] },
  cat: { effects: [] },
  env: { effects: [] },
  git: { subcommands: { clean: [] } },
} as const;

test.each([
  ["lint /srv/x", "read /srv/x"],
  ["lint --fix /srv/x", "unknown /srv/x"],
  ["lint --fi=all /srv/x", "unknown /srv/x"],
  ["lint -qw /srv/x", "unknown /srv/x"],
  ['lint "$X" /srv/x', "unknown /srv/x"],
  ["./lint /srv/x", "read ./lint, unknown /srv/x"],
  ["route /api/v1", ""],
  ["emit /srv/x", "overwrite /srv/x"],
  ["tool /srv/x", "unknown /srv/x"],
  ["tool show /srv/x", "read /srv/x"],
  ["tool -q show /srv/x", "unknown /srv/x"],
  ["tool db url /srv/x", ""],
  ["tool constructor /srv/x", "unknown /srv/x"],
  ["npx lint /srv/x", "read /srv/x"],
  ["jq . /srv/x", "read-only"],
  ["cat /srv/x", "read-only, read /srv/x"],
  ["env -C /srv ls", "wrapper, read-only, inspect /srv, run [ls] in /srv"],
  ["git clean -f out", "removes-untracked out"],
])("%s", (line, expected) => {
  expect(summary(behaviour(line, claims))).toBe(expected);
});
