import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  agentFile,
  configWorld,
  PROJECT_CONFIG,
  PROJECT_LOCAL,
} from "../../../../../testkit/config-world.ts";
import { openGate } from "../../gate.ts";

const SETTINGS = ["~/.claude/settings.json", ".claude/settings.json", ".claude/settings.local.json"];
const ACTIONS = ["deny", "ask", "allow"] as const;

const COMMANDS = ["a", "a b", "a b c", "a c", "ab", "d", "e c", "uv run pip x"];
const FILES = ["x.md", "src/x.ts", "src/x.md", "src/lib/x.ts", "lib/src/x.ts", "key", "src/key/x.ts"];
const CALLS = [
  ...COMMANDS.map((command) => ({ toolName: "bash", value: command, input: { command } })),
  ...["read", "write"].flatMap((toolName) =>
    FILES.map((path) => ({ toolName, value: path, input: { path } })),
  ),
];

const globs = ["*.md", "key", "./src/**", "./src/*.ts", "./src/**/*.ts", "**/lib/**", "./x.md"];
const claudeRule = fc.oneof(
  fc
    .constantFrom("a:*", "a *", "a b:*", "a b c", "a*", "* c", "d", "uv run:*")
    .map((text) => `Bash(${text})`),
  fc.constantFrom("Bash", ...globs.flatMap((glob) => [`Read(${glob})`, `Edit(${glob})`])),
);
const list = (maxLength: number) => fc.array(claudeRule, { maxLength });
const settings = fc.record({ deny: list(1), ask: list(2), allow: list(4) });

const action = fc.constantFrom("allow", "ask", "ask", "deny");
const rulesOf = (...patterns: string[]) =>
  fc.oneof(
    action,
    fc.array(fc.tuple(fc.constantFrom(...patterns), action), { maxLength: 3 }).map(Object.fromEntries),
  );
const paths = rulesOf("*", "*.md", "{cwd}/src/*", "{cwd}/x.md");
const bash = rulesOf("*", "a *", "a b *", "a b c", "* c", "d", "pip *");
const ours = fc.record(
  { "*": action, bash, path: paths, path_write: paths, write: paths },
  { requiredKeys: [] },
);

/** A naive model of one rule of Claude Code. */
function matches(rule: string, kind: string, { toolName, value }: (typeof CALLS)[number]): boolean {
  const [, tool, text = "*"] = /^(\w+)(?:\((.*)\))?$/.exec(rule) ?? [];
  if (tool === "Bash") {
    const source = text.replace(/[: ]\*$/, "( .+)?").replaceAll("*", ".*");
    return toolName === "bash" && new RegExp(`^${source}$`).test(value);
  }
  const tools = tool === "Edit" ? ["write"] : kind === "deny" ? ["read", "write"] : ["read"];
  const glob = text.includes("/") ? text.replace("./", "") : `**/${text}`;
  const parts: Record<string, string> = { "**/": "(.+/)?", "**": ".+", "*": "[^/]*", ".": "\\." };
  const source = glob.replace(/\*\*\/?|[*.]/g, (part) => parts[part] ?? part);
  return tools.includes(toolName) && new RegExp(`^${source}(/.+)?$`).test(value);
}

test("an import keeps Claude Code's precedence, loosens no deny, and changes nothing the second time", async () => {
  const world = configWorld();
  const gate = await openGate({
    cwd: world.project,
    home: world.home,
    env: world.env,
    projectFiles: "as-is",
  });
  const verdicts = (agent?: string) => CALLS.map((call) => gate.assessSync(call, { agent }).verdict);
  const seen = new Set<string>();
  const three = <T>(one: fc.Arbitrary<T>) => fc.tuple(one, one, one);
  const agents = fc.constantFrom(
    "{}",
    "{ bash: { '*': deny } }",
    "{ bash: { 'a *': deny }, write: { '*': deny } }",
  );
  const property = fc.asyncProperty(three(ours), agents, three(settings), async (configs, agent, claude) => {
    for (const [at, file] of [world.configFile, PROJECT_CONFIG, PROJECT_LOCAL].entries()) {
      world.write(file, JSON.stringify({ permission: configs[at] }));
      world.write(SETTINGS[at] ?? "", JSON.stringify({ permissions: claude[at] }));
    }
    world.write("~/.pi/agent/agents/x.md", agentFile(`permission: ${agent}`));
    const [before, agentBefore] = [verdicts(), verdicts("x")];
    const plan = await gate.config.planClaudeImport({});
    await plan.apply();
    const [after, agentAfter] = [verdicts(), verdicts("x")];

    const wrong = CALLS.flatMap((call, at) => {
      const [was, is] = [before[at]?.action, after[at]?.action];
      const matching = (kind: (typeof ACTIONS)[number]) =>
        claude.flatMap((lists) => lists[kind]).filter((rule) => matches(rule, kind, call));
      const theirs = ACTIONS.find((kind) => matching(kind).length > 0);
      const isSaid = (rule: string) => plan.notes.some(({ entry }) => entry === `allow ${rule}`);
      // A wider ask or deny, and a rule of our own that names the call, may stop what Claude Code allows.
      const onlyDefaultsAsk = after[at]?.findings.every(
        ({ action, rule }) =>
          action === "allow" || (action === "ask" && rule.pattern === "*" && !/^path/.test(rule.surface)),
      );
      const isWhole = call.value !== "uv run pip x" && !matching("allow").every(isSaid);
      seen.add(`${was} ${theirs} ${is}`);
      const faults = {
        "loosens a deny": was === "deny" && is !== "deny",
        "loosens an agent's deny": agentBefore[at]?.action === "deny" && agentAfter[at]?.action !== "deny",
        "loses a deny": theirs === "deny" && is !== "deny",
        "loses an ask": theirs === "ask" && is === "allow",
        "allows more": is === "allow" && was !== "allow" && matching("allow").length === 0,
        "loses an allow": theirs === "allow" && is === "ask" && onlyDefaultsAsk && isWhole,
      };
      return Object.entries(faults).flatMap(([fault, isSo]) =>
        isSo ? `${fault}: ${call.toolName} ${call.value}` : [],
      );
    });
    expect(wrong).toEqual([]);
    expect((await gate.config.planClaudeImport({})).edits).toEqual([]);
  });
  await fc.assert(property, { seed: 17, numRuns: 80 });
  const reached = ["deny allow deny", "deny ask deny", "ask allow allow", "allow ask ask", "allow deny deny"];
  expect(reached.filter((kind) => !seen.has(kind))).toEqual([]);
}, 120_000);
