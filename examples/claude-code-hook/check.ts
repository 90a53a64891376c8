/** Runs the hook in the real Claude Code, against a mock model: `npm run check:claude-code`. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { npmInstall, run } from "../../testkit/install.ts";
import { createWorld, type ScratchWorld } from "../../testkit/world.ts";

const CLAUDE_CODE = "@anthropic-ai/claude-code@2.1.358";
const HOOK = join(import.meta.dirname, "hook.ts");

type Call = readonly [name: string, input: object];

const claude = process.argv[2];
const permission = {
  "*": "allow",
  bash: { "*": "allow", "touch denied": "deny", "touch asked": "ask" },
  path: { "*.env": "deny" },
};
const world = createWorld({ config: { permission }, files: { ".env": "KEY=canary\n" } });
try {
  if (claude) await check(claude, world);
  else await installAndRestartOffline(world);
} finally {
  world.remove();
}

/** This script runs again in a network namespace that has only the loopback interface. */
async function installAndRestartOffline(scratch: ScratchWorld): Promise<void> {
  await npmInstall(scratch, scratch.path("~/tools"), [CLAUDE_CODE]);
  const again = [process.execPath, import.meta.filename, scratch.path("~/tools/node_modules/.bin/claude")];
  execFileSync("unshare", ["-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...again], {
    stdio: "inherit",
  });
}

async function check(program: string, scratch: ScratchWorld): Promise<void> {
  const bash = (command: string): Call => ["Bash", { command }];
  const calls: Call[] = [
    ...["touch allowed", "true && touch denied", "touch asked", "cat .e*", "grep -rn KEY ."].map(bash),
    ["Read", { file_path: scratch.path(".env") }],
    ["Write", { file_path: scratch.path("written"), content: "x" }],
  ];
  const results = await play(program, scratch, HOOK, calls);
  const made = (): string[] =>
    ["allowed", "denied", "asked", "written", "crashed"].filter((name) => existsSync(scratch.path(name)));
  assert.deepEqual(
    results.map(({ is_error }) => is_error === true),
    [false, true, true, true, true, true, false],
  );
  assert.deepEqual(made(), ["allowed", "written"]);
  assert.match(JSON.stringify(results[1]), /bash rule \\"touch denied\\"/);
  assert.doesNotMatch(JSON.stringify(results), /canary/);

  // This copy cannot find the gate. Claude Code itself is told to allow Bash, so only the hook can block the call.
  const broken = scratch.write("~/hook.mts", readFileSync(HOOK, "utf8"));
  const [crashed] = await play(program, scratch, broken, [bash("touch crashed")]);
  assert.match(JSON.stringify(crashed), /the permission check failed/);
  assert.deepEqual(made(), ["allowed", "written"]);
  console.log(`${calls.length + 1} calls ended as expected in ${CLAUDE_CODE}.`);
}

interface Block {
  readonly type: string;
  readonly is_error?: boolean;
}

/** Has the mock model make each call in turn, and returns the results that Claude Code sent back to it. */
async function play(
  program: string,
  scratch: ScratchWorld,
  hook: string,
  calls: readonly Call[],
): Promise<Block[]> {
  const hooks = [{ type: "command", command: `"${process.execPath}" "${hook}"` }];
  const settings = {
    permissions: { allow: ["Bash", "Read"] },
    hooks: { PreToolUse: [{ matcher: "*", hooks }] },
  };
  scratch.write("~/.claude/settings.json", JSON.stringify(settings));
  let results: Block[] = [];
  const server = createServer(async (request, response) => {
    const { messages = [], tools = [] } = Object(await json(request).catch(() => ({})));
    if (tools.length === 0) return reply(response, undefined, 0);
    results = messages
      .flatMap(({ content }: { content: Block[] }) => content)
      .filter(({ type }: Block) => type === "tool_result");
    reply(response, calls[results.length], results.length);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    await run("sh", ["-c", 'exec "$0" -p go </dev/null', program], scratch.project, {
      ...scratch.env,
      ANTHROPIC_BASE_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      ANTHROPIC_API_KEY: "none",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    });
    return results;
  } finally {
    server.close();
  }
}

/** Streams one message in the format of the Messages API: a tool call, or the end of the turn. */
function reply(response: ServerResponse, call: Call | undefined, index: number): void {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const block = call
    ? { type: "tool_use", id: `toolu_${index}`, name: call[0], input: {} }
    : { type: "text", text: "" };
  const delta = call
    ? { type: "input_json_delta", partial_json: JSON.stringify(call[1]) }
    : { type: "text_delta", text: "Done." };
  const events = {
    message_start: {
      message: { id: `msg_${index}`, type: "message", role: "assistant", model: "mock", content: [], usage },
    },
    content_block_start: { index: 0, content_block: block },
    content_block_delta: { index: 0, delta },
    content_block_stop: { index: 0 },
    message_delta: { delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    message_stop: {},
  };
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const [type, data] of Object.entries(events))
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.end();
}
