/** What the gate tells the user on its own account. */

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { MergedConfig } from "@pi-permissions/gate";
import { EXTENSION_ID } from "../common/names.ts";
import { visible } from "../common/visible.ts";
import { describeProblem } from "../common/wording.ts";
import { hasTerminalOwner } from "../forwarding/session-tree.ts";

type Level = "info" | "warning" | "error";

export interface Notices {
  /** Says each message once. */
  say(message: string, level?: Level): void;
  /** Shows the config's problems that are new, and whether yolo mode is on. */
  review(config: MergedConfig): void;
  /** Lines for a headless run's stderr. */
  print(lines: readonly string[]): void;
}

const LEVELS = { fault: "error", warning: "warning", notice: "info" } as const;
const MOST_REMEMBERED = 1000;
const MOST_PROBLEMS = 10;

export function createNotices(context: ExtensionContext): Notices {
  const said = new Set<string>();
  let shown = new Set<string>();
  let reviewed: MergedConfig | undefined;

  const print: Notices["print"] = (lines) => {
    // A subagent inside another session's process would draw over that session's screen.
    if (!hasTerminalOwner()) process.stderr.write(`[${EXTENSION_ID}] ${lines.map(visible).join("\n")}\n`);
  };
  const show = (message: string, level: Level): void => {
    try {
      const { hasUI, ui } = context;
      if (hasUI) ui.notify(`[${EXTENSION_ID}] ${visible(message)}`, level);
      else print([message]);
    } catch {
      // pi's context throws once its session has been replaced, and then there is nobody to tell.
    }
  };
  return {
    print,
    say(message, level = "warning") {
      if (said.has(message)) return;
      if (said.size >= MOST_REMEMBERED) said.clear();
      said.add(message);
      show(message, level);
    },
    review(config) {
      if (config === reviewed) return;
      if (config.settings.yoloMode !== (reviewed?.settings.yoloMode ?? false)) {
        context.ui.setStatus(EXTENSION_ID, config.settings.yoloMode ? "yolo" : undefined);
      }
      reviewed = config;
      // A fault that was mended and made again is news again.
      const fresh = config.problems.filter((problem) => !shown.has(describeProblem(problem)));
      shown = new Set(config.problems.map(describeProblem));
      const faultsFirst = fresh.toSorted(
        (a, b) => Number(b.severity === "fault") - Number(a.severity === "fault"),
      );
      for (const problem of faultsFirst.slice(0, MOST_PROBLEMS))
        show(describeProblem(problem), LEVELS[problem.severity]);
      if (fresh.length > MOST_PROBLEMS) {
        show(
          `${fresh.length - MOST_PROBLEMS} more problems. /permission-system check lists them all.`,
          "warning",
        );
      }
    },
  };
}
