import { spawnSync } from "node:child_process";
import { PRESETS, suggestGrants } from "@pi-permissions/policy-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { PROJECT_CONFIG } from "../../../../testkit/config-world.ts";
import { createWorld, scratch } from "../../../../testkit/index.ts";
import { blockingFindings, isClearedByYolo, openGate } from "../index.ts";

const READY = { kind: "ready" };
const MISSING = { kind: "unavailable", cause: "bubblewrap is not installed.", fix: "Install it." };
const bash = (command, access) => ({ toolName: "bash", input: { command, access } });
const open = (world, options) =>
  openGate({ cwd: world.project, home: world.home, env: world.env, filtersOutput: true, ...options });

/** Where the call runs, its action, and the surfaces that block it. A `!` marks what needs a human each time. */
function summary({ verdict, containment }) {
  const surfaces = blockingFindings(verdict).map(
    ({ surface, clearedBy, action }) => surface + (action === "ask" && clearedBy === "human-once" ? "!" : ""),
  );
  return [containment?.kind ?? "off", verdict.action, ...new Set(surfaces)].join(" ");
}

const REPOSITORIES = `
  repo() { git init -q "$1"; git -C "$1" -c user.name=a -c user.email=a@a.test commit -q --allow-empty -m a; }
  repo .; repo hooked; repo signed; repo odd; repo ~/other
  git worktree add -q ~/linked
  git init -q --bare plain.git; git init -q --bare armed.git; git remote add plain plain.git
  repo relay; git -C relay remote add origin ../armed.git
  repo pending; mkdir pending/.git/rebase-merge; echo 'exec ./run.sh' > pending/.git/rebase-merge/git-rebase-todo
  repo keyed; git -C keyed remote add origin git@example.com:a
  repo nested; mkdir nested/.git/modules; git -C nested config push.recurseSubmodules on-demand
  git -C signed config commit.gpgsign true
  git -C odd config core.sshCommand ./run.sh
  for hook in hooked/.git/hooks/{pre-commit,pre-push,post-checkout} armed.git/hooks/pre-receive; do
    printf '#!/bin/sh\\n' > $hook; chmod +x $hook
  done`;

function project(config) {
  const made = {};
  beforeAll(async () => {
    const world = createWorld({ config, files: { ".env": "A=1", "a.key": "", "~/skills/pdf/SKILL.md": "" } });
    expect(spawnSync("bash", ["-ec", REPOSITORIES], { cwd: world.project, env: world.env }).status).toBe(0);
    const host = { skills: () => [{ name: "pdf", file: world.path("~/skills/pdf/SKILL.md") }] };
    const gate = await open(world, { host, sandboxStatus: async () => READY });
    Object.assign(made, { world, gate, plain: await open(world) });
  }, 60_000);
  afterAll(() => made.world.remove());
  return made;
}

describe("the auto preset", () => {
  const made = project(PRESETS.auto);

  test.each([
    ["npm test", "contained allow"],
    ['cat "$(./pick)"', "contained allow"],
    ['eval "$(./pick)"', "contained ask unresolved"],
    ["cat .env", "contained deny path_read"],
    ["cat ~/.config/sops/age/keys.txt", "contained deny path_read"],
    ["node --env-file=.env app.js", "contained ask path_load"],
    ["touch ~/x", "contained ask external_directory_write"],
    ["curl https://example.com", "contained ask network"],
    ["curl localhost:3000", "contained allow"],
    ["git add -A && git commit -m x", "contained allow"],
    ["git -C hooked commit -m x", "contained allow"],
    ["mkdir d && timeout 5 git add d | tail -1", "contained allow"],
    ["bash -c 'git add -A'", "contained allow"],
    ["git status && ./run.sh", "contained allow"],
    ["./run.sh && git add -A", "contained ask unresolved"],
    ["git commit -m $(./run.sh)", "contained ask unresolved"],
    ["PATH=./bin git add -A", "contained ask unresolved"],
    ["./git add -A", "contained ask unresolved"],
    ["git rebase -x ./run.sh main", "contained ask unresolved"],
    ["git -c alias.x='!./run.sh' x", "contained ask unresolved"],
    ["git -c core.hooksPath=hooks commit -m x", "contained ask unresolved"],
    ["GIT_EDITOR=./run.sh git commit", "contained ask unresolved"],
    ["cd ~/other && git commit -m x", "contained ask external_directory_write"],
    ["gh pr view 3 | head", "unsandboxed allow"],
    ["gh pr view 3 | ./run.sh", "unsandboxed ask bash unsandboxed!"],
    ["gh pr view 3; echo $(($(cat n)))", "unsandboxed ask unsandboxed!"],
    ['gh pr view 3; printf -v "$(cat n)" a', "unsandboxed ask unsandboxed!"],
    ["gh pr view 3; echo $(($(wc -l < n) + 1))", "unsandboxed allow"],
    ["git add -A; echo $(($(cat n)))", "contained ask unresolved"],
    ["GH_BROWSER=./run.sh gh pr view --web", "unsandboxed ask bash unsandboxed!"],
    ["DOCKER_CONFIG=. docker ps", "unsandboxed ask bash unsandboxed!"],
    ["TAG=1 docker compose up", "unsandboxed ask bash unsandboxed"],
    ["gh pr checkout 3", "unsandboxed ask bash unsandboxed"],
    ["cd hooked && gh pr checkout 3", "unsandboxed ask bash unsandboxed!"],
    ["pnpm run docker build", "contained allow"],
    ["pnpm docker build", "unsandboxed ask bash unsandboxed!"],
    ["git lfs push origin main", "unsandboxed ask bash unsandboxed"],
    ["git -C hooked lfs push origin main", "unsandboxed ask bash unsandboxed"],
    ["git lfs pull", "contained allow"],
    ["git -C keyed lfs pull", "unsandboxed ask bash unsandboxed"],
    ["git -C keyed subtree pull -P lib origin main", "unsandboxed ask bash unsandboxed"],
    ["git subtree --prefix lib push plain main", "unsandboxed ask bash unsandboxed"],
    ["git subtree push -P lib ./armed main", "unsandboxed ask bash unsandboxed!"],
    ["git push --recurse-submodules=check", "unsandboxed ask bash unsandboxed"],
    ["git push --recurse-submodules on-demand", "unsandboxed ask bash unsandboxed!"],
    ["git -C nested push", "unsandboxed ask bash unsandboxed!"],
    ["cd hooked && git clone git@example.com:a", "unsandboxed ask bash unsandboxed"],
    ["git clone --template=t git@example.com:a", "unsandboxed ask bash path_write unsandboxed!"],
    ["gh repo clone a/b -- --depth 1", "unsandboxed ask bash unsandboxed"],
    ["gh repo clone a/b -- -c core.hooksPath=../h", "unsandboxed ask bash unsandboxed!"],
    ["gh repo fork --clone a/b -- --templ=t", "unsandboxed ask bash unsandboxed!"],
    ["cd hooked && gh pr create -f", "unsandboxed ask bash unsandboxed"],
    ["cd odd && gh pr create -f", "unsandboxed ask bash unsandboxed!"],
    ["kubectl get pods --kubeconfig=a", "unsandboxed ask bash unsandboxed!"],
    ["helm upgrade a b --post-renderer ./run.sh", "unsandboxed ask bash unsandboxed!"],
    ["docker --config . pull a", "unsandboxed ask bash unsandboxed!"],
    ["docker run a --config b", "unsandboxed ask bash unsandboxed"],
    ["pi --version", "contained allow"],
    ["pi -p 'review this'", "unsandboxed ask bash unsandboxed"],
    ["pi -e ./a.ts -p go", "unsandboxed ask bash unsandboxed!"],
    ["pi -a -p go", "unsandboxed ask bash unsandboxed!"],
    ["npx pi --extension ./a.ts -p go", "unsandboxed ask bash unsandboxed!"],
    ["git push plain", "unsandboxed ask bash unsandboxed"],
    ["git push --porcelain plain main", "unsandboxed ask bash unsandboxed"],
    ["git push ./plain.git main", "unsandboxed ask bash unsandboxed"],
    ["git -C relay push", "unsandboxed ask bash unsandboxed!"],
    ["git push ./armed main", "unsandboxed ask bash unsandboxed!"],
    ["git push", "unsandboxed ask bash unsandboxed"],
    ["cp a plain.git/hooks/update; git push plain", "unsandboxed ask bash unsandboxed!"],
    ["git -C hooked push", "unsandboxed ask bash unsandboxed!"],
    ["git -C odd push", "unsandboxed ask bash unsandboxed!"],
    ["git -C signed commit -m x", "unsandboxed ask unsandboxed"],
  ])("%s: %s", async (command, expected) => {
    expect(summary(await made.gate.assess(bash(command)))).toBe(expected);
  });

  test.each([
    [null, "contained allow"],
    [{ write: ["dist"], load: null, hosts: [], unsandboxed: false, reason: "to build" }, "contained allow"],
    [{ write: ["~/out"] }, "contained ask external_directory_write"],
    [{ write: ["~"] }, "contained ask external_directory_write path_write!"],
    [{ write: [PROJECT_CONFIG] }, "contained ask path_write!"],
    [{ write: [".git/info"] }, "contained ask unresolved"],
    [{ write: ["~/.ssh"] }, "contained deny path_write"],
    [{ load: [".env"] }, "contained ask path_load"],
    [{ load: ["a.key"] }, "contained deny path_load"],
    [{ hosts: ["localhost:5432"] }, "contained ask network"],
    [{ unsandboxed: true }, "unsandboxed ask bash unsandboxed!"],
  ])("with the access %j: %s", async (access, expected) => {
    expect(summary(await made.gate.assess(bash("./run.sh", access)))).toBe(expected);
  });

  test.each([
    ["all", "it must be an object with any of the keys write, load, hosts, unsandboxed, reason"],
    [
      { read: ["x"] },
      'it has the key "read", and may only have the keys write, load, hosts, unsandboxed, reason',
    ],
    [{ write: "dist" }, 'its "write" must be a list of at most 100 paths'],
    [
      { hosts: ["*"] },
      'its "hosts" must be a list of at most 100 hosts, such as "example.com" or "localhost:5432"',
    ],
    [{ unsandboxed: "true" }, 'its "unsandboxed" must be true or false'],
  ])("the access %j is denied", async (access, why) => {
    const { verdict } = await made.gate.assess(bash("ls", access));
    expect(blockingFindings(verdict).map(({ action, note }) => [action, note])).toEqual([["deny", why]]);
  });

  test("the assessment says where git writes, and whether the allow relied on the sandbox", async () => {
    const lines = ["make", "git add a; git -C hooked add b; git -C odd log"];
    const found = await Promise.all(
      lines.map(async (line) => (await made.gate.assess(bash(line))).containment),
    );
    expect(found).toEqual([
      { kind: "contained", isReliedOn: true, gitWritesIn: [], gitChecksOutIn: [] },
      {
        kind: "contained",
        isReliedOn: true,
        gitWritesIn: [made.world.project, made.world.path("hooked")],
        gitChecksOutIn: [],
      },
    ]);
  });

  test("a grant lets a marked command leave, but not with a script or on request, and yolo mode never does", async () => {
    const { gate } = made;
    const grants = suggestGrants((await gate.assess(bash("git push origin main"))).verdict.findings);
    const calls = [
      bash("git push"),
      bash("./run.sh; git push"),
      bash("git push", { unsandboxed: true }),
      bash("ls", { unsandboxed: true }),
    ];
    const cleared = async (call) => [
      (await gate.assess(call, { grants })).verdict.action === "allow",
      isClearedByYolo((await gate.assess(call)).verdict, { yoloMode: true }),
    ];
    expect(await Promise.all(calls.map(cleared))).toEqual([
      [true, false],
      [false, false],
      [false, false],
      [false, false],
    ]);
  });

  test("a host asks when it is contacted, unless it was approved with the call", async () => {
    const during = await made.gate.assess(
      bash("curl https://example.com localhost:80", { hosts: ["localhost:5432"] }),
    );
    const destinations = [
      ["example.com", 80],
      ["127.0.0.1", 5432],
      ["localhost", 80],
      ["example.org", 443],
    ];
    const actions = (options) =>
      destinations.map(([host, port]) => made.gate.assessConnection({ host, port }, options).verdict.action);
    expect([actions(), actions({ during })]).toEqual([
      ["ask", "ask", "ask", "ask"],
      ["allow", "allow", "ask", "ask"],
    ]);
  });

  test("a caller that does not say it will contain calls is asked, as under balanced", async () => {
    const lines = ["npm test", "git add -A", "git push"];
    expect(
      await Promise.all(lines.map(async (line) => summary(await made.plain.assess(bash(line))))),
    ).toEqual(["unavailable ask bash", "unavailable allow", "unavailable ask bash"]);
  });
});

describe("the balanced preset", () => {
  const made = project(PRESETS.balanced);

  test.each([
    ["mkdir d && cp a d && echo x > d/b && sed -i s/a/b/ d/b", "off allow"],
    ["git add -A && git commit -m x", "off allow"],
    ["git -C hooked commit -m x", "off ask bash"],
    ["git -C odd commit -m x", "off ask bash"],
    ["git rebase --continue", "off allow"],
    ["git -C pending rebase --continue", "off ask bash"],
    ["cp a .git/rebase-merge/git-rebase-todo; git rebase --continue", "off ask bash"],
    ["echo ../a > .git/commondir; git status", "off ask bash path_write"],
    ["git -C ~/linked log; cat ~/linked/a ~/skills/pdf/SKILL.md ~/go/pkg/mod/a.go", "off allow"],
    ["cat ~/linked/.env", "off deny path_read"],
    ["cat ~/other/a", "off ask external_directory_read"],
    ["touch ~/linked/a ~/skills/pdf/a", "off ask external_directory_write"],
    ["curl https://example.com", "off ask bash"],
  ])("%s: %s", async (command, expected) => {
    expect(summary(await made.gate.assess(bash(command, "ignored without a sandbox")))).toBe(expected);
  });
});

describe("the setting", () => {
  const permission = { "*": "allow", bash: { "*": "ask", "@contained": "allow" } };

  test.each([
    ["off", "required", "required"],
    ["auto", "off", "auto"],
    ["required", "auto", "required"],
  ])("%s, with %s in a trusted project, is %s", async (global, own, expected) => {
    const world = scratch({
      config: { sandbox: global },
      files: { [PROJECT_CONFIG]: JSON.stringify({ sandbox: own }) },
    });
    expect((await open(world, { projectFiles: "as-is" })).config.current().settings.sandbox).toBe(expected);
  });

  test("@contained gets a warning if no file has the setting", async () => {
    const world = scratch({ config: { permission } });
    const { config } = await open(world);
    const warnings = () => config.current().problems.map(({ line, message }) => `${line} ${message}`);
    expect(warnings()).toEqual([
      '6 "@contained" matches nothing without a sandbox. Add "sandbox": "auto" beside "permission".',
    ]);
    world.configure({ sandbox: "off", permission });
    expect(warnings()).toEqual([]);
  });

  test("required refuses every shell call with the cause and the fix, and no other call", async () => {
    const world = scratch({ config: { sandbox: "required", permission } });
    const gate = await open(world, { sandboxStatus: () => MISSING });
    const others = [
      { toolName: "powershell", input: { command: "ls" } },
      { toolName: "read", input: { path: "a" } },
    ];
    expect(blockingFindings((await gate.assess(bash("ls"))).verdict).map(({ note }) => note)).toEqual([
      "the config requires a sandbox. bubblewrap is not installed. Install it.",
    ]);
    expect(others.map((call) => summary(gate.assessSync(call)))).toEqual([
      "unavailable deny unresolved",
      "off allow",
    ]);
  });

  test("assessSync counts on no sandbox until the status is known, and a status that fails is none", async () => {
    const world = scratch({
      config: { sandbox: "auto", permission, shellTools: { exec: { commandArgument: "command" } } },
    });
    let probe = async () => READY;
    const gate = await open(world, { sandboxStatus: () => probe() });
    const seen = [
      gate.assessSync(bash("make")),
      await gate.assess(bash("make")),
      gate.assessSync(bash("make")),
    ];
    seen.push(await gate.assess({ ...bash("make"), toolName: "exec" }));
    probe = () => Promise.reject(new Error("it died"));
    seen.push(await gate.assess(bash("make")));
    const none = "unavailable ask bash";
    expect(seen.map(summary)).toEqual([none, "contained allow", "contained allow", none, none]);
  });

  test("only a shell call under a config with a sandbox waits for the status", async () => {
    const world = scratch({ config: { permission } });
    const gate = await open(world, { sandboxStatus: () => new Promise(() => {}) });
    expect(summary(await gate.assess(bash("make")))).toBe("off ask bash");
    world.configure({ sandbox: "auto", permission });
    expect(summary(await gate.assess({ toolName: "read", input: { path: "a" } }))).toBe("off allow");
  });
});

test.each([
  ["pytest", "gh pr view | head", "unsandboxed allow"],
  ["gh", "gh pr view", "unsandboxed ask unsandboxed!"],
  ["head", "gh pr view | head", "unsandboxed ask unsandboxed!"],
  ["git", "gh pr view", "unsandboxed ask unsandboxed!"],
  ["git", "git add -A", "contained ask unresolved"],
  ["head", "git log | head", "contained allow"],
])("with %s in a directory of the project that is on the PATH, %s: %s", async (name, line, expected) => {
  const world = scratch({ config: PRESETS.auto, files: { [`.venv/bin/${name}`]: "" } });
  spawnSync("git", ["init", "-q"], { cwd: world.project, env: world.env });
  for (const entry of [world.path(".venv/bin"), ".venv/bin"]) {
    const env = { ...world.env, PATH: `${entry}:${world.env.PATH}` };
    const gate = await open(world, { env, sandboxStatus: () => READY });
    expect(summary(await gate.assess(bash(line)))).toBe(expected);
  }
});

test("a filter in git's config does not keep a grant from covering a push", async () => {
  const files = { "~/.gitconfig": '[filter "crypt"]\nclean = git-crypt clean\n' };
  const world = scratch({ config: PRESETS.auto, files });
  world.git("init", "-q");
  const gate = await open(world, { sandboxStatus: () => READY });
  expect(["git push", "git commit -S -m x"].map((line) => summary(gate.assessSync(bash(line))))).toEqual([
    "unsandboxed ask bash unsandboxed",
    "unsandboxed ask bash unsandboxed!",
  ]);
});

test("rules on network hold without a sandbox", async () => {
  const gate = await open(
    scratch({ config: { permission: { "*": "allow", network: { "*.evil.test": "deny" } } } }),
  );
  const lines = ["curl https://A.evil.test./x", "curl https://example.com", 'curl "$(./pick)"'];
  expect(lines.map((line) => summary(gate.assessSync(bash(line))))).toEqual([
    "off deny network",
    "off allow",
    "off ask unresolved",
  ]);
});

test.each([
  ["network", "curl https://example.com", "contained ask network"],
  ["unsandboxed", "docker build .", "unsandboxed ask bash unsandboxed"],
  ["path_load", "node --env-file=.env a", "contained ask path_load"],
])("a grant for a tool named %s does not cover %s", async (toolName, line, expected) => {
  const world = scratch({ config: PRESETS.auto, files: { ".env": "" } });
  const gate = await open(world, { sandboxStatus: () => READY });
  const call = { toolName, input: {} };
  const grants = suggestGrants(gate.assessSync(call).verdict.findings);
  const verdicts = (options) => [call, bash(line)].map((one) => summary(gate.assessSync(one, options)));
  expect(verdicts({ grants })).toEqual(["off allow", expected]);
  await gate.config.saveGrants("global", grants);
  expect([verdicts(), gate.config.current().problems]).toEqual([["off allow", expected], []]);
});

test("grants on the sandbox's surfaces can be saved", async () => {
  const world = scratch({ config: PRESETS.auto, files: { ".env": "" } });
  const gate = await open(world, { sandboxStatus: () => READY });
  const calls = [
    bash("./run.sh", { load: [".env"], hosts: ["example.com", "[::1]:5432"] }),
    bash("docker build ."),
  ];
  for (const call of calls)
    await gate.config.saveGrants("global", suggestGrants((await gate.assess(call)).verdict.findings));
  const later = [...calls, bash("cat .env"), bash("./run.sh", { load: ["b.env"], hosts: ["localhost:22"] })];
  expect(later.map((call) => summary(gate.assessSync(call)))).toEqual([
    "contained allow",
    "unsandboxed allow",
    "contained deny path_read",
    "contained ask path_load network",
  ]);
  expect(gate.config.current().problems).toEqual([]);
});
