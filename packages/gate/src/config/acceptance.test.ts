import { rmSync } from "node:fs";
import { DEFAULT_SETTINGS } from "@pi-permissions/policy-core";
import { describe, expect, test } from "vitest";
import { agentFile, bashRules, configWorld, LOOSE, verdicts } from "../../../../testkit/config-world.ts";

describe("a project file that nobody has accepted", () => {
  const GLOBAL = bashRules({ "*": "ask", a: "allow" });

  test("tightens at once, and loosens only when accepted", () => {
    const world = configWorld({ config: GLOBAL, project: bashRules({ b: "deny", c: "allow" }) });
    const store = world.open();
    world.setProject(bashRules({ a: "deny", d: "allow" }, LOOSE));
    for (const open of [() => store, world.open, world.restart]) {
      const held = open();
      expect(verdicts(held.current(), "a", "b", "c", "d")).toBe("deny deny ask ask");
      expect(held.current().settings).toEqual(DEFAULT_SETTINGS);
    }
    store.accept(store.pending());
    for (const accepted of [store, world.open(), world.restart()]) {
      expect(verdicts(accepted.current(), "a", "b", "c", "d")).toBe("deny ask ask allow");
      expect([accepted.pending(), accepted.current().problems]).toEqual([[], []]);
    }
  });

  test("says what accepting it would change", () => {
    const world = configWorld({ project: bashRules({ a: "deny", b: "ask", c: "deny" }) });
    const store = world.open();
    world.setProject(bashRules({ c: "deny", b: "ask" }, { yoloMode: true }));
    expect(store.pending()).toMatchObject([
      {
        why: "changed",
        changes: ['- bash "a": "deny"', "+ yoloMode: true", "+ a new order, in which the last match wins"],
      },
    ]);
  });

  test("is accepted as it was shown, not as it has become since", () => {
    const world = configWorld({ config: GLOBAL });
    const store = world.open();
    world.setProject(bashRules({ b: "allow" }));
    const shown = store.pending();
    world.setProject(bashRules({ b: "allow", c: "allow" }));
    store.accept(shown);
    expect(shown).toMatchObject([{ why: "appeared" }]);
    expect(verdicts(store.current(), "b", "c")).toBe("allow ask");
    expect(verdicts(world.restart().current(), "b", "c")).toBe("allow ask");
  });

  test("keeps its denies when it vanishes, though its agent never ran", () => {
    const world = configWorld({
      config: GLOBAL,
      project: {},
      files: { ".pi/agents/x.md": agentFile("permission:", "  bash: deny") },
    });
    const store = world.open();
    rmSync(world.path(".pi"), { recursive: true });
    expect(store.pending()).toMatchObject([{ file: world.path(".pi/agents/x.md"), why: "removed" }]);
    const later = world.restart();
    expect(later.pending()).toMatchObject([{ why: "removed" }]);
    expect(verdicts(later.current("x"), "a")).toBe("deny");
  });

  test("may be one that pi's trust question did not cover", () => {
    const rules = agentFile("permission:", "  bash:", "    a: deny", "    b: allow");
    const world = configWorld({ config: GLOBAL, files: { ".pi/agents/x.md": rules } });
    const store = world.open();
    expect(verdicts(store.current("x"), "a", "b")).toBe("deny ask");
    rmSync(world.path(".pi/agents/x.md"));
    expect(verdicts(store.current("x"), "a", "b")).toBe("deny ask");
    world.write(".pi/agents/x.md", rules);
    expect(store.pending()).toMatchObject([{ why: "uncovered" }]);
    store.accept(store.pending());
    expect(verdicts(world.restart().current("x"), "a", "b")).toBe("deny allow");
  });

  test("is not covered by a protected resource that appears later", () => {
    const world = configWorld({ files: { ".pi/agent/pi-permissions.jsonc": '{"yoloMode": true}' } });
    world.open().current();
    world.write(".pi/settings.json", "{}");
    expect(world.open().current().settings.yoloMode).toBe(false);
  });

  test("needs no acceptance for a comment, an undone edit or an edit between sessions", () => {
    const world = configWorld({ project: bashRules("ask") });
    const store = world.open();
    world.setProject(bashRules("allow"));
    expect(store.pending()).toHaveLength(1);
    world.setProject(`// why\n${JSON.stringify(bashRules("ask"))}`);
    expect(store.pending()).toEqual([]);
    world.setProject(bashRules("allow"));
    expect(verdicts(world.restart().current(), "a")).toBe("allow");
  });

  test("is accepted for a running session by another process", () => {
    const world = configWorld({ project: bashRules("ask") });
    const running = world.open();
    world.setProject(bashRules("allow"));
    expect(verdicts(running.current(), "a")).toBe("ask");
    const other = world.restart();
    other.accept(other.pending());
    expect(verdicts(running.current(), "a")).toBe("allow");
  });

  test("is held and accepted even where no state can be written", () => {
    const world = configWorld({ config: GLOBAL, project: {} });
    world.write(world.stateDirectory, "in the way");
    const store = world.open();
    world.setProject(bashRules({ b: "allow" }));
    expect(verdicts(world.open().current(), "b")).toBe("ask");
    store.accept(store.pending());
    expect(verdicts(store.current(), "b")).toBe("allow");
  });
});
