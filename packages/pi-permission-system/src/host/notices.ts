/** The warnings that the gate shows to the user without being asked. */

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { MergedConfig, Mode } from "@pi-permissions/gate";
import { EXTENSION_ID } from "../common/names.ts";
import { visible } from "../common/visible.ts";
import { describeProblem } from "../common/wording.ts";
import { hasTerminalOwner } from "../forwarding/session-tree.ts";

type Level = "info" | "warning" | "error";

export interface Notices {
  /** Shows a warning, unless it has been shown before. */
  warn(message: string): void;
  /** Shows the config's problems that are new, and puts the mode in the footer. */
  showState(config: MergedConfig, mode: Mode): void;
  /** Lines for a headless run's stderr. */
  print(lines: readonly string[]): void;
}

const LEVELS = { fault: "error", warning: "warning", notice: "info" } as const;
const MOST_REMEMBERED = 1000;
const MOST_PROBLEMS = 10;

export function createNotices(context: ExtensionContext): Notices {
  const warned = new Set<string>();
  let shown = new Set<string>();
  let reviewed: MergedConfig | undefined;
  let footer: Mode = "normal";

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
    warn(message) {
      if (warned.has(message)) return;
      if (warned.size >= MOST_REMEMBERED) warned.clear();
      warned.add(message);
      show(message, "warning");
    },
    showState(config, mode) {
      const label = mode === "normal" && config.settings.yoloMode ? "yolo" : mode;
      if (label !== footer) context.ui.setStatus(EXTENSION_ID, label === "normal" ? undefined : label);
      footer = label;
      if (config === reviewed) return;
      reviewed = config;
      // A problem that was fixed and then comes back is shown again.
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
