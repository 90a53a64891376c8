import { suggestGrants } from "@pi-permissions/policy-core";
import { afterAll, expect, test } from "vitest";
import { createWorld } from "../../../../testkit/world.ts";
import { openGate } from "../index.ts";

const world = createWorld({ files: { ".env": "", "deploy.sh": "" } });
afterAll(world.remove);

async function assess(bash: Record<string, string>, command: string) {
  world.configure({
    permission: { "*": "allow", bash, path: { "*.env": "deny" }, external_directory: "ask" },
  });
  const gate = await openGate({ cwd: world.project, home: world.home, agentDir: world.agentDir });
  return (await gate.assess({ toolName: "bash", input: { command } })).verdict;
}

const ONE_HOST = { "*": "ask", "ssh web *": "allow" };
const WITH_DENY = { ...ONE_HOST, "dropdb *": "deny", "rm -rf /srv/*": "ask" };

test.each([
  [ONE_HOST, "ssh web 'cd /srv && cat .env | wc -l'", "allow"],
  [ONE_HOST, "ssh web '$NEXT'", "allow"],
  [ONE_HOST, "ssh web bash < deploy.sh", "allow"],
  [WITH_DENY, "ssh web 'echo dropdb \"$USER\"'", "allow"],
  [WITH_DENY, "ssh web 'uptime; dropdb shop'", "deny"],
  [WITH_DENY, "ssh web 'rm -rf /srv/app'", "ask"],
  [WITH_DENY, "ssh web 'rm -rf \"$DIR\"'", "ask"],
  [{ "*": "allow", "dropdb *": "deny" }, "tmux send-keys 'dropdb shop' Enter", "deny"],
  [{ "*": "allow", "dropdb *": "deny" }, `tmux send-keys "print('a')" Enter "$REPLY" Enter`, "allow"],
  [WITH_DENY, "ssh web '$NEXT'", "ask"],
  [WITH_DENY, "ssh web bash < deploy.sh", "ask"],
  [{ "*": "ask", "uptime *": "allow", "@read-only": "allow" }, "ssh web uptime", "ask"],
  [{ "*": "allow", "tool wipe *": "deny" }, "npx tool --env prod wipe", "deny"],
  [{ "*": "allow", "tool wipe *": "deny" }, "npx tool list --only wipe", "allow"],
  [{ "*": "allow", "npm run deploy *": "ask" }, "npm run-script deploy", "ask"],
  [{ "*": "allow", "npm run deploy *": "ask" }, "npm --prefix . urn deploy prod", "ask"],
  [{ "*": "allow", "npm run deploy *": "ask" }, "/usr/bin/npm run-script -s deploy", "ask"],
  [{ "*": "allow", "npm run deploy *": "ask" }, "npm run-script build", "allow"],
  [{ "*": "allow", "pnpm run migrate *": "deny" }, "pnpm --filter db migrate", "deny"],
  [{ "*": "allow", "yarn migrate *": "deny" }, "yarn run migrate", "deny"],
  [{ "*": "allow", "pnpm run deploy *": "deny" }, "pnpm deploy out", "allow"],
  [{ "*": "allow", "npm install *": "deny" }, "npm i left-pad", "deny"],
  [{ "*": "allow", "composer run seed *": "deny" }, "composer run-script seed", "deny"],
  [{ "*": "allow", "npm run *": "deny", "npm test *": "allow" }, "npm test", "allow"],
  [{ "*": "allow", "pnpm run seed *": "deny", "pnpm -r *": "allow" }, "pnpm -r seed", "deny"],
  [{ "*": "ask", "npm install *": "allow" }, "npm i left-pad", "ask"],
])("under %j, %s is %s", async (bash, command, action) => {
  expect((await assess(bash, command)).action).toBe(action);
});

test.each([
  ["ssh web ls -l", "ssh web ls -l"],
  ["pnpm lint", "pnpm lint*"],
  ["tool --env prod list", "tool *"],
])("the grant for %s is not based on a command that it may stand for", async (command, pattern) => {
  const { findings } = await assess({ "*": "ask" }, command);
  const asks = findings.filter(({ action }) => action === "ask");
  expect(suggestGrants(asks).map((grant) => grant.pattern)).toEqual([pattern]);
});
