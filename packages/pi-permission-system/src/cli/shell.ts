import { createInterface } from "node:readline/promises";
import { styleText } from "node:util";
import { openGate } from "@pi-permissions/gate";
import type { CommandIo } from "./io.ts";
import { type Line, type Paint, renderLines } from "./report.ts";

const STYLES = { allow: "green", ask: "yellow", deny: "red", strong: "bold", quiet: "dim" } as const;

/** `styleText` honours `NO_COLOR`, `FORCE_COLOR` and whether stdout is a terminal. */
const paint: Paint = (tone, text) => (tone === "plain" ? text : styleText(STYLES[tone], text));

/** pi gives this variable to the commands that its shell tools run. */
export function isAgentShell(env: NodeJS.ProcessEnv): boolean {
  return Boolean(env.PI_SESSION_ID);
}

export function shellIo(): CommandIo {
  return {
    name: "pi-permissions",
    // It is opened late, because `-C` changes the directory while the command line is read.
    gate: () => openGate({ cwd: process.cwd(), projectFiles: "trusted", savesState: true }),
    byAgent: isAgentShell(process.env),
    paint,
    print: (text) => void process.stdout.write(`${text}\n`),
    printError: (text) => void process.stderr.write(`${text}\n`),
    progress: progressOn(process.stderr),
    confirm: process.stdin.isTTY && process.stderr.isTTY ? confirm : undefined,
  };
}

const QUIET_MS = 2000;

/** A terminal gets one line that is rewritten. A file gets a line now and then. */
export function progressOn(stream: NodeJS.WriteStream): CommandIo["progress"] {
  let shownAt: number | undefined;
  return (text) => {
    if (stream.isTTY) {
      if (text !== undefined || shownAt !== undefined) stream.write(`\r\x1b[K${text ?? ""}`);
    } else if (text !== undefined && performance.now() - (shownAt ?? -QUIET_MS) >= QUIET_MS) {
      stream.write(`${text}\n`);
    } else return;
    shownAt = performance.now();
  };
}

async function confirm(question: string, details: readonly Line[]): Promise<boolean> {
  process.stderr.write(`${renderLines(details, paint)}\n\n`);
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^y(es)?$/i.test((await prompt.question(`${question} [y/N] `)).trim());
  } catch {
    // Ctrl+C or Ctrl+D.
    return false;
  } finally {
    prompt.close();
  }
}
