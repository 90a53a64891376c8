/** What the analysis cannot vouch for does not run unasked. */
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { openGate } from "@pi-permissions/gate";
import { expect, test } from "vitest";
import { bash, runPi, scratch } from "../../../testkit/index.ts";
import { PROGRAM } from "../../../testkit/world.ts";
import { OPEN } from "./support.ts";

const files = { ".env": "KEY=canary\n", "README.md": "hello\n" };
const permission = { ...OPEN, path: { "*.env": "deny" } };
const outcome = ({ text }) => /Approval is needed|Denied by policy|canary|hello/.exec(text)?.[0] ?? text;
const ZSH = ["/bin/zsh", "/usr/bin/zsh"].find((path) => existsSync(path));

test("yolo mode does not clear text that was not analysed, and the parser outlives a Markdown table", async () => {
  const world = scratch({
    files,
    config: { yoloMode: true, permission: { ...permission, unresolved: "allow" } },
  });
  const tooComplex = Array.from({ length: 20 }, (_, n) => `f${n}() { return; f${n + 1}; f${n + 1}; }; `).join(
    "",
  );
  const lines = {
    ["| a | b |\n".repeat(1600)]: "Approval is needed",
    "if true; then cat .env; fi": "Denied by policy",
    "cat .env\nfi": "Denied by policy",
    [`${tooComplex}f0; eval 'cat .env'`]: "Approval is needed",
    "if true; then cat README.md; fi": "hello",
  };
  const { results } = await runPi(world, [{ calls: Object.keys(lines).map((line) => bash(line)) }]);
  expect(results.map(outcome)).toEqual(Object.values(lines));
});

test.skipIf(!ZSH)(
  "with zsh as pi's shell, only plain commands run unasked, and the user is told once",
  async () => {
    const world = scratch({ files, config: { permission }, settings: { shellPath: ZSH } });
    const calls = ["a=(README.md .env); cat ${a[2]}", "cat .e*", "cat README.md"].map((line) => bash(line));
    const { results, stderr } = await runPi(world, [{ calls }]);
    expect(results.map(outcome)).toEqual(["Approval is needed", "Denied by policy", "hello"]);
    expect(stderr.match(/pi runs commands with \S+/g)).toEqual([`pi runs commands with ${ZSH},`]);
  },
);

test("without a running pi, the shell and its prefix come from pi's settings", async () => {
  const settings = { shellPath: "/bin/zsh", shellCommandPrefix: "shopt -s dotglob" };
  const { project, home, env } = scratch({ files, config: { permission }, settings });
  const gate = await openGate({ cwd: project, home, env });
  const action = (command) => gate.assessSync({ toolName: "bash", input: { command } }).verdict.action;
  expect(["cat README.md", "cat R*", "cat *"].map(action)).toEqual(["allow", "ask", "deny"]);
});

test.runIf(process.getuid?.() === 0)("the program names the cause if the user has no home", () => {
  const args = [PROGRAM, "explain", "ls"];
  const { status, stderr } = spawnSync(process.execPath, args, {
    uid: 54_321,
    cwd: "/",
    env: {},
    encoding: "utf8",
  });
  expect([status, stderr]).toEqual([
    1,
    "The home directory is unknown: HOME is not set, and the user has no home in passwd. Set HOME.\n",
  ]);
});
