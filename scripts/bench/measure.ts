import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { runPi } from "../../testkit/pi.ts";
import { bash, type Turn } from "../../testkit/script.ts";
import { SCRIPTED_MODEL, STOP } from "../../testkit/world.ts";
import { type Corpus, stage } from "./corpus.ts";
import type { Sample } from "./probe.ts";

export interface Trial extends Corpus {
  /** The extension's entry file or package directory. */
  readonly extension: string;
  /** With an empty cache of compiled extensions, as on the first start after an install. */
  readonly cold?: boolean;
}

export interface Measured extends Sample {
  /** The calls that the extension did not let through. */
  readonly stopped: number;
}

const CALLS_PER_TURN = 250;

/** One run of the real pi. Nothing is executed: the last handler blocks every call, and the shell is a dummy. */
export async function measure({ extension, cold, ...corpus }: Trial): Promise<Measured> {
  const { world, commands } = stage(corpus);
  try {
    const calls = commands.map((command) => bash(command));
    const turns: Turn[] = [bash("cd src && grep -n text a.ts | head -5")];
    for (let at = 0; at < calls.length; at += CALLS_PER_TURN)
      turns.push({ calls: calls.slice(at, at + CALLS_PER_TURN) });

    const [SAMPLE_FILE, TMPDIR] = [world.path("~/sample.json"), world.path("~/tmp")];
    mkdirSync(TMPDIR);
    const extensions = [SCRIPTED_MODEL, join(import.meta.dirname, "probe.ts"), extension, STOP];
    const args = extensions.flatMap((path) => ["-e", path]);
    const { results, code, stderr } = await runPi(world, turns, {
      args,
      env: { SAMPLE_FILE, ...(cold && { TMPDIR }) },
    });
    if (code !== 0 || results.length !== calls.length + 1 || results[0]?.text !== "not run") {
      throw new Error(`The run with ${extension} failed: ${results[0]?.text}\n${stderr}`);
    }
    const stopped = results.filter(({ text }) => text !== "not run").length;
    return { ...JSON.parse(readFileSync(SAMPLE_FILE, "utf8")), stopped };
  } finally {
    world.remove();
  }
}
