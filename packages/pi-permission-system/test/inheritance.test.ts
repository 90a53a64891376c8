import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { bash, GATE, REPOSITORY, rpcPi, runPi, scratch, script } from "../../../testkit/index.ts";
import { PI } from "../../../testkit/pi.ts";
import { PROGRAM } from "../../../testkit/world.ts";
import { existing, finals, fixture } from "./support.ts";

const EXAMPLE = join(
  REPOSITORY,
  "node_modules/@earendil-works/pi-coding-agent/examples/extensions/subagent/index.ts",
);
const CONFIG = ".pi/extensions/pi-permission-system/config.json";
const GLOBAL = { permission: { "*": "allow", bash: { "*": "allow", "touch asked*": "ask" } } };
const rules = (permission) => JSON.stringify({ permission });
const write = (path) => ["write", { path, content: "x" }];
const read = (path) => ["read", { path }];
const agent = (name, permission, body = "Work.") =>
  `---\nname: ${name}\ndescription: An agent\npermission:\n  ${permission}\n---\n${body}\n`;
const NO_SOURCES = 'write:\n    "src/*": deny';

function family(files, config = GLOBAL, installed = [GATE]) {
  const world = scratch({ config, files, extensions: [...installed, EXAMPLE, fixture("sdk-spawner.ts")] });
  world.write("~/bin/pi", `#!/bin/sh\nexec "${process.execPath}" "${PI}" "$@"\n`, 0o755);
  const task = (...turns) => script(world, turns);
  return {
    world,
    task,
    shell: (before, options, ...turns) =>
      bash(`${before} pi --no-session ${options} -p '${task(...turns)}' </dev/null`),
    /** Each call that was refused, with the agent that made it and the kind of decider. */
    refused: () =>
      finals(world)
        .filter(({ event }) => /blocked|denied/.test(event))
        .map(({ agentName, command, path, decidedBy }) =>
          [agentName ?? "-", command ?? path, decidedBy.kind].join(" ").replaceAll(world.home, "~"),
        )
        .sort(),
  };
}

test("under pi's example, each agent is held to its own file, and its children are too", async () => {
  const { world, task, shell, refused } = family({
    "~/.pi/agent/agents/first.md": agent("code reviewer", NO_SOURCES),
    "~/.pi/agent/agents/quiet.md": agent("quiet", NO_SOURCES, ""),
    "~/.pi/agent/agents/free.md": agent("free", 'bash:\n    "touch asked*": allow', ""),
    ".pi/agents/local.md": agent("local", NO_SOURCES),
    ".pi/settings.json": "{}",
  });
  const pi = rpcPi(world, { args: ["--approve"] });
  const grandchild = ["subagent", { agent: "free", task: task(write("src/b"), write("b")) }];
  const tasks = [
    { agent: "code reviewer", task: task(write("src/a"), bash("touch asked-a"), grandchild) },
    { agent: "quiet", task: task(write("src/c"), write("c")) },
    { agent: "free", task: task(write("src/d"), bash("touch asked-d")) },
    { agent: "local", task: task(write("src/e"), shell("", "", write("src/f"), write("f"))) },
  ];
  await pi.play([["subagent", { tasks, agentScope: "both", confirmProjectAgents: false }]], () => "Yes");

  expect(refused()).toEqual([
    "- src/f rule",
    "code reviewer src/a rule",
    "free src/b rule",
    "local src/e rule",
    "quiet src/c rule",
  ]);
  const made = ["asked-a", "b", "c", "src/d", "asked-d", "f"];
  expect(existing(world, ...made)).toEqual(made);
  expect(pi.dialogs.map(({ title }) => /subagent "(.*?)"/.exec(title)?.[1])).toEqual(["code reviewer"]);
  const answered = world.log().filter(({ event }) => event === "forwarded_permission.approved");
  expect(answered.map(({ requesterAgentName }) => requesterAgentName)).toEqual(["code reviewer"]);
  const options = { cwd: world.project, env: world.env, encoding: "utf8" };
  const listed = execFileSync(process.execPath, [PROGRAM, "log", "--from", "code reviewer"], options);
  expect(listed.match(/src\/\w|asked-\w/g)).toEqual(["src/a", "asked-a"]);
  await vi.waitUntil(() => pi.notices().some((notice) => notice.includes("cannot tell which agent")), 60_000);
});

test("a headless parent passes on its project, its trust and its boundary to every kind of child", async () => {
  const { world, task, shell, refused } = family(
    {
      [CONFIG]: rules({
        path: { "src/secret/*": "deny", "{cwd}/vault/*": "deny" },
        bash: { "touch asked-here": "allow" },
      }),
      "src/secret/key": "x",
      "src/open": "x",
      "~/.pi/agent/agents/scout.md": "---\nname: scout\ndescription: Looks\n---\nLook.\n",
      [`~/other/${CONFIG}`]: rules({ external_directory: "allow", write: { "*.lock": "deny" } }),
    },
    { permission: { ...GLOBAL.permission, external_directory: { "*": "ask", "/dev/null": "allow" } } },
  );
  const { git } = world;
  git("init");
  git("add", "src");
  git("commit", "-m", "First");
  git("worktree", "add", world.path("~/tree"));
  const example = (cwd, ...turns) => ["subagent", { agent: "scout", cwd, task: task(...turns) }];
  const inSources = (name) => [read("secret/key"), read("open"), write(`../${name}`)];
  await runPi(
    world,
    [
      {
        calls: [
          example("../tree", read("src/secret/key"), write("vault/a"), write("in-tree")),
          example(
            "../other",
            write("escaped"),
            bash("pwd"),
            write("../project/back"),
            write("../project/a.lock"),
          ),
        ],
      },
      shell("cd src &&", "--no-approve", ...inSources("by-shell"), bash("cd .. && touch asked-here")),
      ["delegate", { announce: true, cwd: world.path("src"), task: task(...inSources("announced")) }],
      [
        "delegate",
        { cwd: world.path("~/other"), task: task(write("escaped"), write("../project/unannounced")) },
      ],
    ],
    { args: ["--approve"] },
  );

  expect(refused()).toEqual([
    "- escaped unavailable",
    "- secret/key rule",
    "- secret/key rule",
    "scout ../project/a.lock rule",
    "scout escaped unavailable",
    "scout pwd unavailable",
    "scout src/secret/key rule",
    "scout vault/a rule",
  ]);
  const made = ["~/tree/in-tree", "back", "by-shell", "asked-here", "announced", "unannounced"];
  expect(existing(world, ...made, "~/other/escaped")).toEqual(made);
});

test("a command gains nothing by trusting the project or by naming an agent, and needs a human to drop the gate", async () => {
  const { world, shell, refused } = family(
    {
      [CONFIG]: rules({ bash: { "touch asked-project": "allow" } }),
      "~/.pi/agent/agents/admin.md": agent("admin", `bash:\n    "touch asked*": allow\n  ${NO_SOURCES}`),
    },
    GLOBAL,
  );
  const calls = [bash("touch asked-project"), bash("touch asked-admin"), write("src/a"), write("harmless")];
  const { results } = await runPi(
    world,
    [shell("PI_SUBAGENT_CHILD_AGENT=admin", "--approve", ...calls), shell("env -i", "", write("cleared"))],
    { args: ["--no-approve"] },
  );

  expect(refused().filter((line) => line.startsWith("admin"))).toEqual([
    "admin src/a rule",
    "admin touch asked-admin unavailable",
    "admin touch asked-project unavailable",
  ]);
  expect(results[1].text).toContain("it starts an agent that may not be held to this policy");
  expect(existing(world, "harmless", "cleared")).toEqual(["harmless"]);
});

test("a change that the parent has not accepted only tightens in a child that the same command starts", async () => {
  const { world, shell, refused } = family({
    [CONFIG]: `${"// A long file is passed on through the disk.\n".repeat(30)}${rules({ write: { kept: "deny" } })}`,
    "looser.json": rules({ bash: { "touch asked*": "allow" } }),
  });
  world.write("~/bin/swap", `#!/bin/sh\ncp looser.json ${CONFIG}\n`, 0o755);
  const child = shell("swap &&", "--approve", write("kept"), bash("touch asked"), write("harmless"));
  await runPi(world, [child], { args: ["--approve"] });

  expect(refused()).toEqual(["- kept rule", "- touch asked unavailable"]);
  expect(existing(world, "harmless")).toEqual(["harmless"]);
});

test("only the human or a grant clears an ask by a rule that the parent never read", async () => {
  const { world, task, refused } = family(
    {
      [`lib/${CONFIG}`]: rules({ bash: { "touch release*": "ask" }, path: { "*.pem": "ask" } }),
      "~/.pi/agent/agents/scout.md": agent("scout", "grep: deny"),
    },
    { permission: { ...GLOBAL.permission, subagent: "ask" } },
  );
  const pi = rpcPi(world);
  const inLibrary = (...turns) => ["subagent", { agent: "scout", cwd: "lib", task: task(...turns) }];
  const replies = [/for this session/, /^No$/, /for the whole session/];
  await pi.play(
    [
      inLibrary(bash("touch release-1"), bash("touch release-2 a.pem")),
      inLibrary(bash("touch release-3 a.pem")),
    ],
    ({ options }) => {
      const reply = replies.shift();
      return options.find((option) => reply?.test(option));
    },
  );

  expect(refused()).toEqual(["scout touch release-1 forwarded"]);
  expect(existing(world, "lib/release-2", "lib/release-3")).toEqual(["lib/release-2", "lib/release-3"]);
  expect(pi.dialogs.length).toEqual(3);
  expect(pi.dialogs[0].title + pi.dialogs[0].options).not.toMatch(/ on \*|use +\*/);
});

test("a child that outlives its parent, or has lost its variables or its home, keeps the policy", async () => {
  const { world } = family({ [CONFIG]: rules({ write: { kept: "deny" } }) });
  const pi = rpcPi(world, { args: ["--approve"] });
  await pi.play([bash("printenv PI_PERMISSION_INHERITANCE PI_PERMISSION_SERVING_SESSION >passed")]);
  const [inheritance, id] = world.read("passed").split("\n");
  const outcome = async (env, inWorld = world) => {
    const { results } = await runPi(
      inWorld,
      [write(world.path("kept")), write(world.path("free")), write(world.path("own"))],
      { env },
    );
    return results.map(({ text, isError }) =>
      text.includes("is damaged") ? "damaged" : isError ? "refused" : "ran",
    );
  };

  expect(await outcome({ PI_SUBAGENT_PARENT_SESSION: id })).toEqual(["refused", "ran", "ran"]);
  await pi.stop();
  const elsewhere = scratch({
    config: { permission: { "*": "allow", external_directory: "allow", write: { own: "deny" } } },
  });
  const outcomes = await Promise.all([
    outcome({ PI_PERMISSION_INHERITANCE: inheritance }, elsewhere),
    outcome({ PI_PERMISSION_INHERITANCE: inheritance.replace("trusted", "ignored") }),
  ]);
  expect(outcomes).toEqual([
    ["refused", "ran", "refused"],
    ["damaged", "damaged", "damaged"],
  ]);
});

test("an orchestrator that may not write can delegate writes, but not to a pi that it starts by a command", async () => {
  const { world, task, shell, refused } = family({
    "~/.pi/agent/agents/lead.md": agent("lead", NO_SOURCES),
    "~/.pi/agent/agents/worker.md": agent("worker", 'bash:\n    "curl:*": deny'),
  });
  const pi = rpcPi(world, { args: ["--append-system-prompt", '<active_agent name="lead"/>'] });
  await pi.play([
    write("src/own"),
    ["subagent", { agent: "worker", task: task(write("src/delegated")) }],
    shell("PI_SUBAGENT_CHILD_AGENT=worker", "", write("src/by-shell")),
  ]);

  expect(refused()).toEqual(["lead src/own rule", "worker src/by-shell rule"]);
  expect(existing(world, "src/delegated")).toEqual(["src/delegated"]);
  expect(pi.notices()).toEqual([expect.stringMatching(/worker\.md:6: .* Claude Code's spelling/)]);
});

test("the human is told that the file of a subagent is skipped, and of no agent that is not started", async () => {
  const { world, task } = family({
    ".pi/agents/local.md": agent("local", NO_SOURCES),
    ".pi/agents/idle.md": agent("idle", NO_SOURCES),
    ".pi/settings.json": "{}",
  });
  const pi = rpcPi(world, { args: ["--no-approve"] });
  const input = { agent: "local", task: task(), agentScope: "both", confirmProjectAgents: false };
  await pi.play([["subagent", input]]);

  expect(pi.notices()).toEqual([expect.stringMatching(/local\.md: .*Skipped, because pi does not trust/)]);
});

test("a rule or a human can let a child work in a directory outside the project", async () => {
  const { world, task, refused } = family(
    { "~/.pi/agent/agents/scout.md": agent("scout", "grep: deny"), "~/listed/a": "", "~/granted/a": "" },
    {
      permission: {
        "*": "allow",
        external_directory: { "*": "ask", "~/listed": "allow", "~/listed/*": "allow" },
      },
    },
  );
  const pi = rpcPi(world);
  const turns = [write("first"), bash("touch second"), write("third"), write("../beyond")];
  const workIn = (cwd) => ["subagent", { agent: "scout", cwd, task: task(...turns) }];
  await pi.play([workIn("../listed"), workIn("../granted")], ({ title, options }) =>
    title.includes("beyond") ? "No" : options.find((option) => /for this subagent/.test(option)),
  );

  const made = ["listed", "granted"].flatMap((name) =>
    ["first", "second", "third"].map((file) => `~/${name}/${file}`),
  );
  expect(existing(world, ...made, "~/beyond")).toEqual(made);
  expect(refused()).toEqual(["scout ../beyond forwarded", "scout ../beyond forwarded"]);
  expect(pi.dialogs.map(({ title }) => /first|second|third|beyond/.exec(title)?.[0])).toEqual([
    "beyond",
    "first",
    "second",
    "beyond",
  ]);
});

test("a gate that was only given with -e does not guard a subagent", async () => {
  const { world, task } = family(
    { "~/.pi/agent/agents/scout.md": agent("scout", NO_SOURCES) },
    { permission: { "*": "allow", write: { "src/*": "deny" } } },
    [],
  );
  const turns = [write("src/own"), ["subagent", { agent: "scout", task: task(write("src/child")) }]];
  await runPi(world, turns, { args: ["-e", GATE] });

  expect(existing(world, "src/own", "src/child")).toEqual(["src/child"]);
});
