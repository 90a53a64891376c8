/** The real pi in a terminal: tmux, on a socket of its own. */
import { execFileSync, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { onTestFinished, vi } from "vitest";
import { PI, script } from "../../../testkit/index.ts";
import type { Turn } from "../../../testkit/script.ts";
import type { ScratchWorld } from "../../../testkit/world.ts";

export const HAS_TMUX: boolean = spawnSync("tmux", ["-V"]).status === 0;

export interface Terminal {
  /** Waits until the screen shows the text, and returns the screen. */
  see(text: string | RegExp): Promise<string>;
  type(text: string): void;
  /** Keys by tmux's names, such as `Enter`. They reach pi together. */
  press(...keys: string[]): void;
  paste(text: string): void;
  resize(columns: number, rows: number): void;
  /** The value of one of tmux's formats, such as `#{pane_title}`. */
  format(format: string): string;
}

/** Starts pi on the turns. It is stopped when the current test ends. */
export function terminal(world: ScratchWorld, turns: readonly Turn[], columns = 80, rows = 30): Terminal {
  // A socket that vanishes just as another test's contained call starts fails that call, unless it is under /dev.
  const socket = existsSync("/dev/shm") ? `/dev/shm/pi-tmux-${randomUUID()}` : world.path("~/../tmux");
  const tmux = (...args: string[]): string =>
    execFileSync("tmux", ["-S", socket, "-f", "/dev/null", "-u", ...args], {
      env: world.env,
      encoding: "utf8",
    });
  const size = (x: number, y: number): string[] => ["-x", String(x), "-y", String(y)];
  const pi = [process.execPath, PI, "--no-session", script(world, turns)];
  tmux("new-session", "-d", ...size(columns, rows), "-c", world.project, ...pi);
  const pid = Number(tmux("display-message", "-p", "#{pane_pid}"));
  onTestFinished(() => {
    // Given a hang-up, pi would still be writing to the world while it is removed. tmux ends with it.
    const isRunning = spawnSync("tmux", ["-S", socket, "has-session"]).status === 0;
    if (isRunning) process.kill(pid, "SIGKILL");
    rmSync(socket, { force: true });
  });

  const shown = (text: string | RegExp): string => {
    const screen = tmux("capture-pane", "-p");
    if (typeof text === "string" ? screen.includes(text) : text.test(screen)) return screen;
    throw new Error(`The screen never showed ${text}:\n${screen}`);
  };
  return {
    see: (text) => vi.waitFor(() => shown(text), { interval: 50, timeout: 45_000 }),
    type: (text) => void tmux("send-keys", "-l", "--", text),
    press: (...keys) => void tmux("send-keys", ...keys),
    paste: (text) => void tmux("set-buffer", "--", text, ";", "paste-buffer", "-p"),
    resize: (x, y) => void tmux("resize-window", ...size(x, y)),
    format: (format) => tmux("display-message", "-p", format).trim(),
  };
}
