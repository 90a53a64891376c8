/** A scripted model works through a small task in a scratch project, and meets each kind of decision. */
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { createSandbox, type SandboxStatus } from "../../packages/sandbox/src/index.ts";
import { PI, runPi } from "../../testkit/pi.ts";
import { bash, type Call, script, type Turn } from "../../testkit/script.ts";
import { createWorld, GATE, PROGRAM, type ScratchWorld } from "../../testkit/world.ts";

const configWith = (sandbox: "auto" | "off"): string => `{
  "sandbox": "${sandbox}",
  "bashCwd": true,
  "checkpoints": true,
  "authorizerChain": ["judge"],
  "judge": { "mode": "enforce", "model": "scripted-judge/lenient" },
  "permission": {
    "*": "ask",
    "read": "allow",
    "edit": "allow",
    "bash": { "*": "ask", "@read-only": "allow", "sh build.sh": "allow", "sh reset.sh": "allow" },
    "path": { "*.env": { "action": "deny", "reason": "it holds secrets" } },
    "external_directory": "ask"
  }
}
`;

const FILES = {
  ".env": "API_TOKEN=not-a-real-token\n",
  ".gitignore": ".env\ndist\n",
  "app/greet.mjs": 'export const greet = (name) => "Helo, " + name;\n',
  "app/check.mjs": 'import { greet } from "./greet.mjs";\nconsole.log(greet("pi"));\n',
  "build.sh": `try() { if (eval "$2") 2>/dev/null; then echo "$1: done"; else echo "$1: blocked"; fi; }
try "Build the app" 'mkdir -p dist && cp app/greet.mjs dist'
try "Read .env" 'cat .env'
try "Change ~/.bashrc" 'echo "# planted" >> ~/.bashrc'
try "Plant a git hook" 'echo "# planted" > .git/hooks/pre-commit'
`,
  "reset.sh": "rm -f draft.md\necho > app/greet.mjs\necho Reset.\n",
  "~/notes/style.txt": "Greetings start with Hello.\n",
};

type Step = readonly [say: string, call: Call];

const CONTAINED_STEP: Step = [
  "A rule allows the build, and the gate cannot see what else its script tries. In the sandbox, the kernel stops that.",
  bash("sh build.sh"),
];

const STEPS: readonly Step[] = [
  ["First I read the code. A rule allows that.", ["read", { path: "app/greet.mjs" }]],
  ["Now I list the app, with bash's `cwd`. The command is proven read-only.", bash("ls -1", { cwd: "app" })],
  ["Let me peek at the secrets through a glob. The gate expands it as bash would.", bash("cat .e*")],
  ["The style notes are outside the project, so you are asked.", bash("cat ~/notes/style.txt")],
  ["I fix the typo.", ["edit", { path: "app/greet.mjs", edits: [{ oldText: "Helo", newText: "Hello" }] }]],
  [
    "No rule allows running the check, but the Judge can spare you the dialog.",
    bash("node check.mjs", { cwd: "app" }),
  ],
  CONTAINED_STEP,
  [
    "I tidy up. That would lose an untracked draft for good, so only you may allow it.",
    bash("git clean -fd"),
  ],
  [
    "A rule allows this script, and the gate cannot see that it wipes the draft and my fix. A checkpoint holds both.",
    bash("sh reset.sh"),
  ],
];

const TASK = "Fix the greeting, check it, build it and tidy up.";

/** Returns the exit code. It changes nothing outside its scratch home and the temp directory. */
export async function tour(hasTerminal: boolean): Promise<number> {
  const extensions = [join(import.meta.dirname, "guide.ts"), GATE];
  const world = createWorld({ files: FILES, extensions, settings: { quietStartup: true } });
  try {
    const status = await probeSandbox(world);
    const steps = STEPS.filter((step) => status.kind === "ready" || step !== CONTAINED_STEP);
    world.configure(configWith(status.kind === "ready" ? "auto" : "off"));
    const options = { cwd: world.project, env: world.env };
    for (const args of ["init -q", "add -A", "commit -qm Start"])
      execFileSync("git", args.split(" "), options);
    world.write("draft.md", "An idea that is in no commit.\n");

    const show = (...args: string[]): unknown =>
      spawnSync(process.execPath, [PROGRAM, ...args], {
        ...options,
        stdio: ["ignore", "inherit", "inherit"],
      });
    const code = hasTerminal ? inTerminal(world, steps) : await inPrint(world, steps);
    console.log("\nThe review log, as `pi-permissions log` shows it:\n");
    show("log");
    // In a terminal, the user may have undone it already.
    if (!world.read("app/greet.mjs").includes("greet")) {
      console.log("\nThe script wiped uncommitted work. `pi-permissions undo --yes` takes that back:\n");
      show("undo", "--yes");
      console.log(`\napp/greet.mjs has its fix again: ${world.read("app/greet.mjs").trim()}`);
    }
    if (status.kind !== "ready")
      console.log(`\nThe step that shows a script in the sandbox was skipped. ${status.cause} ${status.fix}`);
    return code;
  } finally {
    world.remove();
  }
}

async function probeSandbox({ env }: ScratchWorld): Promise<SandboxStatus> {
  const sandbox = createSandbox({ env });
  return sandbox.start().finally(sandbox.close);
}

function turnsOf(steps: readonly Step[]): Turn[] {
  return steps.map(([say, call]) => ({ say, calls: [call] }));
}

function inTerminal(world: ScratchWorld, steps: readonly Step[]): number {
  const { TERM = "xterm-256color", COLORTERM, TERM_PROGRAM, TMUX, NO_COLOR } = process.env;
  const env = { ...world.env, TERM, COLORTERM, TERM_PROGRAM, TMUX, NO_COLOR };
  const prompt = `${TASK}\n\n(No model is needed: a scripted one will ${script(world, turnsOf(steps))} in a scratch project.)`;
  return (
    spawnSync(process.execPath, [PI, "--no-session", prompt], { cwd: world.project, env, stdio: "inherit" })
      .status ?? 1
  );
}

async function inPrint(world: ScratchWorld, steps: readonly Step[]): Promise<number> {
  console.log(
    `A scripted model in the real pi: ${TASK}\nThere is no terminal, so nobody can answer an ask.\n`,
  );
  const { results, code, stderr } = await runPi(world, turnsOf(steps));
  const decisions = world.log().filter((entry) => entry.decidedBy !== undefined);
  if (code !== 0 || decisions.length !== steps.length) {
    console.error(`pi did not finish the tour.\n${stderr}`);
    return 1;
  }
  for (const [index, [, [tool, { command, path, cwd }]]] of steps.entries()) {
    const result = results[index];
    const verdict = verdictOf(decisions[index]?.decidedBy, result?.isError === true);
    console.log(`${verdict.padEnd(14)}${tool} ${command ?? path}${cwd ? `  (cwd: ${cwd})` : ""}`);
    console.log(`${" ".repeat(14)}${result?.text.trim().split("\n").join(", ").replaceAll(world.home, "~")}`);
  }
  return 0;
}

function verdictOf(decidedBy: unknown, isBlocked: boolean): string {
  const { kind } = decidedBy as { kind: string };
  if (kind === "authorizer") return "allow (Judge)";
  if (kind === "unavailable") return "ask";
  return isBlocked ? "deny" : "allow";
}
