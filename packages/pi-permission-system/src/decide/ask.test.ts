import { blockingFindings, openGate } from "@pi-permissions/gate";
import { suggestGrants } from "@pi-permissions/policy-core";
import { expect, test } from "vitest";
import { scratch } from "../../../../testkit/index.ts";
import { resolveForwardedAsk } from "./ask.ts";
import { reevaluate } from "./reevaluate.ts";
import { createGrants } from "./session.ts";

const OPEN = { "*": "allow", external_directory: "allow" };
const STRICT = {
  "*": "allow",
  bash: { "make *": "ask" },
  path: { "*.pem": "ask" },
  external_directory: "ask",
};

/** A parent with no human, and the request that a child under the strict policy sends for a command. */
async function forwarded(command, config) {
  const { project: cwd, home, env, configure } = scratch({ config: { permission: STRICT } });
  const gate = await openGate({ cwd, home, env });
  const { verdict, subject, paths } = await gate.assess({ toolName: "bash", input: { command } });
  const findings = blockingFindings(verdict);
  const requester = { sessionId: "child", agentName: null, cwd };
  const own = {
    id: "1",
    source: "tool_call",
    toolName: "bash",
    requester,
    subject,
    findings,
    route: ["child"],
  };
  const request = JSON.parse(JSON.stringify({ ...own, grants: suggestGrants(findings, paths) }));
  configure(config);
  const session = {
    ...{ id: "parent", gate, grants: createGrants(), subagentGrants: new Map() },
    ...{ log: { review() {} }, emit() {}, warn() {} },
    tellJudge: () => {},
    findAuthorizer: () => ({ authorize: () => ({ kind: "allow" }) }),
  };
  return { request, session };
}

test.each(["make all", "cat ../a.pem", "sed -i s/a/b/ ../a.pem", 'cat "$(make name)"', 'eval "$(cat x)"'])(
  "each finding of `%s` stays once, whatever the parent allows, until a grant clears it",
  async (command) => {
    for (const permission of [OPEN, STRICT]) {
      const { request, session } = await forwarded(command, { permission });
      const named = (findings) => findings.map(({ surface, value }) => `${surface} ${value}`);
      expect(named(blockingFindings(reevaluate(request, session)))).toEqual(named(request.findings));
      expect(reevaluate(request, session, [{ surface: "bash", pattern: "ls *" }]).action).toEqual("ask");
      expect(reevaluate(request, session, request.grants).action).toEqual("allow");
    }
  },
);

test.each([
  ["make all", { permission: OPEN }, [false, "unavailable"]],
  ["make all", { permission: { ...OPEN, bash: "deny" }, yoloMode: true }, [false, "rule"]],
  ["make all", { permission: OPEN, yoloMode: true }, [true, "yolo"]],
  ["pi -ne", { permission: OPEN, yoloMode: true }, [false, "unavailable"]],
  ["make all", { permission: OPEN, authorizerChain: ["yes"] }, [true, "authorizer"]],
  ["cat a.pem", { permission: OPEN, authorizerChain: ["yes"] }, [false, "unavailable"]],
])("a child's `%s` under a parent with %j ends as %j", async (command, config, expected) => {
  const { request, session } = await forwarded(command, config);
  const { approved, decidedBy } = await resolveForwardedAsk(request, new AbortController().signal, session);
  expect([approved, decidedBy.kind]).toEqual(expected);
});
