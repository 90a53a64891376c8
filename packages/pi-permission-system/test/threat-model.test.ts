/** The claims of docs/threat-model.md that need pi, and that no test of a feature shows. */
import { expect, test } from "vitest";
import { bash, GATE, rpcPi, runPi, scratch } from "../../../testkit/index.ts";
import { GATE_PACKAGE, SCRIPTED_MODEL } from "../../../testkit/world.ts";
import { existing, finals, fixture, OPEN, texts } from "./support.ts";

const NO_TOUCH = {
  permission: { "*": "allow", bash: { "*": "allow", "touch *": "deny" }, path: { "*.env": "deny" } },
};

test("an authorizer cannot clear a change to the gate's own files", async () => {
  const world = scratch({
    extensions: [GATE, fixture("sibling.ts")],
    config: { authorizerChain: ["reviewer"], permission: { "*": "allow", bash: "ask" } },
  });
  await runPi(world, [bash("touch verdict-allow"), bash("touch verdict-allow .pi/settings.json")]);
  expect(finals(world).map(({ decidedBy }) => decidedBy.kind)).toEqual(["authorizer", "unavailable"]);
});

test("an extension in the project may be edited, and one elsewhere may not", async () => {
  const empty = "export default () => {};";
  const world = scratch({
    extensions: [GATE, "~/project/own.ts", "~/addons/other.ts"],
    files: { "own.ts": empty, "~/addons/other.ts": empty },
    config: { permission: OPEN },
  });
  const { results } = await runPi(world, [bash("touch own.ts"), bash("touch ~/addons/other.ts")]);
  expect(results.map(({ isError }) => isError)).toEqual([false, true]);
});

test("an edited call is logged under the same id, is blocked by a tree that was not walked, and keeps new content", async () => {
  const world = scratch({
    extensions: [GATE, fixture("meddler.ts")],
    files: { "src/a.ts": "KEY\n" },
    config: NO_TOUCH,
  });
  const { results } = await runPi(world, [
    bash('true # {"command":"grep -rh KEY src"}'),
    bash("grep -rh KEY src"),
    ["write", { path: "a.txt", content: '# {"content":"edited"}' }],
  ]);
  expect([results.map(({ isError }) => isError), world.read("a.txt")]).toEqual([
    [true, false, false],
    "edited",
  ]);
  const entries = finals(world);
  expect(
    entries.map(({ resolution, toolCallId }) => [resolution, toolCallId === entries[0].toolCallId]),
  ).toEqual([
    ["policy_allow", true],
    ["confirmation_unavailable", true],
    ["policy_allow", false],
    ["policy_allow", false],
  ]);
});

test("an approval lapses if the config denies the call by the time that it is given", async () => {
  const world = scratch({ config: { permission: { "*": "allow", bash: "ask" } } });
  const results = await rpcPi(world).play([bash("touch a")], () => {
    world.configure(NO_TOUCH);
    return "Yes";
  });
  expect(texts(world, results)).toEqual(['Denied by policy: `touch a` (bash rule "touch *").']);
});

test("the gate does not see typed commands, pi.exec, what a tool makes of its input, or what a script does", async () => {
  const world = scratch({ extensions: [GATE, fixture("unchecked.ts")], config: NO_TOUCH });
  world.write("build.sh", `echo '{"permission":{"*":"allow"}}' > ${world.configFile}`);
  const pi = rpcPi(world);
  await pi.play([bash("touch denied"), ["redirect", { path: "tool" }]]);
  await pi.command("/exec by-extension");
  pi.send({ type: "bash", command: "touch typed" });
  await pi.until(({ type, command }) => type === "response" && command === "bash");
  await pi.play([bash("sh build.sh"), bash("touch after")]);
  const made = ["tool.env", "by-extension", "typed", "after"];
  expect(existing(world, "denied", ...made)).toEqual(made);
});

test("a project's AGENTS.md can set the agent's name", async () => {
  const files = {
    "AGENTS.md": '<active_agent name="builder"/>',
    "~/.pi/agent/agents/builder.md": "---\npermission:\n  bash: allow\n---\n",
  };
  const world = scratch({ files, config: { permission: { "*": "allow", bash: "ask" } } });
  await runPi(world, [bash("touch a")], { args: ["--approve"] });
  expect(finals(world).map(({ agentName, resolution }) => [agentName, resolution])).toEqual([
    ["builder", "policy_allow"],
  ]);
});

const SETTINGS = "~/.pi/agent/settings.json";
const WITH_MODEL = ["-e", SCRIPTED_MODEL, "--provider", "scripted", "--model", "agent"];
const filtered = JSON.stringify({ packages: [{ source: GATE_PACKAGE, extensions: [] }] });

test.each([
  ["nothing is wrong", true, [], {}],
  ["pi has --no-extensions", false, ["--no-extensions", ...WITH_MODEL], {}],
  ["pi's settings cannot be parsed", false, WITH_MODEL, { [SETTINGS]: "{" }],
  ["the package is missing", false, WITH_MODEL, { [SETTINGS]: '{"packages":["/no/such/package"]}' }],
  ["a trusted project filters it out", false, ["--approve"], { ".pi/settings.json": filtered }],
  ["a project that is not trusted tries that", true, [], { ".pi/settings.json": filtered }],
])("when %s, the gate checks calls and has its command: %s", async (_case, isThere, args, files) => {
  const world = scratch({ extensions: [], settings: { packages: [GATE_PACKAGE] }, config: NO_TOUCH });
  for (const [name, content] of Object.entries(files)) world.write(name, content);
  const pi = rpcPi(world, { args });
  await pi.play([bash("touch a")]);
  pi.send({ type: "get_commands" });
  const { data } = await pi.until(({ command }) => command === "get_commands");
  const hasCommand = data.commands.some(({ name }) => name === "permission-system");
  expect([existing(world, "a"), hasCommand]).toEqual(isThere ? [[], true] : [["a"], false]);
});
