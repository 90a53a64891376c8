/** Opens the real pi with the gate on: on the user's own model, or else as a scripted tour. */
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { piHost } from "../../packages/gate/src/index.ts";
import { PI } from "../../testkit/pi.ts";
import { createWorld, GATE_PACKAGE } from "../../testkit/world.ts";
import { tour } from "./tour.ts";

const args = process.argv.slice(2);
const hasTerminal = process.stdin.isTTY && process.stdout.isTTY;

if (args[0] === "--tour" || (args.length === 0 && !(hasTerminal && hasModel()))) {
  process.exitCode = await tour(hasTerminal);
} else {
  const cwd = process.env.INIT_CWD;
  process.exitCode =
    spawnSync(process.execPath, [PI, "-e", GATE_PACKAGE, ...args], { cwd, stdio: "inherit" }).status ?? 1;
}

function hasModel(): boolean {
  const holdsEntries = (name: string): boolean => {
    const file = join(piHost({ cwd: homedir() }).layout.global.directory, name);
    return existsSync(file) && readFileSync(file, "utf8").includes(":");
  };
  return holdsEntries("auth.json") || holdsEntries("models.json") || hasKeyInEnvironment();
}

/** Only pi knows which variables hold keys. It is asked in a scratch home, because it writes to its own. */
function hasKeyInEnvironment(): boolean {
  const world = createWorld({ settings: { extensions: [] } });
  try {
    const env = { ...process.env, ...world.env, PI_CODING_AGENT_DIR: world.agentDir };
    const { stdout } = spawnSync(process.execPath, [PI, "--list-models"], {
      cwd: world.project,
      env,
      encoding: "utf8",
    });
    return /^provider\s+model/m.test(stdout);
  } finally {
    world.remove();
  }
}
