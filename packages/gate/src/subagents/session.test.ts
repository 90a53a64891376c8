import { existsSync } from "node:fs";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { scratch } from "../../../../testkit/index.ts";
import { openGate } from "../gate.ts";
import { projectRoots } from "./boundary.ts";
import { openSessionGate } from "./session.ts";

const VARIABLE = "PI_PERMISSION_INHERITANCE";
const OPEN = { permission: { "*": "allow", external_directory: "allow" } };
const agent = (frontmatter, rule = "write: deny") => `---\n${frontmatter}\npermission:\n  ${rule}\n---\n`;
const WRITE = { toolName: "write", input: { path: "a" } };

afterEach(() => vi.unstubAllEnvs());

async function open({ project, home, env }, sessionId, options = {}, clues = {}) {
  const gate = await openSessionGate({
    ...{ cwd: project, home, env, sessionId, parentId: undefined, ui: "none", ...options },
    clues: () => ({ entry: null, tag: null, task: undefined, ...clues }),
  });
  onTestFinished(gate.close);
  return gate;
}

const actionOf = (gate, call = WRITE) => gate.assessSync(call, { agent: gate.agent() }).verdict.action;

test("a command that may start pi outside the policy needs a human", async () => {
  const { project, home, env } = scratch({ config: OPEN });
  const gate = await openGate({ cwd: project, home, env: { ...env, [VARIABLE]: "x" } });
  const needsHuman = (command) =>
    gate
      .assessSync({ toolName: "bash", input: { command } })
      .verdict.findings.some(({ action, clearedBy }) => action === "ask" && clearedBy === "human-once");
  const stopped = [
    ...[
      "pi -ne -p x",
      "pi x --no-extensions",
      "pi --agent-dir d -p x",
      "pi --mode rpc",
      "pi -p x $(date +%c)",
    ],
    ...["env -i pi -p x", `env -u ${VARIABLE} pi -p x`, `unset ${VARIABLE}; pi -p x`, `${VARIABLE}= pi x`],
    ...[`export -n ${VARIABLE}; pi -p x`, "HOME=/x pi -p x", "export PI_CODING_AGENT_DIR=d; timeout 9 pi"],
    ...[
      "PI_SESSION_ID=1 bash -c 'pi -p x'",
      "env -i sh -c 'pi -p x'",
      "exec -c pi -p x",
      "pi $(cat flags) -p x",
    ],
    ...[
      "pi -nt -ne -p x",
      "pi -nbt -ne -p x",
      "pi -na -ne -p x",
      "pi -t read -ne -p x",
      "pi -t $(cat tools) -p x",
    ],
  ];
  const harmless = [
    ...["pi -p x", "pi --mode json -p x", 'pi -p "$(cat task)"', "A=1 pi --approve -p x", "env A=1 pi -p x"],
    ...["bash -c 'pi -p x'", "HOME=/x ls; pi -p x", "env -i ls", "pi list", "cd src && pi -p 'use -ne'"],
    ...['pi --tools read,grep --thinking high -p "$(cat task)"', 'pi -xt bash -n review -p "$(cat task)"'],
  ];
  expect([...stopped, ...harmless].filter(needsHuman)).toEqual(stopped);
});

test("a worktree counts only if the repository has recorded it", () => {
  const world = scratch({ files: { "app/a": "x" } });
  const { git } = world;
  git("init");
  git("add", ".");
  git("commit", "-m", "First");
  git("worktree", "add", world.path("~/tree"));
  world.write("~/copy/.git", world.read("~/tree/.git"));
  world.write("~/plain/.git", `gitdir: ${world.path(".git")}\n`);
  const roots = (project, directory) =>
    projectRoots(world.path(project), [world.path(directory)]).map((root) => root.replace(world.home, "~"));

  expect(roots(".", "~/tree/app")).toEqual(["~/project", "~/tree"]);
  expect(roots("app", "~/tree/app")).toEqual(["~/project/app", "~/tree/app"]);
  expect(roots("~/tree", ".")).toEqual(["~/tree", "~/project"]);
  expect([roots(".", "~/copy"), roots(".", "~/plain"), roots("app", ".")]).toEqual([
    ["~/project"],
    ["~/project"],
    ["~/project/app"],
  ]);
});

test("an agent's file is found by the name in its frontmatter", async () => {
  const { project, home, env } = scratch({
    config: { permission: { "*": "ask" } },
    files: {
      "~/.pi/agent/agents/1.md": agent("description: x, name: wrong\nname: plain one # comment"),
      "~/.pi/agent/agents/2.md": agent('name: "team/quoted"'),
      "~/.pi/agent/agents/3.md": agent("model:\n  name: nested\nname: 'it''s'"),
      "~/.pi/agent/agents/4.md": agent("title: &title aliased\nname: *title"),
      "~/.pi/agent/agents/5.md": agent("name: folded\n  in two"),
      "~/.pi/agent/agents/6.md":
        '--- {"model": {"name": "m"}, "name": "json", "permission": {"write": "deny"}}\n---',
      "~/.pi/agent/agents/admin.md": agent("name: admin", "write: allow"),
      ".pi/agents/admin.md": "---\nname: borrower\n---\n",
    },
  });
  const gate = await openGate({ cwd: project, home, env });
  const names = [
    "plain one",
    "plain_one",
    "team/quoted",
    "it's",
    "aliased",
    "folded in two",
    "json",
    "1",
    "wrong",
    "nested",
    "admin",
    "borrower",
  ];
  expect(names.map((name) => gate.assessSync(WRITE, { agent: name }).verdict.action)).toEqual([
    ...Array(8).fill("deny"),
    ...["ask", "ask", "allow", "ask"],
  ]);
});

test("a session publishes while it is open, and a human's own pi is nobody's child", async () => {
  const world = scratch({ config: OPEN });
  const parent = await open(world, "parent");
  const unrelated = await open(world, "unrelated");
  const published = process.env[VARIABLE];
  parent.close();
  unrelated.close();
  expect([unrelated.parentId, process.env[VARIABLE]]).toEqual([undefined, undefined]);

  vi.stubEnv(VARIABLE, published);
  const parentOf = async (options) => {
    const gate = await open(world, "child", options);
    gate.close();
    return gate.parentId;
  };
  expect([
    await parentOf({ ui: "terminal" }),
    await parentOf({ ui: "remote" }),
    await parentOf({ ui: "terminal", parentId: "parent" }),
    await parentOf({ ui: "none" }),
    process.env[VARIABLE],
  ]).toEqual([undefined, undefined, "parent", "unrelated", published]);
});

test("a spawner names the agent by its call or by a variable, and a prompt cannot replace that name", async () => {
  const world = scratch({
    config: { permission: { "*": "ask" } },
    files: {
      "~/.pi/agent/agents/strict.md": agent("name: strict"),
      "~/.pi/agent/agents/loose.md": agent("name: loose", "write: allow"),
    },
  });
  const parent = await open(world, "parent");
  const childOf = async (input, clues, variables) => {
    parent.callStarted("call", { toolName: "spawn", input });
    const child = await open(world, "child", { env: { ...world.env, ...variables } }, clues);
    const seen = [child.agent(), actionOf(child), child.mayMissAgentRules()];
    child.close();
    return seen;
  };
  const chain = [
    { agent: "strict", task: "Check {previous}" },
    { agent: "loose", task: "Mend {previous}" },
  ];

  expect([
    await childOf({ subagent_type: "loose", prompt: "x" }),
    await childOf({}, {}, { PI_SUBAGENT_CHILD_AGENT: "loose" }),
    await childOf({}, {}, { PI_SUBAGENT_NAME: "strict" }),
    await childOf({ agent: "strict" }, {}, { PI_SUBAGENT_NAME: "Helper 1" }),
    await childOf({}, { tag: "loose" }, { PI_SUBAGENT_NAME: "Helper 1" }),
    await childOf({}, { entry: "loose" }),
    await childOf({ agent: "strict" }, { tag: "loose" }),
    await childOf({ chain }, { task: "Task: Mend it" }),
    await childOf({ chain }, { task: "Something else" }),
    await childOf({}),
  ]).toEqual([
    ["loose", "allow", false],
    ["loose", "allow", false],
    ["strict", "deny", false],
    ["strict", "deny", false],
    ["loose", "allow", false],
    ["loose", "allow", false],
    ["strict", "deny", false],
    ["loose", "allow", false],
    [null, "deny", true],
    [null, "ask", true],
  ]);
});

test("a top-level session's agent binds only a child that has no agent file, and a subagent's binds all", async () => {
  const world = scratch({
    config: OPEN,
    files: {
      "~/.pi/agent/agents/lead.md": agent("name: lead"),
      "~/.pi/agent/agents/worker.md": "---\nname: worker\n---\n",
    },
  });
  const top = await open(world, "top", {}, { entry: "lead" });
  const start = (parent, parentId, input) => {
    parent.callStarted("call", { toolName: "spawn", input });
    return open(world, `below ${parentId}`, { parentId });
  };
  const actionBelow = async (...given) => {
    const child = await start(...given);
    child.close();
    return actionOf(child);
  };

  expect([
    await actionBelow(top, "top", { agent: "worker" }),
    await actionBelow(top, "top", { agent: "invented" }),
    await actionBelow(top, "top", {}),
    await actionBelow(await start(top, "top", { agent: "lead" }), "below top", { agent: "worker" }),
  ]).toEqual(["allow", "deny", "deny", "deny"]);
});

test.each([".", "~"])(
  "an agent file above the project, in %s, can tighten its subagent's policy",
  async (above) => {
    const world = scratch({
      config: { permission: { "*": "allow", edit: "ask" } },
      files: {
        [`${above}/.pi/agents/checker.md`]: agent("name: checker", "write: deny\n  edit: allow"),
        "app/a": "",
      },
    });
    const inApp = { cwd: world.path("app") };
    const parent = await open(world, "parent", inApp);
    parent.callStarted("call", { toolName: "spawn", input: { agent: "checker" } });
    const child = await open(world, "child", inApp);
    const actionOn = (toolName, path) => actionOf(child, { toolName, input: { path } });

    expect([actionOn("write", "a"), actionOn("edit", "a"), actionOn("read", "a"), child.projects]).toEqual([
      ...["deny", "ask", "allow"],
      [world.path("app")],
    ]);
  },
);

test("the accepted versions for a child are kept with the rest of the state, also once that has moved", async () => {
  const world = scratch({
    files: {
      "~/dotfiles/config.json": JSON.stringify(OPEN),
      ".pi/extensions/pi-permission-system/config.json": `${"// A long file.\n".repeat(100)}{}`,
    },
    links: { "~/.pi/agent/extensions/pi-permission-system": "~/dotfiles" },
  });
  const gate = await open(world, "parent", { projectFiles: "trusted", savesState: true });
  const { file } = JSON.parse(gate.inheritance().replace(/^\w+ /, "")).accepted;

  expect(file.replace(world.home, "~")).toMatch(/^~\/\.local\/state\/pi-permission-system\/\w+\/inherited\//);
  expect([existsSync(file), existsSync(world.path("~/dotfiles/state"))]).toEqual([true, false]);
});

test("a child has its parent's sandbox setting, whatever its own directory says", async () => {
  const config = ".pi/extensions/pi-permission-system/config.json";
  const files = { [config]: '{"sandbox": "required"}', [`~/other/${config}`]: '{"sandbox": "off"}' };
  const world = scratch({ config: OPEN, files });
  await open(world, "parent", { projectFiles: "trusted" });
  const child = await open({ ...world, project: world.path("~/other") }, "child", { parentId: "parent" });
  expect(actionOf(child, { toolName: "bash", input: { command: "true" } })).toBe("deny");
});
