import { expect, test } from "vitest";
import { bash, GATE, rpcPi, runPi, scratch, script } from "../../../testkit/index.ts";
import { finals, fixture, NO_UI } from "./support.ts";

/** Sends one of pi's RPC commands, and waits for its end. */
async function command(pi, message) {
  const since = pi.events.length;
  pi.send(message);
  return (await pi.until((event) => event.type === "response" && event.command === message.type, since)).data;
}

test("a hidden tool comes back when its deny is lifted after a reload, or in a resumed session", async () => {
  const world = scratch({
    extensions: [fixture("tools.ts"), fixture("reload.ts"), GATE],
    config: { permission: { "*": "deny", look: "allow" } },
    settings: { defaultTools: ["read", "write"] },
  });
  const sessionPath = world.write("~/session.jsonl", "");
  const pi = rpcPi(world);
  const tools = async () => JSON.parse((await pi.play([["look", {}]]))[0].text).tools;
  await command(pi, { type: "switch_session", sessionPath });
  expect(await tools()).toEqual(["look"]);

  await pi.command("/again");
  world.configure({ permission: { "*": "deny", look: "allow", write: "ask", bash: "allow" } });
  expect(await tools()).toEqual(["look", "write"]);

  await command(pi, { type: "new_session" });
  await command(pi, { type: "switch_session", sessionPath });
  world.configure({ permission: { "*": "deny", look: "allow", read: "allow" } });
  expect(await tools()).toEqual(["look", "read"]);
});

test("a new or forked session has its own id, and none of the grants", async () => {
  const world = scratch({ config: { permission: {} } });
  const pi = rpcPi(world);
  const twice = () => pi.play([bash("echo a"), bash("echo b")], () => 1);
  await twice();
  await command(pi, { type: "new_session" });
  await twice();
  const { messages } = await command(pi, { type: "get_fork_messages" });
  await command(pi, { type: "fork", entryId: messages[0].entryId });
  await twice();

  const bySession = Map.groupBy(finals(world), ({ sessionId }) => sessionId);
  expect([...bySession.values()].map((entries) => entries.map(({ resolution }) => resolution))).toEqual(
    Array(3).fill(["approved_for_session", "session_approved"]),
  );
});

test("an SDK session that was disposed neither serves nor keeps its service", async () => {
  const world = scratch({
    extensions: [GATE, fixture("sdk-sessions.ts")],
    config: { forwardingTimeoutMs: 3000, permission: { embed: "allow" } },
  });
  const { results } = await runPi(world, [["embed", { task: script(world, [bash("echo ran")]) }]]);
  expect(JSON.parse(results[0].text)).toEqual([
    "2 services: ran\n",
    `2 services: [pi-permission-system] Approval is needed for \`echo ran\` (no bash rule allows it), ${NO_UI}`,
  ]);
});

test("a headless run's advice holds each surface once, so that it can be pasted", async () => {
  const { stderr } = await runPi(scratch({ config: { permission: {} } }), [bash("make a && npm test")]);
  const allow = '{"action":"allow","unlessDenied":true}';
  expect(stderr).toContain(`add "bash": {"make *": ${allow}, "npm test*": ${allow}}\n`);
});
