import { afterAll, describe, expect, test } from "vitest";
import { createWorld, scratch } from "../../../../testkit/index.ts";
import { blockingFindings, isClearedByYolo, openGate } from "../index.ts";

const permission = {
  "*": "allow",
  bash: { "*": "allow", "shred *": "deny" },
  path: { "*": "allow", "*.key": "ask" },
};
const world = createWorld({ config: { permission }, files: { "a.txt": "a", "src/b.ts": "b", "x.key": "k" } });
afterAll(world.remove);
world.git("init", "-q");
const open = ({ project: cwd, home, env }, options = {}) => openGate({ cwd, home, env, ...options });
const gate = await open(world);

const callOf = (given) =>
  typeof given === "string"
    ? { toolName: "bash", input: { command: given } }
    : { toolName: given[0], input: given[1] };
const actions = (given, on = gate) =>
  Promise.all(
    ["plan", "careful"].map(async (mode) => (await on.assess(callOf(given), { mode })).verdict.action),
  );

test.each(
  [
    ...[
      "ls -la",
      "cd src && cat b.ts | head -3",
      "grep -rn a src 2>/dev/null",
      "ls >/dev/null 2>&1",
      "sed -n 1p a.txt",
    ],
    ...["git status --short; git log --oneline -5; git branch -a", "find src -name '*.ts' | xargs wc -l"],
    ...[
      "time ls",
      "timeout 5 cat a.txt",
      "bash -c 'ls src'",
      "X=1; echo $X",
      'for f in src/*; do wc -l "$f"; done',
    ],
    ...["gh pr view 3", "find src -exec cat {} +", "env LC_ALL=C sort a.txt", "[ -f a.txt ] && echo yes"],
    [["read", { path: "a.txt" }]],
    [["grep", { pattern: "a", path: "src" }]],
    [["find", { pattern: "*" }]],
    [["ls", {}]],
    [["/skill", { name: "review" }]],
    [["codemode", { code: "" }]],
    [["tool_search", { query: "a" }]],
    [["read_mcp_resource", { server: "docs", uri: "doc:1" }]],
  ].map((row) => (Array.isArray(row) ? row : [row])),
)("%j changes nothing", async (given) => {
  expect(await actions(given)).toEqual(["allow", "allow"]);
});

test.each(
  [
    ...["touch new", "echo a > a.txt", "> a.txt", "cat a.txt >> /tmp/x", "ls > $OUT", "sed -i s/a/b/ a.txt"],
    ...[
      "unknown-program",
      "./ls",
      "./time ls",
      "PATH=. ls",
      "$CMD",
      'eval "$X"',
      "ls $(touch x)",
      "if ls; then",
    ],
    ...["git push", "git commit -m x", "git fetch", "gh pr create", "npm test", "kill 1", "find . -delete"],
    ...[
      "sort -o a.txt a.txt",
      "time touch x",
      "ls | xargs rm",
      "ls | tee out",
      "curl -d x localhost",
      "sudo ls",
    ],
    [["write", { path: "new", content: "" }]],
    [["edit", { path: "a.txt", edits: [] }]],
    [["powershell", { command: "dir" }]],
    [["subagent", { task: "look" }]],
    [["mcp__db__query", {}]],
    [["mcp", { tool: "db_query" }]],
  ].map((row) => (Array.isArray(row) ? row : [row])),
)("%j may change something", async (given) => {
  expect(await actions(given)).toEqual(["deny", "ask"]);
});

test("each request for more access counts as a change", async () => {
  const config = { sandbox: "auto", permission: { ...permission, network: "allow" } };
  const contained = await open(scratch({ config }), { sandboxStatus: () => ({ kind: "ready" }) });
  const requests = [
    {},
    { write: ["out"] },
    { load: [".env"] },
    { hosts: ["localhost:1"] },
    { unsandboxed: true },
  ];
  const found = await Promise.all(
    requests.map((access) => actions(["bash", { command: "ls", access }], contained)),
  );
  expect(found).toEqual([["allow", "allow"], ...Array(4).fill(["deny", "ask"])]);
});

test("the sandbox does not clear a command that starts pi in a mode", async () => {
  const config = {
    sandbox: "auto",
    permission: { "*": "allow", bash: { "*": "ask", "@contained": "allow" } },
  };
  const contained = await open(scratch({ config }), { sandboxStatus: () => ({ kind: "ready" }) });
  const { verdict } = await contained.assess(callOf("./agent.sh --permission-mode yolo -p go"));
  expect(blockingFindings(verdict).map(({ clearedBy }) => clearedBy)).toEqual(["human-once"]);
});

test("a deny, and an ask about reading, stay as the policy says", async () => {
  expect([await actions("shred a.txt"), await actions("cat x.key")]).toEqual([
    ["deny", "deny"],
    ["ask", "ask"],
  ]);
});

test("careful mode names each change once, and neither a grant nor yoloMode clears it", async () => {
  const careful = await open(world, { mode: "careful" });
  const grants = [{ surface: "*", pattern: "*" }];
  const { verdict, mode } = await careful.assess(callOf("ls; cp a.txt c.txt"), { grants });
  expect(blockingFindings(verdict).map(({ value, rule }) => [value, rule.surface, rule.pattern])).toEqual([
    ["cp a.txt c.txt", "mode", "careful"],
  ]);
  expect(isClearedByYolo(verdict, { yoloMode: true }, mode)).toBe(false);
});

test("a name that is no mode is an error", async () => {
  await expect(open(world, { mode: "Plan" })).rejects.toThrow(
    '"mode" must be one of plan, careful, normal, yolo.',
  );
  await expect(gate.assess(callOf("ls"), { mode: "safe" })).rejects.toThrow('"mode" must be one of');
});

describe("in yolo mode", () => {
  const runsUnasked = async (command) => {
    const { verdict, config, mode } = await gate.assess(callOf(command), { mode: "yolo" });
    return verdict.action === "allow" || isClearedByYolo(verdict, config.settings, mode);
  };

  test.each([
    "pi --permission-mode yolo -p go",
    "pi -p go --permission-mode=plan",
    "pi go --permission-mode=$M",
    "pi --permission-'mode' yolo",
    "F=--permission-mode; pi $F yolo",
    "env A=1 nohup pi --permission-mode yolo &",
    "bash -c 'pi --permission-mode yolo'",
    "echo go | xargs pi --permission-mode yolo",
    "./node_modules/.bin/pi --permission-mode yolo",
    "npx pi --permission-mode yolo",
    "npx -y @earendil-works/pi-coding-agent@latest --permission-mode=yolo",
    "pnpm dlx @earendil-works/pi-coding-agent --permission-mode yolo",
    "node node_modules/@earendil-works/pi-coding-agent/dist/cli.js --permission-mode yolo",
    '"$PI" --permission-mode yolo',
    "tmux new -d pi --permission-mode yolo",
    "tmux new -d 'pi --permission-mode yolo'",
    "script -qc 'pi --permission-mode yolo' /dev/null",
    "npx pi@latest --permission-mode plan",
    "npm start -- --permission-mode yolo",
    "./agent.sh --permission-mode=normal",
    "tmux send-keys 'pi --permission-mode yolo' Enter",
    "ssh box 'cd app && pi --permission-mode yolo'",
    "docker exec box sh -c 'pi --permission-mode yolo'",
    "pi --permission-$(cat a.txt) yolo",
    "pi $(cat a.txt)",
    'pi "--permission-$(cat a.txt)" yolo',
    'pi -p go "--$(cat a.txt)"',
  ])("%s needs a human", async (command) => {
    expect(await runsUnasked(command)).toBe(false);
  });

  test.each([
    "cat x.key",
    "pi -p 'explain --permission-mode'",
    "echo pi --permission-mode yolo",
    "git commit -m 'Document pi --permission-mode'",
    "claude --permission-mode plan",
    'pi "--model=$(cat a.txt)" -p go',
  ])("%s runs", async (command) => {
    expect(await runsUnasked(command)).toBe(true);
  });
});
