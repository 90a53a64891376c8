import { mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import {
  agentFile,
  bashRules,
  configWorld,
  PROJECT_CONFIG,
  PROJECT_LOCAL,
  verdicts,
} from "../../../../testkit/config-world.ts";
import { type Gate, type GateOptions, openGate } from "../index.ts";

const GLOBAL_LOCAL = "~/.pi/agent/extensions/pi-permission-system/config.local.json";
const OPEN = { permission: { "*": "allow", bash: { "*": "allow" } } };
const json = JSON.stringify;

function repository(options: Parameters<typeof configWorld>[0]) {
  const world = configWorld(options);
  const { git } = world;
  git("init");
  const gateIn = (directory: string, more: Partial<GateOptions> = {}): Promise<Gate> => {
    mkdirSync(world.path(directory), { recursive: true });
    const { home, env } = world;
    return openGate({
      cwd: world.path(directory),
      home,
      env,
      projectFiles: "trusted",
      savesState: true,
      ...more,
    });
  };
  return { ...world, git, gateIn };
}

/** Checks a table of commands and their verdicts. */
async function expectVerdicts(gate: Gate, expected: Record<string, string>, agent?: string): Promise<void> {
  const found: Record<string, string> = {};
  for (const command of Object.keys(expected))
    found[command] = (await gate.assess({ toolName: "bash", input: { command } }, { agent })).verdict.action;
  expect(found).toEqual(expected);
}

describe("a file above the project", () => {
  const path = {
    "secrets/*": "deny",
    "*.pem": "deny",
    ".env.*": "deny",
    ".env.example": "allow",
    "{cwd}/keys/*": "deny",
  };

  test.each(["trusted", "ignored", "tighten-only", "as-is"] as const)(
    "names paths from its own directory when the project's files are %s",
    async (projectFiles) => {
      const world = repository({ config: OPEN, project: { permission: { path } } });
      await expectVerdicts(await world.gateIn("app", { projectFiles }), {
        "cat ../secrets/x": "deny",
        "cd .. && cat secrets/x": "deny",
        "cat ../secrets/$NAME": "ask",
        "cat secrets/x": "allow",
        "cat a.pem": "deny",
        "cat .env.test": "deny",
        "cat ../.env.test": "deny",
        "cat .env.example": "allow",
        "cat ../.env.example": "allow",
        "cat ../keys/a": "deny",
        "cat keys/a": "allow",
      });
    },
  );

  test("is not displaced by the same pattern in the project's file", async () => {
    const files = { [`app/${PROJECT_CONFIG}`]: json({ permission: { path: { "secrets/*": "allow" } } }) };
    const gate = await repository({ config: OPEN, project: { permission: { path } }, files }).gateIn("app");
    gate.config.accept(gate.config.pending());
    await expectVerdicts(gate, { "cat ../secrets/x": "deny", "cat secrets/x": "allow" });
  });

  test("tightens beside the other files, and once accepted counts in full in every subfolder", async () => {
    const world = repository({
      config: bashRules({ "*": "ask", a: "allow" }),
      project: bashRules({ b: "deny", c: "allow" }),
      files: {
        [PROJECT_LOCAL]: json(bashRules({ d: "deny" })),
        ".pi/agents/x.md": agentFile("permission:", "  bash:", "    a: deny"),
        [`app/${PROJECT_CONFIG}`]: json(bashRules({ e: "allow", f: "deny" })),
      },
    });
    const { config } = await world.gateIn("app");
    expect(verdicts(config.current(), ..."abcdef")).toBe("allow deny ask deny allow deny");
    expect(verdicts(config.current("x"), "a")).toBe("deny");
    expect(config.pending().map(({ file }) => file)).toEqual(
      [PROJECT_CONFIG, PROJECT_LOCAL, ".pi/agents/x.md"].map(world.path),
    );
    config.accept(config.pending());
    const later = (await world.gateIn("lib/deep", { savesState: false })).config;
    expect([verdicts(later.current(), ..."abcdef"), later.pending()]).toEqual([
      "allow deny allow deny ask ask",
      [],
    ]);
  });

  test("does not make everything ask where its map meets a bare allow", async () => {
    const world = repository({ config: bashRules("allow"), project: bashRules({ a: "deny" }) });
    await expectVerdicts(await world.gateIn("app"), { a: "deny", b: "allow" });
  });

  test("is looked for only up to the top of the work tree", async () => {
    const world = repository({ config: OPEN, project: bashRules({ a: "deny" }) });
    world.git("commit", "--allow-empty", "-m", "first");
    world.git("worktree", "add", "tree");
    world.git("-c", "protocol.file.allow=always", "submodule", "add", world.project, "module");
    for (const top of ["tree", "module", "~/plain", "~"])
      world.write(`${top}/${PROJECT_CONFIG}`, json(bashRules({ b: "deny" })));
    const from = async (directory: string) =>
      verdicts((await world.gateIn(directory)).config.current(), "a", "b");
    expect(await Promise.all(["x", "tree/x", "module/x", "~/plain/x"].map(from))).toEqual([
      "deny allow",
      "allow deny",
      "allow deny",
      "allow allow",
    ]);
    world.git("init", world.home);
    expect(await from("~/plain/x")).toBe("allow deny");
    expect(await from("~/other")).toBe("allow allow");
  });

  test("is protected, also where its links lead", async () => {
    const world = repository({
      config: OPEN,
      files: { "mine.json": "{}", "ours.json": "{}", "x.md": "", "notes.md": "" },
      links: {
        [PROJECT_LOCAL]: "~/project/mine.json",
        [GLOBAL_LOCAL]: "~/project/ours.json",
        ".pi/agents/x.md": "../../x.md",
      },
    });
    await expectVerdicts(await world.gateIn("app"), {
      [`echo > ../${PROJECT_CONFIG}`]: "ask",
      "echo > ../mine.json": "ask",
      "echo > ../ours.json": "ask",
      "echo > ../x.md": "ask",
      "echo > ../notes.md": "allow",
    });
  });
});

test("another project's files only tighten, from their own directory", async () => {
  const rules = { permission: { bash: { a: "ask", b: "allow" }, path: { "data/*": "deny" } } };
  const world = repository({
    config: OPEN,
    project: bashRules({ b: "deny", c: "ask" }),
    files: {
      [`~/other/${PROJECT_CONFIG}`]: json(rules),
      "~/other/.pi/agents/x.md": agentFile("permission:", "  bash: deny"),
    },
  });
  world.git("init", world.path("~/other"));
  const gate = await world.gateIn(".", { otherProjects: [world.path("~/other/sub"), world.path("app")] });
  await expectVerdicts(gate, {
    a: "ask",
    b: "deny",
    d: "allow",
    "cat ../other/data/x": "deny",
    "cat data/x": "allow",
  });
  await expectVerdicts(gate, { d: "deny" }, "x");
  expect(gate.config.current().files.map(({ trust }) => trust)).toEqual([
    "trusted",
    "trusted",
    "tighten-only",
  ]);
});

test("{cwd} anywhere but at the start of a path pattern is warned of", () => {
  const permission = { bash: { "rm {cwd}/*": "deny" }, path: { "{cwd}/a": "deny", "*{cwd}": "deny" } };
  const { problems } = configWorld({ config: { permission } }).open().current();
  expect(problems.map(({ message }) => message.split(", which")[0])).toEqual([
    'The rule "rm {cwd}/*" on "bash" holds "{cwd}"',
    'The rule "*{cwd}" on "path" holds "{cwd}"',
  ]);
});

describe("a local config", () => {
  test("may override its neighbour without a warning", () => {
    const files = { [GLOBAL_LOCAL]: json(bashRules({ "git *": "ask" })) };
    expect(
      configWorld({ config: bashRules({ "git log": "allow" }), files })
        .open()
        .current().problems,
    ).toEqual([]);
  });

  test("merges after its neighbour, and a change to it waits", () => {
    const world = configWorld({
      config: bashRules({ a: "allow", b: "ask", c: "ask" }, { promptMaxRows: 5 }),
      project: bashRules({ c: "allow", d: "deny", e: "allow" }),
      files: {
        [GLOBAL_LOCAL]: json(bashRules({ a: "deny", b: "allow", c: "deny" }, { promptMaxRows: 6 })),
        [PROJECT_LOCAL]: json(bashRules({ d: "allow" })),
      },
    });
    const store = world.open();
    expect(verdicts(store.current(), ..."abcde")).toBe("deny allow allow allow allow");
    expect([store.current().settings.promptMaxRows, store.current().problems]).toEqual([6, []]);
    world.write(PROJECT_LOCAL, json(bashRules({ f: "allow" })));
    expect(verdicts(store.current(), ..."def")).toBe("deny allow ask");
    store.accept(store.pending());
    expect(verdicts(world.restart().current(), ..."def")).toBe("deny allow allow");
  });

  test.each([
    [{ "*": "ask" }, { "git push*": "deny" }, "allow deny ask"],
    [{ "*": "ask" }, "ask", "allow allow ask"],
    ["ask", { "git push*": "deny" }, "allow deny ask"],
    [{ "*": "ask" }, "deny", "deny deny deny"],
  ])("keeps its meaning when a grant is saved beside it: %j, %j", async (shared, local, expected) => {
    for (const scope of ["global", "project"] as const) {
      const world = configWorld({
        [scope === "global" ? "config" : "project"]: bashRules(shared),
        files: { [scope === "global" ? GLOBAL_LOCAL : PROJECT_LOCAL]: json(bashRules(local)) },
      });
      const store = world.open();
      const saving = store.saveGrants(scope, [{ surface: "bash", pattern: "git *" }]);
      await (local === "deny" ? expect(saving).rejects.toThrow("is denied") : saving);
      expect(verdicts(store.current(), "git log", "git push", "make")).toBe(expected);
    }
  });
});

test.each(["plain", "a b", "a*", "a?c"])(
  "{cwd} stands for the project %j, also through a link",
  async (name) => {
    const world = repository({
      config: {
        permission: {
          "*": "allow",
          bash: { "*": "allow" },
          path_write: { "*": "ask", "{cwd}/docs/*": "allow" },
          path_read: { "{cwd}/private/*": "deny", "{cwd}/../shared/*": "deny" },
          ls: { "{cwd}": "deny" },
        },
      },
    });
    const real = dirname(world.write(`~/${name}/a`, ""));
    symlinkSync(real, world.path("~/link"));
    for (const cwd of [real, world.path("~/link")]) {
      const gate = await world.gateIn(cwd);
      await expectVerdicts(gate, {
        "touch docs/a": "allow",
        [`touch '${real}/docs/a'`]: "allow",
        "touch src/docs/a": "ask",
        "touch ../abc/docs/a": "ask",
        "cat private/a": "deny",
        "cat private/$NAME": "ask",
        "cat ../abc/private/a": "allow",
        "cat ../shared/a": "deny",
      });
      const ls = (path: string) => gate.assessSync({ toolName: "ls", input: { path } }).verdict.action;
      expect([ls("."), ls("docs")]).toEqual(["deny", "allow"]);
    }
  },
);
