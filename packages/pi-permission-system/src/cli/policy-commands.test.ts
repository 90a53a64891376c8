import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import {
  agentFile,
  bashRules,
  configWorld,
  PROJECT_CONFIG,
  verdicts,
} from "../../../../testkit/config-world.ts";
import { PROGRAM } from "../../../../testkit/index.ts";
import { run, runJson, spawnProgram } from "../../test/program.ts";

const GLOBAL = "~/.pi/agent/extensions/pi-permission-system/config.json";

const POLICY = `{
  "permission": {
    "*": "ask",
    "read": "allow",
    "path": { "*.env": { "action": "deny", "reason": "Secrets." } },
    "bash": { "cat *": "allow", "touch *": "allow" },
    "skill": { "deploy": "deny" },
    "mcp": { "db_*": "deny" },
    "fetch": "allow"
  }
}`;

describe("init", () => {
  test.each(["strict", "balanced", "auto", "open"])(
    "writes %s, which passes check and its own examples",
    async (preset) => {
      const world = configWorld();
      expect((await run(world, "init", preset)).code).toBe(0);
      expect(await runJson(world, "check", "--strict")).toMatchObject({ ok: true, problems: [] });
      expect(await runJson(world, "test")).toMatchObject({ ok: true, failed: 0 });
    },
  );

  test("never overwrites, and writes the project's on request", async () => {
    const world = configWorld({ config: "" });
    expect(await run(world, "init", "open")).toMatchObject({
      code: 1,
      error: expect.stringContaining("already exists"),
    });
    expect(await runJson(world, "init", "open", "--project")).toMatchObject({
      file: world.path(PROJECT_CONFIG),
    });
    expect(world.read(GLOBAL)).toBe("");
  });

  test.each([
    ["~/scratch", "allow"],
    // It holds the project, so allowing it would allow the whole home.
    ["~/", "ask"],
  ])("follows pi's directory, and a temp directory at %s", (temp, inTemp) => {
    const world = configWorld({ files: { "~/scratch/a": "" } });
    const env = { PI_CODING_AGENT_DIR: "~/elsewhere", TMPDIR: world.path(temp) };
    spawnProgram(world, ["init", "balanced"], env);
    const files = "~/elsewhere/auth.json ~/elsewhere/mcp-auth.json ~/.pi/agent/auth.json ~/scratch/a";
    const { findings, problems } = JSON.parse(
      spawnProgram(world, ["explain", `cat ${files}`, "--json"], env).out,
    );
    const on = (surface: string) => findings.filter((finding) => finding.surface === surface);
    expect(on("path_read").map(({ action }) => action)).toEqual(["deny", "deny", "deny", "allow"]);
    expect(on("external_directory_read").find(({ value }) => value.endsWith("/a")).action).toBe(inTemp);
    expect(problems).toEqual([]);
  });
});

describe("explain", () => {
  test("gives each finding with its rule, file and line, and runs nothing", async () => {
    const world = configWorld({ config: POLICY });
    const { out, code } = await run(world, "explain", "touch made; cat .env | sh");
    expect(code).toBe(0);
    expect(out.split("\n").slice(0, 6)).toEqual([
      "deny   touch made; cat .env | sh",
      "",
      "  deny   path_read  ~/project/.env",
      '         path "*.env"',
      `         ${GLOBAL}:5`,
      "         Secrets.",
    ]);
    expect(out).toContain('  allow  bash  touch made\n         bash "touch *" · config.json:6');
    expect(existsSync(world.path("made"))).toBe(false);
  });

  test.each([
    [["cat a"], "allow", 0],
    [["make", "all"], "ask", 3],
    [["--", "cat", "-n", "a; make"], "allow", 0],
    [["read", "a"], "allow", 0],
    [["read", "/etc/hosts"], "ask", 3],
    [["write", ".env"], "deny", 4],
    [["bash", "cat .env"], "deny", 4],
    [["skill", "deploy"], "deny", 4],
    [["mcp__db__drop"], "deny", 4],
    [["--tool", "mcp", "--input", '{"server": "db", "tool": "drop"}'], "deny", 4],
    [["--tool", "fetch"], "allow", 0],
    [["--agent", "x", "cat a"], "deny", 4],
  ])("%j is %s", async (args, verdict, code) => {
    const files = { "~/.pi/agent/agents/x.md": agentFile("permission:", "  bash: deny") };
    const result = await run(
      configWorld({ config: POLICY, files }),
      "--json",
      "explain",
      "--exit-code",
      ...args,
    );
    expect([JSON.parse(result.out).verdict, result.code]).toEqual([verdict, code]);
  });

  test.each([
    ["path_load", ".env", "deny"],
    ["path_load", "my keys.key", "allow"],
    ["path_write", "a.lock", "ask"],
    ["external_directory_read", "/srv/a", "deny"],
    ["network", "a.test:8080", "deny"],
  ])("the surface %s gives %s the action %s", async (surface, value, action) => {
    const permission = {
      "*": "allow",
      path: { "*.env": "deny", "*.key": "deny" },
      path_load: { "*.env": "deny", "*.key": "allow" },
      path_write: { "*.lock": "ask" },
      external_directory_read: "deny",
      network: { "a.test": "deny" },
    };
    const { verdict, findings } = await runJson(
      configWorld({ config: { permission } }),
      "explain",
      surface,
      value,
    );
    expect([verdict, findings.find((one) => one.surface === surface).action]).toEqual([action, action]);
  });

  test("counts yolo mode, but not for the gate's own files", async () => {
    const world = configWorld({ config: { yoloMode: true } });
    expect(await runJson(world, "explain", "make")).toMatchObject({ verdict: "allow", yolo: true });
    expect(await runJson(world, "explain", "write", GLOBAL)).toMatchObject({ verdict: "ask", yolo: false });
  });

  test("counts the project's config, and says where pi would not", async () => {
    const world = configWorld({ config: {}, project: bashRules({ make: "allow" }) });
    expect(await runJson(world, "explain", "make")).toMatchObject({
      verdict: "allow",
      problems: [{ severity: "notice", message: expect.stringContaining("pi skips it") }],
    });
    expect(await runJson(world, "explain", "make", "--global-only")).toMatchObject({
      verdict: "ask",
      problems: [],
    });
    world.write("~/.pi/agent/trust.json", JSON.stringify({ [world.home]: true }));
    expect(await runJson(world, "explain", "make")).toMatchObject({ verdict: "allow", problems: [] });
  });

  test("lets no control character through, in text or in JSON", async () => {
    const world = configWorld({ config: POLICY });
    const command = "echo '\x1b[2J\u009b\u202e\u{e0041}'";
    const [text, json] = [
      await run(world, "explain", command),
      await run(world, "explain", command, "--json"),
    ];
    expect(`${text.out}${json.out}`.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    expect(JSON.parse(json.out).call.input.command).toBe(command);
  });
});

test("check finds the faults of every file, agents' too", async () => {
  const world = configWorld({ config: '{"permission": {\n"bsah": "deny"}}' });
  expect([(await run(world, "check")).code, (await run(world, "check", "--strict")).code]).toEqual([0, 1]);
  world.write("~/.pi/agent/agents/x.md", agentFile("permission:", "  bash: dney"));
  const { out, code } = await run(world, "check");
  expect(code).toBe(1);
  expect(out).toContain(`${GLOBAL}:2: warning: "bsah" is not a known surface or tool. Did you mean "bash"?`);
  expect(out).toMatch(/agents\/x.md:4: fault: .* Did you mean "deny"\?/);
});

test("check reads a named Markdown file as an agent file, on top of the config", async () => {
  const world = configWorld({ config: bashRules({ "rm *": "deny" }) });
  const problemsOf = async (file: string, ...lines: string[]) => {
    world.write(file, agentFile("permission:", ...lines));
    const { problems } = await runJson(world, "check", file);
    return problems.filter(({ severity }: { severity: string }) => severity !== "notice");
  };
  expect(await problemsOf("draft.md", "  write: deny")).toEqual([]);
  expect(await problemsOf("draft.md", "  bash: allow")).toEqual([
    { severity: "warning", file: world.path("draft.md"), line: 4, message: expect.stringContaining("lifts") },
  ]);
  expect(await problemsOf(".pi/agents/x.md", "  write: dney")).toEqual([
    {
      severity: "fault",
      file: world.path(".pi/agents/x.md"),
      line: 4,
      message: expect.stringContaining("dney"),
    },
  ]);
});

test("check --strict names a rule on a directory that leaves out its contents", async () => {
  const rules = '{"permission": {"external_directory": {\n"~/todo": "allow",\n"~/notes": "allow"}}}';
  const world = configWorld({ config: rules, files: { "~/notes/a.md": "", "~/todo": "" } });
  expect(await runJson(world, "check", "--strict")).toMatchObject({
    ok: false,
    problems: [{ line: 3, message: expect.stringContaining('Add "~/notes/*"') }],
  });
});

describe("test", () => {
  test("says which example failed and why", async () => {
    const world = configWorld();
    const examples =
      '"examples": [\n{"command": "cat a", "cwd": "/etc", "expect": "ask"},\n{"command": "make", "expect": "deny"}],';
    world.write("policy.json", POLICY.replace("{", `{${examples}`));
    const { out, code } = await run(world, "test", "policy.json");
    expect([code, ...out.split("\n")]).toEqual([
      1,
      "FAIL make: expected deny, got ask",
      "  at ~/project/policy.json:3",
      "  ask    bash  make",
      '         the default "*" · ~/project/policy.json:5',
      "",
      "1 of 2 examples passed.",
    ]);
  });

  test("holds each config to the rules up to its own scope", async () => {
    const expecting = (action: string) =>
      bashRules({ make: action }, { examples: [{ command: "make", expect: action }] });
    const world = configWorld({ config: expecting("deny"), project: expecting("allow") });
    expect(await runJson(world, "test")).toMatchObject({ ok: true, passed: 2 });
  });

  test("fails when there is nothing to test", async () => {
    expect((await run(configWorld({ config: {} }), "test")).code).toBe(1);
  });
});

test("accept shows the change, and takes a human's yes", () => {
  const world = configWorld({ project: {} });
  const session = world.open();
  world.setProject(bashRules({ make: "allow" }));
  session.pending();
  expect(spawnProgram(world, ["accept"])).toMatchObject({
    code: 1,
    out: expect.stringContaining('+ bash "make": "allow"'),
  });
  expect(spawnProgram(world, ["accept", "--yes"], { PI_SESSION_ID: "s" })).toMatchObject({
    code: 1,
    out: "",
  });
  expect(verdicts(session.current(), "make")).toBe("ask");
  expect(spawnProgram(world, ["accept", "--yes"]).code).toBe(0);
  expect(verdicts(session.current(), "make")).toBe("allow");
});

test.each([
  [[], "Usage:"],
  [["explian"], "Did you mean explain?"],
  [["explain"], "Give a command"],
  [["explain", "git", "push", "--force"], "in quotes"],
  [["explain", "--input", "[", "a"], "JSON object"],
  [["explain", "--agent", "nobody", "a"], 'No agent named "nobody"'],
  [["check", "missing.json"], "There is no file"],
  [["init", "lax"], "balanced, strict, open"],
  [["log", "--since", "01/02/2024"], "YYYY-MM-DD"],
  [["log", "-n", "0"], "at least 1"],
])("%j is wrong usage", async (args, why) => {
  expect(await run(configWorld(), ...args)).toEqual({
    code: 2,
    out: "",
    error: expect.stringContaining(why),
  });
});

test("-C moves every command to another project", () => {
  const world = configWorld({ files: { "~/other/a": "" } });
  expect(spawnProgram(world, ["-C", "../other", "init", "open", "--project"]).code).toBe(0);
  expect(existsSync(world.path(`~/other/${PROJECT_CONFIG}`))).toBe(true);
  expect(spawnProgram(world, ["check", "-C", "nowhere"])).toMatchObject({
    code: 2,
    error: "Cannot enter nowhere (ENOENT).\n",
  });
});

test("the program colours only on request, and survives a reader that leaves", () => {
  const rules = Object.fromEntries(
    Array.from({ length: 2000 }, (_, index) => [`tool${index}-of-some-length *`, "ask"]),
  );
  const world = configWorld({ config: bashRules(rules) });
  expect(spawnProgram(world, ["explain", "a"], { FORCE_COLOR: "1" }).out).toContain("\x1b[33mask");
  expect(spawnProgram(world, ["explain", "a"], { NO_COLOR: "1" }).out).not.toContain("\x1b");
  const script = 'set -o pipefail; "$0" "$1" show --json | head -n 1';
  const piped = spawnSync("bash", ["-c", script, process.execPath, PROGRAM], {
    cwd: world.project,
    env: world.env,
    encoding: "utf8",
  });
  expect(piped).toMatchObject({ status: 0, stdout: "{\n", stderr: "" });
});

test("test --project-only gives the same result whatever the personal files say", async () => {
  const examples = [
    { command: "make", expect: "allow" },
    { command: "make", agent: "x", expect: "allow" },
    { command: "npm publish", expect: "ask" },
    { command: "./build.sh", expect: "allow" },
  ];
  const project = bashRules(
    { make: "allow", "@contained": "allow", "npm *": "ask" },
    { examples, sandbox: "required" },
  );
  const personal = {
    [GLOBAL]: "{ broken",
    [PROJECT_CONFIG.replace("config.json", "config.local.json")]: JSON.stringify(
      bashRules("deny", { examples }),
    ),
    "~/.pi/agent/agents/x.md": agentFile("permission:", "  bash: deny"),
  };
  for (const files of [{}, personal]) {
    const result = await runJson(configWorld({ project, files }), "test", "--project-only");
    expect(result).toMatchObject({ ok: true, passed: 4, problems: [] });
  }
});
