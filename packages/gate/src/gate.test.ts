import { mkdirSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { PROJECT_CONFIG } from "../../../testkit/config-world.ts";
import { scratch } from "../../../testkit/index.ts";
import { blockingFindings, isClearedByYolo, openGate, piHost } from "./index.ts";

const SECRETS = { "*": "allow", bash: { "*": "allow" }, path: { "*.env": "deny" } };
const FILES = { "conf/prod.env": "KEY=1\n", "src/a.ts": "KEY\n" };
const bash = (command) => ({ toolName: "bash", input: { command } });

async function setUp(options = {}, { config = { permission: SECRETS }, files = {} } = {}) {
  const world = scratch({ config, files: { ...FILES, ...files } });
  const directories = { cwd: world.project, home: world.home, env: world.env };
  const gate = await openGate({
    ...directories,
    ...(typeof options === "function" ? options(directories) : options),
  });
  const actions = (...calls) =>
    Promise.all(calls.map(async (call) => (await gate.assess(call)).verdict.action));
  return { world, gate, actions };
}

const reasons = ({ verdict }) => blockingFindings(verdict).map(({ note, rule }) => note ?? rule.pattern);

test("it finds the user's config, and sees each change to it", async () => {
  const { world, actions } = await setUp();
  expect(await actions(bash("cat conf/p*"), bash("cat src/a.ts"))).toEqual(["deny", "allow"]);
  world.configure({ permission: { bash: "ask" } });
  expect(await actions(bash("cat conf/p*"), bash("cat src/a.ts"))).toEqual(["ask", "ask"]);
});

describe("a search over a denied file", () => {
  const grepTool = (path) => ({ toolName: "grep", input: { pattern: "KEY", path } });
  const searches = [bash("grep -rn KEY ."), grepTool("."), bash("grep -rn KEY src"), grepTool("src")];

  test("asks, unless the caller filters the output", async () => {
    const { gate, actions } = await setUp();
    expect(await actions(...searches)).toEqual(["ask", "ask", "allow", "allow"]);
    expect((await gate.assess(searches[2])).createLineFilter).toBeUndefined();
  });

  test.each(searches.slice(0, 2))(
    "is allowed with a filter for the caller that does: $toolName",
    async (call) => {
      const { gate } = await setUp({ filtersOutput: true });
      const { verdict, createLineFilter } = await gate.assess(call);
      const withheld = ["conf/prod.env:1:KEY=1", "src/a.ts:1:KEY"].map(createLineFilter());
      expect([verdict.action, withheld]).toEqual(["allow", [true, false]]);
    },
  );

  test("asks for the grep tool if only its own rules deny the file", async () => {
    const config = { permission: { "*": "allow", grep: { "*": "allow", "*.env": "deny" } } };
    const { actions } = await setUp({}, { config });
    expect(await actions(grepTool("."), grepTool("src"))).toEqual(["ask", "allow"]);
  });
});

describe("the synchronous core", () => {
  test("gives the same verdict where no tree has to be walked", async () => {
    const { gate } = await setUp();
    const call = bash("cat src/a.ts conf/*.env");
    expect(gate.assessSync(call).verdict).toEqual((await gate.assess(call)).verdict);
  });

  test("takes a tree as unresolved, unless an earlier assessment has walked it", async () => {
    const { gate } = await setUp();
    const earlier = await gate.assess(bash("tar cf - src"));
    const unresolved = ["its files were not looked at, and one may be denied"];
    expect(reasons(earlier)).toEqual([]);
    expect(reasons(gate.assessSync(bash("tar cf - src")))).toEqual(unresolved);
    expect(reasons(gate.assessSync(bash("true; tar cf - src"), { earlier }))).toEqual([]);
    expect(reasons(gate.assessSync(bash("tar cf - conf"), { earlier }))).toEqual(unresolved);
  });
});

test("an abort ends a long walk", async () => {
  const { world, gate } = await setUp();
  mkdirSync(world.path("many"));
  for (let index = 0; index < 2500; index++) writeFileSync(world.path(`many/${index}`), "");
  const controller = new AbortController();
  const assessing = gate.assess(bash("tar cf - many"), { signal: controller.signal });
  controller.abort();
  await expect(assessing).rejects.toThrow("aborted");
});

describe("a project's own config", () => {
  const config = { permission: { bash: { "*": "ask", a: "allow" } } };
  const files = {
    [PROJECT_CONFIG]: JSON.stringify({ yoloMode: true, permission: { bash: { a: "deny", b: "allow" } } }),
  };

  test.each([
    [undefined, ["deny", "ask"], false],
    ["tighten-only", ["deny", "ask"], false],
    ["trusted", ["deny", "allow"], true],
    ["as-is", ["deny", "allow"], true],
    ["ignored", ["allow", "ask"], false],
  ])("counts as %s", async (projectFiles, expected, yolo) => {
    const { gate, actions } = await setUp({ projectFiles }, { config, files });
    const { verdict, config: merged } = await gate.assess(bash("c"));
    expect([await actions(bash("a"), bash("b")), isClearedByYolo(verdict, merged.settings)]).toEqual([
      expected,
      yolo,
    ]);
  });

  test("counts in full by default once pi trusts the project", async () => {
    const settings = { "~/.pi/agent/trust.json": JSON.stringify({ "/": true }) };
    const { actions } = await setUp({}, { config, files: { ...files, ...settings } });
    expect(await actions(bash("a"), bash("b"))).toEqual(["deny", "allow"]);
  });
});

describe("another host", () => {
  const write = (file) => ({ toolName: "Save", input: { file } });
  const tools = {
    Run: { kind: "shell", commandArgument: "line", workdirArgument: "in" },
    Save: { kind: "file", surface: "write", pathArgument: "file" },
    Load: { kind: "skill", nameArgument: "id" },
  };

  test("names its own tools and protected files", async () => {
    const host = (directories) => ({
      tools,
      protectedPaths: [
        ...piHost(directories).protectedPaths,
        { path: `${directories.home}/rules`, what: "the rules" },
      ],
    });
    const config = { permission: { ...SECRETS, skill: { "*": "allow", deploy: "deny" } } };
    const { gate, actions } = await setUp((directories) => ({ host: host(directories) }), { config });
    const calls = [
      { toolName: "Run", input: { line: "cat p*", in: "conf" } },
      { toolName: "Load", input: { id: "deploy" } },
      write("conf/prod.env"),
      write("src/a.ts"),
    ];
    expect(await actions(...calls)).toEqual(["deny", "deny", "deny", "allow"]);
    expect(reasons(await gate.assess(write("~/rules/a")))).toEqual(["it may change the rules"]);
  });

  test("keeps its policy where it likes, and that file is protected", async () => {
    const host = (directories) => {
      const { layout } = piHost(directories);
      const global = { ...layout.global, configFile: `${directories.home}/policy.json` };
      return { tools, protectedPaths: [], layout: { ...layout, global } };
    };
    const files = {
      "~/policy.json": JSON.stringify({ permission: { "*": "allow", write: { "*.ts": "deny" } } }),
    };
    const { gate, actions } = await setUp((directories) => ({ host: host(directories) }), { files });
    expect(await actions(write("src/a.ts"), write("conf/prod.env"))).toEqual(["deny", "allow"]);
    expect(reasons(await gate.assess(write("~/policy.json")))).toEqual([
      "it may change the permission policy",
    ]);
  });
});

test("a list of arguments stays those arguments", async () => {
  const config = {
    shellTools: { exec: { commandArgument: "argv" } },
    permission: { bash: { "*": "ask", "ls *": "allow" } },
  };
  const { actions } = await setUp({}, { config });
  const exec = (...argv) => ({ toolName: "exec", input: { argv } });
  expect(await actions(exec("ls", "a; rm b", "--color=never"), exec("A=1", "ls"))).toEqual(["allow", "ask"]);
});

test("bad input is an error, and never a verdict", async () => {
  const { gate } = await setUp();
  await expect(openGate({})).rejects.toThrow('openGate needs "cwd"');
  for (const call of [
    undefined,
    { toolName: "bash" },
    { toolName: 1, input: {} },
    { toolName: "bash", input: "ls" },
    { toolName: "bash", input: ["ls"] },
  ])
    await expect(gate.assess(call)).rejects.toThrow(
      'A tool call needs a "toolName" string and an "input" object.',
    );
});
